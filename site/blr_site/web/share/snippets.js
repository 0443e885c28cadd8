/** The texts that carry a state to another place. */

import { siteRoot } from "../runtime/index.js";

/** Mail, chat and office programs start to cut or refuse links at about this length. */
export const LONGEST_LINK = 2000;

/** What stands in an element until its script has run, and for good if that cannot. */
const WHY_NOT =
  "If it does not appear here, this page allows no scripts, or the figure's server is away " +
  "or sends no Access-Control-Allow-Origin header.";

/** The bar under the figure in embed.html. */
const BAR_HEIGHT = 28;

/**
 * @typedef {object} Shared What Python composed.
 * @property {string} embed
 * @property {string} link
 * @property {string} file
 * @property {string} title
 * @property {string | null} obstacle Why the table's rows cannot go into a link.
 */

/** @param {string} text */
const escaped = (text) =>
  text.replaceAll("&", "&amp;").replaceAll('"', "&quot;").replaceAll("<", "&lt;");

/**
 * @param {Shared} shared
 * @param {{whole: boolean, theme: string, height: number}} look `height` is the figure's own.
 */
export function snippets(shared, { whole, theme, height }) {
  const colours = theme && `?theme=${theme}`;
  const frame = escaped(`${siteRoot}embed.html${colours}#${shared.embed}`);
  return {
    link: `${siteRoot}${whole ? "index" : "embed"}.html${colours}#${shared.link}`,
    iframe:
      `<iframe src="${frame}" title="${escaped(shared.title)}" ` +
      `width="100%" height="${Math.ceil((height + BAR_HEIGHT) / 10) * 10}" ` +
      `style="border: 0" loading="lazy"></iframe>`,
    element:
      `<script type="module" src="${escaped(`${siteRoot}blr.js`)}"></script>\n` +
      `<blr-figure state="${escaped(shared.embed)}"${theme && ` theme="${theme}"`}>` +
      `<a slot="link" href="${frame}">Open the figure</a>. ${WHY_NOT}</blr-figure>`,
  };
}
