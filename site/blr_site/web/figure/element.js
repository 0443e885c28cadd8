/** <blr-figure>: carries requests to Python, and shows what comes back. */

import { firstPicture, loadBokeh, pyodide } from "../runtime/index.js";
import { offerSharing } from "../share/dialog.js";
import { addressed, firstAddressed, followAddress } from "./address.js";
import { Controls } from "./controls.js";
import { Files } from "./files.js";
import { free, getTable, sourceIn, supply } from "./open-tables.js";
import { watchPointers } from "./pointer.js";
import { Queue } from "./queue.js";
import { Shell } from "./shell.js";
import { Shortcuts } from "./shortcuts.js";
import { Stage } from "./stage.js";
import { Steps } from "./steps.js";

/** @typedef {import("./queue.js").Request} Request */

/** Python's answer to input that it cannot use. Trying again would not help. */
class Refusal extends Error {
  /** @type {import("./open-tables.js").Need | undefined} The table that was lacking, if one was. */
  needs;
  /** @type {number | null | undefined} The place in a formula or condition that is at fault. */
  position;
}

const NAMES_A_FILE = /(^|&)file=/;
const REST_MS = 60;
let figures = 0;

export class BlrFigure extends HTMLElement {
  static observedAttributes = ["state", "theme"];

  /** Who answers this figure. It can be changed until the figure is put into a page. */
  python = pyodide;

  #id = 0; // Python's name for this figure. Zero while it has none, and new at each opening.
  #text = "";
  #home = ""; // The state last given from outside, to which an embedded figure's Reset returns.
  #busy = false;
  #dragged = false;
  #resting = false;
  #pause = 0;
  #hadFile = false;
  #steps = new Steps();
  /** @type {string | undefined} */ #early;
  /** @type {Error | null} */ #failure = null;
  /** @type {AbortController | null} */ #connection = null;
  /** @type {Promise<unknown>} */ #drawing = Promise.resolve();

