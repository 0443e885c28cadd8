/** How the benchmarks see and drive each app. Times are milliseconds since navigation began. */

const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const nextFrame = () => new Promise(requestAnimationFrame);

async function until(condition) {
  while (!condition()) {
    if (performance.now() > 180_000) throw new Error(`Gave up waiting for ${condition}`);
    await sleep(10);
  }
}

const figure = () => document.querySelector("blr-figure");
const stockModels = () => [...pyodideWorker.jsdoc.all_models];

window.until = until;
window.probes = {
  ours: {
    /** When the first figure was on screen, and when Python had answered a change. */
    async start() {
      const painted = (view) => view.has_finished();
      await until(() => figure()?.plots?.data && Object.values(figure().plots).every(painted));
      await nextFrame();
      const drawn = performance.now();
      await until(() => figure().dataset.status === "live");
      await figure().set({ noise_sd: 0.21 });
      return { drawn, live: performance.now() };
    },
    /** Wait until each of a lesson's figures is live and has nothing left to do. */
    async settled() {
      await customElements.whenDefined("blr-figure");
      for (const each of document.querySelectorAll("blr-figure")) await each.results();
      await sleep(300);
    },
    /** How long it is from a press on a link until the next lesson's first figure has answered. */
    async turn(link) {
      const [last, began] = [figure(), performance.now()];
      link.click();
      await until(() => figure() !== last && figure().dataset.status === "live");
      await figure().set({ noise_sd: 0.21 });
      return performance.now() - began;
    },
    plots: () => Object.values(figure().plots),
    /** A function that moves the noise slider to one of 60 places. */
    slider(label = "Noise SD") {
      const name = (input) => input.ariaLabel ?? input.labels[0]?.textContent ?? "";
      const inputs = [...figure().shadowRoot.querySelectorAll("input[type=range]")];
      const input = inputs.find((candidate) => name(candidate).includes(label));
      if (!input) return null;
      const [low, high] = [Number(input.min), Number(input.max)];
      return (place) => {
        input.value = low + ((high - low) * (30 + place)) / 120;
        input.dispatchEvent(new Event("input", { bubbles: true }));
      };
    },
    /** Take hold of a mark's first point, and return a function that moves it. */
    pointer(plot, mark) {
      const view = figure().plots[plot];
      const slot = figure().shadowRoot.getElementById(`plot-${plot}`);
      if (!slot?.dataset.drag) return null;
      const { data } = view.model.renderers.find((r) => r.name === mark && r.visible).data_source;
      const box = view.el.getBoundingClientRect();
      const clientX = box.left + view.frame.x_scale.compute(data.x[0]);
      const clientY = box.top + view.frame.y_scale.compute(data.y[0]);
      const towards = clientY < box.top + box.height / 2 ? 1 : -1;
      const fire = (type, by) => {
        const where = { clientX, clientY: clientY + towards * by, pointerId: 1, isPrimary: true };
        slot.dispatchEvent(new PointerEvent(type, { ...where, bubbles: true, buttons: 1 }));
      };
      fire("pointerdown", 0);
      return Object.assign((place) => fire("pointermove", 5 + place), {
        end: () => fire("pointerup", 65),
      });
    },
  },

  stock: {
    async start() {
      await until(() => typeof pyodideWorker !== "undefined" && pyodideWorker.jsdoc);
      await new Promise((resolve) => {
        for (const source of stockModels().filter((model) => model.data?.image)) {
          source.properties.data.change.connect(resolve);
        }
        stockModels().find((model) => model.title === "Noise sd").value += 0.01;
      });
      return { live: performance.now() };
    },
    plots: () => [...Bokeh.index.all_views()].filter((view) => view.repainted),
    slider() {
      const slider = stockModels().find((model) => model.title === "Noise sd");
      return (place) => {
        slider.value = 0.35 + place / 100;
      };
    },
  },
};

/**
 * Call `move` 60 times at 60 Hz. Returns the number of animation frames in which the busiest
 * plot was painted, the number of its paints, and the time from the last move to the last paint.
 */
window.drag = async (plots, move) => {
  const frames = new Map(plots.map((view) => [view, []]));
  let [frame, painted, last] = [0, 0, 0];
  let request = requestAnimationFrame(function count() {
    frame += 1;
    request = requestAnimationFrame(count);
  });
  const record = (_, view) => {
    frames.get(view).push(frame);
    painted = performance.now();
  };
  for (const view of plots) view.repainted.connect(record);
  const begin = performance.now();
  for (let place = 0; place < 60; place++) {
    await sleep(begin + (1000 / 60) * place - performance.now());
    last = performance.now();
    move(place);
  }
  do await sleep(50);
  while (performance.now() - Math.max(painted, last) < 400);
  cancelAnimationFrame(request);
  for (const view of plots) view.repainted.disconnect(record);
  const most = (count) => Math.max(...[...frames.values()].map(count));
  return {
    frames: most((each) => new Set(each).size),
    paints: most((each) => each.length),
    lag: painted - last,
  };
};
