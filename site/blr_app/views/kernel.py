"""The model as a distribution over curves: the prior covariance, and the equivalent kernel."""

import numpy as np

from blr_app.analysis import Analysis, needs
from blr_app.analysis.axis_ranges import around
from blr_app.analysis.kernels import Kernels, shades
from blr_app.notes import Note
from blr_app.ui.canvas import Canvas
from blr_app.ui.chart import Axis, Chart
from blr_app.ui.style import Style
from blr_app.ui.wording import number
from blr_app.views.marks import input_axis

NEEDS = (needs.conjugate, needs.posterior, needs.equal_noise)


def draw(analysis: Analysis, canvas: Canvas) -> dict[str, object]:
    axis = input_axis(analysis)
    kernels = Kernels(analysis, canvas.steady("span", axis.span))
    variables: dict[str, object] = {"controls": canvas.controls(analysis, "at"), "flat": None}
    if analysis.prior.flat:
        text = "A flat prior has no covariance."
        variables["flat"] = Note(text, "Use a normal prior", analysis.weak_prior)
    else:
        variables["map"] = _map(canvas.chart("kernel_map"), axis, kernels)
        variables["slice"] = _slice(canvas.chart("prior_kernel"), axis, kernels)
    variables["equivalent"] = _equivalent(canvas.chart("equivalent_kernel"), axis, kernels)
    return variables | {"several": len(analysis.data.inputs) > 1}


def _map(chart: Chart, axis: Axis, kernels: Kernels) -> Chart:
    x, covariance = kernels.prior_grid
    most = float(np.abs(covariance).max())
    text = (
        f"The prior covariance of the curve's heights at two inputs, which reaches {number(most)}."
    )
    chart.axes(axis, Axis(axis.span, f"another {axis.label}", axis.ticks), text)
    above, below = shades(x, covariance, most), shades(x, -covariance, most)
    label = f"Positive, up to {number(most, 3)}"
    chart.shapes("together", label, above.xs, above.ys, Style("prior", 0.13))
    if len(below.xs):
        chart.shapes("opposed", "Negative", below.xs, below.ys, Style("muted", 0.13))
    _chosen(chart, kernels)
    return chart


def _slice(chart: Chart, axis: Axis, kernels: Kernels) -> Chart:
    text = f"The prior covariance of the curve's height with its height at {number(kernels.at)}."
    chart.axes(axis, Axis(around(0, kernels.prior, margin=0.15), "covariance"), text, hold=False)
    _zero(chart)
    style = Style("prior", width=2.5)
    chart.line("kernel", "Covariance with the chosen x", kernels.x, kernels.prior, style)
    _chosen(chart, kernels)
    return chart


def _equivalent(chart: Chart, axis: Axis, kernels: Kernels) -> Chart:
    x, says = kernels.says
    text = f"How much each point's target counts in the mean at {number(kernels.at)}."
    up = Axis(around(0, says if len(x) > 1 else kernels.equivalent, margin=0.25), "say in the mean")
    chart.axes(axis, up, text, hold=False)
    _zero(chart)
    chart.line("equivalent", "Equivalent kernel", kernels.x, kernels.equivalent, Style("posterior"))
    if len(x):
        chart.segments("stems", "", (x, x), (0, says), Style("ink", 0.35, 1))
        chart.points("says", "Each point's say", x, says, Style("ink", 0.85, size=6))
    _chosen(chart, kernels)
    return chart


def _zero(chart: Chart) -> None:
    chart.segments("zero", "", chart.spans[0], (0, 0), Style("muted", 0.6, 1))


def _chosen(chart: Chart, kernels: Kernels) -> None:
    at, (bottom, top) = kernels.at, chart.spans[1]
    chart.segments("cut", "", (at, at), (bottom, top), Style("probe", width=1.5))
    handle = Style("probe", marker="triangle", size=16)
    chart.points("at", "Chosen x: drag it", at, bottom + (top - bottom) / 20, handle)
