/** Shows a figure's Bokeh document: its fragments as native HTML, with plots in their slots. */

import morphdom from "morphdom";
import { Anchor } from "./anchor.js";
import { mountPlot, paint, release } from "./bokeh.js";
import { applyPatch } from "./patch.js";

/** @typedef {import("./bokeh.js").Model} Model */
/** @typedef {import("./bokeh.js").PlotView} PlotView */

export class Stage {
  /** @type {any} */ #doc = null;
  /** @type {any} */ #Bokeh = null;
  /** @type {WeakMap<Element, string>} */ #html = new WeakMap();
  /** @type {Map<Element, {view: PlotView, remove: () => void}>} */ #plots = new Map();
  #look = "";

  /**
   * @param {HTMLElement} host
   * @param {(control: Element, next: Element) => boolean} inUse Whether a control's value is the
   *   user's for now, and so is not to become that of `next`.
   */
  constructor(host, inUse) {
    this.host = host;
    this.inUse = inUse;
    this.anchor = new Anchor(host);
  }

  /** @returns {Record<string, PlotView>} */
  get plots() {
    return Object.fromEntries([...this.#plots.values()].map(({ view }) => [view.model.name, view]));
  }

  /**
   * Show another document. Controls that both have keep their focus, even under a drag.
   * @param {any} Bokeh
   * @param {import("./patch.js").Patch} json
   */
  async open(Bokeh, json) {
    this.close();
    this.#Bokeh = Bokeh;
    this.#doc = Bokeh.require("document").Document.from_json(json);
    applyPatch(this.#doc, json);
    await this.draw(true);
  }

  /** @param {import("./patch.js").Patch} patch */
  async apply(patch) {
    applyPatch(this.#doc, patch);
    if (!patch.events.length) return this.#paint();
    const inherit = ["children", "renderers"];
    await this.draw(patch.events.some(({ attr }) => attr && inherit.includes(attr)));
  }

  /**
   * Put a control back to what Python last said.
   * @param {Element} control
   */
  refresh(control) {
    const element = /** @type {HTMLElement} */ (control.closest("[data-slot]") ?? this.host);
    const html = this.#html.get(element);
    if (html !== undefined) this.#morph(element, html);
  }

  /** @param {boolean} restyle Whether there may be new models, or a new theme. */
  async draw(restyle) {
    if (!this.#doc) return;
    /** @type {Map<HTMLElement, Model>} */
    const slots = new Map();
    const putBack = this.anchor.hold();
    this.#fill(this.host, this.#doc.roots()[0], slots);
    putBack();
    const root = /** @type {Element} */ (this.host.firstElementChild);
    if (restyle || root.className !== this.#look) this.#restyle(root);
    for (const [slot, plot] of this.#plots) {
      if (slots.get(/** @type {HTMLElement} */ (slot)) === plot.view.model) continue;
      plot.remove();
      this.#plots.delete(slot);
    }
    for (const [slot, model] of slots) {
      if (!this.#plots.has(slot)) this.#plots.set(slot, await mountPlot(this.#Bokeh, model, slot));
    }
    await this.#paint();
  }

  async #paint() {
    await Promise.all([...this.#plots.values()].map(({ view }) => paint(view)));
  }

  close() {
    for (const plot of this.#plots.values()) plot.remove();
    this.#plots.clear();
    if (this.#doc) release(this.#Bokeh, this.#doc);
    this.#doc = null;
  }

  /**
   * @param {HTMLElement} element
   * @param {Model} fragment
   * @param {Map<HTMLElement, Model>} plots Gathers the slots that hold plots.
   */
  #fill(element, fragment, plots) {
    if (this.#html.get(element) !== fragment.html) {
      this.#morph(element, fragment.html);
      this.#html.set(element, fragment.html);
    }
    const children = new Map(
      fragment.children instanceof Map ? fragment.children : Object.entries(fragment.children),
    );
    if (!children.size) return;
    const own = [...element.querySelectorAll("[data-slot]")].filter(
      (slot) => (slot.parentElement?.closest("[data-slot]") ?? this.host) === element,
    );
    for (const slot of /** @type {HTMLElement[]} */ (own)) {
      const child = children.get(slot.dataset.slot);
      if (child.default_view) plots.set(slot, child);
      else this.#fill(slot, child, plots);
    }
  }

  /**
   * @param {HTMLElement} element
   * @param {string} html Made by Python's templates, which escape all that a user can write.
   */
  #morph(element, html) {
    const next = document.createElement("div");
    next.innerHTML = html;
    const box = aboutToBeReplaced(element);
    const before = box?.value;
    morphdom(element, next, {
      childrenOnly: true,
      onBeforeElChildrenUpdated: (from) => from === element || !from.dataset?.slot,
      onBeforeElUpdated: (from, to) => {
        if (from instanceof HTMLDetailsElement || from instanceof HTMLDialogElement) {
          to.toggleAttribute("open", from.open);
        }
        if (!this.inUse(from, to)) return true;
        const text = to.getAttribute("aria-valuetext");
        if (text) from.setAttribute("aria-valuetext", text);
        return false;
      },
    });
    if (box?.value !== before) box?.select();
  }

  /**
   * Fill in the colours and fonts that models ask for, with tags such as "line_color:--prior".
   * @param {Element} root
   */
  #restyle(root) {
    this.#look = root.className;
    const swatch = root.appendChild(document.createElement("span"));
    const style = getComputedStyle(swatch);
    /** @type {Record<string, string>} */
    const found = {};
    for (const model of this.#doc.roots()[0].references()) {
      for (const tag of model.tags ?? []) {
        const [property, variable] = tag.split(":");
        if (!found[variable]) {
          swatch.style.color = `var(${variable})`; // Only in use does light-dark() pick a side.
          const colour = property.endsWith("color");
          found[variable] = colour ? style.color : style.getPropertyValue(variable).trim();
        }
        model.setv({ [property]: found[variable] });
      }
    }
    swatch.remove();
  }
}

/**
 * Return the focused box if typing would replace all that it holds, as just after Tab. That must
 * stay so when Python fills it in, or the next digits would join those that Python wrote.
 * @param {HTMLElement} element
 */
function aboutToBeReplaced(element) {
  const box = /** @type {ShadowRoot} */ (element.getRootNode()).activeElement;
  if (!(box instanceof HTMLInputElement)) return null;
  return box.selectionStart === 0 && box.selectionEnd === box.value.length ? box : null;
}
