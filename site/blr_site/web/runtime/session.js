/** The life of one worker, as the page sees it. */

import { fetchAsset, sizeOf } from "./assets.js";
import { workerName } from "./device.js";
import { afterDrawingFetched } from "./drawing.js";
import { giveUp, recall } from "./kept-snapshot.js";

const START = ["worker", "wasm", "standard", "packages", "app"];
const DOWNLOAD_SHARE = 0.7;
const SILENCE_SECONDS = 120;

// Only a module worker from a data: address starts on another origin's page, in a sandboxed frame
// and from file://. It can fetch nothing of ours, so its script and all else are posted to it.
const BOOTSTRAP = "data:text/javascript,onmessage=e=>Function(new TextDecoder().decode(e.data))()";

/**
 * @typedef {"boot" | "make" | ArrayBuffer} Plan To start afresh, make a snapshot, or resume one.
 * @typedef {(label: string, fraction: number) => void} Report
 * @typedef {{onProgress: Report, onEnd: (error: Error, wasRunning: boolean) => void}} Listeners
 * @typedef {object} Call
 * @property {{request: string, payload?: ArrayBuffer}} message
 * @property {(reply: any) => void} resolve
 * @property {(error: Error) => void} reject
 * @property {Report} [onProgress]
 */

const newWorker = () => new Worker(BOOTSTRAP, { type: "module", name: workerName() });

export class Session {
  #worker = newWorker();
  #resumed = false;
  #life = new AbortController();
  /** @type {Call[]} The first is with the worker, once it has started. */
  #calls = [];
  #started = false;
  #answered = false;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #watchdog;
  #listeners;

  /**
   * @param {Listeners} listeners
   * @param {"make"} [plan] The first call is then answered with a snapshot.
   */
  constructor(listeners, plan) {
    this.#listeners = listeners;
    this.#begin(plan ?? recall().then((snapshot) => snapshot ?? "boot"));
  }

