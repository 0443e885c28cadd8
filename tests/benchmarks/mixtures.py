"""Dragging a slider under stated priors, group effects and heavy tails, in their scenarios."""

from statistics import median

from tests.benchmarks.visits import ours

CASES = {
    "scenario=heights&lead=picture": "Prior SD",
    "scenario=schools": "Group SD",
    "scenario=sleepstudy": "Group SD",
    "scenario=outlier": "Noise SD",
    "scenario=stackloss": "Degrees of freedom",
}
_DRAG = """async ([state, name]) => {
  const figure = document.querySelector("blr-figure");
  figure.state = state;
  await figure.results();
  await new Promise((resolve) => setTimeout(resolve, 500));
  const { frames } = await drag(probe.plots(), probe.slider(name));
  figure.shadowRoot.querySelector(".stage").dispatchEvent(new Event("pointercancel"));
  return frames;
}"""


def rows():
    with ours() as app, app.visit() as page:
        page.evaluate("probe.start()")
        for state, name in CASES.items():
            frames = median(page.evaluate(_DRAG, [state, name]) for _ in range(3))
            yield (
                f"dragging {name} in {state}: frames for 60 events",
                f"{frames}",
                "",
                "(target 45)",
            )
