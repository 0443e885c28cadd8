/**
 * Taps and drags on plots. A plot's slot names the actions that it wants:
 * `data-tap` for a tap, and `data-drag` and `data-double` as "mark:action" pairs.
 * Bokeh's own PointDrawTool reports only on release, deletes only by key and blocks scrolling.
 */

import { newGesture } from "./controls.js";
import { watchHover } from "./hover.js";

/** @typedef {import("./queue.js").Request} Request */
/** @typedef {import("./bokeh.js").PlotView} PlotView */
/** @typedef {{clientX: number, clientY: number}} Place */

const REACH = { mouse: 10, touch: 20 }; // How near a mark, in pixels, counts as on it.
const WOBBLE = 4; // A pointer that moves less than this has tapped.
const DOUBLE_MS = 450;

/**
 * @param {HTMLElement} root
 * @param {() => Record<string, PlotView>} plots
 * @param {(request: Request) => Promise<unknown>} send
 * @param {(request: Request) => Promise<any>} ask Resolves to a query's value.
 */
export function watchPointers(root, plots, send, ask) {
  /** @type {{event: PointerEvent, onMark: boolean} | null} */
  let lastTap = null;

  /**
   * @param {Event} event
   * @param {Place} place
   * @param {number} reach
   */
  function aim(event, place, reach) {
    const slot = /** @type {Element} */ (event.target).closest(".plot");
    const view = slot instanceof HTMLElement && plots()[slot.dataset.slot ?? ""];
    if (!view) return null;
    const handle = nearest(view, pairs(slot.dataset.drag), onCanvas(view, place), reach);
    return { slot, view, handle };
  }

  watchHover(root, async (event) => {
    const view = aim(event, event, 0)?.view;
    if (!view?.frame.bbox.contains(...onCanvas(view, event))) return [];
    return ask({ action: "name_row", ...inData(view, event) });
  });

  // Only a touch that starts on a mark is ours. Any other still scrolls the page.
  root.addEventListener(
    "touchstart",
    (event) => {
      if (aim(event, event.touches[0], REACH.touch)?.handle) event.preventDefault();
    },
    { passive: false },
  );

  root.addEventListener("pointermove", (event) => {
    const aimed = event.buttons ? null : aim(event, event, REACH.mouse);
    aimed?.view.canvas_view.events_el.style.setProperty(
      "cursor",
      aimed.handle ? "grab" : aimed.slot.dataset.tap ? "crosshair" : "",
    );
  });

  root.addEventListener("pointerdown", (down) => {
    const reach = down.pointerType === "mouse" ? REACH.mouse : REACH.touch;
    const aimed = aim(down, down, reach);
    if (!aimed || down.button !== 0 || !down.isPrimary) return;
    const { slot, view, handle } = aimed;
    const plot = slot.dataset.slot ?? "";
    const pressed = new AbortController();
    /** @type {number | undefined} */
    let gesture;
    let moved = false;
    slot.setPointerCapture(down.pointerId);

    /** @param {PointerEvent} event */
    const move = (event) => {
      if (event.pointerId !== down.pointerId) return;
      moved ||= apart(event, down) > WOBBLE;
      if (!moved || !handle) return;
      gesture ??= newGesture();
      const place = inData(plots()[plot] ?? view, event);
      send({ action: handle.action, index: handle.index, plot, ...place, gesture });
    };

    /** @param {PointerEvent} event */
    const end = (event) => {
      if (event.pointerId !== down.pointerId) return;
      pressed.abort();
      if (gesture !== undefined) send({ action: "release" });
      if (moved || event.type !== "pointerup") return;
      const twice = handle && pairs(slot.dataset.double).get(handle.mark);
      const last = lastTap;
      const soon = last && event.timeStamp - last.event.timeStamp < DOUBLE_MS;
      const again = slot.dataset.double && soon && apart(event, last.event) <= reach;
      lastTap = again ? null : { event, onMark: Boolean(twice) };
      if (again) {
        // A double tap on an empty place has added its point already, drawn yet or not.
        if (!twice || !last.onMark) return;
        send({ action: twice, index: handle.index, plot, ...inData(view, event) });
      } else if (!twice && slot.dataset.tap && view.frame.bbox.contains(...onCanvas(view, event))) {
        send({ action: slot.dataset.tap, plot, ...inData(view, event) });
      }
    };

    slot.addEventListener("pointermove", move, pressed);
    slot.addEventListener("pointerup", end, pressed);
    slot.addEventListener("pointercancel", end, pressed);
  });
}

/** @type {(a: Place, b: Place) => number} */
const apart = (a, b) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);

/** @param {string} [text] */
function pairs(text = "") {
  const found = text.split(" ").filter(Boolean);
  return new Map(found.map((pair) => /** @type {[string, string]} */ (pair.split(":"))));
}

/**
 * Return a place in the canvas's own pixels, which a slide deck may have scaled.
 * @param {PlotView} view
 * @param {Place} place
 * @returns {[number, number]}
 */
function onCanvas(view, { clientX, clientY }) {
  const box = view.el.getBoundingClientRect();
  const scale = view.el.offsetWidth / box.width;
  return [(clientX - box.left) * scale, (clientY - box.top) * scale];
}

/**
 * Return a place in the plot's units, kept inside its frame, and the frame's ends.
 * @param {PlotView} view
 * @param {Place} place
 */
function inData(view, place) {
  const [sx, sy] = onCanvas(view, place);
  const { bbox, x_scale, y_scale, x_range, y_range } = view.frame;
  return {
    x: x_scale.invert(Math.min(Math.max(sx, bbox.left), bbox.right)),
    y: y_scale.invert(Math.min(Math.max(sy, bbox.top), bbox.bottom)),
    x_span: [x_range.start, x_range.end],
    y_span: [y_range.start, y_range.end],
    pixels: [bbox.width, bbox.height],
  };
}

/**
 * Find the nearest point, within reach, of the marks that can be dragged.
 * @param {PlotView} view
 * @param {Map<string, string>} actions
 * @param {[number, number]} place
 * @param {number} reach
 */
function nearest(view, actions, [sx, sy], reach) {
  let best = null;
  for (const { name, visible, data_source } of view.model.renderers) {
    const action = actions.get(name);
    if (!action || !visible) continue;
    const xs = view.frame.x_scale.v_compute(data_source.get("x"));
    const ys = view.frame.y_scale.v_compute(data_source.get("y"));
    for (let index = 0; index < xs.length; index++) {
      const distance = Math.hypot(xs[index] - sx, ys[index] - sy);
      if (distance <= (best?.distance ?? reach)) best = { mark: name, action, index, distance };
    }
  }
  return best;
}
