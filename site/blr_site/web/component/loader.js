/**
 * All that Panel puts into a page for the component: a channel to component/link.py. The figure's
 * own script comes down that channel, so a saved notebook holds none of it, and shows a picture.
 */

/** Jupyter refuses a message of over 10 MB, and Bokeh's server one of over 20 MB. */
const PIECE = 3_000_000;

/** @type {Promise<typeof import("./main.js")> | undefined} One for all the page's components. */
let script;

export class Channel {
  #link = Math.random().toString(36).slice(2);
  #asked = 0;
  /** @type {Map<number, (answer: any) => void>} */ #waiting = new Map();
  /** Called when Python has a state that this view has yet to show. */
  onFollow = () => {};

  /** @param {any} model Panel's. */
  constructor(model) {
    this.model = model;
    model.on("msg:custom", (/** @type {string} */ text) => {
      const message = JSON.parse(text);
      if (message.link !== this.#link) return;
      if (message.follow) this.onFollow();
      this.#waiting.get(message.id)?.(message);
      this.#waiting.delete(message.id);
    });
  }

  /**
   * @param {string} ask
   * @param {object} [details]
   * @returns {Promise<any>}
   */
  async ask(ask, details) {
    const id = ++this.#asked;
    const answer = await new Promise((resolve) => {
      this.#waiting.set(id, resolve);
      this.model.send_msg(JSON.stringify({ ...details, ask, id, link: this.#link }));
    });
    if (answer.failure) throw new Error(answer.failure);
    return answer;
  }

  /**
   * @param {"site" | "table"} kind
   * @param {string} name
   */
  async download(kind, name) {
    let whole = new Blob();
    for (;;) {
      const { bytes, size } = await this.ask(kind, { name, start: whole.size });
      const text = atob(bytes);
      const piece = new Uint8Array(text.length).map((_, i) => text.charCodeAt(i));
      whole = new Blob([whole, piece]);
      if (whole.size >= size) return whole;
    }
  }

  /**
   * @param {ArrayBuffer} content
   * @param {(fraction: number) => void} report
   */
  async upload(content, report) {
    for (let start = 0; start < content.byteLength; start += PIECE) {
      report(start / content.byteLength);
      const reader = new FileReader();
      reader.readAsDataURL(new Blob([content.slice(start, start + PIECE)]));
      await new Promise((resolve) => reader.addEventListener("loadend", resolve));
      await this.ask("piece", { start, bytes: `${reader.result}`.replace(/^.*?,/, "") });
    }
  }
}

/** @param {{model: any, el: HTMLElement}} view */
export function render({ model, el }) {
  const { picture, standIn } = model.esm_constants;
  const channel = new Channel(model);
  const hiding = document.createElement("style");
  const life = new AbortController();
  el.innerHTML = picture ?? "";
  model.on("remove", () => {
    life.abort();
    hiding.remove();
    channel.ask("leave");
  });
  const start = async () => {
    const { state } = await channel.ask("state");
    if (!script) {
      const source = new Blob([await channel.download("site", "component.js")], {
        type: "text/javascript",
      });
      script ??= import(URL.createObjectURL(source));
    }
    const { mount } = await script;
    if (life.signal.aborted) return;
    mount(channel, el, state, life.signal);
    hiding.textContent = standIn ? `.${standIn} { display: none }` : "";
    document.head.append(hiding);
  };
  // Not awaited: Panel would hold back the whole layout, for ever if there is no Python.
  start().catch((error) => el.replaceChildren(error.message));
}
