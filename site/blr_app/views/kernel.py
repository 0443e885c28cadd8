"""The model as a distribution over curves: the prior covariance, and the equivalent kernel."""

from blr_app.analysis import Analysis, needs
from blr_app.analysis.axis_ranges import around
from blr_app.analysis.kernels import Kernels
from blr_app.notes import Note
from blr_app.ui.canvas import Canvas
from blr_app.ui.chart import Axis, Chart
from blr_app.ui.style import Style
from blr_app.ui.wording import number
from blr_app.views.marks import dots, input_axis

NEEDS = (needs.conjugate, needs.posterior, needs.equal_noise)
_QUICK_POLYGONS = 200
_MOST_STEMS = 400


def draw(analysis: Analysis, canvas: Canvas) -> dict[str, object]:
    axis, says = input_axis(analysis), canvas.chart("equivalent_kernel")
    kernels = Kernels(analysis, canvas.steady("span", axis.span), rough=says.dragging)
    before = canvas.steady("kernels", kernels)
    variables: dict[str, object] = {"controls": canvas.controls(analysis, "at"), "flat": None}
    if analysis.prior.flat:
        text = "A flat prior has no covariance."
        variables["flat"] = Note(text, "Use a normal prior", analysis.weak_prior)
    else:
        intricate = len(before.prior_map[1].xs) > _QUICK_POLYGONS  # It waits for a drag to end.
        chart = _map(canvas.chart("kernel_map"), axis, before if intricate else kernels)
        _chosen(chart, kernels)
        variables["map"] = chart
        variables["slice"] = _slice(canvas.chart("prior_kernel"), axis, kernels)
    variables["equivalent"] = _equivalent(says, axis, kernels)
    return variables | {"several": len(analysis.data.inputs) > 1}


def _map(chart: Chart, axis: Axis, kernels: Kernels) -> Chart:
    most, above, below = kernels.prior_map
    text = (
        f"The prior covariance of the curve's heights at two inputs, which reaches {number(most)}."
    )
    chart.axes(axis, Axis(axis.span, f"another {axis.label}", axis.ticks), text)
    label = f"Positive, up to {number(most, 3)}"
    chart.shapes("together", label, above.xs, above.ys, Style("prior", 0.13))
    if len(below.xs):
        chart.shapes("opposed", "Negative", below.xs, below.ys, Style("muted", 0.13))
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
    if 0 < len(x) <= _MOST_STEMS:
        chart.segments("stems", "", (x, x), (0, says), Style("ink", 0.35, 1))
    if len(x):
        size, alpha = dots(len(x))
        chart.points("says", "Each point's say", x, says, Style("ink", alpha, size=min(size, 6)))
    _chosen(chart, kernels)
    return chart


def _zero(chart: Chart) -> None:
    chart.segments("zero", "", chart.spans[0], (0, 0), Style("muted", 0.6, 1))


def _chosen(chart: Chart, kernels: Kernels) -> None:
    at, (bottom, top) = kernels.at, chart.spans[1]
    chart.segments("cut", "", (at, at), (bottom, top), Style("probe", width=1.5, on_top=True))
    handle = Style("probe", marker="triangle", size=16, on_top=True)
    chart.points("at", "Chosen x: drag it", at, bottom + (top - bottom) / 20, handle)
