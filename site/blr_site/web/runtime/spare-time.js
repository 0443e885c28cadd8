/**
 * Makes the snapshot while the reader rests. A second worker does it, which is never told of a
 * state or a table, and which is ended as soon as the page's own Python is asked anything.
 */

import { giveUp, isKept, keep } from "./kept-snapshot.js";
import { Session } from "./session.js";

const REST_MS = 1000;

let wanted = false;
let unanswered = 0;
let attempt = new AbortController();

export async function wantSnapshot() {
  wanted = !(await isKept());
  startAfterRest();
}

/**
 * Leave the machine to a request until it is answered.
 * @template T
 * @param {Promise<T>} reply
 */
export function makeWayFor(reply) {
  unanswered += 1;
  attempt.abort();
  return reply.finally(() => {
    unanswered -= 1;
    startAfterRest();
  });
}

function startAfterRest() {
  if (!wanted || unanswered) return;
  attempt.abort();
  attempt = new AbortController();
  const { signal } = attempt;
  setTimeout(() => signal.aborted || make(signal), REST_MS);
}

/** @param {AbortSignal} signal */
async function make(signal) {
  const session = new Session({ onProgress() {}, onEnd() {} }, "make");
  const end = () => session.end(new Error("The snapshot can wait."));
  signal.addEventListener("abort", end);
  const bytes = await session.call({}).catch(() => null);
  end();
  if (signal.aborted) return;
  wanted = false;
  await (bytes ? keep(bytes).catch(giveUp) : giveUp());
}
