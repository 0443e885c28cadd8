"""How far one weight moves as the priors widen, and the prior on σ beside its posterior."""

from collections.abc import Iterator

import numpy as np

import blr_core as blr
from blr_app.analysis import Analysis, needs
from blr_app.analysis.axis_ranges import around
from blr_app.state.keys import as_sd
from blr_app.state.scale_priors import text_of
from blr_app.ui.canvas import Canvas
from blr_app.ui.chart import Axis, Chart
from blr_app.ui.controls.scales import watched
from blr_app.ui.style import Style
from blr_app.views.scales import draw_scale
from blr_core.inference.sensitivity import Widened, sensitivity
from blr_core.model.scale_priors import ScalePrior

NEEDS = (needs.posterior,)
_FACTORS = (0.1, 0.14, 0.2, 0.3, 0.5, 1, 2, 4, 10)
_LISTED = {0.1: "A tenth", 0.5: "Half", 1: "As stated", 2: "Twice", 10: "Ten times"}


def draw(analysis: Analysis, canvas: Canvas) -> dict[str, object]:
    fit, state, model = analysis.fit, analysis.state, analysis.model
    stated, place = model.widened(2) != model, watched(analysis)
    variables: dict[str, object] = {"stated": stated, "found": None, "density": None}
    if stated:
        key = (model, fit.rows, fit.n, state.level)
        found, fresh = canvas.latest("widened", key, lambda: _refits(analysis))
        if found and len(found[0].mean) == len(fit.terms):
            variables |= {
                "found": [(_LISTED[each.factor], each) for each in found if each.factor in _LISTED],
                "fresh": fresh,
                "chart": _path(canvas.chart("sensitivity"), analysis, found, place),
            }
    if fit.noise.sd:
        name = "σ" if analysis.data.errors is None else "factor on the error bars"
        chart = canvas.chart("noise_density")
        variables["density"] = draw_scale(
            chart, name, _noise_prior(analysis), fit.noise, state.level
        )
    if not canvas.words:
        return variables
    return variables | {
        "place": place,
        "term": fit.terms[place],
        "noise": fit.noise,
        "narrower": _widened(analysis, 0.5),
        "wider": _widened(analysis, 2),
        "watch": canvas.controls(analysis, "watch")[0],
        "noise_prior": canvas.controls(analysis, "noise_prior")[0],
    }


def _refits(analysis: Analysis) -> Iterator[list[Widened]]:
    found = []
    for each in sensitivity(analysis.fit, _FACTORS, analysis.state.level):
        found.append(each)
        yield found


def _noise_prior(analysis: Analysis) -> ScalePrior | blr.NoiseSD | None:
    noise, prior = analysis.model.noise, analysis.prior
    if isinstance(noise, ScalePrior):
        return noise
    return None if prior.flat else blr.NoiseSD(prior.noise_sd, noise.dof)


def _widened(analysis: Analysis, factor: float) -> dict[str, object]:
    model, changes = analysis.model.widened(factor), dict[str, object]()
    conjugate = model.conjugate
    if model.priors:
        changes["priors"] = [(name, prior.mean, as_sd(prior.sd)) for name, prior in model.priors]
    elif conjugate.cov:
        changes["prior_cov"] = conjugate.cov
    elif not isinstance(conjugate.sd, str):
        changes["prior_sd"] = list(map(as_sd, conjugate.sd))
    for key, prior in (("noise_prior", model.noise), ("group_prior", model.group_sd)):
        changes |= {key: text_of(prior)} if isinstance(prior, ScalePrior) else {}
    return changes


def _path(chart: Chart, analysis: Analysis, found: list[Widened], place: int) -> Chart:
    x, term = np.log10([each.factor for each in found]), analysis.fit.terms[place]
    mean, low, high = np.array([(w.mean[place], w.low[place], w.high[place]) for w in found]).T
    ticks = {float(np.log10(factor)): f"× {factor:g}" for factor in _LISTED}
    chart.axes(
        Axis((-1.05, 1.05), "width of the priors", ticks),
        Axis(around(low, high), term),
        f"The estimate and interval of {term}, with the priors from a tenth to ten times as wide.",
    )
    chart.band("interval", "Interval", x, low, high, Style("posterior", 0.2))
    chart.line("estimate", "Estimate", x, mean, Style("posterior", width=2.5))
    chart.points("stated", "As stated", x[x == 0], mean[x == 0], Style("prior", size=10))
    return chart
