"""How much each row sways least squares: its leverage and Cook's distance, as R defines them."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from blr_core.arguments import Array
from blr_core.inference.fit import Fit
from blr_core.numerics.triangular import invert, squares

_CELLS = 1_000_000  # Of Ψ at a time.


@dataclass(frozen=True, eq=False)
class Influence:
    """`cooks_distance` is NaN for a row that the fit must pass through, and for an exact fit."""

    leverage: Array
    cooks_distance: Array


def influence(fit: Fit, rows: ArrayLike | None = None) -> Influence | None:
    """Return the influence of all rows, or of some by their places in `fit.x`.

    No prior enters, and rows count by their error bars. It is None if least squares has no single
    answer, or if the model has group effects, which least squares knows nothing of.
    """
    summary, size = fit.summary, fit.design.size
    best = summary.least_squares()
    if best is None or fit.model.formula.group:
        return None
    places = np.arange(fit.n) if rows is None else np.array(rows, dtype=np.intp, ndmin=1)
    root = invert(summary.factor[:size, :-1])
    leverage, residuals = np.empty((2, len(places)))
    for start in range(0, len(places), step := _CELLS // size + 1):
        block = slice(start, start + step)
        psi, y = fit.regression.weighted(places[block])
        leverage[block], residuals[block] = np.minimum(squares(psi @ root), 1), y - psi @ best
    free = np.where(leverage < 1 - 1e-9, 1 - leverage, np.nan)
    sd = summary.residual_sd if summary.residual_sd and not summary.exact else np.nan
    return Influence(leverage, (residuals / sd / free) ** 2 * leverage / size)
