/** Where the device keeps its one snapshot of Python's memory. Storage may fail at any time. */

import { cacheName, SNAPSHOT } from "../offline/names.js";
import { keepsSite } from "../offline/own.js";
import { siteRoot } from "./assets.js";

const CACHE = cacheName(siteRoot, SNAPSHOT);

/** A snapshot belongs to one build's assets, in one version of one browser. */
async function address() {
  const owner = JSON.stringify([BLR_ASSETS, navigator.userAgent]);
  return `${siteRoot}?snapshot=${await checksum(new TextEncoder().encode(owner))}`;
}

/** @param {BufferSource} bytes */
const checksum = async (bytes) =>
  new Uint32Array(await crypto.subtle.digest("SHA-256", bytes)).join("-");

const find = async () => caches.match(await address(), { cacheName: CACHE });

/** Tell whether a snapshot is kept, or the empty one that says that it is no use trying. */
export const isKept = () => find().then(Boolean, () => true);

/** Return the snapshot if there is a sound one. A damaged one is dropped, to be made again. */
export async function recall() {
  try {
    const kept = keepsSite(siteRoot) && (await find());
    if (!kept) return undefined;
    const bytes = await kept.arrayBuffer().catch(() => new ArrayBuffer(0));
    if ((await checksum(bytes)) === kept.headers.get("Checksum")) {
      return bytes.byteLength ? bytes : undefined;
    }
    await caches.delete(CACHE);
  } catch {
    // An ordinary start follows.
  }
  return undefined;
}

/**
 * Keep this snapshot in place of any other.
 * @param {ArrayBuffer} bytes
 */
export async function keep(bytes) {
  const response = new Response(bytes, { headers: { Checksum: await checksum(bytes) } });
  await caches.delete(CACHE);
  await (await caches.open(CACHE)).put(await address(), response);
}

/** Note that this browser cannot make, keep or resume this build's snapshot. */
export const giveUp = () => keep(new ArrayBuffer(0)).catch(() => {});
