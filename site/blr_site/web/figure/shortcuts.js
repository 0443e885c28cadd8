/** Presses the button whose aria-keyshortcuts name a key, unless the focused control needs it. */

const TEXT_BOX = "textarea, input[type=text], input[type=number]";

export class Shortcuts {
  /** A pointer leaves the focus on whatever it last pressed, which the user did not ask for. */
  #focusIsStray = false;

  /** @param {HTMLElement} root */
  constructor(root) {
    this.root = root;
    root.addEventListener("keydown", (event) => this.key(event));
    root.addEventListener("pointerdown", () => {
      this.#focusIsStray = true;
    });
  }

  /** @param {KeyboardEvent} event */
  key(event) {
    const target = event.composedPath()[0];
    if (event.key === "Tab") this.#focusIsStray = false;
    if (event.defaultPrevented || event.altKey || !(target instanceof Element)) return;
    const command = event.ctrlKey || event.metaKey;
    const key = event.key === " " ? "Space" : event.key;
    const name = `${command ? "Control+" : ""}${event.shiftKey ? "Shift+" : ""}${key}`;
    const button = this.root.querySelector(`[aria-keyshortcuts~="${CSS.escape(name)}" i]`);
    if (!(button instanceof HTMLElement) || this.#needs(target, name)) return;
    event.preventDefault();
    button.click();
  }

  /**
   * @param {Element} focused
   * @param {string} key
   */
  #needs(focused, key) {
    if (focused.closest("dialog")) return true;
    const presenting = this.root.querySelector(".present") !== null;
    const paging = key.startsWith("Page"); // What a clicker sends.
    if (focused.matches(TEXT_BOX)) return !paging;
    if (paging) return !presenting && focused.matches(".scroll");
    if (presenting && this.#focusIsStray) return false;
    if (key === "Space") {
      return !this.#focusIsStray && focused.matches("a, button, input, select, summary");
    }
    return key.startsWith("Arrow") && focused.matches("[type=range], select, .scroll");
  }
}
