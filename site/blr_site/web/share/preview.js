/** A small live copy of what will be embedded. It also tells how tall that is. */

import { heightForAnyWidth } from "../embed/fit.js";

/** The width at which it is laid out: about that of a course page's column. */
const WIDTH = 720;
const USUAL_HEIGHT = 600;
const SMALLEST = 0.5; // A figure that is still too tall at this scale is scrolled.

export class Preview {
  #figure = /** @type {import("../figure/element.js").BlrFigure} */ (
    document.createElement("blr-figure")
  );
  #sizes;
  #state = "";

  /**
   * @param {HTMLElement} place
   * @param {import("../runtime/index.js").Python} python
   * @param {() => void} resized
   */
  constructor(place, python, resized) {
    this.place = place;
    this.#figure.python = python;
    this.#figure.inert = true;
    this.#figure.style.width = `${WIDTH}px`;
    this.#sizes = new ResizeObserver(() => {
      const across = Math.min(place.clientWidth / this.#figure.offsetWidth, 1);
      const down = place.clientHeight / (this.#figure.offsetHeight + 1);
      this.#figure.style.scale = String(Math.min(across, Math.max(down, SMALLEST)));
      resized();
    });
  }

  /** The height of a frame in which it has room at this width, and need not scroll at another. */
  get height() {
    if (this.#figure.dataset.status !== "live") return USUAL_HEIGHT;
    const { scrollTop } = this.place;
    const height = Math.max(this.#figure.offsetHeight, heightForAnyWidth(this.#figure));
    this.place.scrollTop = scrollTop;
    return height;
  }

  /**
   * Resolves once it is drawn, or shows why it cannot be.
   * @param {string} state
   * @param {string} theme
   */
  async show(state, theme) {
    this.#figure.setAttribute("theme", theme);
    if (state !== this.#state) this.#figure.state = state;
    this.#state = state;
    if (!this.#figure.isConnected) this.place.append(this.#figure);
    await this.#figure.results().catch(() => {});
    this.#sizes.disconnect(); // Observing anew measures anew.
    this.#sizes.observe(this.#figure);
    this.#sizes.observe(this.place);
  }

  close() {
    this.#sizes.disconnect();
    this.#figure.remove();
  }
}
