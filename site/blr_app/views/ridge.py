"""λ and the prior SD as two handles on one thing, and the way from there to least squares."""

import math

import numpy as np

from blr_app.analysis import Analysis, needs
from blr_app.analysis.axis_ranges import around, decades
from blr_app.analysis.estimates import Estimates, confidence
from blr_app.data.dataset import Array
from blr_app.ui.canvas import Canvas
from blr_app.ui.chart import Axis, Chart
from blr_app.ui.style import Style
from blr_app.ui.wording import number, percent, subscript
from blr_app.views.intervals import MOST_ROWS, draw_intervals
from blr_core.inference.shrinkage import Path, path, penalty

NEEDS = (needs.one_sd, needs.informative_points, needs.posterior)
_MOST_NAMED = 10


def draw(analysis: Analysis, canvas: Canvas) -> dict[str, object]:
    value, found, terms = penalty(analysis.fit), path(analysis.fit), analysis.design.terms
    level, place = analysis.state.level, math.log10(value) if value else found.places[0]
    track = min(found.places[0], math.floor(place)), max(found.places[-1], math.ceil(place))
    track = canvas.steady("penalties", track)
    known = None if analysis.weights.dof else analysis.noise_sd
    credible, classical = Estimates.of(analysis.weights, level), confidence(analysis, known)
    series = {"credible": ("Ridge, with credible interval", credible, Style("posterior", width=3))}
    if classical:
        style = Style("likelihood", marker="square")
        series["confidence"] = ("Least squares, with confidence interval", classical, style)
    intervals = canvas.chart("ridge_intervals")
    draw_intervals(intervals, terms, series, credible)
    return {
        "penalty": value,
        "place": place,
        "track": track,
        "prior": analysis.prior,
        "path": _paths(canvas.chart("ridge_path"), analysis, found, track, place),
        "effective": found.effective_parameters,
        "intervals": intervals,
        "title": f"{percent(level)} intervals",
        "terms": terms,
        "rows": min(len(terms), MOST_ROWS),
        "credible": credible,
        "classical": classical,
        "scales": analysis.weights.scale,
        "controls": canvas.controls(analysis, "prior_sd"),
    }


def _paths(
    chart: Chart, analysis: Analysis, found: Path, track: tuple[float, float], place: float
) -> Chart:
    largest = float(np.abs(found.weights).max())
    wide = largest > 300 * found.usual
    unit = 10.0 ** math.floor(math.log10(found.usual))

    def height(weights: Array) -> Array:
        """Weights that run over many decades get an axis that is logarithmic away from 0."""
        return np.arcsinh(weights / unit) if wide else weights

    curves, ticks = height(found.weights.T), None
    if wide:
        reach = math.log10(largest / unit)
        sizes = unit * 10.0 ** np.arange(math.floor(reach), 0, -math.ceil(reach / 3))
        marked = np.array([*-sizes, 0, *sizes])
        ticks = dict(zip(height(marked).tolist(), map("{:.0g}".format, marked), strict=True))
        ticks = {at: text.replace("e+0", "e").replace("-", "−") for at, text in ticks.items()}
    margin = (track[1] - track[0]) / 8
    label = "weight" + ", standard units" * (analysis.state.scale == "standard")
    _, (bottom, top) = chart.axes(
        Axis((track[0] - margin, track[1] + margin / 4), "penalty λ", decades(track)),
        Axis(around(0, curves, margin=0.08), label + " (log scale)" * wide, ticks),
        f"Each weight against λ. They are now {', '.join(map(number, found.now[:_MOST_NAMED]))}.",
    )
    chart.segments("zero", "", track, (0, 0), Style("muted", 0.6, 1))
    x = np.concatenate([[track[0]], found.places, [track[1]]])
    curves = np.hstack([curves[:, :1], curves, curves[:, -1:]])
    chart.lines("paths", "Ridge weights", x, curves, Style("posterior", 0.75, 1.5))
    if found.least_squares is not None:
        ends, square = height(found.least_squares), Style("likelihood", marker="square")
        chart.points("least_squares_end", "Least squares", 0 * ends + track[0], ends, square)
    named = np.argsort(-np.abs(curves).max(axis=1))[:_MOST_NAMED]
    ys = _apart(curves[named, 0], (bottom, top))
    names, left = [f"w{subscript(i)}" for i in named], track[0] - margin
    leaders = (left + 0.6 * margin, track[0]), (ys, curves[named, 0])
    chart.segments("leaders", "", *leaders, Style("muted", 0.6, 0.8))
    chart.texts("names", 0 * ys + left, ys - (top - bottom) / 22, names, Style("ink"))
    chart.segments("current", "", (place, place), (bottom, top), Style("prior", width=1.5))
    now = height(found.now)
    chart.points("now", "Posterior mean: drag it", 0 * now + place, now, Style("posterior", size=9))
    return chart


def _apart(heights: Array, span: tuple[float, float]) -> Array:
    """Move labels up, and then down from the top, until they clear each other."""
    gap, order = (span[1] - span[0]) / 15, np.argsort(heights)
    steps = gap * np.arange(len(heights))
    lowest = np.maximum.accumulate(heights[order] - steps)
    moved = np.empty(len(heights))
    moved[order] = np.minimum(lowest, span[1] - 0.6 * gap - steps[-1]) + steps
    return moved
