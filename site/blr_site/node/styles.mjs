/** An esbuild plugin that rewrites our styles for browsers without nesting or light-dark(). */

import { readFile } from "node:fs/promises";

const COLOUR = String.raw`(?:[^(),]|\([^()]*\))+`;
const PAIR = new RegExp(String.raw`light-dark\((${COLOUR}),(${COLOUR})\)`, "g");
const WITH_A_PAIR = /[\w-]+:[^;{}]*light-dark\([^;{}]*;/g;
const SCHEME = /(?<![\w-])color-scheme: (light dark|light|dark);/g;

// A variable that is `initial` yields its fallback, and one that is empty yields nothing.
const [LIGHT, DARK] = [
  "--blr-light: initial; --blr-dark: ;",
  "--blr-light: ; --blr-dark: initial;",
];
/** @type {Record<string, string>} */
const SWITCHES = {
  light: LIGHT,
  dark: DARK,
  "light dark": `${LIGHT} @media (prefers-color-scheme: dark) { ${DARK} }`,
};

/** @param {string} rules */
const otherwise = (rules) => `@supports not (color: light-dark(red, red)) { ${rules} }`;

/**
 * Follow each use of light-dark(), and each choice of scheme, with a stand-in for older browsers.
 * @param {string} css
 */
const withStandIns = (css) =>
  css
    .replace(/\/\*.*?\*\//gs, "")
    .replace(WITH_A_PAIR, (rule) => {
      return rule + otherwise(rule.replace(PAIR, "var(--blr-light,$1) var(--blr-dark,$2)"));
    })
    .replace(SCHEME, (rule, scheme) => rule + otherwise(SWITCHES[scheme]));

/** @type {import("esbuild").Plugin} */
export const styles = {
  name: "styles",
  setup({ onLoad, esbuild, initialOptions: { loader, target } }) {
    onLoad({ filter: /\.css$/ }, async ({ path }) => {
      const css = withStandIns(await readFile(path, "utf8"));
      if (loader?.[".css"] !== "text") return { contents: css, loader: "css" };
      const { code } = await esbuild.transform(css, { loader: "css", minify: true, target });
      return { contents: code, loader: "text" };
    });
  },
};
