"""The basis functions, alone and as the terms that add up to the mean curve."""

import numpy as np

from blr_app.analysis import Analysis
from blr_app.analysis.axis_ranges import around
from blr_app.analysis.section import Section
from blr_app.data.dataset import Array
from blr_app.ui.canvas import Canvas
from blr_app.ui.chart import Axis, Chart
from blr_app.ui.style import Style
from blr_app.ui.wording import counted, subscript
from blr_app.views.marks import input_axis

_MOST_CURVES = 40
_MOST_NAMED = 10


def draw(analysis: Analysis, canvas: Canvas) -> dict[str, object]:
    axis, design = input_axis(analysis), analysis.design
    alone = canvas.chart("basis")
    across = Section(analysis, canvas.steady("span", axis.span), rough=alone.dragging)
    standard = analysis.state.scale == "standard"
    psi = across.features if standard else across.raw_features
    # The terms of other inputs are constant here, and would only clutter the plot.
    shown = [j for j in range(design.size) if np.ptp(psi[:, j]) or (j == 0 and design.intercept)]
    shown = shown[:_MOST_CURVES]
    names = [design.terms[j] for j in shown]
    text = f"{counted(len(shown), 'basis function')}: {', '.join(names)}."
    alone.axes(axis, Axis(around(psi[:, shown], margin=0.12), "ψ(x)"), text)
    alone.lines("functions", "Basis functions", across.x, psi[:, shown].T, Style("ink", 0.7, 1.3))
    if len(shown) <= _MOST_NAMED:
        _name_curves(alone, across.x, psi[:, shown].T, [f"ψ{subscript(j)}" for j in shown])
    weighted = None
    if not analysis.trouble:
        weights = analysis.posterior.weights if standard else analysis.weights
        terms = (psi * weights.mean)[:, shown].T
        total = across.features @ analysis.posterior.weights.mean  # Without any group's effect.
        weighted = canvas.chart("terms")
        up = Axis(around(terms, total), analysis.data.target.name)
        weighted.axes(axis, up, "Each basis function times its mean weight, and their sum.")
        weighted.lines("terms", "Weighted terms", across.x, terms, Style("ink", 0.5, 1.2))
        weighted.line("sum", "Sum of all: the mean", across.x, total, Style("posterior", width=2.5))
    return {
        "alone": alone,
        "weighted": weighted,
        "standard": standard,
        "size": design.size,
        "named": dict(zip(shown, names, strict=True)) if len(shown) <= _MOST_NAMED else {},
    }


def _name_curves(chart: Chart, x: Array, curves: Array, names: list[str]) -> None:
    """Name a bump at its peak. Other curves are named at places spread along the axis."""
    peaks, spread = curves.argmax(axis=1), np.linspace(0.03, 0.9, len(names)) * len(x)
    bumps = (curves.min(axis=1) >= 0) & (peaks > 0) & (peaks < 0.95 * len(x))
    places = np.where(bumps, peaks, spread.astype(int))
    heights = curves[np.arange(len(names)), places]
    chart.points("anchors", "", x[places], heights, Style("prior", size=5))
    chart.texts("names", x[places], heights, names, Style("prior"))
