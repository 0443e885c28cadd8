"""The fit with Student-t noise beside the normal one, and how much each row counts in it."""

import numpy as np

from blr_app.analysis import Analysis, Undefined, needs, remedies, section
from blr_app.analysis.axis_ranges import around
from blr_app.analysis.estimates import Estimates
from blr_app.analysis.normal_noise import with_normal_noise
from blr_app.ui.canvas import Canvas
from blr_app.ui.chart import Axis, Chart
from blr_app.ui.style import Style
from blr_app.views.intervals import MOST_ROWS, draw_intervals

NEEDS = (needs.points, needs.posterior)
_MOST_NAMED = 5


def draw(analysis: Analysis, canvas: Canvas) -> dict[str, object]:
    fit, level = analysis.fit, analysis.state.level
    if analysis.model.tails is None:
        remedy = remedies.heavy_tails(analysis)
        label, changes = remedy.answers[0] if remedy.answers else ("", {})
        raise Undefined(
            f"The noise is normal, so each row has its full say. {remedy.text}", label, **changes
        )
    robust, normal = Estimates.of(fit.weights, level), with_normal_noise(analysis)
    series = {"student": ("Student-t noise", robust, Style("posterior", width=3, size=8))}
    if normal:
        look = Style("likelihood", marker="square")
        series["normal"] = ("Normal noise", Estimates.of(normal.weights, level), look)
    chart = canvas.chart("two_fits")
    draw_intervals(chart, fit.terms, series, robust)
    say = fit.row_weights
    least = [row for row in np.argsort(say, kind="stable")[:_MOST_NAMED].tolist() if say[row] < 0.5]
    return {
        "chart": chart,
        "says": _says(canvas.chart("row_weights"), analysis, least),
        "rows": min(len(fit.terms), MOST_ROWS),
        "terms": fit.terms,
        "series": list(series.values()),
        "errors": fit.monte_carlo_error,
        "draws": analysis.model.draws,
        "least": [(int(analysis.data.index[row]) + 1, say[row]) for row in least],
        "slider": canvas.controls(analysis, "noise_tails")[0],
    }


def _says(chart: Chart, analysis: Analysis, least: list[int]) -> Chart:
    x, say = analysis.data.index[: analysis.n] + 1.0, analysis.fit.row_weights
    ends, _ = chart.axes(
        Axis(around(x), "row"),
        Axis((0, around(1.3, say)[1]), "say in the fit"),
        "How much each row counts in the fit, where normal noise would give each a say of 1.",
    )
    chart.line("full", "Under normal noise", ends, (1, 1), Style("likelihood", 1, 1.2, True))
    rows = section.drawn_rows(analysis.n)
    dots = Style("ink", 0.7, size=6 if analysis.n <= 300 else 3)
    chart.points("says", "Rows", x[rows], say[rows], dots)
    chart.points("least", "Under half" if least else "", x[least], say[least], Style("probe"))
    chart.texts("numbers", x[least], say[least], [f" {n:.0f}" for n in x[least]], Style("probe"))
    return chart
