"""Weights drawn from a prior, to see what it claims before any data."""

import numpy as np

from blr_core.arguments import Array
from blr_core.inference.fit import Fit
from blr_core.numerics.draws import normal_draws


def prior_draws(fit: Fit, count: int, seed: int) -> Array:
    """Return working weights, a row for each draw.

    A flat prior cannot be drawn from. So a weight that has one is 0, except for the intercept,
    which then takes each curve through the centre of the rows.
    """
    if not fit.model.conjugate.flat:
        return fit.prior.belief.weights.sample(count, seed)
    design, stated = fit.design, list(fit.stated)
    means, sds = np.reshape([(p.mean, p.sd) for p in fit.stated.values()], (-1, 2)).T
    weights = np.zeros((design.size, count))
    weights[stated] = (means + sds * normal_draws(seed, (count, len(stated)))).T
    working = design.to_working(weights)
    rows, target, *_ = fit.regression.summary(len(fit.rows)).reduced
    if design.intercept and 0 not in stated and len(rows):
        working[0] += rows[:, 0] @ (target[:, None] - rows @ working) / (rows[:, 0] @ rows[:, 0])
    return np.asarray(working.T, dtype=float)
