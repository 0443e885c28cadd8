"""Distribution functions read from tables, for when they are needed at a great many values."""

import math
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from blr_core.arguments import Array
from blr_core.numerics.special import log_density

CELLS = 8192


def _middles(edges: Array) -> Array:
    """Return each cell's two Gauss–Legendre points, with shape (2, cells)."""
    points: Array = edges[:-1] + np.diff(edges) * (0.5 + np.array([[-1], [1]]) / math.sqrt(12))
    return points


@lru_cache(maxsize=8)
def _cdf_table(dof: float | None) -> tuple[Array, Array]:
    """Return the cdf at equal steps of v = z / (1 + |z|), and its rise over each step."""
    v = _middles(np.linspace(-1, 1, CELLS + 1))
    stretch = 1 / (1 - np.abs(v))
    rise = (np.exp(log_density((v * stretch) ** 2, 1, dof)) * stretch**2).sum(axis=0)
    rise = np.append(rise / rise.sum(), 0.0)
    return np.append(0.0, np.cumsum(rise[:-1])), rise


def cdf_and_density(z: Array, dof: float | None) -> tuple[Array, Array]:
    """Return the standard normal or Student-t cdf, to 1e-7, and its slope, to about 1e-3."""
    below, rises = _cdf_table(dof)
    squeeze = 1 / (1 + np.abs(z))
    place = z * squeeze
    place += 1
    place *= CELLS / 2
    cell = place.astype(np.intp)
    rise = rises.take(cell)
    place -= cell
    place *= rise
    place += below.take(cell)
    squeeze *= squeeze
    squeeze *= rise
    squeeze *= CELLS / 2
    return place, squeeze


def log_gamma_quantiles(shape: float, p: ArrayLike) -> Array:
    """Return the logs of the quantiles of Gamma(shape, 1), to about five digits."""
    centre, reach = math.log(shape), 9 / math.sqrt(shape)
    low = max(centre - reach - 40 / shape, -18.0)
    edges = np.linspace(low, math.log(shape + 9 * math.sqrt(shape) + 40), CELLS + 1)
    offset = _middles(edges) - centre
    log_peak = shape * (centre - 1) - math.lgamma(shape)
    heights = np.exp(log_peak + shape * (offset - np.expm1(offset))).mean(axis=0)
    # Left of the table e⁻ˣ is 1, and the cdf is xˢʰᵃᵖᵉ / Γ(shape + 1).
    left = math.exp(shape * low - math.lgamma(shape + 1)) if low == -18 else 0.0
    below = left + np.append(0.0, np.cumsum(heights * np.diff(edges)))
    chances = np.asarray(p, np.float64)
    far = (np.log(chances) + math.lgamma(shape + 1)) / shape
    return np.where(chances < left, far, np.interp(chances, below / below[-1], edges))
