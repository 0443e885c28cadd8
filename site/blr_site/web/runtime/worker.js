/** The worker: it is posted Python's files, then requests, one at a time. */

import "./ios.js";
import { loadPyodide } from "pyodide";
import createPyodideModule from "pyodide/pyodide.asm.mjs";
import { info } from "pyodide/pyodide-lock.json";
import { EMPTY_ZIP, options, unpack } from "./python.mjs";

/**
 * @typedef {{kind: "reply" | "failure" | "fatal", text: string}
 *   | {kind: "progress", label: string, fraction: number}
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

const packages = [arrival("packages"), arrival("app")];
const ready = loadPyodide({
  ...options(info, [arrival("standard")]),
  indexURL: "https://pyodide.invalid/",
  createPyodideModule,
}).then(async (pyodide) => {
  for (const archive of packages) unpack(pyodide.FS, await archive);
  say({ kind: "started" });
  const entry = pyodide.pyimport("blr_site.pyodide.entry");
  entry.start();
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
