"""Each weight's estimate and interval: prior beside posterior beside least squares."""

from blr_app.analysis import Analysis, answer, needs
from blr_app.analysis.estimates import Estimates, estimates
from blr_app.ui.canvas import Canvas
from blr_app.ui.style import Style
from blr_app.views.intervals import MOST_ROWS, draw_intervals

NEEDS = (needs.posterior,)

_LOOKS = {
    "prior": ("Prior", Style("prior", 0.6, 1.5, marker="triangle", size=8)),
    "posterior": ("Posterior", Style("posterior", width=3, size=8)),
    "least_squares": ("Least squares", Style("likelihood", marker="square")),
}


def draw(analysis: Analysis, canvas: Canvas) -> dict[str, object]:
    found, terms = estimates(analysis), analysis.design.terms
    series = {name: (_LOOKS[name][0], e, _LOOKS[name][1]) for name, e in found.items() if e}
    chart = canvas.chart("weights")
    draw_intervals(chart, terms, series, Estimates.of(analysis.weights, analysis.state.level))
    return {
        "chart": chart,
        "terms": terms,
        "rows": min(len(terms), MOST_ROWS),
        "series": list(series.values()),
        "scales": analysis.weights.scale,
        "found": found,
        "n": analysis.n,
        "grouping": analysis.model.formula.group,
        "references": answer.references(analysis),
    }
