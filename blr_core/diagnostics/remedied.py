"""Judging a fit that has groups, heavy tails or a logged target by the plain model's measures."""

import numpy as np
from numpy.typing import NDArray

from blr_core.arguments import Array
from blr_core.inference.distributions import Pointwise
from blr_core.inference.fit import Fit
from blr_core.numerics.special import quantile


def normalised(fit: Fit, rows: NDArray[np.intp]) -> Array:
    """Return targets whose errors are independent and normal, if the groups or tails are right.

    The weights are taken at their mean, and each SD at its median.
    """
    x = fit.x[rows]
    errors = np.ones(len(x)) if fit.rows.errors is None else fit.rows.errors[rows]
    curve = fit.design.features(x) @ fit.posterior.weights.mean
    misses = (fit.y[rows] - curve) / (fit.noise_sd * errors)
    if (groups := fit.groups_at(x)) is None:
        # Each miss moves to the same quantile of a normal distribution.
        tails = Pointwise([0.0], [1.0], fit.model.tails).cdf(-np.abs(misses))
        misses = np.copysign([quantile(max(p, 1e-300)) for p in tails.tolist()], misses)
    else:
        # Taking this share of each group's mean leaves no correlation (Fuller and Battese, 1973).
        sizes = np.bincount(groups, errors**-2)[groups]
        share = 1 - 1 / np.sqrt(1 + sizes * (fit.group_sd.median / fit.noise_sd) ** 2)
        misses -= share * np.bincount(groups, misses / errors)[groups] / (sizes * errors)
    y: Array = curve + misses * fit.noise_sd * errors
    return y


def unlogged_elpd(fit: Fit) -> float:
    """Return the leave-one-out score in the target's own units, so that a log can be judged."""
    return fit.elpd - (float(fit.y.sum()) if fit.rows.target.logged else 0.0)
