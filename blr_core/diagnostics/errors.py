"""How far a conjugate fit's mean misses its rows: as fitted, and with each row left out."""

import math
from collections.abc import Iterator

from blr_core.inference.fit import Fit


def training_error(fit: Fit) -> float:
    """Return the root mean square of the residuals."""
    return math.sqrt(float(fit.summary.squared_error(fit.posterior.weights.mean)) / fit.n)


def left_out_error(fit: Fit) -> Iterator[float]:
    """Work through the rows in blocks. The last value is the root mean square over all of them.

    It is NaN if the other rows cannot predict some row at all.
    """
    size, total = max(400, min(8192, 1_000_000 // fit.design.size**2)), 0.0
    for start in range(0, fit.n, size):
        psi, y = fit.regression.weighted(slice(start, min(start + size, fit.n)))
        missed = fit.belief.left_out_residuals(psi, y)
        total += float(missed @ missed)
        yield math.sqrt(total / fit.n)
