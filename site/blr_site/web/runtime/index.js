/** The page's way to Python: one worker, started on first use and shared by all figures. */

import { Session } from "./session.js";
import { makeWayFor } from "./spare-time.js";

export { siteRoot } from "./assets.js";
export { firstPicture, loadBokeh } from "./drawing.js";

/** @typedef {{label: string, fraction: number}} Progress */

/**
 * What a figure needs of the Python that answers it. component/link.js is the other kind.
 * @typedef {object} Python
 * @property {typeof call} call
 * @property {typeof watch} watch
 * @property {typeof onCrash} onCrash
 * @property {(source: string) => Promise<Blob | null>} table One that Python had before the page.
 * @property {() => Python} aside The same, for a figure that is only a preview of another.
 */

/** @type {Python} */
export const pyodide = { call, watch, onCrash, table: async () => null, aside: () => pyodide };

/** @type {Set<(progress: Progress) => void>} */
const watchers = new Set();
/** @type {Set<(error: Error) => void>} */
const crashListeners = new Set();
/** @type {Session | undefined} */
let session;
/** @type {Progress | undefined} */
let latest;

/**
 * Send Python a request. Requests are answered in order. If this rejects because a download
 * failed or the worker died, the next call starts afresh.
 * @param {object} request
 * @param {ArrayBuffer} [payload] copied, so the caller keeps it
 * @param {(label: string, fraction: number) => void} [onProgress]
 * @returns {Promise<any>} the parsed reply
 */
function call(request, payload, onProgress) {
  session ??= new Session({
    onProgress(label, fraction) {
      const progress = { label, fraction };
      latest = fraction < 1 ? progress : undefined;
      for (const watcher of watchers) watcher(progress);
    },
    onEnd(error, wasRunning) {
      session = latest = undefined;
      if (wasRunning) for (const listener of [...crashListeners]) listener(error);
    },
  });
  return makeWayFor(session.call(request, payload, onProgress));
}

/**
 * Follow start-up. The fraction reaches 1 with Python's first answer.
 * @param {(progress: Progress) => void} listener
 * @returns {() => void} stops following
 */
export function watch(listener) {
  watchers.add(listener);
  if (latest) listener(latest);
  return () => watchers.delete(listener);
}

/**
 * Hear when a worker that had been answering dies, and takes its figures with it.
 * @param {(error: Error) => void} listener
 * @returns {() => void} stops listening
 */
function onCrash(listener) {
  crashListeners.add(listener);
  return () => crashListeners.delete(listener);
}
