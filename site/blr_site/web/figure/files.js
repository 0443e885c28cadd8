/** The ways in which a table comes into a figure: chosen, dropped, pasted or loaded by a script. */

import { Exports } from "./exports.js";
import { showImport } from "./import-dialog.js";
import {
  forgetTable,
  free,
  getTable,
  keepTable,
  nameOf,
  putTable,
  sourceIn,
} from "./open-tables.js";
import { isStored, recall, remember, storedNames } from "./stored-tables.js";

/** @typedef {import("./element.js").BlrFigure} Figure */
/** @typedef {import("./shell.js").Shell} Shell */
/** @typedef {import("./import-dialog.js").Redraft} Redraft */

const LAST = "last table";

export class Files {
  /** @type {string | null} The `file` that the figure's link needs, while it is absent. */
  #wanted = null;
  /** @type {string | null} The latest state that had a `file`. */
  #last = null;
  #kept = "";
  #byHand = false;
  /** @type {Promise<unknown> | undefined} */ #prepared;
  /** @type {Promise<unknown>} */ #loading = Promise.resolve();
  /** @type {(file: File) => Promise<unknown>} */ #onChoice = (file) => this.#take(file);
  #chooser = Object.assign(document.createElement("input"), { type: "file", hidden: true });
  #locate = button("Choose the file…", "open");

