"""Draws and shades for a prediction that is a mixture, and so has no formula for either."""

import numpy as np

from blr_core.arguments import Array
from blr_core.inference.distributions import Pointwise
from blr_core.inference.mixture import MixedPointwise
from blr_core.numerics.draws import normal_draws, uniform_draws

_STEPS = np.sinh(np.linspace(-2.1, 2.1, 21))  # In scales from the mean.


def observations(curve: Pointwise, new: Pointwise, count: int, seed: int) -> Array:
    """Return rows of (curve, noise) at one case. The two of a row come from one component."""
    assert isinstance(curve, MixedPointwise) and isinstance(new, MixedPointwise)
    picks = np.cumsum(new.shares)[:-1].searchsorted(uniform_draws(seed, count))
    means, totals = (each[picks, 0] for each in new.components(slice(1)))
    # Heavy tails add a few components for the wildest noise, which go with any curve.
    scales = np.minimum(curve.components(slice(1))[1][picks % len(curve.shares), 0], totals)
    z = normal_draws(seed, (count, 2))
    return np.column_stack([means + scales * z[:, 0], np.sqrt(totals**2 - scales**2) * z[:, 1]])


def density_bands(new: Pointwise, shares: Array) -> tuple[Array, Array]:
    """Return (lows, highs), between which the density is over each share of its highest."""
    y = new.mean + _STEPS[:, None] * new.scale
    logs = new.logpdf(y)
    depths = np.sqrt(logs.max(axis=0) - np.maximum(logs, -1e300))  # Close to linear in y.
    wanted = np.sqrt(np.maximum(logs.max(axis=0) - logs.max() - np.log(shares)[:, None], 0))
    low, high = np.empty((2, *wanted.shape))
    for j, top in enumerate(logs.argmax(axis=0)):
        low[:, j] = np.interp(wanted[:, j], depths[top::-1, j], y[top::-1, j])
        high[:, j] = np.interp(wanted[:, j], depths[top:, j], y[top:, j])
    return low, high
