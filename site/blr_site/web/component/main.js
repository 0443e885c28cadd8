/** The script of the Panel component: the site's own element, answered over loader.js's channel. */

import { BlrFigure } from "../figure/element.js";
import { linkedPython } from "./link.js";

const REST_MS = 400;

if (!customElements.get("blr-figure")) customElements.define("blr-figure", BlrFigure);

/**
 * @param {import("./loader.js").Channel} channel
 * @param {HTMLElement} place
 * @param {string} state
 * @param {AbortSignal} signal Aborted when Panel removes the component.
 */
export function mount(channel, place, state, signal) {
  const figure = /** @type {BlrFigure} */ (document.createElement("blr-figure"));
  figure.python = linkedPython(channel);
  figure.state = state;
  channel.onFollow = () => {
    if (figure.dataset.status !== "error") figure.perform({ action: "follow" });
    else figure.state = state; // It opens again, and Python puts in the state that it has now.
  };
  let timer = 0;
  signal.addEventListener("abort", () => clearTimeout(timer));
  figure.addEventListener("change", (event) => {
    clearTimeout(timer);
    if (/** @type {CustomEvent} */ (event).detail.dragging) return;
    timer = window.setTimeout(() => channel.ask("rest"), REST_MS);
  });
  // JupyterLab cancels a line break anywhere in a cell, and with it the Enter that ends typing.
  figure.addEventListener("beforeinput", (event) => event.stopPropagation());
  place.replaceChildren(figure);
  followTheme(figure, place, signal);
}

/**
 * Jupyter and Panel choose their themes whatever the system's is, and each in its own way. The
 * colour of the text around tells which it is, and a notebook marks its <body> when that changes.
 * @param {HTMLElement} figure
 * @param {HTMLElement} place
 * @param {AbortSignal} signal
 */
function followTheme(figure, place, signal) {
  const look = () => {
    const [, green = 0] = getComputedStyle(place).color.match(/[\d.]+/g) ?? [];
    const theme = Number(green) > 127 ? "dark" : "light";
    if (theme !== figure.getAttribute("theme")) figure.setAttribute("theme", theme);
  };
  const observer = new MutationObserver(look);
  observer.observe(document.body, { attributes: true });
  signal.addEventListener("abort", () => observer.disconnect());
  look();
}