  /**
   * @param {Figure} figure
   * @param {Shell} shell
   * @param {{reopen: (state: string) => void, restyle: () => Promise<unknown>}} ways
   */
  constructor(figure, shell, { reopen, restyle }) {
    this.figure = figure;
    this.shell = shell;
    this.reopen = reopen;
    this.exports = new Exports(figure, shell, restyle);
    this.#locate.hidden = true;
    shell.root.querySelector(".failure > p")?.after(this.#locate);
    shell.stage.after(this.#chooser);
    shell.root.addEventListener("click", ({ target }) => {
      const pressed = /** @type {Element} */ (target).closest("[data-file]");
      if (pressed instanceof HTMLElement) this.#attempt(() => this.#press(pressed.dataset));
    });
    this.#chooser.onchange = () => {
      const [file] = this.#chooser.files ?? [];
      const use = this.#onChoice;
      this.#chooser.value = "";
      this.#chooser.dispatchEvent(new Event("cancel"));
      if (file) this.#attempt(() => use(file));
    };
    this.#chooser.addEventListener("cancel", () => {
      this.#onChoice = (file) => this.#take(file);
    });
  }

  /** @param {AbortSignal} signal */
  listen(signal) {
    /** @type {GlobalEventHandlers} The page's own figure takes files from the whole page. */
    const area = this.#ownsPage ? document : this.figure;
    if (this.#ownsPage) this.#last = recall(LAST);
    area.addEventListener("dragover", (event) => this.#drag(event), { signal });
    area.addEventListener("dragleave", (event) => this.#drag(event), { signal });
    area.addEventListener("drop", (event) => this.#drag(event), { signal });
    area.addEventListener("paste", (event) => this.#paste(event), { signal });
    window.addEventListener("beforeunload", (e) => this.#atRisk && e.preventDefault(), { signal });
  }

  /**
   * Offer to choose the file that a link needs.
   * @param {import("./open-tables.js").Need} [need] Left out, the offer is withdrawn.
   */
  want(need) {
    this.#wanted = need?.key === "file" ? need.source : null;
    this.#locate.hidden = !this.#wanted;
  }

  /**
   * Open a table or saved work, after any that are still being read.
   * @param {File} file
   * @param {boolean} [strict] Whether the user gave it by hand. Then it must be the file that the
   *   link needs, if it needs one, and it gets a preview if it cannot be opened as it stands.
   */
  load(file, strict = false) {
    const loaded = this.#loading.then(() => this.#load(file, strict));
    this.#loading = loaded.catch(() => {});
    return loaded;
  }

  /**
   * @param {File} file
   * @param {boolean} strict
   */
  async #load(file, strict) {
    if (!(file instanceof Blob)) throw new Error("load needs a File, as a file input gives one.");
    await this.figure.results().catch(() => {}); // It is live now, or has failed.
    this.shell.root.querySelector("dialog.import")?.remove();
    const [name, state] = [file.name ?? "table", this.figure.state];
    const bytes = await this.#bytesOf(file);
    const found = await this.#ask({ action: "identify", name, state }, bytes);
    const wanted = this.#wanted;
    const matches = wanted && found.file && nameOf(wanted) === nameOf(found.file);
    if (wanted && strict && !matches && !found.start) {
      throw new Error(
        `"${name}" is not the file that this link was made with: its contents differ. ` +
          "Choose another, or show the default figure and open it there.",
      );
    }
    // A copy, since a File can no longer be read once it changes on the disk.
    const copy = new Blob([bytes]).slice(found.start);
    free(bytes);
    /** @param {string} text */
    const open = async (text) => {
      const isNew = found.file && !(await getTable(found.file));
      if (isNew) putTable(found.file, copy);
      await this.#show(text).catch(async (error) => {
        if (isNew) await forgetTable(found.file);
        throw error;
      });
    };
    const first = matches && !found.start ? state : found.state;
    await open(first).catch((error) => {
      if (!strict || found.start) throw error;
      /** @type {Redraft} */
      const redraft = async (request) =>
        this.#ask({ action: "preview", name, ...request }, await copy.arrayBuffer());
      return this.#preview(error, first, redraft, open);
    });
  }

  /** @param {File} file A second table, to predict for. */
  async #predict(file) {
    const copy = new Blob([await this.#bytesOf(file)]);
    /** @param {string} reading */
    const use = async (reading) =>
      this.exports.download({ what: "new_predictions", reading }, await copy.arrayBuffer());
    /** @type {Redraft} */
    const redraft = async (request) =>
      this.figure.request(
        { action: "preview_second", name: file.name, ...request },
        await copy.arrayBuffer(),
      );
    await use("").catch((error) => this.#preview(error, "", redraft, use));
  }

  /**
   * Follow a failure with the preview, where another way of reading the file might help.
   * @param {Error} error
   * @param {string} state
   * @param {Redraft} redraft
   * @param {(state: string) => Promise<unknown>} use
   */
  async #preview(error, state, redraft, use) {
    const draft = await redraft({ state }).catch(() => Promise.reject(error));
    const show = () => showImport(this.shell.stage, draft, redraft, use);
    if (draft.offer === "now") return show();
    if (draft.offer === "never") throw error;
    this.shell.mistake(error.message);
    // Inside the message, so that it goes when the message does.
    const anyway = button("Show its lines…", "");
    anyway.onclick = show;
    this.shell.root.querySelector(".mistake > p")?.append(" ", anyway);
  }

  /** @param {string} state */
  async #show(state) {
    const before = this.figure.state;
    if (this.figure.dataset.status === "live") {
      return this.figure.request({ action: "replace", state });
    }
    this.reopen(state);
    await this.figure.results().catch((error) => {
      this.reopen(before);
      throw error;
    });
  }

  /** @param {File} file */
  async #bytesOf(file) {
    await this.#ask({ action: "admit", size: file.size });
    return file.arrayBuffer().catch(() => {
      throw new Error(`"${file.name}" could not be read. Is it a folder, or has it been moved?`);
    });
  }

  /**
   * Put a question that needs no figure.
   * @param {object} request
   * @param {ArrayBuffer} [payload]
   */
  async #ask(request, payload) {
    try {
      if (payload) this.shell.progress("Reading the table");
      const reply = await this.figure.python.call(request, payload, (label, done) =>
        this.shell.progress(label, done),
      );
      if (reply.error) throw new Error(reply.error);
      return reply.value;
    } finally {
      this.shell.progress("");
    }
  }

  /** @param {File} file */
  #take(file) {
    this.#byHand = true;
    return this.load(file, true);
  }

  /** @param {() => Promise<unknown>} work What the user asked for. They see why it fails. */
  async #attempt(work) {
    try {
      this.shell.mistake("");
      await work();
    } catch (error) {
      this.shell.mistake(/** @type {Error} */ (error).message);
    }
  }

  /** @param {DOMStringMap} pressed */
  async #press({ file: task, what = "" }) {
    if (task === "open") this.#choose((file) => this.#take(file));
    else if (task === "export") await this.exports.download({ what });
    else if (task === "save") await this.exports.saveWork();
    else if (task === "picture") await this.exports.savePicture(what);
    else if (task === "svg") await this.exports.download({ what: "svg", plot: what });
    else if (task === "back") await this.#show(this.#last ?? "");
    else if (task === "forget") await this.#forget();
    else if (task === "columns") {
      await this.figure.set({ tab: "columns" });
      this.shell.root.getElementById("columns")?.focus();
    } else if (task === "predict") this.#choose((file) => this.#predict(file));
  }

  /** @param {(file: File) => Promise<unknown>} use */
  #choose(use) {
    this.#onChoice = use;
    this.#chooser.click();
    this.#prepare();
  }

  /** Fetch the readers while the user finds the file. A failure will show when it is read. */
  #prepare() {
    this.#prepared ??= this.figure.python.call({ action: "admit", size: 0 }).catch(() => {});
  }

  async #forget() {
    const table = sourceIn(this.figure.state);
    this.#last = null;
    this.#kept = "";
    remember(LAST, null);
    this.reopen(""); // Which also ends the undo history, where the table is still named.
    const earlier = this.#ownsPage ? storedNames() : [];
    await Promise.all([...earlier, ...(table ? [table.source] : [])].map(forgetTable));
  }

  /** @param {DragEvent} event */
  #drag(event) {
    if (!this.#takesFiles || !event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    this.#prepare();
    this.shell.stage.classList.toggle("dropping", event.type === "dragover");
    if (event.type !== "drop") return;
    const files = [...event.dataTransfer.files];
    this.#attempt(async () => {
      if (files.length !== 1) throw new Error("Drop one file at a time.");
      await this.#take(files[0]);
    });
  }

  /** @param {ClipboardEvent} event */
  #paste(event) {
    const target = /** @type {Element} */ (event.composedPath()[0]);
    const invited = target.matches("[data-paste]");
    const typing = target.matches("input[type=text], textarea, [contenteditable]");
    if (!this.#takesFiles || !event.clipboardData || (typing && !invited)) return;
    // A spreadsheet copies its cells as text and also as a picture, so text comes first.
    const text = event.clipboardData.getData("text/plain");
    const isTable = /\S.*[\r\n]+.*\S/.test(text.slice(0, 100_000)) || (invited && text);
    const file = isTable ? new File([text], "Pasted table") : event.clipboardData.files[0];
    if (!file) return;
    event.preventDefault();
    this.#attempt(() => this.#take(file));
  }

  /** Keep the table that is now on screen, and fill the places that Python leaves to the page. */
  drawn() {
    const table = sourceIn(this.figure.state);
    if (table?.key === "file") {
      this.#last = this.figure.state;
      if (this.#ownsPage) remember(LAST, this.#last);
      if (this.#ownsPage && table.source !== this.#kept) keepTable(table.source);
      this.#kept = table.source;
    }
    const last = sourceIn(this.#last ?? "")?.source;
    const back = last ? [button(`Back to ${last.slice(0, last.lastIndexOf(":"))}`, "back")] : [];
    fill(this.shell.root.getElementById("last-table"), back);
    const pictures = this.shell.root.getElementById("pictures");
    const plots = pictures ? this.exports.plots() : [];
    fill(pictures, plots.flatMap(pictureRow));
  }

  get #ownsPage() {
    return this.figure.hasAttribute("address");
  }

  /** An embedded figure that shows no way to open a table takes none by accident. */
  get #takesFiles() {
    if (this.#ownsPage && this.figure.dataset.status !== "live") return true;
    return Boolean(this.#wanted || this.shell.stage.querySelector("[data-file=open], #columns"));
  }

  /** Whether leaving the page now would lose a table. */
  get #atRisk() {
    const table = sourceIn(this.#last ?? "");
    if (!table) return false;
    return this.#ownsPage ? !isStored(nameOf(table.source)) : this.#byHand;
  }
}

/**
 * @param {string} label
 * @param {string} task
 * @param {string} [what]
 */
function button(label, task, what = "") {
  const made = Object.assign(document.createElement("button"), { type: "button" });
  made.textContent = label;
  Object.assign(made.dataset, { file: task, what });
  return made;
}

/**
 * A plot's title, and a button for each format that it can be saved in.
 * @param {{name: string, title: string, png: boolean}} plot
 */
function pictureRow({ name, title, png }) {
  const buttons = [...(png ? [button("PNG", "picture", name)] : []), button("SVG", "svg", name)];
  for (const each of buttons) each.setAttribute("aria-label", `${title} as ${each.textContent}`);
  return [Object.assign(document.createElement("span"), { textContent: title }), ...buttons];
}

/**
 * Put buttons into a place that Python leaves to the page. Unchanged ones keep their focus.
 * @param {HTMLElement | null} place
 * @param {HTMLElement[]} buttons
 */
function fill(place, buttons) {
  const same = place?.innerHTML === buttons.map((each) => each.outerHTML).join("");
  if (!same) place?.replaceChildren(...buttons);
}
