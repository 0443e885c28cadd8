/** Turns what Python exports, the work and the plots into downloads. */

import { loadBokeh } from "../runtime/index.js";
import { picture, titleOf } from "./picture.js";

/** @type {Record<string, string>} */
const TYPES = {
  csv: "text/csv",
  html: "text/html",
  py: "text/x-python",
  svg: "image/svg+xml",
  tex: "application/x-tex",
};
const REMARK_MS = 30_000;

export class Exports {
  /** @type {Promise<unknown>} Python holds one export at a time for a figure. */
  #latest = Promise.resolve();
  #remark = Object.assign(document.createElement("p"), { className: "remark-box", role: "status" });
  #timer = 0;

  /**
   * @param {import("./element.js").BlrFigure} figure
   * @param {import("./shell.js").Shell} shell
   * @param {() => Promise<unknown>} restyle Gives the plots the colours now in force.
   */
  constructor(figure, shell, restyle) {
    this.figure = figure;
    this.shell = shell;
    this.restyle = restyle;
    shell.stage.after(this.#remark);
    this.#remark.onclick = () => this.#say("");
  }

  /**
   * @param {{what: string, reading?: string, plot?: string}} request
   * @param {ArrayBuffer} [payload]
   */
  async download(request, payload) {
    for (const file of await this.#files(request, payload)) save(file, file.name);
  }

  async saveWork() {
    const table = (await this.figure.table())?.bytes ?? new Blob();
    const [head] = await this.#files({ what: "work", size: table.size });
    save(new Blob([head, table], { type: "application/octet-stream" }), head.name);
  }

  /** The plots on screen, from the top, and then the surfaces as one figure, which has no PNG. */
  plots() {
    const { stage } = this.shell;
    const alone = [...stage.querySelectorAll(".plot")].map((slot) => ({
      name: /** @type {HTMLElement} */ (slot).dataset.slot ?? "",
      title: titleOf(slot),
      png: true,
    }));
    const together = { name: "surfaces", title: "Surfaces side by side", png: false };
    return stage.querySelectorAll(".surfaces .plot").length > 1 ? [...alone, together] : alone;
  }

  /** @param {string} name */
  async savePicture(name) {
    const slot = this.shell.root.getElementById(`plot-${name}`);
    if (!slot) return;
    const Bokeh = await loadBokeh();
    const { classList } = /** @type {Element} */ (this.shell.stage.parentElement);
    try {
      classList.add("on-white"); // Whatever the screen's theme.
      await this.restyle();
      const canvas = picture(Bokeh, this.figure.plots[name], slot);
      canvas.toBlob((png) => png && save(png, `blr-${name}.png`));
    } finally {
      classList.remove("on-white");
      await this.restyle();
    }
  }

  /**
   * @param {object} request
   * @param {ArrayBuffer} [payload]
   */
  #files(request, payload) {
    const files = this.#latest.then(() => this.#gather(request, payload));
    this.#latest = files.catch(() => {});
    return files;
  }

  /**
   * Ask for one piece after another. The user's own requests go in between.
   * @param {object} request
   * @param {ArrayBuffer} [payload]
   */
  async #gather(request, payload) {
    /** @type {Map<string, Blob[]>} */
    const parts = new Map();
    this.#say("");
    let piece = await this.figure.request({ action: "export", ...request }, payload);
    while (piece) {
      parts.set(piece.name, [...(parts.get(piece.name) ?? []), new Blob([piece.text])]);
      if (piece.remark) this.#say(piece.remark);
      if (piece.done < 1) this.shell.progress("Writing the file", piece.done);
      piece = await this.figure.request({ action: "export" });
    }
    return [...parts].map(([name, blobs]) => {
      const type = TYPES[name.split(".").at(-1) ?? ""];
      return new File(blobs, name, { type });
    });
  }

  /** @param {string} text */
  #say(text) {
    clearTimeout(this.#timer);
    this.#remark.textContent = text;
    if (text) this.#timer = window.setTimeout(() => this.#say(""), REMARK_MS);
  }
}

/**
 * @param {Blob} content
 * @param {string} name
 */
export function save(content, name) {
  const href = URL.createObjectURL(content);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
