"""The same model at other degrees or counts, judged by evidence and by its errors."""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

import blr_core as blr
from blr_app.analysis.analysis import Analysis
from blr_app.errors import REFUSALS
from blr_app.notes import Undefined
from blr_app.state import State
from blr_app.state.bases import POWERS
from blr_app.state.model import model_of
from blr_app.state.terms import swapped, with_option
from blr_app.state.transition import advance
from blr_core.diagnostics.errors import left_out_error, training_error
from blr_core.model.terms import Factor

_UNSTATED = {"spline": 4, "bumps": 9, "steps": 9}  # The counts of a formula that gives none.


@dataclass(frozen=True)
class Score:
    """The errors are root mean squares. NaN stands for what a model does not have."""

    value: int
    log_evidence: float
    training: float
    left_out: float


def _shown(state: State) -> tuple[blr.Formula, Factor] | None:
    """Return a state's formula, and the factor of the input shown if it has a degree or a count."""
    if not state.formula:
        return None
    formula = blr.Formula.parse(state.formula, state.inputs or ())
    names = formula.inputs[state.effect : state.effect + 1]
    factors = [factor for factor in formula.factors if factor.source.columns == names]
    sized = len(factors) == 1 and factors[0].function not in ("C", "scale")
    return (formula, factors[0]) if sized else None


def choices(state: State) -> list[str]:
    """Return which of degree and count the bases have."""
    if shown := _shown(state):
        return ["degree" if shown[1].function in ("", "poly") else "count"]
    kinds = {"degree" if name in POWERS else "count" for name in state.basis}
    return sorted(kinds, reverse=True)


def varied(state: State) -> str:
    return state.compare if state.compare in choices(state) else choices(state)[0]


def current(state: State) -> int:
    if shown := _shown(state):
        function, options = shown[1].function, dict(shown[1].options)
        return int(options.get(varied(state), _UNSTATED.get(function, 1)))
    if varied(state) == "count":
        return state.count
    return state.degree if "polynomial" in state.basis else 1


def changes_for(state: State, value: int) -> dict[str, object]:
    """Return the changes that lead to the model of one size."""
    if shown := _shown(state):
        formula, old = shown
        new = with_option(replace(old, function=old.function or "poly"), varied(state), value)
        return {"formula": str(swapped(formula, old, new)), "effect": state.effect}
    if varied(state) == "count":
        return {"count": value}
    others = [name for name in state.basis if name not in POWERS]
    return {"basis": ["polynomial", *others], "degree": value}


def values(state: State) -> tuple[int, ...]:
    now = current(state)
    if varied(state) == "degree":
        return tuple(
            range(0 if state.intercept and not state.formula else 1, 10 if now < 10 else 16)
        )
    return tuple(range(1, 13)) if now <= 12 else tuple(sorted({now, *range(2, 51, 4)}))


def family(analysis: Analysis) -> tuple[object, ...]:
    """Return a key that is equal for models that differ only in their degree or count."""
    state = analysis.state
    if state.formula and (not _shown(state) or analysis.data.discrete[state.effect]):
        raise Undefined("The input on the data plot's x axis has no one degree or count to vary.")
    if all(variable.levels for variable in analysis.data.inputs):
        raise Undefined("Every input is text, so there is no degree or count to choose.")
    smallest = model_of(state.changed(changes_for(state, 1)), analysis.source)
    return analysis.data, analysis.n, analysis.table_defaults, values(state), smallest


def score(analysis: Analysis, earlier: dict[int, Analysis]) -> Iterator[list[Score] | None]:
    """Score each size as choosing it would fit it. `earlier` keeps summaries for next time."""
    scores = []
    for value in values(analysis.state):
        with suppress(*REFUSALS):  # A model that is too large to fit is left out.
            start = analysis
            if value in earlier and earlier[value].data is analysis.data:
                start = Analysis(analysis.state, earlier[value])
            earlier[value] = other = advance(start, changes_for(analysis.state, value))
            if other.trouble:
                continue
            missed = None
            for missed in left_out_error(other.fit):  # noqa: B007
                yield None
            evidence = math.nan if other.log_evidence is None else other.log_evidence
            scores.append(Score(value, evidence, training_error(other.fit), missed or math.nan))
    yield scores
