/** Every reach into BokehJS beyond its public API. tests/browser/test_bokeh.py holds each one. */

/** @typedef {any} Bokeh The BokehJS namespace. */
/** @typedef {any} Model */
/** @typedef {any} PlotView */

let adapted = false;

/**
 * Build a plot's view inside an element.
 * @param {Bokeh} Bokeh
 * @param {Model} plot
 * @param {HTMLElement} slot
 * @returns {Promise<{view: PlotView, remove: () => void}>}
 */
export async function mountPlot(Bokeh, plot, slot) {
  if (!adapted) {
    keepPaintOffTheDom(Bokeh);
    skipUnseenGlyphs(Bokeh);
    adapted = true;
  }
  const view = new plot.default_view({ model: plot, parent: null });
  view.initialize();
  await view.lazy_initialize();

  // A view listens to the viewport for ever, which would keep it in memory after its removal.
  const listening = new AbortController();
  const viewport = /** @type {any} */ (window.visualViewport);
  /** @type {(type: string, listener: EventListener) => void} */
  const listen = (type, listener) =>
    EventTarget.prototype.addEventListener.call(viewport, type, listener, listening);
  viewport.addEventListener = listen;
  try {
    view.connect_signals();
  } finally {
    delete viewport.addEventListener;
  }

  // Bokeh's own throttle waits for a timer and then for a frame, which drops every other frame.
  view.throttled_paint = onNextFrame(view);
  ignoreScaling([view, view.canvas_view]);
  view.build(slot);
  view.canvas_view.events_el.removeAttribute("tabindex"); // An unnamed tab stop.
  return {
    view,
    remove() {
      listening.abort();
      view.remove();
    },
  };
}

/**
 * At each paint Bokeh rewrites a stylesheet for every mark, and reads computed styles for every
 * stroke and label, which makes the browser work out the page's styles several times a frame.
 * Our plots have no use for either, and a host page's --bk-* variables must stay out of them.
 * @param {Bokeh} Bokeh Our own copy, never the host page's.
 */
function keepPaintOffTheDom(Bokeh) {
  const { PlotView } = Bokeh.require("models/plots/plot");
  Object.defineProperty(PlotView.prototype, "base_font_size", { value: null });
  Bokeh.require("core/visuals/visual").VisualProperties.prototype._get_css_value = () => "";
  // This places the empty element that stands for each mark and axis. The canvas needs none.
  Bokeh.require("models/renderers/renderer").RendererView.prototype.update_position = () => {};
}

/**
 * For each mark Bokeh keeps four more glyphs (selected, unselected, muted and thinned) up to date.
 * We show none of the four.
 * @param {Bokeh} Bokeh
 */
function skipUnseenGlyphs(Bokeh) {
  const { prototype } = Bokeh.require("models/renderers/glyph_renderer").GlyphRendererView;
  const build = prototype.build_glyph_view;
  const duties = ["set_data", "set_visuals", "after_visuals", "after_lazy_visuals", "map_data"];
  const idle = Object.fromEntries(duties.map((name) => [name, () => {}]));
  prototype.build_glyph_view = async function (/** @type {Model} */ glyph) {
    const view = await build.call(this, glyph);
    return glyph === this.model.glyph ? view : Object.assign(view, idle);
  };
}

/**
 * Views measure themselves on the screen, so on a scaled slide they would be scaled twice.
 * While one measures, these give their size in the page's own pixels.
 * @param {PlotView[]} views A plot and its canvas, which share a corner.
 */
function ignoreScaling(views) {
  for (const view of views) {
    const measure = view._update_bbox.bind(view);
    view._update_bbox = () => {
      for (const { el } of views) el.getBoundingClientRect = unscaledBox;
      const changed = measure();
      for (const { el } of views) delete el.getBoundingClientRect;
      return changed;
    };
  }
}

/** @this {HTMLElement} */
function unscaledBox() {
  return new DOMRect(0, 0, this.offsetWidth, this.offsetHeight);
}

/**
 * Stand in for a view's paint throttle. `flush` paints now what would have waited for the frame.
 * @param {PlotView} view
 */
function onNextFrame(view) {
  let frame = 0;
  const stop = () => {
    cancelAnimationFrame(frame);
    frame = 0;
  };
  const flush = () => {
    if (!frame) return;
    stop();
    if (view.is_destroyed) return;
    // Bokeh measures the axes' labels before each paint, although moved marks cannot change them.
    view._range_manager.invalidate_dataranges = false;
    if (view._invalidate_all || view._needs_layout) view.repaint();
    else view.paint();
  };
  const request = async () => {
    frame ||= requestAnimationFrame(flush);
  };
  return Object.assign(request, { stop, flush });
}

/**
 * Resolve once a view has taken in its model's changes and painted them.
 * @param {PlotView} view
 */
export async function paint(view) {
  await view.ready;
  view.throttled_paint.flush();
}

/**
 * Forget a document, which Bokeh otherwise lists for the life of the page.
 * @param {Bokeh} Bokeh
 * @param {any} doc
 */
export function release(Bokeh, doc) {
  Bokeh.documents.splice(Bokeh.documents.indexOf(doc), 1);
  doc._cancel_recompute_all_models(); // Its timer would hold every plot for 30 seconds more.
}

/**
 * Paint a plot on a new canvas, with `scale` pixels for each of the page's. Bokeh's own `export`
 * is tied to the screen's pixel ratio.
 * @param {Bokeh} Bokeh
 * @param {PlotView} view
 * @param {number} scale
 * @returns {HTMLCanvasElement}
 */
export function paintInto(Bokeh, view, scale) {
  const { canvas, ctx } = new (Bokeh.require("core/util/canvas").CanvasLayer)("canvas", false);
  canvas.width = scale * view.bbox.width;
  canvas.height = scale * view.bbox.height;
  ctx.scale(scale, scale);
  ctx.translate(0.5, 0.5);
  view.force_paint(() => {
    view._paint_primary(ctx);
    view._paint_overlays(ctx);
  });
  return canvas;
}
