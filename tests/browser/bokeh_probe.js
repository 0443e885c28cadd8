/** Does the same things to a small plot with a BokehJS of its own, and says how it behaved. */
async ([source, adapted]) => {
  const holder = {};
  Date.now = () => 1e12; // So each paint follows hard on the last, however slow the machine is.
  new Function(source).call(holder);
  const { Bokeh } = holder;
  const make = (name, values) => new (Bokeh.Models.get(name))(values);
  const frames = async () => {
    for (let i = 0; i < 4; i++) await new Promise(requestAnimationFrame);
  };
  /** How often a method is called while something happens. */
  const calls = async (owner, name, during) => {
    const [method, own] = [owner[name], Object.hasOwn(owner, name)];
    let count = 0;
    owner[name] = (...given) => ++count && method.apply(owner, given);
    await during();
    if (own) owner[name] = method;
    else delete owner[name];
    return count;
  };

  const data = make("ColumnDataSource", { data: { x: [0.2], y: [0.2] } });
  const glyph = make("Scatter", { x: { field: "x" }, y: { field: "y" } });
  const plot = make("Plot", {
    width: 400,
    height: 200,
    x_range: make("Range1d"),
    y_range: make("Range1d"),
    below: [make("LinearAxis")],
    renderers: [make("GlyphRenderer", { data_source: data, glyph })],
  });
  const slot = document.body.appendChild(document.createElement("div"));
  slot.style.transform = "scale(0.5)";
  let mounted;
  if (adapted) {
    mounted = await (await import("./adapters.js")).mountPlot(Bokeh, plot, slot);
  } else {
    const view = await Bokeh.require("core/build_views").build_view(plot, { parent: null });
    view.build(slot);
    mounted = { view, remove: () => view.remove() };
  }
  const { view } = mounted;
  await view.ready;
  await frames();

  let step = 0;
  const move = async () => {
    const painted = new Promise((resolve) => view.repainted.connect(resolve));
    data.data = { x: [0.1, 0.5], y: [0.5, ++step / 100] };
    await painted;
  };
  await move();
  const mark = view.renderer_views.get(plot.renderers[0]);
  let rewritten = false;
  new MutationObserver(() => {
    rewritten = true;
  }).observe(mark.shadow_el, { subtree: true, childList: true, characterData: true });
  const found = {
    "waits for a timer to paint": await calls(window, "setTimeout", move),
    "reads the page's styles to paint": await calls(window, "getComputedStyle", move),
    "measures the axes to move a mark": await calls(view.axis_views[0], "get_size", move),
    "rewrites a mark's styles": rewritten,
    "updates a glyph that is never shown": mark.muted_glyph.x?.length === 2,
    "takes its size from the screen": view.bbox.width !== 400,
    "has an unnamed tab stop": view.canvas_view.events_el.tabIndex === 0,
  };
  mounted.remove();
  const resize = () => visualViewport.dispatchEvent(new Event("resize"));
  Object.defineProperty(view.canvas, "pixel_ratio_changed", { value: true });
  found["listens after its removal"] = await calls(view.canvas, "resize", resize);
  return Object.fromEntries(Object.entries(found).map(([name, value]) => [name, Boolean(value)]));
};
