"""Which inputs matter: the most probable models, each term's chance, and the average over all."""

import math

import numpy as np

from blr_app.analysis import Analysis, Note, Undefined, needs, ranking
from blr_app.analysis.axis_ranges import around, decades
from blr_app.analysis.estimates import Estimates
from blr_app.analysis.ranking import LOG_SCALES, Ranked
from blr_app.ui.canvas import Canvas
from blr_app.ui.chart import Axis, Chart
from blr_app.ui.style import Style
from blr_app.ui.wording import number

NEEDS = (needs.points, ranking.default_priors)
_LOOKS = (
    Style("posterior", width=2.5),
    Style("posterior", 0.7, 1.5, dashed=True),
    Style("muted", 0.8, 1.2),
)


def draw(analysis: Analysis, canvas: Canvas) -> dict[str, object]:
    state = analysis.state
    if not state.ranking:
        raise Undefined("The comparison is stopped.", "Carry on", ranking=None)
    found, fresh = canvas.latest(
        "ranking", ranking.signature(analysis), lambda: ranking.rank(analysis)
    )
    if isinstance(found, Note) and fresh:
        raise Undefined(found.text)
    terms = len(ranking.candidates(analysis).terms)
    done = canvas.share_done("ranking")
    variables: dict[str, object] = {
        "found": None,
        "fresh": fresh,
        "done": done if terms > ranking.QUICK and not fresh else None,
        "terms": terms,
        "controls": canvas.controls(analysis, "effect_scale", "model_prior"),
    }
    if not isinstance(found, Ranked):
        return variables
    variables |= {
        "found": found,
        "inclusion": _inclusion(canvas.chart("inclusion"), found),
        "factors": _factors(canvas.chart("bayes_factors"), found, state.effect_scale),
    }
    if not canvas.words:
        return variables
    now = {str(term) for term in analysis.model.formula.terms}
    adoptions = [
        None if set(model.terms) == now else ranking.adoption(analysis, found, model)
        for model in found.best
    ]
    return variables | {
        "adoptions": adoptions,
        "all_terms": None
        if len(now) == terms
        else {"formula": state.candidates, "candidates": None, "n": state.n},
        "other_rows": analysis.n if fresh and analysis.n != found.ranking.n else None,
        "prediction": _prediction(analysis, found) if fresh else None,
        "factor": _factor,
    }


def _prediction(analysis: Analysis, found: Ranked) -> tuple[str, Estimates] | None:
    case = ranking.case(analysis, found.ranking.fit)
    try:
        new = found.ranking.predict(case)
    except ValueError:  # The rows that all the models share may lack a level of this case.
        return None
    used = [variable.column for variable in found.ranking.fit.rows.inputs]
    texts = [
        f"{k} = {number(v, 6) if isinstance(v, float) else v}" for k, v in case.items() if k in used
    ]
    return ", ".join(texts), Estimates.of(new, found.level)


def _factor(log: float) -> str:
    """Write a Bayes factor, which may be far too large for a float."""
    power = math.floor(log / math.log(10))
    if abs(power) < 4:
        return number(math.exp(log), 3)
    return f"{math.exp(log - power * math.log(10)):.2f}e{power}".replace("-", "−")


def _inclusion(chart: Chart, found: Ranked) -> Chart:
    after, before = found.ranking.inclusion, found.ranking.prior_inclusion
    y = -np.arange(len(after))
    chart.axes(
        Axis((0, 1.02), "probability that it is in the model"),
        Axis((0.4 - len(y), 0.6), "", dict(zip(y.tolist(), after, strict=True))),
        " ".join(f"{term}: {chance:.0%}." for term, chance in after.items()),
    )
    bars = Style("posterior", 0.55)
    chart.boxes("inclusion", "Posterior", (0, list(after.values())), (y - 0.3, y + 0.3), bars)
    marks = (list(before.values()),) * 2
    chart.segments("prior_inclusion", "Prior", marks, (y - 0.45, y + 0.45), Style("prior"))
    return chart


def _factors(chart: Chart, found: Ranked, scale: float) -> Chart:
    powers, place = found.log_factors / math.log(10), math.log10(scale)
    across, up = (min(-2, place), max(1, place)), around(powers)
    ticks = decades(up) if up[1] - up[0] > 2 else {p: number(10**p, 2) for p in np.linspace(*up, 4)}
    _, up = chart.axes(
        Axis(across, "prior's scale r", decades(across)),
        Axis(up, "Bayes factor", ticks),
        "The Bayes factors of the most probable models, against the scale of the prior.",
    )
    chart.segments("scale", "Your scale", (place, place), up, Style("probe", width=1.5))
    for rank, (each, look) in reversed(list(enumerate(zip(powers, _LOOKS, strict=False), 1))):
        chart.line(f"model_{rank}", f"Model {rank}", LOG_SCALES, each, look)
    return chart
