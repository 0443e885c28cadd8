/** A notebook's kernel or a Panel server, in the place of the page's own Python. */

/** @typedef {import("./loader.js").Channel} Channel */

import { assetSource } from "../runtime/assets.js";

const PATIENCE_MS = 5000;
const WAITING = "Waiting for Python. If it has been stopped, run the cell or load the page again.";

/**
 * @param {Channel} channel
 * @returns {import("../runtime/index.js").Python}
 */
export function linkedPython(channel) {
  /** @type {Promise<unknown>} Python gathers one upload at a time. */
  let latest = Promise.resolve();

  /**
   * @param {boolean} aside
   * @returns {import("../runtime/index.js").Python}
   */
  const python = (aside) => ({
    call(request, payload, onProgress) {
      fetchAssetsBy(channel); // Another component's Python may have gone.
      const reply = latest.then(async () => {
        if (payload)
          await channel.upload(payload, (done) => onProgress?.("Sending the file", done));
        const timer = setTimeout(() => onProgress?.(WAITING, 0), PATIENCE_MS);
        const details = { request: JSON.stringify(request), payload: Boolean(payload), aside };
        const answer = await channel.ask("call", details).finally(() => clearTimeout(timer));
        return JSON.parse(answer.reply);
      });
      latest = reply.catch(() => {});
      return reply;
    },
    watch: () => () => {},
    onCrash: () => () => {},
    async table(source) {
      const bytes = await channel.download("table", source);
      return bytes.size ? bytes : null;
    },
    aside: () => python(true),
  });
  fetchAssetsBy(channel);
  return python(false);
}

/** @param {Channel} channel */
function fetchAssetsBy(channel) {
  assetSource.fetch = async ({ pathname }) =>
    new Response(await channel.download("site", pathname.slice(1)));
}
