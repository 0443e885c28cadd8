"""Marks a typed answer to one step of the working, and names the slips that would give it."""

from dataclasses import dataclass
from itertools import combinations
from typing import Literal

import numpy as np

from blr_app.analysis import Analysis
from blr_app.data.dataset import Array
from blr_app.errors import InputError
from blr_app.state.names import STEPS
from blr_app.teaching.answers import read_answer
from blr_app.teaching.mistakes import POSSIBLE, SLIPS, Attempt
from blr_app.teaching.working import Working

_CARRIED = 1e-3  # What rounding on the way to an answer may add up to.
_NEAR = 0.02
_MOST_WEIGHTS_FOR_PAIRS = 4  # Past this, nobody works by hand.


@dataclass(frozen=True)
class Verdict:
    """`text` is for the student. Each of `slips` would give their answer on its own."""

    kind: Literal["right", "slip", "wrong", "unreadable"]
    text: str
    slips: tuple[str, ...] = ()


def check(analysis: Analysis, step: str, text: str) -> Verdict:
    """Mark `text` as the value of a step in `STEPS`. Raise `Undefined` if it has none here."""
    if step not in STEPS:
        raise InputError(f'"{step}" is not a step. Use one of {", ".join(STEPS)}.')
    working = Working(analysis)
    right = working.value(step)
    try:
        answer = read_answer(text, right.shape)
    except InputError as error:
        return Verdict("unreadable", str(error))
    if answer.fits(right):
        return Verdict("right", "Right.")
    if answer.fits(working.in_data_units(step)):
        return Verdict("right", "Right, in the data's own units.")
    slipped = _slipped(working, step, [(slip,) for slip in POSSIBLE[step]])
    if found := [slips for slips, value in slipped.items() if answer.fits(value)]:
        return _naming(found)
    if answer.fits(right, _CARRIED):
        return Verdict("right", "Right, but for rounding on the way.")
    if found := [slips for slips, value in slipped.items() if answer.fits(value, _CARRIED)]:
        return _naming(found)
    if answer.fits(right, _NEAR):
        return Verdict("wrong", "Close, but not right. Carry more digits, and give three or more.")
    # With so many pairs, a roughly rounded guess would match one by chance.
    precise = (answer.slack <= 0.005 * np.abs(answer.values).max()).all()
    if precise and working.size <= _MOST_WEIGHTS_FOR_PAIRS:
        pairs = _slipped(working, step, [a + b for a, b in combinations(slipped, 2)])
        if found := [slips for slips, value in pairs.items() if answer.fits(value)]:
            return _naming(found)
    return Verdict("wrong", "Not right, and none of the usual slips gives that.")


def _slipped(
    working: Working, step: str, choices: list[tuple[str, ...]]
) -> dict[tuple[str, ...], Array]:
    """Return what each choice of slips gives, of those that make a difference here."""
    careful = Attempt(working, ()).value(step)
    values = {slips: Attempt(working, slips).value(step) for slips in choices}
    return {s: v for s, v in values.items() if (np.abs(v - careful) > 1e-9 * np.abs(careful)).any()}


def _naming(found: list[tuple[str, ...]]) -> Verdict:
    names = tuple(", and ".join(SLIPS[slip] for slip in slips) for slips in found)
    lead = "This slip gives" if len(found[0]) == 1 else "Two slips give"
    lead = lead if len(found) == 1 else "Each of these gives"
    return Verdict("slip", f"Not right. {lead} your answer: {'; or '.join(names)}.", names)
