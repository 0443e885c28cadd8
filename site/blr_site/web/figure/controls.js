/**
 * Turns the use of native controls into requests. A control's data-* attributes are its request:
 * `data-action` names what Python is to do, and the control's value is added.
 */

import { attendTo, moveOnEnter } from "./attention.js";
import { commitOnEnter, isRefused, pointAt } from "./mistakes.js";

/** @typedef {import("./queue.js").Request} Request */

const PLAY_MS = 700;
let gestures = 0;

/** Return a number that no earlier drag had. The requests of one drag are one step of undo. */
export const newGesture = () => ++gestures;

export class Controls {
  /** Controls whose value is the user's until Python has answered, each with a token. */
  #touched = new WeakMap();
  /** @type {Set<Element>} */ #sliders = new Set();
  /** @type {number | undefined} */ #gesture;
  #keyIsDown = false;
  #slides = 0;
  #playing = 0;

  /**
   * @param {HTMLElement} root
   * @param {(request: Request) => Promise<boolean>} send Resolves to whether Python agreed.
   * @param {(control: Element) => void} refresh Puts a control back to what Python last said.
   * @param {(request: Request) => Promise<unknown>} attempt Like `send`, but rejects in silence.
   */
  constructor(root, send, refresh, attempt) {
    this.attempt = attempt;
    this.refresh = refresh;
    this.root = root;
    this.send = send;
    root.addEventListener("click", (event) => this.#click(event));
    root.addEventListener("input", (event) => this.#input(event));
    root.addEventListener("change", (event) => this.#change(event));
    root.addEventListener("keydown", (event) => {
      this.#keyIsDown = true;
      moveOnEnter(event);
      commitOnEnter(event);
      const box = /** @type {Element} */ (event.target);
      if (event.key === "Escape" && box.matches("[data-keep]")) this.#settle([box]);
    });
    root.addEventListener("keyup", () => this.#release());
    root.addEventListener("pointerup", () => setTimeout(() => this.#release()));
    root.addEventListener("pointercancel", () => this.#release());
    root.addEventListener("focusout", ({ target }) => this.#left(target));
  }

  /**
   * Refused text stays until it is mended, or until something else changes what it was to replace.
   * @param {Element} control
   * @param {Element} next
   */
  inUse = (control, next) => {
    if (isRefused(control) && control.textContent !== next.textContent) {
      this.#touched.delete(control);
      pointAt(control, null);
    }
    return this.#touched.has(control);
  };

  stop() {
    if (!this.#playing) return;
    clearInterval(this.#playing);
    this.#playing = 0;
    this.root.classList.remove("playing");
  }

  /** @param {MouseEvent} event */
  async #click({ target }) {
    const button = /** @type {Element} */ (target).closest("button");
    if (!button?.dataset.action || button.ariaDisabled === "true") return;
    const wasPlaying = this.#playing;
    this.stop();
    if (button.dataset.action === "play") return wasPlaying || this.#play();
    const attend = attendTo(this.root, button);
    if (await this.send({ ...button.dataset })) attend();
  }

  /** Show the points one after another, from the start if all have been seen. */
  #play() {
    const ended = () => this.root.querySelector("[data-by='1']:not([aria-disabled=true])") === null;
    const step = () => (ended() ? this.stop() : this.send({ action: "step", by: "1" }));
    this.send(ended() ? { action: "set", changes: { n: 0 } } : { action: "step", by: "1" });
    this.root.classList.add("playing");
    this.#playing = window.setInterval(step, PLAY_MS);
  }

  /** @param {Event} event */
  #input({ target }) {
    const control = /** @type {HTMLInputElement} */ (target);
    if (!control.dataset.action) return;
    this.#touched.set(control, "typing");
    if (control.type !== "range") return;
    this.stop();
    this.#slides++;
    this.#gesture ??= newGesture();
    this.send({ ...control.dataset, value: control.value, gesture: this.#gesture });
    this.#sliders.add(control);
  }

  /** @param {Event} event */
  async #change({ target }) {
    const control = /** @type {HTMLInputElement} */ (target);
    if (!control.dataset.action) return;
    // A held key fires a change at each repeat, but is one drag.
    if (control.type === "range") return this.#keyIsDown || this.#release();
    const value = control.type === "checkbox" ? control.checked : control.value;
    const sent = {};
    this.#touched.set(control, sent);
    if ("keep" in control.dataset) {
      const request = { ...control.dataset, value };
      const refusal = await this.attempt(request).then(
        () => null,
        (error) => error,
      );
      if (this.#touched.get(control) !== sent) return;
      return refusal ? pointAt(control, refusal) : this.#settle([control]);
    }
    control.classList.add("sent");
    const agreed = await this.send({ ...control.dataset, value });
    control.classList.remove("sent");
    if (this.#touched.get(control) !== sent) return;
    // A mistyped value stays in its box for mending, until the focus leaves.
    if (!agreed && control.matches("[type=text]:focus, textarea:focus")) {
      this.#touched.set(control, "typing");
    } else this.#settle([control]);
  }

  async #release() {
    this.#keyIsDown = false;
    if (this.#gesture === undefined) return;
    this.#gesture = undefined;
    const slides = this.#slides;
    await this.send({ action: "release" });
    if (slides !== this.#slides) return; // Python's answer is to a place that has been left.
    this.#settle(this.#sliders);
    this.#sliders.clear();
  }

  /**
   * Text typed and then put back fires no change.
   * @param {EventTarget | null} control
   */
  #left(control) {
    if (!(control instanceof HTMLElement)) return;
    if (this.#sliders.has(control)) {
      if (this.#keyIsDown) this.#release(); // The key will come up somewhere else.
    } else if (this.#touched.get(control) === "typing" && !isRefused(control)) {
      this.#settle([control]);
    }
  }

  /**
   * Hand controls back to Python.
   * @param {Iterable<Element>} controls
   */
  #settle(controls) {
    for (const control of controls) {
      this.#touched.delete(control);
      if (isRefused(control)) pointAt(control, null);
      this.refresh(control);
    }
  }
}
