/**
 * The script of embed.html. It is a classic script, because a sandboxed frame gets those from any
 * server, and a module such as blr.js only from one that sends CORS headers.
 */

import { fixTheme } from "../theme.js";
import { fitFrame } from "./fit.js";
import { answerParent } from "./messages.js";

/** @typedef {import("../figure/element.js").BlrFigure} Figure */

const page = document.documentElement;
page.classList.add("waiting");
fixTheme(); // Now for the page, so that it is never drawn in other colours.

document.addEventListener("DOMContentLoaded", () => {
  const figure = /** @type {Figure} */ (document.querySelector("blr-figure"));
  page.classList.remove("waiting"); // Modules have run by now, or have failed.
  fixTheme();
  linkToExplorer(figure);
  if (!figure.matches(":defined")) return;
  fitFrame(figure);
  if (window.parent !== window) answerParent(figure);
});

/** @param {Figure} figure */
function linkToExplorer(figure) {
  const links = [...document.querySelectorAll("a")];
  const box = /** @type {HTMLInputElement} */ (document.querySelector("footer input"));
  const label = /** @type {HTMLElement} */ (box.parentElement);
  const point = () => {
    const keys = (figure.state ?? location.hash.slice(1)).split("&");
    const whole = keys.filter((key) => !/^(views|only|controls)=/.test(key));
    for (const link of links) link.hash = whole.join("&");
    label.hidden = true;
  };
  point();
  figure.addEventListener("change", point);
  window.addEventListener("hashchange", point);

  // A sandbox without allow-popups would swallow the click in silence.
  /** @param {MouseEvent} event */
  const follow = (event) => {
    event.preventDefault();
    const tab = window.open(links[0].href);
    if (tab) {
      tab.opener = null;
      return;
    }
    label.hidden = false;
    box.value = links[0].href;
    box.focus();
    box.select();
  };
  for (const link of links) link.addEventListener("click", follow);
}
