/** The parts of a figure that are there without Python: styles, progress and messages. */

import palette from "../../../blr_app/ui/palette.css";
import answer from "../styles/answer.css";
import controls from "../styles/controls.css";
import exercise from "../styles/exercise.css";
import layout from "../styles/figure.css";
import files from "../styles/files.css";
import framed from "../styles/framed.css";
import phone from "../styles/phone.css";
import present from "../styles/present.css";
import questions from "../styles/questions.css";
import share from "../styles/share.css";
import views from "../styles/views.css";
import markup from "./shell.html";

const SETTLE_MS = 600;
const sheet = new CSSStyleSheet();
const layouts = [layout, phone, present];
const parts = [views, questions, exercise, files, share, answer];
sheet.replaceSync([palette, controls, ...layouts, ...parts, framed].join("\n"));

export class Shell {
  #announcing = 0;

  /**
   * @param {ShadowRoot} root
   * @param {{retry: () => void, restart: () => void}} ways What the buttons of a failure do.
   */
  constructor(root, { retry, restart }) {
    root.adoptedStyleSheets = [sheet];
    root.innerHTML = markup;
    this.root = root;
    this.stage = this.#part(".stage");
    this.#part(".retry").onclick = retry;
    this.#part(".restart").onclick = restart;
    this.#part(".mistake button").onclick = () => this.mistake("");
  }

  /**
   * @param {string} label Empty when the work has ended.
   * @param {number} [fraction]
   */
  progress(label, fraction = 0) {
    this.#say(".progress", "span", label);
    if (label) /** @type {HTMLProgressElement} */ (this.#part("progress")).value = fraction;
  }

  /**
   * Say why there is no figure.
   * @param {string} message Empty when there is one again.
   * @param {"retry" | "restart"} [way]
   */
  failure(message, way) {
    this.#say(".failure", "p", message);
    this.stage.hidden = Boolean(message);
    this.#part(".retry").hidden = way !== "retry";
    this.#part(".restart").hidden = way !== "restart";
  }

  /**
   * Say why a change was refused.
   * @param {string} message
   */
  mistake(message) {
    this.#say(".mistake", "p", message);
  }

  /** Read the result out to screen readers, once it has stopped changing. */
  announce() {
    clearTimeout(this.#announcing);
    this.#announcing = window.setTimeout(() => {
      const text = this.stage.querySelector("[data-announce]")?.textContent ?? "";
      const region = this.#part(".announcement");
      if (region.textContent !== text) region.textContent = text;
    }, SETTLE_MS);
  }

  /**
   * @param {string} box
   * @param {string} line
   * @param {string} text
   */
  #say(box, line, text) {
    const element = this.#part(`.figure > ${box}`);
    if (element.hidden && !text) return;
    element.hidden = !text;
    this.#part(`.figure > ${box} > ${line}`).textContent = text;
  }

  /** @param {string} selector */
  #part(selector) {
    return /** @type {HTMLElement} */ (this.root.querySelector(selector));
  }
}
