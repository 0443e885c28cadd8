"""The prior that a table gets until its user states one."""

import math

import numpy as np

from blr_app.analysis.design import Design
from blr_app.notes import Note
from blr_app.state import State
from blr_app.ui.wording import counted

PRIOR_KEYS = ("scale", "prior_mean", "prior_sd", "prior_cov", "noise", "noise_sd", "noise_dof")
FLAT: dict[str, object] = {"prior_sd": "flat", "noise": "unknown"}
WEAK: dict[str, object] = {
    "scale": "standard",
    "prior_mean": (0.0,),
    "prior_sd": (10.0,),
    "noise": "unknown",
    "noise_dof": 1.0,
}

_SPARE_ROWS = 3  # With fewer, the classical weights have no finite variance.
_COLLINEAR = 1e10  # A column worked out from others differs from them by its rounding alone.


def choose(design: Design) -> dict[str, object]:
    """Return the flat prior's keys if the data can bear it, and otherwise a weak prior's.

    Both give `noise_sd`. The flat prior does not use it, but a prior stated later is scaled by it.
    """
    rows, guess = len(design.data), noise_guess(design)
    if rows >= design.size + _SPARE_ROWS and design.summary(rows).condition_number < _COLLINEAR:
        return FLAT | {"noise_sd": float(f"{guess:.3g}")}
    # All its digits are kept, so that other units give the same fit.
    return WEAK | {"noise_sd": float(f"{guess:.12g}")}


def noise_guess(design: Design) -> float:
    rows, spread = len(design.data), float(design.data.sds[-1])
    summary = design.summary(rows)
    guess, spare = spread, rows - summary.rank
    if spare >= _SPARE_ROWS:  # The spread of y would swamp the residuals of a precise fit.
        guess = max(math.sqrt(summary.reduced.leftover / spare), 1e-7 * spread)
    return min(max(guess, 1e-30), 1e30)


def has(state: State, prior: dict[str, object]) -> bool:
    return all(getattr(state, key) == value for key, value in prior.items())


def notes(state: State, design: Design) -> list[Note]:
    if not state.prior_auto or state.flat:
        return []
    rows = len(design.data)
    cause = "The inputs are collinear, so the data cannot tell their weights apart"
    if rows < design.size + _SPARE_ROWS:
        cause = f"With {counted(rows, 'row')} for {counted(design.size, 'weight')}, data are scarce"
    return [Note(f"{cause}. A weak prior on standardised data takes the flat prior's place.")]


def in_own_units(design: Design) -> dict[str, object]:
    """Return changes that give each weight a wide prior in the data's units, to be typed over."""
    data = design.data
    sds = 100 * data.sds[-1] * np.abs(design.to_data).sum(axis=1)
    sds[0] += 100 * abs(data.centres[-1]) * design.intercept
    return {
        "scale": "raw",
        "prior_mean": [0] * design.size,
        "prior_sd": [float(f"{sd:.0e}") for sd in np.clip(sds, 1e-30, 1e30)],
    }
