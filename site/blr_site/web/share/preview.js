/** A small live copy of what will be embedded. It also tells how tall that is. */

/** The width at which it is laid out: about that of a course page's column. */
const WIDTH = 720;
const USUAL_HEIGHT = 600;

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
    this.#figure.style.width = `${WIDTH}px`;
    this.#sizes = new ResizeObserver(() => {
      const scale = Math.min(place.clientWidth / WIDTH, place.clientHeight / this.height, 1);
      this.#figure.style.scale = String(Math.max(scale, Math.min(place.clientWidth / WIDTH, 0.5)));
      resized();
    });
  }

  get height() {
    return this.#figure.dataset.status === "live" ? this.#figure.offsetHeight : USUAL_HEIGHT;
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
