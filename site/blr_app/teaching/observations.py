"""What can be said of a wrong answer without knowing how it came about. All of it is checked."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from blr_app.data.dataset import Array
from blr_app.teaching.answers import Answer
from blr_app.teaching.attempt import Attempt, Stage
from blr_app.teaching.mistakes import posterior, prediction, sums
from blr_app.ui.wording import number

_MOST_LISTED = 6
_SYMMETRIC = (sums.gram, posterior.prior_precision, posterior.precision, posterior.covariance)
_NEVER_NEGATIVE = (
    *(sums.squared_error, posterior.residual_sum, posterior.noise_variance, posterior.penalty),
    *(prediction.curve_variance, prediction.predictive_variance),
)
_EQUATIONS = {
    posterior.mean: (posterior.precision, posterior.information, "Aμ = b"),
    sums.least_squares: (sums.gram, sums.moment, "ΨᵀΨ w = Ψᵀy"),
}


def entries(wrong: NDArray[np.bool_]) -> str:
    """Say which entries of a vector or a matrix are wrong."""
    if wrong.all():
        return "Both entries are wrong." if wrong.size == 2 else "Every entry is wrong."
    verb = "is" if wrong.sum() == 1 else "are"
    rest = "other is" if (~wrong).sum() == 1 else "others are"
    listed = _places(wrong)
    return f"{listed[0].upper()}{listed[1:]} {verb} wrong, and the {rest} right."


def observations(answer: Answer, right: Array, stage: Stage, careful: Attempt) -> Iterator[str]:
    if right.size == 1:
        yield from _of_a_number(answer, right.item(), stage, careful)
        return
    yield from _patterns(answer, right)
    typed, slack = answer.values.reshape(right.shape), answer.slack.reshape(right.shape)
    if stage in _SYMMETRIC and (abs(typed - typed.T) > slack + slack.T).any():
        yield "This matrix must be symmetric, and yours is not."
    elif stage in _SYMMETRIC and (typed.diagonal() < 0).any():
        yield "No entry on its diagonal can be negative."
    elif answer.fits(right, 0.02):
        return  # Rounding that is not known here could be all that the equations would show.
    elif stage in _EQUATIONS:
        matrix, vector, equation = _EQUATIONS[stage]
        a, b = careful.result(matrix), careful.result(vector)
        if places := _odd_ones_out(a @ typed - b, abs(a) @ slack, abs(b), "row"):
            yield f"Your weights satisfy {equation} except in {places}, so look there first."
    elif stage is posterior.covariance and careful.given.noise_dof is None:
        a, undone = careful.result(posterior.precision), np.linalg.pinv(typed)
        if places := _odd_ones_out(undone - a, abs(undone) @ slack @ abs(undone), abs(a), "entry"):
            yield f"Your matrix is the inverse of one that differs from A only in {places}."


def _of_a_number(answer: Answer, right: float, stage: Stage, careful: Attempt) -> Iterator[str]:
    typed, given = answer.values.item(), careful.given
    relations = {"the right size, but the wrong sign": -right}
    if answer.precise:  # A rough number would fit one of them by chance.
        relations |= {"twice the right value": 2 * right, "half the right value": right / 2}
        relations |= {"the square of the right value": right * right}
        relations |= {"the reciprocal of the right value": 1 / right if right else np.nan}
        for power in (-3, -2, -1, 1, 2, 3):
            relations[f"{10**power:g} times the right value"] = right * 10**power
    fitting = (words for words, value in relations.items() if answer.fits(np.array(value)))
    if found := next(fitting, None):
        yield f"Your answer is {found}."
    elif typed and typed in (round(right), float(f"{right:.1g}")):
        yield "The right value rounds to this, but so do many others. Give three digits or more."
    elif stage in _NEVER_NEGATIVE and typed < 0:
        yield "This can never be negative."
    elif stage is prediction.predictive_variance and not given.noise_dof and typed < given.variance:
        yield "A new observation's variance cannot be less than the noise's own, σ²."
    else:
        little = ", though by less than 2%" if abs(typed - right) < 0.02 * abs(right) else ""
        yield f"Your answer is too {'high' if typed > right else 'low'}{little}."


def _patterns(answer: Answer, right: Array) -> Iterator[str]:
    flat, typed = right.ravel(), answer.values
    largest = np.argmax(abs(flat))
    factor = typed[largest] / flat[largest]
    leeway = answer.slack[largest] / abs(typed[largest])
    order = np.argsort(np.argsort(typed))
    if answer.fits(right, 0.02):
        yield "None is out by more than 2%."
    elif answer.fits(np.copysign(flat, typed)):
        yield "The sizes are right, so look at the signs."
    elif answer.fits(np.sort(flat)[order]):
        yield "The numbers are right, but they are in the wrong places."
    elif len(set(flat) - {0}) > 1 and leeway < 0.02 and answer.fits(factor * flat, leeway + 1e-9):
        yield f"Each is about {number(factor, 3)} times what it should be, so look for a factor."


def _odd_ones_out(miss: Array, slack: Array, size: Array, noun: str) -> str:
    """Name the places that miss, if others hold and the answer has the digits to tell."""
    wrong = abs(miss) > slack + 1e-9 * size.max()
    telling = (slack < 0.02 * size)[~wrong]
    return _places(wrong, noun) if wrong.any() and telling.size and telling.all() else ""


def _places(wrong: NDArray[np.bool_], noun: str = "entry") -> str:
    places = np.argwhere(wrong) + 1
    if wrong.ndim == 2:
        names = [f"row {i}, column {j}" for i, j in places]
        return f"the {'entry' if len(names) == 1 else 'entries'} in {_listed(names, '; ')}"
    plural = noun if len(places) == 1 else {"entry": "entries", "row": "rows"}[noun]
    return f"{plural} {_listed([str(i) for (i,) in places], ', ')}"


def _listed(names: Sequence[str], between: str) -> str:
    if len(names) > _MOST_LISTED:
        names = [*names[: _MOST_LISTED - 1], f"{len(names) - _MOST_LISTED + 1} more"]
    return " and ".join(filter(None, [between.join(names[:-1]), names[-1]]))
