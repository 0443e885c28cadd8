/** What an exported file holds beside its template. page.js and export.py write it. */

/**
 * @typedef {object} Contents Bytes are gzipped, in base 64.
 * @property {string} state
 * @property {string} theme
 * @property {{source: string, bytes: string} | null} table
 * @property {Record<string, string>} assets By name.
 */

/** @type {Contents | null} Null on any page but an exported one. */
export const contents = JSON.parse(
  document.querySelector("script#blr-export-contents")?.textContent ?? "null",
);

/** @param {string} base64 An asset or the table. */
export async function unpack(base64) {
  try {
    const { body } = await fetch(`data:application/gzip;base64,${base64}`);
    return await new Response(body?.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
  } catch (cause) {
    throw new Error("This file is damaged. Download or export it again.", { cause });
  }
}
