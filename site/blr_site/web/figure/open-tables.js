/**
 * The bytes of the tables that this page has seen. Python asks for them whenever it needs them,
 * so undo, another way of reading a file, a crash and a reload all come here.
 */

import { fetchTable } from "../runtime/assets.js";
import { erase, isStored, restore, store } from "./stored-tables.js";

/** @typedef {{key: "file" | "data", source: string, most_bytes: number}} Need */

/** @type {Map<string, Blob>} By the hash of a `file`, or the address of `data`. */
const held = new Map();

/** @param {string} source */
export const nameOf = (source) => source.slice(source.lastIndexOf(":") + 1);

/**
 * Return the table that a state names, as the value of its `file` or `data` key.
 * @param {string} state As Python writes it.
 */
export function sourceIn(state) {
  const [, key, source] = state.match(/(?:^|&)(file|data)=([^&]*)/) ?? [];
  return key ? { key, source: decodeURIComponent(source) } : null;
}

/**
 * Hand over a table, even before any figure has opened.
 * @param {string} source The value of a state's `file` or `data` key.
 * @param {Blob} bytes
 */
export function putTable(source, bytes) {
  held.set(nameOf(source), bytes);
}

/**
 * Return a table's bytes, or null if this tab has not got them.
 * @param {string} source The value of a state's `file` or `data` key.
 */
export const getTable = async (source) => held.get(nameOf(source)) ?? restore(nameOf(source));

/**
 * Give back a buffer's memory now. Copies of a large file would pile up before the collector ran.
 * @param {ArrayBuffer & {transfer?: (length: number) => unknown}} bytes
 */
export const free = (bytes) => bytes.transfer?.(0);

/** @param {Need} need */
export async function supply({ key, source, most_bytes }) {
  if (key === "data" && !held.has(source)) putTable(source, await fetchTable(source, most_bytes));
  return (await getTable(source))?.arrayBuffer();
}

/**
 * Keep a table for a reload of this tab. Those kept earlier need no longer take up memory.
 * @param {string} source
 */
export async function keepTable(source) {
  const bytes = held.get(nameOf(source));
  for (const name of held.keys()) if (name !== nameOf(source) && isStored(name)) held.delete(name);
  if (!bytes || isStored(nameOf(source))) return;
  await store(nameOf(source), bytes);
  if (!held.has(nameOf(source))) await erase(nameOf(source)); // It was forgotten meanwhile.
}

/** @param {string} source */
export async function forgetTable(source) {
  held.delete(nameOf(source));
  await erase(nameOf(source));
}
