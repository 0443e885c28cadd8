/** The Share dialog. Python composes the states; here they get their addresses. */

import { exported, exportPage } from "../export/page.js";
import { save } from "../figure/exports.js";
import { sourceIn } from "../figure/open-tables.js";
import markup from "./dialog.html";
import { Preview } from "./preview.js";
import { LONGEST_LINK, snippets } from "./snippets.js";

/** @typedef {import("../figure/element.js").BlrFigure} Figure */

const WITHOUT_ROWS =
  "The rows are left out. What you share names the file and its columns, and asks " +
  "the reader for their own copy.";
const WITH_ROWS =
  "Anyone who gets the link or a snippet can read the columns in use. " +
  "The file holds the whole table, with every column and sheet.";
const IN_FILE_ONLY = "Only the file will hold the rows, with every column and sheet.";
const IN_A_FRAME = "If this frame lets no download start, open the link in a new tab.";

/**
 * Open the dialog whenever a figure's Share button is pressed.
 * @param {Figure} figure
 * @param {import("../figure/shell.js").Shell} shell
 */
export function offerSharing(figure, shell) {
  shell.stage.addEventListener("click", async ({ target }) => {
    if (!(/** @type {Element} */ (target).closest("[data-share]"))) return;
    try {
      const choices = await figure.request({ action: "share_choices" });
      if (!shell.root.querySelector("dialog.share")) new Dialog(figure, shell.stage, choices);
    } catch (error) {
      shell.mistake(/** @type {Error} */ (error).message);
    }
  });
}

