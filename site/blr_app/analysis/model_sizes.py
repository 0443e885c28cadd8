"""The same model at other degrees or counts, judged by evidence and by its errors."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from blr_app.analysis import design
from blr_app.analysis.analysis import Analysis
from blr_app.errors import InputError
from blr_app.notes import Undefined
from blr_app.state import State
from blr_app.state.bases import POWERS


@dataclass(frozen=True)
class Score:
    """The errors are root mean squares. NaN stands for what a model does not have."""

    value: int
    log_evidence: float
    training: float
    left_out: float


def choices(state: State) -> list[str]:
    """Return which of degree and count the bases have."""
    kinds = {"degree" if name in POWERS else "count" for name in state.basis}
    return sorted(kinds, reverse=True)


def varied(state: State) -> str:
    return state.compare if state.compare in choices(state) else choices(state)[0]


def current(state: State) -> int:
    if varied(state) == "count":
        return state.count
    return state.degree if "polynomial" in state.basis else 1


def changes_for(state: State, value: int) -> dict[str, object]:
    """Return the changes that lead to one of the rivals."""
    if varied(state) == "count":
        return {"count": value}
    others = [name for name in state.basis if name not in POWERS]
    return {"basis": ["polynomial", *others], "degree": value}


def values(state: State) -> tuple[int, ...]:
    now = current(state)
    if varied(state) == "degree":
        return tuple(range(0 if state.intercept else 1, 10 if now < 10 else 16))
    return tuple(range(1, 13)) if now <= 12 else tuple(sorted({now, *range(2, 51, 4)}))


def signature(analysis: Analysis) -> tuple[object, ...]:
    """Return all that the rivals' summaries depend on, which leaves out both SDs."""
    state = analysis.state
    if all(variable.levels for variable in analysis.data.inputs):
        raise Undefined("Every input is text, so there is no degree or count to choose.")
    for key, one in (("prior_mean", 0), ("prior_sd", analysis.prior.sd)):
        if not state.flat and isinstance(given := getattr(state, key), tuple) and len(given) > 1:
            raise Undefined(
                "A prior given weight by weight does not carry over to models of other sizes.",
                "Use one for all",
                **{key: one},
            )
    first = design.signature(state.changed(changes_for(state, 1)))
    return analysis.data, analysis.n, varied(state), values(state), first


def settings(analysis: Analysis) -> dict[str, object]:
    """Return the prior and noise that all rivals share: the current ones, as plain numbers."""
    state, prior = analysis.state, analysis.prior
    if prior.flat:  # The errors do not depend on σ, and no point need be spared to measure it.
        return {"prior_mean": 0, "noise": "known", "noise_sd": _sd(analysis.data.sds[-1])}
    kept = ("prior_mean", "scale", "noise", "noise_dof")
    sds = {"prior_sd": _sd(prior.sd or 1), "noise_sd": _sd(prior.noise_sd)}
    return dict(zip(kept, state.pick(kept), strict=True)) | sds


def summarise(analysis: Analysis) -> Iterator[dict[int, Analysis] | None]:
    """Read the rows for each rival, in steps. One that is too large to fit is left out."""
    state, found = analysis.state, {}
    for value in values(state):
        try:
            rival = Analysis(state.changed(changes_for(state, value)), analysis)
            total = rival.design.rows(0, 0)
            for rows in _blocks(rival):
                total += rival.design.rows(rows.start, rows.stop)
                yield None
        except InputError:
            continue
        rival.summary, found[value] = total, rival
    yield found


def score(rivals: dict[int, Analysis], shared: dict[str, object]) -> Iterator[list[Score] | None]:
    scores = []
    for value, rival in rivals.items():
        fit = Analysis(rival.state.changed(shared), rival)
        fit.summary = rival.summary
        if fit.trouble:
            continue
        missed = 0.0
        for rows in _blocks(fit):
            missed += _left_out_error(fit, rows)
            yield None
        error = float(fit.summary.squared_error(fit.posterior.weights.mean))
        evidence = math.nan if fit.log_evidence is None else fit.log_evidence
        scores.append(Score(value, evidence, math.sqrt(error / fit.n), math.sqrt(missed / fit.n)))
    yield scores


def _left_out_error(fit: Analysis, rows: slice) -> float:
    """Return the squared error in predicting each of these rows from all the others."""
    psi, y, posterior = fit.design.features(fit.x[rows]), fit.y[rows], fit.posterior
    if len(y) == fit.n:
        guess = posterior.leave_one_out(psi, y)
        return float(np.square(y - guess.mean).sum()) if guess.scale.max() < np.inf else math.nan
    share = 1 - posterior.leverage(psi)
    missed = (y - psi @ posterior.weights.mean) / share
    return float(missed @ missed) if share.min() > 1e-10 else math.nan


def _blocks(fit: Analysis) -> Iterator[slice]:
    size = max(400, min(8192, 1_000_000 // fit.design.size**2))
    return (slice(start, min(start + size, fit.n)) for start in range(0, fit.n, size))


def _sd(value: float) -> float:
    return min(max(float(value), 1e-30), 1e30)
