"""Refuses an exercise whose givens do not lead to its answer, by solving it from them."""

from dataclasses import replace

import numpy as np

from blr_app.analysis import Analysis
from blr_app.errors import InputError
from blr_app.teaching.attempt import Attempt, Rounding
from blr_app.teaching.checker import check
from blr_app.teaching.exercise import MOST_BY_HAND
from blr_app.teaching.mistakes import routes
from blr_app.teaching.problem import Problem, problem_of
from blr_app.teaching.working import Working
from blr_app.views.exercise import NEEDS

_SPELT_OUT = ("", "C", "poly", "scale", "fourier")  # The name of such a term is its formula.
_AS_SHOWN = Rounding(6, significant=True)


def check_solvable(analysis: Analysis) -> None:
    working, state = Working(analysis), analysis.state
    for need in NEEDS:
        if lacking := need(analysis):
            raise InputError(f"This model cannot be worked by hand. {lacking.text}")
    working.value(state.question)
    if state.question == "penalty" or (state.question == "noise_variance" and not working.unknown):
        return  # The SDs are all that these need.
    if analysis.n > MOST_BY_HAND and "table" not in (state.views or ()):
        raise InputError(
            f"This exercise has {analysis.n:,} rows, and can list only {MOST_BY_HAND}."
            " Use fewer, as with n=4, or show them with views=table,exercise."
        )
    for block in analysis.design.blocks:
        if block.factor.function not in _SPELT_OUT:
            raise InputError(
                f"This exercise's givens name the term {block.names[0]}, but not its formula."
                " Use powers or waves, or type the terms' values as the inputs x, x2, …"
            )
    given = _shown(working)
    found = Attempt(given).result(routes(state.question, given)[0])
    typed = " ".join(f"{value:.6g}" for value in found.flat)
    if check(analysis, state.question, typed).kind != "right":
        raise InputError(
            "This exercise's prior is in standard units, which its givens leave out."
            " Use scale=raw, or a flat prior."
            if working.standard
            else "This exercise's answer needs more than the six digits of its givens."
            " Use rounder numbers, nearer to zero, or fewer terms."
        )


def _shown(working: Working) -> Problem:
    """Return the problem as a reader sees it: to six digits, and with ψ as it is named."""
    analysis, exact = working.analysis, problem_of(working)
    design = analysis.design.features(_AS_SHOWN(analysis.x), raw=True)
    rows = np.column_stack([design, _AS_SHOWN(analysis.y)])
    return replace(
        exact,
        rows=None if exact.rows is None else rows,
        products=rows.T @ rows,
        prior_mean=_AS_SHOWN(exact.prior_mean),
        prior_cov=None if exact.prior_cov is None else _AS_SHOWN(exact.prior_cov),
        probe=None if exact.probe is None else _AS_SHOWN(exact.probe),
        psi=analysis.design.features(_AS_SHOWN(analysis.at)[None], raw=True)[0],
    )
