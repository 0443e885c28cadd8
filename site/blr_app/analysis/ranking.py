"""The comparison of a model's terms: what is compared, and what the page shows of the result."""

from collections.abc import Generator, Iterator
from dataclasses import dataclass, replace
from itertools import zip_longest

import numpy as np

import blr_core as blr
from blr_app.analysis import Analysis, offers
from blr_app.analysis.estimates import Estimates
from blr_app.errors import REFUSALS
from blr_app.notes import Note
from blr_core.inference.comparison import MOST_TERMS, RankedModel, Ranking, ranking_steps

LISTED, SCORED = 8, 5
QUICK = 10  # So many terms are ranked in a moment.
LOG_SCALES = np.linspace(-2, 1, 31)


@dataclass(frozen=True, eq=False)
class Ranked:
    """`log_factors` has a row for each of `best`, and a column for each of `LOG_SCALES`."""

    ranking: Ranking
    best: list[RankedModel]
    elpds: list[float]
    log_factors: np.ndarray
    weights: Estimates
    level: float


def default_priors(analysis: Analysis) -> Note | None:
    """A need: Bayes factors have a prior of their own, which must not replace others in silence."""
    found, noise = offers.extras(analysis), analysis.model.noise
    if not analysis.state.flat:
        found["the conjugate prior"] = {"prior_off": True}
    if not (offers.has_noise_prior(analysis.model) or isinstance(noise, blr.UnknownNoise)):
        best = {"noise_sd": 1} if isinstance(noise, blr.BestNoise) else {}
        name = "a known σ" if analysis.data.errors is None else "the error bars' overall size"
        found[name] = {"noise": "unknown", **best}
    if not found:
        return None
    text = "Bayes factors are built for normal noise of unknown size, and bring their own prior."
    return Note(text, *offers.without(found))


def candidates(analysis: Analysis) -> blr.Formula:
    """Return the formula that a model was adopted from, for as long as that model is within it."""
    now, text = analysis.model.formula, analysis.state.candidates
    try:
        full = blr.Formula.parse(text) if text else now
    except blr.ModelError:
        return now
    within = set(map(str, now.terms)) <= set(map(str, full.terms))
    return full if within and str(full.target) == str(now.target) else now


def signature(analysis: Analysis) -> tuple[object, ...]:
    """All that a ranking depends on."""
    state, model = analysis.state, analysis.model
    rows = analysis.source, model.where, model.without, model.errors, state.n
    return *rows, str(candidates(analysis)), state.effect_scale, state.model_prior, state.level


def rank(analysis: Analysis) -> Iterator[float | Ranked | Note]:
    """Yield the share that is done, and at last the result or why there is none."""
    try:
        found = _finished(analysis) or (yield from _ranked(analysis))
        analysis.finished["ranking"] = signature(analysis), found
        yield found
    except REFUSALS as refusal:
        yield Note(str(refusal))


def at_once(analysis: Analysis, most_terms: int = MOST_TERMS) -> Ranked | None:
    """Return the ranking, if there is one. Past `most_terms` it must have been finished already."""
    if not analysis.n or default_priors(analysis):
        return None
    if len(candidates(analysis).terms) > most_terms:
        return _finished(analysis)
    *_, last = rank(analysis)
    return last if isinstance(last, Ranked) else None


def _finished(analysis: Analysis) -> Ranked | None:
    made_for, found = analysis.finished.get("ranking", (None, None))
    return found if isinstance(found, Ranked) and made_for == signature(analysis) else None


def _ranked(analysis: Analysis) -> Generator[float, None, Ranked]:
    state, full = analysis.state, candidates(analysis)
    if full is not analysis.model.formula:
        analysis = Analysis(state.put({"formula": str(full)}), analysis)
    ranking = yield from ranking_steps(
        analysis.fit, state.effect_scale, "size" if state.model_prior == "size" else "uniform"
    )
    best, elpds = list(ranking.models[:LISTED]), []
    for model in best[:SCORED]:
        elpds.append(model.elpd)
        yield 1.0
    logs = np.array([model.log_bayes_factors(10**LOG_SCALES) for model in best[:3]])
    yield 1.0
    return Ranked(
        ranking, best, elpds, logs, Estimates.of(ranking.weights, state.level), state.level
    )


def results(found: Ranked) -> dict[str, object]:
    """Return the ranking as `results()` gives it."""
    ranking, fields = found.ranking, ("terms", "probability", "log_bayes_factor", "r_squared")
    return {
        "n": ranking.n,
        "count": len(ranking.models),
        "models": [
            {name: getattr(model, name) for name in fields} | {"elpd": elpd}
            for model, elpd in zip_longest(found.best, found.elpds)
        ],
        "inclusion": ranking.inclusion,
        "log_inclusion_factors": ranking.log_inclusion_factors,
        "terms": ranking.terms,
        "mean": found.weights.mean,
        "intervals": np.transpose(ranking.weights.interval(found.level)),
    }


def case(analysis: Analysis, fit: blr.Fit) -> dict[str, object]:
    """Return the page's case, with typical values for inputs that its model has left out."""
    return {**fit.rows.case(fit.regression.typical), **analysis.data.case(analysis.at)}


def adoption(analysis: Analysis, found: Ranked, model: RankedModel) -> dict[str, object]:
    full = replace(found.ranking.fit.model.formula, columns=())
    return {"formula": str(model.formula), "candidates": str(full), "n": analysis.state.n}
