"""Weights drawn from a prior, to see what it claims before any data."""

import numpy as np

from blr_core.arguments import Array
from blr_core.inference.fit import Fit
from blr_core.numerics.draws import normal_draws


def prior_draws(fit: Fit, count: int, seed: int) -> Array:
    """Return working weights, a row for each draw.

    A flat prior cannot be drawn from. So in each draw, a weight that has one takes its
    least-squares value given the others, over all the rows.
    """
    if not fit.model.conjugate.flat:
        return fit.prior.belief.weights.sample(count, seed)
    design, stated = fit.design, list(fit.stated)
    means, sds = np.reshape([(p.mean, p.sd) for p in fit.stated.values()], (-1, 2)).T
    weights = np.zeros((design.size, count))
    weights[stated] = (means + sds * normal_draws(seed, (count, len(stated)))).T
    working = design.to_working(weights)
    free = np.linalg.qr(np.delete(design.to_working(np.eye(design.size)), stated, axis=1))[0]
    rows, target, *_ = fit.regression.summary(len(fit.rows)).reduced
    if free.size and len(rows):
        working = working + free @ np.linalg.lstsq(rows @ free, target[:, None] - rows @ working)[0]
    return np.asarray(working.T, dtype=float)
