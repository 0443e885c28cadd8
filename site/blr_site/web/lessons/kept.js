/** What a reader has done in the lessons, kept on this device. A browser may refuse to keep it. */

import { cacheName } from "../offline/names.js";

const PREFIX = cacheName(new URL(".", import.meta.url), "lessons ");

/**
 * Return null for what was never kept, and undefined where nothing can be.
 * @param {string} key
 * @returns {any}
 */
export function recall(key) {
  try {
    return JSON.parse(localStorage.getItem(PREFIX + key) ?? "null");
  } catch {
    return undefined;
  }
}

/**
 * Tell whether the value was kept.
 * @param {string} key
 * @param {unknown} value
 */
export function keep(key, value) {
  try {
    localStorage.setItem(PREFIX + key, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

/** Return every key that holds something. */
export function keptKeys() {
  if (recall("") === undefined) return [];
  const own = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
  return own.map((key) => key.slice(PREFIX.length));
}

/** Remove everything, and return a function that puts it back. */
export function forget() {
  const was = new Map(keptKeys().map((key) => [key, recall(key)]));
  for (const key of was.keys()) localStorage.removeItem(PREFIX + key);
  return () => {
    for (const [key, value] of was) keep(key, value);
  };
}

/**
 * Call `listener` when what is kept may have changed behind this page's back.
 * @param {() => void} listener
 */
export function onOutsideChange(listener) {
  addEventListener("storage", ({ key }) => (key ?? PREFIX).startsWith(PREFIX) && listener());
  addEventListener("pageshow", ({ persisted }) => persisted && listener());
}
