"""A plot, a verdict and a dial for each assumption, and what breaking it does to the intervals."""

import math

import numpy as np

from blr_app.analysis import Analysis, Note, needs
from blr_app.analysis.axis_ranges import around
from blr_app.analysis.experiment import repeat
from blr_app.analysis.section import drawn_rows
from blr_app.data.sources import DIALS, generator
from blr_app.state.names import ASSUMPTIONS
from blr_app.ui.canvas import Canvas
from blr_app.ui.chart import Axis, Chart
from blr_app.ui.style import Style
from blr_app.ui.wording import number, percent
from blr_app.views.marks import calendar_ticks
from blr_core.diagnostics.coverage import Experiment
from blr_core.diagnostics.residuals import Examination, examine

NEEDS = (needs.points, needs.built)
_DIALS = dict(zip(ASSUMPTIONS, DIALS, strict=True))
_GUIDE = Style("muted", width=1.2, dashed=True)


def draw(analysis: Analysis, canvas: Canvas) -> dict[str, object]:
    state, model = analysis.state, analysis.model
    key = (analysis.design, analysis.n, None if model.plain_noise else model)
    found, fresh = canvas.latest("examination", key, lambda: examine(analysis.fit))
    variables: dict[str, object] = {
        "names": ASSUMPTIONS,
        "found": found,
        "fresh": fresh,
        "chart": found
        and diagnostic(canvas.chart("diagnostic"), analysis, found, state.assumption),
        "remedy": _remedy(analysis, found) if fresh and canvas.words else None,
        "plain": model.plain_noise,
        "generated": (process := generator(state)) is not None,
    }
    if process is None:
        return variables
    result, fresh = canvas.latest(
        "repeats", (*key, state.repeats), lambda: repeat(analysis, process)
    )
    turned = [name for name in DIALS if getattr(state, name)]
    variables |= {
        "dials": canvas.controls(analysis, *dict.fromkeys([_DIALS[state.assumption], *turned])),
        "at_rest": dict.fromkeys(turned, 0),
        "controls": canvas.controls(analysis, "repeats", "level"),
        "lacking": result if isinstance(result, Note) else None,
        "experiment": None,
        "experiment_fresh": fresh,
    }
    if isinstance(result, Experiment):
        coverage, name = result.coverage(state.level), analysis.data.inputs[0].name
        variables |= {
            "experiment": result,
            "coverage": coverage,
            "ladder": _ladder(canvas.chart("ladder"), result, state.level),
            "across": _across(canvas.chart("coverage"), result, coverage, state.level, name),
        }
    return variables


def _remedy(analysis: Analysis, found: Examination | None) -> Note | None:
    name = analysis.state.assumption
    if not found or found.findings[name].outcome not in ("broken", "doubtful"):
        return None
    from blr_app.analysis.remedies import REMEDIES  # A first visit has no need of it.

    return REMEDIES[name](analysis)


def diagnostic(chart: Chart, analysis: Analysis, found: Examination, name: str) -> Chart:
    finding = found.findings[name]
    drawn = drawn_rows(len(finding.points.x))
    x, y = finding.points.x[drawn], finding.points.y[drawn]
    across, up, guide = {
        "linearity": (found.across, "residual", "Zero"),
        "independence": ("row", "residual", "Zero"),
        "normality": ("normal quantile", "standardised residual", "Normal noise"),
        "constant_variance": (found.across, "|residual| in SDs", "Equal spread"),
    }[name]
    level = math.sqrt(2 / math.pi) if name == "constant_variance" else 0.0
    heights = around(y, 0, level, x if name == "normality" else 0)
    along = Axis(around(x), across, calendar_ticks(analysis, across, around(x)))
    ends, _ = chart.axes(along, Axis(heights, up), f"The {up} against {across}.", hold=False)
    chart.line("guide", guide, ends, ends if name == "normality" else (level, level), _GUIDE)
    if name == "independence" and 0 < len(x) <= 600:
        chart.line("order", "", x, y, Style("muted", 0.6, 1))
    size, alpha = (6, 0.8) if len(x) <= 300 else (3, 0.45)
    chart.points("residuals", "Residuals", x, y, Style("ink", alpha, size=size))
    if trend := finding.trend:
        chart.line("trend", "Local average", trend.x, trend.y, Style("likelihood", width=2.5))
    return chart


def _ladder(chart: Chart, result: Experiment, level: float) -> Chart:
    low, high = result.ladder.interval(level)
    held, x = (low <= result.truth) & (result.truth <= high), np.arange(1.0, len(low) + 1)
    ends, _ = chart.axes(
        Axis((0, len(x) + 1), "repeat"),
        Axis(around(low, high, result.truth), f"curve at x = {number(round(result.x[-1], 2))}"),
        f"The intervals of the first {len(x)} repeats, of which {held.sum()} hold the truth.",
        hold=False,
    )
    chart.line(
        "true_value", "Truth", ends, (result.truth,) * 2, Style("ink", width=1.2, dashed=True)
    )
    for name, rows, style in (
        ("miss", ~held, Style("probe", width=3.5)),
        ("hold", held, Style("posterior", 0.55, 1.5)),
    ):
        label = f"{name.title()} it: {rows.sum()}"
        chart.segments(name, label, (x[rows], x[rows]), (low[rows], high[rows]), style)
    return chart


def _across(
    chart: Chart, result: Experiment, coverage: dict[str, np.ndarray], level: float, name: str
) -> Chart:
    x, curve, new = result.x, 100 * coverage["curve"], 100 * coverage["new"]
    stated, chance = 100 * level, 100 * result.chance(level)
    low, high = around(curve, new, stated - 20, stated + 20)
    ends, _ = chart.axes(
        Axis(around(x, margin=0.02), name),
        Axis((max(low, -2), min(high, 102)), "intervals that held, %"),
        f"Coverage along {name}: for the curve from {curve.min():.0f}% to {curve.max():.0f}%,"
        f" and for a new observation from {new.min():.0f}% to {new.max():.0f}%.",
        hold=False,
    )
    band = stated - chance, min(stated + chance, 100)
    chart.boxes("stated", f"{percent(level)}, within chance", ends, band, Style("muted", 0.2))
    dashes = Style("prediction", dashed=True)
    chart.line("new_coverage", "New observation", x, new, dashes)
    chart.line("curve_coverage", "The curve", x, curve, Style("posterior", width=2.5))
    return chart
