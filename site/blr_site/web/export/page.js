/** The explorer as one HTML file. export.py fills in the same template for the command. */

import { fetchAsset, siteRoot } from "../runtime/assets.js";
import { contents } from "./contents.js";
import format from "./format.json";

/** Whether this is an exported file or a Panel component, and so has no address to link to. */
export const exported = siteRoot.protocol === "blr:";

/**
 * Return a file that opens at this state with no network. Rejects with a message for the user.
 * @param {string} state
 * @param {{source: string, bytes: Blob | null} | null} [table] As a figure's `table()` gives it.
 * @param {string} [theme] "light" or "dark", to fix the colours.
 * @returns {Promise<Blob>}
 */
export async function exportPage(state, table, theme = "") {
  const [template, assets, packed] = await Promise.all([
    fetchAsset("template").then((bytes) => new TextDecoder().decode(bytes)),
    contents?.assets ?? everyAsset(),
    table?.bytes ? { source: table.source, bytes: await base64(await gzip(table.bytes)) } : null,
  ]);
  // With no "<" in it, no text can end the script element that holds it.
  const json = JSON.stringify({ state, theme, table: packed, assets }).replaceAll("<", "\\u003c");
  const page = new Blob([template.replace(format.slot, () => json)], { type: "text/html" });
  if (page.size <= format.most_bytes) return page;
  throw new Error(format.too_large.replace("{size}", `${Math.ceil(page.size / 1e5) / 10}`));
}

async function everyAsset() {
  const entries = Object.keys(BLR_ASSETS).map(async (name) => {
    /** @type {BlobPart[]} As it arrives, still gzipped. Unpacking it shows that it is whole. */
    const chunks = [];
    await fetchAsset(name, { onBytes: (_, chunk) => chunks.push(chunk) });
    return [name, await base64(new Blob(chunks))];
  });
  return Object.fromEntries(await Promise.all(entries));
}

/** @param {Blob} bytes */
const gzip = (bytes) =>
  new Response(bytes.stream().pipeThrough(new CompressionStream("gzip"))).blob();

/**
 * @param {Blob} bytes
 * @returns {Promise<string>}
 */
function base64(bytes) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(`${reader.result}`.replace(/^.*?,/, ""));
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(bytes);
  });
}
