/** The one way in which the site's large files are fetched. */

import { contents, unpack } from "../export/contents.js";
import { fetchOrCopy, keepCopy } from "../offline/tables.js";
import { catchUp } from "./deploys.js";

/** @typedef {(count: number, chunk: Uint8Array<ArrayBuffer>) => void} OnBytes */

/** Where blr.js came from. Everything else is found relative to it. */
export const siteRoot = new URL(".", import.meta.url);

/** @type {{fetch: (address: URL, how: RequestInit) => Promise<Response>}} */
export const assetSource = { fetch: (address, how) => fetch(address, how) }; // Or a component's Python.

const STALL_SECONDS = 30;

/** Assets that failed once, and so must not come from the browser's cache again. */
const suspect = new Set();

/** @param {string[]} names */
export const sizeOf = (names) => names.reduce((sum, name) => sum + BLR_ASSETS[name].size, 0);

/**
 * Fetch and unpack an asset. Its gzip checksum shows whether it came whole.
 * @param {string} name
 * @param {{onBytes?: OnBytes, signal?: AbortSignal}} [options]
 * @returns {Promise<ArrayBuffer>}
 */
export async function fetchAsset(name, { onBytes, signal } = {}) {
  if (contents) return unpack(contents.assets[name]);
  const cache = suspect.has(name) ? "reload" : "force-cache";
  try {
    return await download(BLR_ASSETS[name].path, { cache }, { onBytes, signal, packed: true });
  } catch (error) {
    if (signal?.aborted) throw error;
    suspect.add(name);
    if (siteRoot.protocol !== "blr:") await catchUp(siteRoot, BLR_ASSETS[name].path);
    throw error;
  }
}

/**
 * Fetch the table that a state's `data` names. A redirect could lead anywhere, so none is followed.
 * @param {string} path
 * @param {number} mostBytes
 */
export async function fetchTable(path, mostBytes) {
  if (contents)
    throw new Error(`This file does not hold the table "${path}". Open your copy of it.`);
  if (!new URL(path, siteRoot).href.startsWith(siteRoot.href)) {
    throw new Error(`data needs the address of a table inside this site, and has "${path}".`);
  }
  const [tooLarge, limit] = [new AbortController(), `the limit of ${mostBytes / 1e6} MB`];
  let size = 0;
  const onBytes = (/** @type {number} */ count) => {
    size += count;
    if (size > mostBytes) tooLarge.abort(new Error(`${path} is larger than ${limit}.`));
  };
  const { signal } = tooLarge;
  const bytes = download(path, { cache: "no-cache", redirect: "error" }, { onBytes, signal });
  const table = new Blob([await bytes.finally(() => signal.throwIfAborted())]);
  keepCopy(siteRoot, path, table);
  return table;
}

/**
 * @param {string} path
 * @param {RequestInit} how
 * @param {{onBytes?: OnBytes, signal?: AbortSignal, packed?: boolean}} options
 */
async function download(path, how, { onBytes, signal, packed }) {
  const control = new AbortController();
  signal?.addEventListener("abort", () => control.abort());
  let cause = `the server could not be reached${how.redirect ? ", or pointed elsewhere" : ""}`;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let timer;
  const expectMore = () => {
    clearTimeout(timer);
    timer = setTimeout(() => {
      cause = `nothing arrived for ${STALL_SECONDS} seconds`;
      control.abort();
    }, STALL_SECONDS * 1000);
  };
  const meter = new TransformStream({
    transform(chunk, next) {
      expectMore();
      onBytes?.(chunk.length, chunk);
      next.enqueue(chunk);
    },
  });
  try {
    expectMore();
    const get = packed ? assetSource.fetch : fetchOrCopy(siteRoot);
    const [address, request] = [new URL(path, siteRoot), { ...how, signal: control.signal }];
    let response = await get(address, request);
    // The browser keeps a refusal too, such as one that it met in the middle of an upload.
    if (!response.ok && how.cache === "force-cache") {
      response = await get(address, { ...request, cache: "reload" });
    }
    cause = response.ok ? "it arrived damaged or cut short" : `the server said ${response.status}`;
    if (!response.ok || !response.body) throw new Error(cause);
    const body = response.body.pipeThrough(meter);
    const unpacked = packed ? body.pipeThrough(new DecompressionStream("gzip")) : body;
    return await new Response(unpacked).arrayBuffer();
  } catch (error) {
    throw new Error(`Could not download ${path}: ${cause}. Check the connection and try again.`, {
      cause: error,
    });
  } finally {
    clearTimeout(timer);
  }
}