  /** @param {Plan | Promise<Plan>} plan */
  #begin(plan) {
    this.#worker.onmessage = ({ data }) => this.#hear(data);
    this.#worker.onerror = (event) => {
      event.preventDefault();
      this.#stopped(event.message ?? "this page does not allow its worker");
    };
    this.#start(plan).catch((error) => this.end(error));
  }

  /**
   * @param {object} request
   * @param {ArrayBuffer} [payload]
   * @param {Report} [onProgress]
   */
  call(request, payload, onProgress) {
    return new Promise((resolve, reject) => {
      const message = { request: JSON.stringify(request), payload };
      if (this.#calls.push({ message, resolve, reject, onProgress }) === 1) this.#ask();
    });
  }

  /** @param {Plan | Promise<Plan>} plan */
  async #start(plan) {
    const worker = this.#worker;
    await null; // The caller may be about to ask for the first picture.
    const fetchOne = this.#downloader(START, (label, fraction) =>
      this.#listeners.onProgress(label, fraction * DOWNLOAD_SHARE),
    );
    const download = async () => {
      const script = fetchOne("worker").then((bytes) => worker.postMessage(bytes, [bytes]));
      const tellPlan = async () => {
        const [chosen] = await Promise.all([plan, script]);
        this.#resumed = chosen instanceof ArrayBuffer;
        worker.postMessage({ plan: chosen }, chosen instanceof ArrayBuffer ? [chosen] : []);
      };
      const deliver = async (/** @type {string} */ name) => {
        const [bytes] = await Promise.all([fetchOne(name), script]);
        worker.postMessage({ name, bytes }, [bytes]);
      };
      // Python boots on the first two while the others arrive.
      const files = Promise.all(["wasm", "standard"].map(deliver)).then(() =>
        Promise.all(["packages", "app"].map(deliver)),
      );
      await Promise.all([tellPlan(), files]);
    };
    const onDevice = Promise.resolve(plan).then((chosen) => chosen instanceof ArrayBuffer);
    await afterDrawingFetched(download, onDevice);
    if (worker !== this.#worker) return;
    this.#listeners.onProgress("Starting Python", DOWNLOAD_SHARE);
    this.#started = true;
    this.#ask();
  }

  /**
   * A function that fetches these assets, and reports their joint progress.
   * @param {string[]} names
   * @param {Report} [report]
   */
  #downloader(names, report) {
    const [total, { signal }] = [sizeOf(names), this.#life];
    const megabytes = (/** @type {number} */ bytes) => (bytes / 1e6).toFixed(1);
    let [done, said] = [0, ""];
    const onBytes = (/** @type {number} */ count) => {
      done += count;
      const label = `Downloading Python: ${megabytes(done)} of ${megabytes(total)} MB`;
      if (label !== said && !signal.aborted) report?.(label, Math.min(done / total, 1));
      said = label;
    };
    onBytes(0);
    return (/** @type {string} */ name) => fetchAsset(name, { onBytes, signal });
  }

  /** Hand the oldest call to the worker. */
  #ask() {
    if (!this.#started || !this.#calls.length) return;
    this.#worker.postMessage(this.#calls[0].message);
    this.#expectWord();
  }

  /** A worker that the browser kills, for memory say, sends no event. */
  #expectWord() {
    clearTimeout(this.#watchdog);
    const silent = () => this.#stopped(`it has not answered for ${SILENCE_SECONDS} seconds`);
    this.#watchdog = setTimeout(silent, SILENCE_SECONDS * 1000);
  }

  /** @param {import("./worker.js").Word} word */
  #hear(word) {
    clearTimeout(this.#watchdog);
    if (word.kind === "fatal") {
      this.#stopped(word.text);
    } else if (word.kind === "snapshot") {
      this.#next().resolve(word.bytes);
    } else if (word.kind === "started") {
      this.#listeners.onProgress("Loading NumPy and the app", 0.8);
      this.#expectWord();
    } else if (word.kind === "progress") {
      this.#calls[0].onProgress?.(word.label, word.fraction);
      this.#expectWord();
    } else if (word.kind === "fetch") {
      this.#fetchBundle(word.name);
    } else {
      if (!this.#answered) this.#listeners.onProgress("Ready", 1);
      this.#answered = true;
      const { resolve, reject } = this.#next();
      if (word.kind === "reply") resolve(JSON.parse(word.text));
      else reject(new Error(word.text));
    }
  }

  /** Finish with the oldest call. The worker starts on the next while the page draws. */
  #next() {
    const finished = /** @type {Call} */ (this.#calls.shift());
    this.#ask();
    return finished;
  }

  /**
   * Fetch a bundle that has waited, and ask again. If that fails, only this call is lost.
   * @param {string} name
   */
  async #fetchBundle(name) {
    try {
      const bytes = await this.#downloader([name], this.#calls[0].onProgress)(name);
      this.#worker.postMessage({ name, bytes }, [bytes]);
      this.#ask();
    } catch (error) {
      if (!this.#life.signal.aborted) this.#next().reject(/** @type {Error} */ (error));
    }
  }

  /** @param {string} cause */
  #stopped(cause) {
    if (!this.#resumed || this.#answered) {
      this.end(new Error(`Python stopped (${cause}). Try again to restart it.`));
      return;
    }
    // The snapshot may be to blame. The calls wait for an ordinary start.
    giveUp();
    this.#worker.terminate();
    this.#worker = newWorker();
    this.#resumed = this.#started = false;
    this.#begin("boot");
  }

  /** @param {Error} error */
  end(error) {
    if (this.#life.signal.aborted) return;
    this.#life.abort();
    this.#worker.terminate();
    clearTimeout(this.#watchdog);
    for (const { reject } of this.#calls.splice(0)) reject(error);
    this.#listeners.onEnd(error, this.#answered);
  }
}