  #shell = new Shell(this.attachShadow({ mode: "open" }), {
    retry: () => this.#open(),
    restart: () => {
      this.state = "";
    },
  });
  #controls = new Controls(
    this.#shell.stage,
    (request) => this.perform(request),
    (control) => this.#stage.refresh(control),
    (request) => this.request(request).then(() => this.#shell.mistake("")),
  );
  #shortcuts = new Shortcuts(this.#shell.stage);
  /** @type {Stage} */ #stage = new Stage(this.#shell.stage, this.#controls.inUse);
  #queue = new Queue(
    (request, payload) => this.#carryOut(request, payload),
    () => this.#useSpareTime(),
  );
  /** @type {Files} */ #files = new Files(this, this.#shell, {
    reopen: (state) => {
      this.#text = state;
      this.#open();
    },
    restyle: () => this.#restyle(),
  });

  constructor() {
    super();
    const plots = () => this.plots;
    watchPointers(
      this.#shell.stage,
      plots,
      (request) => this.perform(request),
      (request) => this.request(request),
    );
    offerSharing(this, this.#shell);
    this.#shell.stage.addEventListener("click", ({ target }) => {
      if (!(target instanceof Element && target.matches("[data-home]"))) return;
      this.#controls.stop();
      this.perform({ action: "replace", state: this.#home });
    });
    // A state given before the element was defined would hide the accessor below.
    if (Object.hasOwn(this, "state")) this.#early = this.state;
    Reflect.deleteProperty(this, "state");
  }

  /** The current state, as text. Setting it replaces every key. */
  get state() {
    return this.#text;
  }

  set state(text) {
    this.#home = text;
    if (this.dataset.status === "live") {
      this.request({ action: "replace", state: text }).catch((error) => {
        this.#text = text;
        this.#fail(error);
      });
      return;
    }
    this.#text = text;
    if (this.#id || this.#failure) this.#open();
  }

  /** Whether any state so far has named a table of the user's own. */
  get hadFile() {
    return this.#hadFile;
  }

  /** The BokehJS view of each plot on screen, by name. */
  get plots() {
    return this.#stage.plots;
  }

  /**
   * Change some keys. Resolves once that state, or a later one, is drawn.
   * @param {Record<string, unknown>} changes
   */
  async set(changes) {
    // JSON would turn NaN into null, which removes a key; as text, Python refuses it by name.
    const exact = JSON.stringify(changes, (_, value) => {
      if (ArrayBuffer.isView(value)) return Array.from(/** @type {Float64Array} */ (value));
      return typeof value === "number" && !Number.isFinite(value) ? String(value) : value;
    });
    await this.request({ action: "set", changes: JSON.parse(exact) });
  }

  /**
   * Open a table with its defaults, or saved work. Resolves once it is drawn.
   * @param {File} file
   */
  async load(file) {
    await this.#files.load(file);
  }

  /** Return the user's table: the state's key for it, that key's value, and its bytes. */
  async table() {
    await this.results();
    const named = sourceIn(this.#text);
    if (!named) return null;
    const bytes = (await getTable(named.source)) ?? (await this.python.table(named.source));
    return { ...named, bytes };
  }

  results() {
    return this.request({ action: "results" });
  }

  /**
   * Ask Python for an action or a query. Resolves to a query's value, once all before it is drawn.
   * @param {Request} request
   * @param {ArrayBuffer} [payload]
   * @returns {Promise<any>}
   */
  async request(request, payload) {
    if (this.#failure) throw this.#failure;
    if (!this.#id && this.#connection) this.#open();
    const { value } = await this.#queue.add(request, payload);
    await this.#drawing;
    return value;
  }

  /**
   * Make a request on the user's behalf, and show them the reason if it is refused.
   * @param {Request} request
   * @param {ArrayBuffer} [payload]
   */
  async perform(request, payload) {
    try {
      await this.request(request, payload);
      if (!["work", "release"].includes(request.action)) this.#shell.mistake("");
      return true;
    } catch (error) {
      if (!this.#failure) this.#shell.mistake(/** @type {Error} */ (error).message);
      return false;
    }
  }

  connectedCallback() {
    if (this.#connection) return; // Only moved.
    this.#connection = new AbortController();
    const { signal } = this.#connection;
    this.dataset.status = "loading";
    this.#home = this.#early ?? this.#home;
    this.#text = this.#early ?? this.#text;
    this.#early = undefined;
    this.#files.listen(signal);
    const dark = matchMedia("(prefers-color-scheme: dark)");
    dark.addEventListener("change", () => this.#restyle(), { signal });
    const stopListening = this.python.onCrash(() => {
      if (!this.#id) return;
      this.#shell.mistake("Python stopped, and is starting again with your work as it was.");
      this.#open().then(() => this.#shell.mistake(""));
    });
    signal.addEventListener("abort", stopListening);
    if (this.hasAttribute("address")) {
      this.#text = addressed();
      this.#home = firstAddressed();
      followAddress(this, signal);
      document.addEventListener("keydown", (event) => this.#shortcuts.key(event), { signal });
      this.#open();
      return;
    }
    const sight = new IntersectionObserver(
      (entries) => entries.some((entry) => entry.isIntersecting) && !this.#id && this.#start(),
      { rootMargin: "300px" },
    );
    sight.observe(this);
    signal.addEventListener("abort", () => sight.disconnect());
    if (!this.#queue.empty) this.#open();
  }

  async disconnectedCallback() {
    await Promise.resolve(); // A move takes an element out and puts it back at once.
    if (this.isConnected || !this.#connection) return;
    this.#connection.abort();
    this.#connection = null;
    this.#shut();
    this.#failure = null;
    this.#queue.abandon(new Error("The figure was removed from the page."));
    this.#draw(() => this.#stage.close());
  }

  /**
   * @param {string} name
   * @param {string | null} _
   * @param {string | null} value
   */
  attributeChangedCallback(name, _, value) {
    if (name === "theme") this.#restyle();
    else this.state = value ?? "";
  }

  #start() {
    if (!this.#failure) this.#open();
  }

  async #open() {
    this.#shut();
    const id = ++figures;
    this.#id = id;
    this.#hadFile ||= NAMES_A_FILE.test(this.#text);
    this.#failure = null;
    this.dataset.status = "loading";
    this.#shell.failure("");
    this.#files.want();
    this.#shell.stage.hidden = true; // It may hold the picture of another state.
    const current = () => this.#id === id;
    const unwatch = this.python.watch(
      ({ label, fraction }) => current() && this.#shell.progress(label, fraction),
    );
    let shown = "";
    /** @param {Promise<any>} reply */
    const show = async (reply) => {
      const [Bokeh, { document }] = await Promise.all([loadBokeh(), reply]);
      const json = JSON.stringify(document);
      if (!current() || json === shown) return;
      shown = json;
      this.#shell.stage.hidden = false;
      await this.#draw(() => this.#stage.open(Bokeh, document));
    };
    try {
      // The picture made at build time is a courtesy. If it is lost, Python's own follows.
      const early = this.#text === "" && show(firstPicture()).catch(() => {});
      const steps = this.#steps.reopen(this.#text);
      const opening = this.#ask({ action: "open", state: this.#text, ...steps });
      const [reply] = await Promise.all([opening, loadBokeh(), early]);
      await show(reply);
      await this.#drawing;
      if (!current()) return;
      this.#adopt(reply);
      this.dataset.status = "live";
      this.#files.drawn();
      this.#changed(false);
      this.#queue.resume();
    } catch (error) {
      if (current()) this.#fail(/** @type {Error} */ (error));
    } finally {
      unwatch();
    }
  }

  #shut() {
    this.#queue.pause();
    this.#controls.stop();
    // If Python is gone, so is the figure that it held.
    if (this.#id) this.python.call({ action: "close", figure: this.#id }).catch(() => {});
    this.#id = 0;
    this.#busy = false;
  }

  /** @param {Error} error */
  #fail(error) {
    if (error instanceof Refusal) this.#shut();
    this.#queue.pause();
    this.#id = 0;
    this.#failure = error;
    this.dataset.status = "error";
    this.#shell.progress("");
    this.#shell.failure(error.message, error instanceof Refusal ? "restart" : "retry");
    if (error instanceof Refusal) this.#files.want(error.needs);
    this.#queue.abandon(error);
  }

  /**
   * @param {Request} request
   * @param {ArrayBuffer} [payload]
   */
  async #ask(request, payload) {
    const figure = this.#id;
    /** @type {(label: string, fraction: number) => void} */
    const report = (label, fraction) => this.#shell.progress(label, fraction);
    try {
      let reply = await this.python.call({ ...request, figure }, payload, report);
      if (reply.needs) report("Reading the table", 0);
      const bytes = reply.needs && (await supply(reply.needs));
      if (bytes && figure === this.#id) {
        reply = await this.python.call(
          { ...request, figure, table: reply.needs.source },
          bytes,
          report,
        );
        free(bytes);
      }
      const { needs, position } = reply;
      if (reply.error) throw Object.assign(new Refusal(reply.error), { needs, position });
      return reply;
    } finally {
      if (figure === this.#id) this.#shell.progress("");
    }
  }

  /**
   * @param {Request} request
   * @param {ArrayBuffer} [payload]
   */
  async #carryOut(request, payload) {
    const id = this.#id;
    clearTimeout(this.#pause);
    this.#resting = request.action === "work";
    if (request.action === "work") this.#busy = false; // Work that fails is not asked for again.
    const reply = await this.#ask(request, payload);
    if (!reply.patch || id !== this.#id) return reply;
    const dragging = request.action === "work" ? this.#dragged : request.gesture !== undefined;
    const changed = reply.state !== this.#text || (this.#dragged && !dragging);
    this.#dragged = dragging;
    this.#adopt(reply);
    // Not awaited: Python can start on the next request while this one is painted.
    this.#draw(async () => {
      await this.#stage.apply(reply.patch);
      this.#shell.stage.ariaBusy = String(reply.busy);
      if (!dragging) this.#files.drawn();
      if (changed) this.#changed(dragging);
    });
    return reply;
  }

  /** Let Python do what it has put off: at once, or under a drag when the hand rests. */
  #useSpareTime() {
    if (!this.#busy) return;
    const work = () => this.#busy && this.perform({ action: "work" });
    if (this.#dragged && !this.#resting) {
      this.#pause = window.setTimeout(work, REST_MS);
    } else work();
  }

  /** @param {{state: string, busy: boolean, steps: [number, number, number]}} reply */
  #adopt({ state, busy, steps }) {
    this.#steps.note({ state, steps });
    this.#text = state;
    this.#hadFile ||= NAMES_A_FILE.test(state);
    this.#busy = busy;
    if (busy) this.#shell.stage.ariaBusy = "true";
  }

  /** @param {boolean} dragging */
  #changed(dragging) {
    this.#shell.announce();
    this.dispatchEvent(new CustomEvent("change", { bubbles: true, detail: { dragging } }));
  }

  #restyle() {
    return this.#draw(() => this.#stage.draw(true));
  }

  /**
   * Draw after all that is being drawn.
   * @param {() => unknown} step
   */
  #draw(step) {
    this.#drawing = this.#drawing.then(step).catch((error) => {
      reportError(error);
      this.#fail(new Error(`The figure could not be drawn: ${error.message}`));
    });
    return this.#drawing;
  }
}
