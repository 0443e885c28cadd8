/** The worker: it is posted Python's files, then requests, one at a time. */

import "./ios.js";
import { loadPyodide } from "pyodide";
import createPyodideModule from "pyodide/pyodide.asm.mjs";
import { info } from "pyodide/pyodide-lock.json";
import { EMPTY_ZIP, options, unpack } from "./python.mjs";
import { takeSnapshot, withSnapshot } from "./snapshot.mjs";

/**
 * @typedef {{kind: "reply" | "failure" | "fatal", text: string}
 *   | {kind: "progress", label: string, fraction: number} | {kind: "snapshot", bytes: ArrayBuffer}
 *   | {kind: "started"} | {kind: "fetch", name: string}} Word
 */

/** The bundles that Python may ask for in place of a reply. */
const WAITING = ["extras", "later"];

const say = (/** @type {Word} */ word) => postMessage(word);
const die = (/** @type {any} */ error) =>
  say({ kind: "fatal", text: `${error?.message ?? error}` });

/** @type {Record<string, (bytes: Uint8Array<ArrayBuffer>) => void>} */
const receivers = {};

/**
 * @param {string} name
 * @returns {Promise<Uint8Array<ArrayBuffer>>}
 */
const arrival = (name) =>
  new Promise((resolve) => {
    receivers[name] = resolve;
  });

// Pyodide takes its WebAssembly and standard library only by address, so `fetch` answers for them.
const wasm = arrival("wasm");
self.fetch = async (address) =>
  `${address}`.endsWith(".wasm")
    ? new Response(await wasm, { headers: { "Content-Type": "application/wasm" } })
    : new Response(EMPTY_ZIP);

// Pyodide only warns if the WebAssembly cannot start, and would then wait for ever.
const instantiate = WebAssembly.instantiateStreaming;
WebAssembly.instantiateStreaming = (...given) => {
  const result = instantiate(...given);
  result.catch(die);
  return result;
};

const archives = ["standard", "packages", "app"].map(arrival);

/** @type {(plan: import("./session.js").Plan) => void} */
let begin;
/** @type {Promise<import("./session.js").Plan>} */
const planned = new Promise((resolve) => {
  begin = resolve;
});

/** @param {import("./session.js").Plan} plan */
async function load(plan) {
  const own = { indexURL: "https://pyodide.invalid/", createPyodideModule };
  if (plan !== "boot") {
    const snapshot = plan === "make" ? undefined : new Uint8Array(plan);
    const config = withSnapshot({ ...options(info, archives), ...own }, archives, snapshot);
    return loadPyodide(config);
  }
  // Python boots on the standard library while the rest arrives.
  const pyodide = await loadPyodide({ ...options(info, archives.slice(0, 1)), ...own });
  for (const archive of archives.slice(1)) unpack(pyodide.FS, await archive);
  return pyodide;
}

const ready = planned.then(async (plan) => {
  const pyodide = await load(plan);
  if (plan === "make") {
    const bytes = takeSnapshot(pyodide).buffer;
    postMessage({ kind: "snapshot", bytes }, { transfer: [bytes] });
    return new Promise(() => {}); // It answers nothing.
  }
  say({ kind: "started" });
  const entry = pyodide.pyimport("blr_site.pyodide.entry");
  if (plan === "boot") entry.start();
  else plan.transfer?.(0); // Python has its own copy.
  for (const name of WAITING) receivers[name] = (archive) => unpack(pyodide.FS, archive);
  return { answer: entry.answer };
});

/**
 * @param {string} label
 * @param {number} fraction
 */
const progress = (label, fraction) => say({ kind: "progress", label, fraction });

self.onunhandledrejection = (event) => die(event.reason);
self.onmessage = async ({ data }) => {
  if (data.plan) return begin(data.plan);
  if (data.name) return receivers[data.name](new Uint8Array(data.bytes));
  const { answer } = await ready;
  try {
    const text = answer(data.request, data.payload, progress);
    data.payload?.transfer?.(0); // Frees a large file now, not when the collector next runs.
    say(WAITING.includes(text) ? { kind: "fetch", name: text } : { kind: "reply", text });
  } catch (/** @type {any} */ error) {
    if (error.name !== "PythonError") return die(error);
    console.error(error.message);
    const summary = error.message.trim().split("\n").at(-1);
    say({ kind: "failure", text: `The explorer met an error of its own: ${summary}` });
  }
};
