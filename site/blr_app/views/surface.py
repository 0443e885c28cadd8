"""What the prior, likelihood and posterior plots share: axes, contours and marked weights."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from blr_app.analysis import Analysis
from blr_app.analysis.axis_ranges import Span
from blr_app.analysis.contours import Surface
from blr_app.analysis.plane import plane_of
from blr_app.data.dataset import Array
from blr_app.ui.canvas import Canvas
from blr_app.ui.chart import Axis
from blr_app.ui.controls.forms import weight_name
from blr_app.ui.style import Colour, Style
from blr_app.ui.wording import number, shortened

MARKS = {
    "truth": ("True weights", Style("ink", 0, 1.5, edge=1, marker="cross", size=11)),
    "maximum_likelihood": (
        "Maximum likelihood",
        Style("likelihood", 0, 1.5, edge=1, marker="square", size=8),
    ),
    "map": ("MAP", Style("ink", size=5)),
    "probe": ("Probe", Style("probe", 0.9, 1, edge=1, marker="diamond", size=16, on_top=True)),
}


def marked(analysis: Analysis) -> dict[str, Array]:
    """Return the places to mark on the surfaces, of those that exist."""
    state, plane, truth = analysis.state, plane_of(analysis), analysis.true_weights
    found = {
        "truth": None if "truth" in state.hide or truth is None else truth[plane.pair],
        "maximum_likelihood": None if state.step else plane.peak("likelihood"),
        "map": plane.peak("posterior"),
        "probe": None if state.probe is None else np.array(state.probe)[plane.pair],
    }
    return {name: weights for name, weights in found.items() if weights is not None}


def draw_surface(
    analysis: Analysis,
    canvas: Canvas,
    name: Colour,
    contours: Callable[[list[Span]], Surface],
    marks: tuple[str, ...],
    remark: str,
) -> dict[str, object]:
    pair, frame = analysis.pair, plane_of(analysis).frame
    axes = [Axis(span, weight_name(analysis, i)) for span, i in zip(frame, pair, strict=True)]
    chart = canvas.chart(name)
    up = axes[1] if len(pair) == 2 else Axis((0, 1.1), "relative density")
    if analysis.state.present:  # Its large letters leave room for few.
        up = replace(up, label=shortened(up.label, 16))
    frame = list(chart.axes(axes[0], up, ""))[: len(pair)]
    surface = contours(frame)
    style = Style(name, 0.25 if len(pair) == 1 else 0.13, 1, edge=0 if surface.level else 0.45)
    chart.shapes("contours", "Contours", surface.xs, surface.ys, style)
    shown = {mark: w for mark, w in marked(analysis).items() if mark in marks}
    for mark, place in shown.items():
        chart.points(
            mark, MARKS[mark][0], place[0], place[1] if len(pair) == 2 else 0.06, MARKS[mark][1]
        )
    chart.description = " ".join(
        [f"The {name} over {' and '.join(axis.label for axis in axes)}."]
        + [f"{MARKS[mark][0]}: {', '.join(map(number, place))}." for mark, place in shown.items()]
    )
    remarks = [remark, "marginal" * (analysis.design.size > 2), "flat" * surface.level]
    if not surface.meets(frame):
        remarks.append("outside these axes")
    elif surface.covers(frame):
        remarks.append("nearly flat here")
    return {
        "template": "surface",
        "chart": chart,
        "remark": ", ".join(filter(None, remarks)),
    }