/** Made anew at each opening, so that a tick for one table never carries over to another. */
class Dialog {
  #dialog = Object.assign(document.createElement("dialog"), {
    className: "share",
    innerHTML: markup,
  });
  #preview;
  /** @type {import("./snippets.js").Shared | null} */ #shared = null;
  /** @type {Promise<void>} */ #composing = Promise.resolve();
  #narrowedByHand = false;

  /**
   * @param {Figure} figure
   * @param {HTMLElement} stage
   * @param {any} choices
   */
  constructor(figure, stage, choices) {
    this.figure = figure;
    this.#preview = new Preview(this.#part("window"), figure.python.aside(), () => this.#write());
    const dialog = this.#dialog;
    dialog.setAttribute("aria-labelledby", "share-title");
    for (const group of ["views", "controls", "others"]) {
      this.#part(group).append(...choices[group].map(tick));
    }
    for (const absent of dialog.querySelectorAll(exported ? "[data-online]" : "[data-offline]")) {
      absent.setAttribute("hidden", "");
    }
    this.#part("theme").value = figure.getAttribute("theme")?.match(/^(light|dark)$/)?.[0] ?? "";
    this.#part("table").hidden = !choices.table;
    this.#part("table-name").textContent = `Include the rows of ${choices.table}`;
    dialog.addEventListener("change", ({ target }) => this.#chosen(target));
    dialog.addEventListener("click", ({ target }) => this.#click(target));
    dialog.addEventListener("focusin", ({ target }) => {
      if (target instanceof HTMLTextAreaElement) target.select();
    });
    // Play, or the browser's Back button, can change the figure meanwhile, even to another table.
    const table = () => sourceIn(figure.state)?.source;
    const first = table();
    const follow = () => (table() === first ? this.#update() : dialog.close());
    figure.addEventListener("change", follow);
    dialog.addEventListener("close", () => {
      figure.removeEventListener("change", follow);
      this.#preview.close();
      dialog.remove();
    });
    stage.after(dialog);
    dialog.showModal();
    this.#update();
  }

  /** @param {EventTarget | null} control */
  #chosen(control) {
    const narrow = this.#part("narrow");
    this.#narrowedByHand ||= control === narrow;
    // Whoever picks views expects to get them, unless they have said otherwise.
    if (!this.#narrowedByHand && /** @type {Element} */ (control).closest(".ticks")) {
      narrow.checked = true;
    }
    this.#update();
  }

  #update() {
    this.#say("");
    this.#dialog.ariaBusy = "true";
    const composing = this.#composing.then(() => this.#compose());
    this.#composing = composing;
    composing.then(() => {
      if (composing === this.#composing) this.#dialog.ariaBusy = "false";
    });
  }

  async #compose() {
    const rows = this.#part("rows").checked;
    const problem = this.#part("problem");
    try {
      this.#shared = await this.figure.request({
        action: "share",
        views: this.#ticked("views"),
        controls: [...this.#ticked("controls"), ...this.#ticked("others")],
        whole: !this.#part("narrow").checked,
        rows,
      });
    } catch (error) {
      this.#shared = null;
      problem.textContent = /** @type {Error} */ (error).message;
    }
    const shared = this.#shared;
    problem.hidden = Boolean(shared);
    this.#part("ways").hidden = this.#part("window").hidden = !shared;
    if (!shared || !this.#dialog.open) return;
    const whole = "The link and the file open the whole explorer.";
    this.#part("scope").textContent = this.#part("narrow").checked ? "" : whole;
    const withRows = shared.obstacle ? `${shared.obstacle} ${IN_FILE_ONLY}` : WITH_ROWS;
    this.#part("table-note").textContent = rows ? withRows : WITHOUT_ROWS;
    this.#write();
    await this.#preview.show(shared.embed, this.#part("theme").value);
    this.#write();
  }

  #write() {
    if (!this.#shared) return;
    if (exported) return this.#fill("state", this.#shared.link);
    const texts = snippets(this.#shared, {
      whole: !this.#part("narrow").checked,
      theme: this.#part("theme").value,
      height: this.#preview.height,
    });
    for (const [name, text] of Object.entries(texts)) this.#fill(name, text);
    this.#part("long").hidden = texts.link.length <= LONGEST_LINK;
    this.#part("length").textContent = texts.link.length.toLocaleString("en");
    this.#part("local").hidden = !/^https?:\/\/(localhost|127\.0\.0\.1)[:/]/.test(texts.link);
  }

  /**
   * @param {string} name
   * @param {string} text
   */
  #fill(name, text) {
    if (this.#part(name).value !== text) this.#part(name).value = text; // Or a selection is lost.
  }

  /** @param {EventTarget | null} target */
  async #click(target) {
    const button = /** @type {Element} */ (target).closest("button");
    if (!button) return;
    if (button === /** @type {Element} */ (this.#part("close"))) return this.#dialog.close();
    await this.#composing;
    if (button.dataset.copy) await this.#copy(button.dataset.copy);
    else await this.#download(button);
  }

  /** @param {string} name */
  async #copy(name) {
    const box = this.#part(name);
    try {
      await navigator.clipboard.writeText(box.value);
      this.#say(`The ${name} is copied.`);
    } catch {
      box.focus();
      this.#say(`This page has no clipboard. The ${name} is selected: press Ctrl+C or ⌘C.`);
    }
  }

  /** @param {HTMLButtonElement} button */
  async #download(button) {
    if (!this.#shared || button.ariaDisabled === "true") return;
    const [state, rows] = [this.#shared.file, this.#part("rows").checked];
    button.ariaDisabled = "true";
    this.#say("Writing the file…");
    try {
      // A table that `data` names is the site's, and public. One in `file` is the user's.
      const table = await this.figure.table();
      const packed = table?.key === "data" || rows ? table : null;
      if (packed && !packed.bytes) throw new Error("The table is no longer here. Open it again.");
      const page = await exportPage(state, packed, this.#part("theme").value);
      save(page, "blr-figure.html");
      const ready = `The file is ready: blr-figure.html, ${(page.size / 1e6).toFixed(1)} MB.`;
      this.#say(window === top ? ready : `${ready} ${IN_A_FRAME}`);
    } catch (error) {
      this.#say(`No file was written. ${/** @type {Error} */ (error).message}`, true);
    } finally {
      button.ariaDisabled = null;
    }
  }

  /** @param {string} text */
  #say(text, failed = false) {
    this.#part("status").classList.toggle("failed", failed);
    this.#part("status").textContent = text;
  }

  /** @param {string} group */
  #ticked(group) {
    const boxes = [...this.#part(group).querySelectorAll("input")];
    return boxes.filter((box) => box.checked).map((box) => box.value);
  }

  /** @param {string} name */
  #part(name) {
    return /** @type {HTMLInputElement} */ (this.#dialog.querySelector(`[data-part="${name}"]`));
  }
}

/** @param {[string, string, boolean]} choice Its name, its label and whether it is ticked. */
function tick([value, text, checked]) {
  const label = Object.assign(document.createElement("label"), { className: "check" });
  const box = Object.assign(document.createElement("input"), { type: "checkbox", value, checked });
  label.append(box, text);
  return label;
}
