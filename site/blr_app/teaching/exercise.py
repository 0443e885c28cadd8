"""An exercise: one step of the working as a question, with its givens and with fresh numbers."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

import blr_core as blr
from blr_app.analysis import Analysis, Undefined
from blr_app.data.sources import generator
from blr_app.errors import InputError
from blr_app.state.transition import advance
from blr_app.teaching.working import Working
from blr_app.ui.wording import number

MOST_BY_HAND = 12
_TRIES = 50

_SUMS = ("gram", "moment")
_POSTERIOR = (*_SUMS, "precision", "information", "mean")
_SPREAD = ("gram", "precision", "covariance")
_EARLIER = {
    "log_likelihood": ("squared_error",),
    "least_squares": _SUMS,
    "precision": ("gram",),
    "information": ("moment",),
    "mean": _POSTERIOR[:-1],
    "noise_variance": _POSTERIOR,
    "covariance": _SPREAD[:-1],
    "predictive_mean": _POSTERIOR,
    "curve_variance": _SPREAD,
    "predictive_variance": (*_SPREAD, "curve_variance"),
    "log_evidence": _POSTERIOR,
}


@dataclass(frozen=True)
class Given:
    symbol: str
    text: str
    colour: str = "ink"


def steps(working: Working) -> list[str]:
    """Return the steps that lead to the answer, and last the one that was asked for."""
    asked = working.state.question
    names = [*_EARLIER.get(asked, ()), asked]
    if working.unknown and working.flat and asked == "noise_variance":
        return [*_SUMS, "least_squares", asked]
    if working.unknown and "covariance" in names:
        names = [*_POSTERIOR, "noise_variance", *names]
    return list(dict.fromkeys(names))


def givens(working: Working) -> list[Given]:
    """Return what the student needs to be told, and nothing that the question does not use."""
    analysis, state, names = working.analysis, working.state, set(steps(working))
    found = [] if state.question == "penalty" else _data(analysis)
    if names & {"squared_error"}:
        found.append(Given("w", _listed(working.probe), "probe"))
    uses_prior = names & {"precision", "information", "penalty"}
    if uses_prior and working.flat:
        found.append(Given("S⁻¹", "0", "prior"))
    elif uses_prior:
        if "information" in names:
            found.append(Given("m", _listed(working.prior_mean), "prior"))
        found.append(Given("S", _covariance(working), "prior"))
    if (uses_prior or "log_likelihood" in names) and not (working.flat and working.unknown):
        sd = number(analysis.prior.noise_sd, 6)
        found.append(Given("σ₀" if working.unknown else "σ", sd, "likelihood"))
        found += [Given("ν₀", number(state.noise_dof, 6), "likelihood")] * working.unknown
    if names & {"predictive_mean", "curve_variance"}:
        found.append(Given("new x", _listed(analysis.at), "prediction"))
    return found


def renewable(analysis: Analysis) -> bool:
    """Tell whether there can be fresh numbers: a table's rows are facts, and stay as they are."""
    typed = analysis.state.y is not None and analysis.n <= MOST_BY_HAND
    return typed or generator(analysis.state) is not None


def fresh(analysis: Analysis) -> dict[str, object]:
    """Return changes that pose the same question with other numbers, and another answer."""
    state = analysis.state
    before = Working(analysis).value(state.question)
    for later in range(1, _TRIES):
        changes = _numbers(analysis, (state.seed + later) % 10**9)
        with suppress(Undefined, InputError):
            after = Working(advance(analysis, changes)).value(state.question)
            if np.abs(after).max() > 1e-9 and not np.allclose(after, before):
                return changes
    raise InputError("This exercise has no other numbers that give another answer.")


def _numbers(analysis: Analysis, seed: int) -> dict[str, object]:
    """Small numbers, for working by hand. No SD is 1, which would hide the commonest slips."""
    state, n, size = analysis.state, analysis.n, analysis.design.size
    changes: dict[str, object] = {"seed": seed, "answer": None, "worked": None}
    if state.y is None:
        return changes
    draws = blr.uniform_draws(seed, (len(state.columns) + 5, max(n + 3, size, len(analysis.at))))
    y, probe, mean, at, sds, *inputs = draws
    for i, row in enumerate(inputs):
        x = np.argsort(row[: n + 3])[:n] - (n + 1) // 2
        changes[f"x{i + 1}" if i else "x"] = (x if i else np.sort(x)).tolist()
    changes |= {"y": _whole(y[:n], -2, 6), "target": state.target, "inputs": state.inputs}
    if state.probe is not None:
        changes["probe"] = _whole(probe[:size], -1, 2)
    if state.at is not None:
        changes["at"] = _whole(at[: len(state.at)], 2, 5)
    if any(state.prior_mean):
        changes["prior_mean"] = [m or 2 for m in _whole(mean[:size], -1, 1)]
    if state.noise_sd != "evidence":
        changes["noise_sd"] = (0.5, 2)[int(2 * sds[0])]
    if state.prior_cov is None and isinstance(state.prior_sd, tuple) and len(state.prior_sd) == 1:
        changes["prior_sd"] = (0.5, 2, 5)[int(3 * sds[1])]
    return changes


def _whole(uniform: ArrayLike, low: int, high: int) -> list[int]:
    return [low + int(u * (high - low + 1)) for u in np.ravel(uniform)]


def _data(analysis: Analysis) -> list[Given]:
    terms = ("1" if term == "intercept" else term for term in analysis.design.terms)
    basis = Given("ψ", f"({', '.join(terms)})")
    if analysis.n > MOST_BY_HAND:
        return [Given("N", f"{analysis.n:,}"), basis]
    variables, columns = (*analysis.data.inputs, analysis.data.target), (*analysis.x.T, analysis.y)
    return [*(Given(v.name, _listed(c)) for v, c in zip(variables, columns, strict=True)), basis]


def _covariance(working: Working) -> str:
    cov = working.prior_cov
    if working.analysis.prior.sd:
        return f"{number(cov[0, 0], 6)} I"
    return f"[{'; '.join(' '.join(number(cell, 6) for cell in row) for row in cov)}]"


def _listed(values: ArrayLike) -> str:
    items = [number(value, 6) for value in np.ravel(values)]
    return items[0] if len(items) == 1 else f"({', '.join(items)})"
