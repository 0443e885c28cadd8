/** A lesson's page: phrases that set the figure beside them, and figures that start unseen. */

import { followProgress } from "./progress.js";
import { turnPagesInPlace } from "./turning.js";

/** @typedef {import("../figure/element.js").BlrFigure} BlrFigure */

const back = () => /** @type {HTMLButtonElement} */ (document.querySelector(".back"));
const figures = () => /** @type {BlrFigure[]} */ ([...document.querySelectorAll("blr-figure")]);

/** @param {HTMLAnchorElement} phrase */
async function follow(phrase) {
  const frame = /** @type {HTMLElement} */ (document.querySelector(phrase.hash));
  const figure = /** @type {BlrFigure} */ (frame.querySelector("blr-figure"));
  await customElements.whenDefined("blr-figure");
  figure.state = phrase.dataset.state ?? "";
  const { top, bottom } = figure.getBoundingClientRect();
  const seen = Math.min(bottom, innerHeight) - Math.max(top, 0);
  if (frame.contains(phrase) || seen > 0.8 * Math.min(bottom - top, innerHeight)) return;
  frame.scrollIntoView({ block: bottom - top > innerHeight ? "start" : "nearest" });
  back().onclick = () => {
    phrase.scrollIntoView({ block: "center" });
    phrase.focus();
  };
  away.disconnect();
  away.observe(phrase);
}

/** Offers the way back for as long as the last phrase is out of sight. */
const away = new IntersectionObserver((entries) => {
  back().hidden = entries.some((entry) => entry.isIntersecting);
  if (back().hidden) away.disconnect();
});

document.addEventListener("click", (event) => {
  const phrase = /** @type {Element} */ (event.target).closest("a.phrase");
  if (!(phrase instanceof HTMLAnchorElement)) return;
  event.preventDefault();
  follow(phrase);
});

// Mark the phrase that the figure now shows, and let the explorer take over where it stands.
document.addEventListener("change", ({ target }) => {
  const figure = figures().find((each) => each === target);
  const frame = figure?.closest(".live");
  if (!figure || !frame) return;
  for (const phrase of document.querySelectorAll(`.text .phrase[href="#${frame.id}"]`)) {
    phrase.ariaCurrent = String(phrase.getAttribute("data-state") === figure.state);
  }
  const keys = figure.state.split("&").filter((key) => !/^(views|controls|only)=/.test(key));
  /** @type {HTMLAnchorElement} */ (frame.querySelector(".onward")).hash = keys.join("&");
});

// What has to scroll sideways must be within reach of the keyboard.
const widths = new ResizeObserver((entries) => {
  for (const { target } of entries) {
    if (target.scrollWidth > target.clientWidth) target.setAttribute("tabindex", "0");
    else target.removeAttribute("tabindex");
  }
});

// A figure taller than the window sticks by its foot, so that its controls stay in reach.
const heights = new ResizeObserver((entries) => {
  for (const { target, contentRect } of entries) {
    target.parentElement?.style.setProperty("--height", `${contentRect.height}px`);
  }
});

/** Take charge of the lesson that is in the page now. */
async function enter() {
  for (const observer of [away, widths, heights]) observer.disconnect();
  followProgress();
  for (const room of document.querySelectorAll(".live .room")) heights.observe(room);
  document.fonts.ready.then(() => {
    for (const each of document.querySelectorAll(".display, table, pre")) widths.observe(each);
  });
  await customElements.whenDefined("blr-figure");
  // One by one, so that a figure is ready when the reader reaches it.
  for (const figure of figures()) {
    const started = await figure.results().catch(() => null);
    if (!started) break; // The figure says why. The others try as they come into view.
  }
}

enter();
turnPagesInPlace(enter);
