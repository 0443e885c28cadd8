"""An exercise: one step of the working as a question, with its givens and with fresh numbers."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

import blr_core as blr
from blr_app.analysis import Analysis, Undefined
from blr_app.data.dataset import Variable
from blr_app.data.sources import generator
from blr_app.errors import InputError
from blr_app.state.transition import advance
from blr_app.teaching.notation import in_notation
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


def shown_steps(working: Working) -> list[str]:
    """Return the steps of the working on show. One point's evidence needs no posterior."""
    asked = working.state.question
    return [asked] if asked == "log_evidence" and working.lone_point else steps(working)


def givens(working: Working) -> list[Given]:
    """Return what the student needs to be told, and nothing that the question does not use."""
    analysis, state, names = working.analysis, working.state, set(steps(working))
    found = [] if state.question == "penalty" else _data(analysis)
    symbol = partial(in_notation, notation=state.notation)
    if names & {"squared_error"}:
        found.append(Given("w", _listed(working.probe), "probe"))
    uses_prior = names & {"precision", "information", "penalty"}
    if uses_prior and working.flat:
        found.append(Given(symbol("S⁻¹"), "0", "prior"))
    elif uses_prior:
        if "information" in names:
            found.append(Given(symbol("m"), _listed(working.prior_mean), "prior"))
        found.append(Given(symbol("S"), _covariance(working), "prior"))
    if (uses_prior or "log_likelihood" in names) and not (working.flat and working.unknown):
        sd = analysis.prior.noise_sd
        name, value = ("β", sd**-2) if state.notation == "bishop" else ("σ", sd)
        found.append(Given(name + "₀" * working.unknown, number(value, 6), "likelihood"))
        found += [Given("ν₀", number(state.noise_dof, 6), "likelihood")] * working.unknown
    if names & {"predictive_mean", "curve_variance"}:
        found.append(
            Given("new x", _joined(map(_cell, analysis.data.inputs, analysis.at)), "prediction")
        )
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
    """Small numbers, for working by hand. No SD is 1, which would hide the commonest mistakes."""
    state, n, size = analysis.state, analysis.n, analysis.design.size
    changes: dict[str, object] = {"seed": seed, "answer": None, "earlier": None, "worked": None}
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
    basis = Given(in_notation("ψ", analysis.state.notation), f"({', '.join(terms)})")
    if analysis.n > MOST_BY_HAND:
        return [Given("N", f"{analysis.n:,}"), basis]
    variables, columns = (*analysis.data.inputs, analysis.data.target), (*analysis.x.T, analysis.y)
    listed = [
        Given(
            in_notation("y", analysis.state.notation) if variable.name == "y" else variable.name,
            _joined(_cell(variable, value) for value in column),
        )
        for variable, column in zip(variables, columns, strict=True)
    ]
    return [*listed, basis]


def _cell(variable: Variable, value: float) -> str:
    return variable.levels[int(value)] if variable.levels else number(value, 6)


def _covariance(working: Working) -> str:
    cov = working.prior_cov
    if working.analysis.prior.sd:
        return f"{number(cov[0, 0], 6)} I"
    return f"[{'; '.join(' '.join(number(cell, 6) for cell in row) for row in cov)}]"


def _listed(values: ArrayLike) -> str:
    return _joined(number(value, 6) for value in np.ravel(values))


def _joined(cells: Iterable[str]) -> str:
    items = list(cells)
    return items[0] if len(items) == 1 else f"({', '.join(items)})"
