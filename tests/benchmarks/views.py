"""Dragging with each view open and in each scenario, and the time that each takes to open."""

import statistics

from blr_app.data.scenarios import SCENARIOS
from blr_app.state.names import TABS
from tests.benchmarks.visits import ours

_SET = """async (changes) => {
  const start = performance.now();
  await document.querySelector("blr-figure").set(changes);
  return performance.now() - start;
}"""
_DRAG = """async (what) => {
  const figure = document.querySelector("blr-figure");
  const before = figure.state;
  if (what === "probe") await figure.set({ probe: (await figure.results()).mean });
  const move = {
    slider: () => probe.slider("Noise SD") ?? probe.slider("Prior SD"),
    point: () => probe.pointer("data", "points"),
    probe: () => probe.pointer("posterior", "probe"),
  }[what]();
  const found = move && (await drag(probe.plots(), move));
  move?.end?.();
  figure.shadowRoot.querySelector(".stage").dispatchEvent(new Event("pointercancel"));
  figure.state = before;
  await figure.results();
  return found;
}"""


def cases():
    """Each scenario with the default views; each view with the lightest and the heaviest data."""
    yield from ((name, "none") for name in SCENARIOS)
    yield from ((name, tab) for name in ("line", "mauna_loa") for tab in TABS)


def rows():
    with ours() as app, app.visit() as page:
        page.evaluate("probe.start()")
        step = statistics.median(page.evaluate(_SET, {"noise_sd": 1 + i / 50}) for i in range(40))
        opening = {f"{tab} view": page.evaluate(_SET, {"tab": tab}) for tab in TABS}
        opening |= {name: page.evaluate(_SET, {"scenario": name}) for name in SCENARIOS}
        frames, paints = {}, {}
        for name, tab in cases():
            page.evaluate(_SET, {"scenario": name, "tab": tab})
            for what in ("slider", "point", "probe"):
                if found := page.evaluate(_DRAG, what):
                    frames[what, name, tab] = found["frames"]
                    paints[what, name, tab] = found["paints"]
    for label, default, target in (("default views", True, 55), ("another view open", False, 30)):
        for what in ("slider", "point", "probe"):
            found = {
                k: v for k, v in frames.items() if k[0] == what and (k[2] == "none") == default
            }
            worst = min(found, key=found.get)
            yield (
                f"dragging a {what}, {label}: frames for 60 events",
                f"median {statistics.median(found.values()):.0f}"
                f" ({statistics.median(paints[k] for k in found):.0f} painted)",
                f"worst {found[worst]} ({', '.join(worst[1 : 3 - default])})",
                f"(target {target})",
            )
    for what in ("slider", "point"):
        light, heavy = (
            {tab: count for (moved, name, tab), count in frames.items() if (moved, name) == case}
            for case in ((what, "line"), (what, "mauna_loa"))
        )
        ratios = {tab: heavy[tab] / light[tab] for tab in heavy}
        worst = min(ratios, key=ratios.get)
        yield (
            f"dragging a {what}: frames in mauna_loa against line, with the same view open",
            f"median {statistics.median(ratios.values()):.2f}",
            f"worst {ratios[worst]:.2f} ({worst}: {heavy[worst]} against {light[worst]})",
            "(target 0.85)",
        )
    slowest = max(opening, key=opening.get)
    for what, time in (
        ("median", statistics.median(opening.values())),
        (slowest, opening[slowest]),
    ):
        yield (
            f"changing scenario or opening a view for the first time: {what}",
            f"{time:.0f} ms",
            f"a slider step {step:.0f} ms",
            f"{time / step:.1f}× as long (target 10×)",
        )
