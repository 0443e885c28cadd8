/** Keeps the plot or slider last pressed where it is, while text above it grows or shrinks. */

const HELD = ".explorer .plot, .explorer .view [type=range]";

export class Anchor {
  /** @type {Element | null} */ #held = null;
  #slack = 0;

  /** @param {HTMLElement} root */
  constructor(root) {
    this.root = root;
    root.addEventListener("pointerdown", ({ target }) => {
      this.#held = /** @type {Element} */ (target).closest(HELD);
    });
    root.addEventListener("keydown", () => {
      this.#held = null;
    });
  }

  /**
   * Call before the markup changes, and call the function returned after it. A shift is undone by
   * scrolling, and at the top of the page by leaving a gap.
   */
  hold() {
    const held = this.#held;
    const before = held?.getBoundingClientRect().top ?? 0;
    return () => {
      if (!held?.isConnected) return this.#leave(0);
      const shift = () => held.getBoundingClientRect().top - before;
      if (Math.abs(shift()) < 1) return;
      this.#leave(0);
      scrollBy({ top: shift(), behavior: "instant" });
      this.#leave(Math.max(-shift(), 0));
    };
  }

  /** @param {number} slack */
  #leave(slack) {
    if (slack !== this.#slack) this.root.style.setProperty("--slack", `${slack}px`);
    this.#slack = slack;
  }
}
