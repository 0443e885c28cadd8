"""Curves drawn from the prior, in the data's units, so that an absurd prior looks absurd."""

import numpy as np

from blr_app.analysis import Analysis, Note
from blr_app.analysis.axis_ranges import around
from blr_app.analysis.cases import settings
from blr_app.analysis.section import Section
from blr_app.ui.canvas import Canvas
from blr_app.ui.chart import Axis
from blr_app.ui.style import Style
from blr_app.ui.wording import number
from blr_app.views.marks import input_axis
from blr_core.inference.prior_draws import prior_draws

_CURVES = 40


def _stated_prior(analysis: Analysis) -> Note | None:
    if not analysis.prior.flat or analysis.fit.stated:
        return None
    state = analysis.state
    named = {"priors": state.given.get("priors", ()), "unfold": sorted({*state.unfold, "prior"})}
    text = "A flat prior claims nothing, and has no curves. Give a term a prior SD to see some."
    return Note(text, "State a prior", named)


NEEDS = (_stated_prior,)


def draw(analysis: Analysis, canvas: Canvas) -> dict[str, object]:
    fit, data, across = analysis.fit, analysis.data, input_axis(analysis)
    chart = canvas.chart("before")
    along = Section(analysis, across.span, rough=chart.dragging)
    curves = prior_draws(fit, _CURVES, analysis.state.seed) @ along.features.T
    low, high = np.quantile(curves, [0.025, 0.975])
    ends, _ = chart.axes(
        across,
        Axis(around(low, high, data.ranges[-1], margin=0.1), data.target.name),
        f"{_CURVES} curves drawn from the prior, mostly between {number(low, 3)} and"
        f" {number(high, 3)}.",
    )
    if len(data):
        label = f"Range of {data.target.name} in the data"
        chart.boxes("data_range", label, ends, data.ranges[-1], Style("muted", 0.18))
    chart.lines("prior_curves", "Curves from the prior", along.x, curves, Style("prior", 0.45, 1))
    flat = [term for j, term in enumerate(fit.terms) if j not in fit.stated] * analysis.prior.flat
    return {
        "chart": chart,
        "low": low,
        "high": high,
        "target": data.target.name,
        "seen": data.ranges[-1] if len(data) else None,
        "flat": [term for term in flat if term != "intercept"],
        "centred": "intercept" in flat,
        "held": settings(analysis, but=analysis.state.effect),
    }
