"""Quantiles of many mixtures at once."""

import numpy as np

from blr_core.arguments import Array
from blr_core.numerics.special import quantile
from blr_core.numerics.tabulated import cdf_and_density


def mixed_quantiles(
    p: float, shares: Array, means: Array, scales: Array, dof: float | None
) -> Array:
    """Return the p-quantile, for p ≤ ½, of each column's mixture of normal or Student-t parts.

    This is Newton's method on the log of the cdf, held inside a bracket. It starts from a
    distribution of the parts' shape and the mixture's width, and usually takes two steps.
    """
    z = quantile(p, dof)
    centre = shares @ means
    means = means - centre
    own = means + z * scales
    low, high = own.min(axis=0), own.max(axis=0)
    x = np.clip(z * np.sqrt(shares @ means**2 + (shares @ scales) ** 2), low, high)
    # A part with no width is a step in the cdf. The floor makes it a very steep one.
    inverse = 1 / np.maximum(scales, 1e-30 * (high - low + scales.max(axis=0)) + 1e-300)
    result = centre + x
    open_ = high > low
    if not scales.all():
        columns = np.arange(len(x))
        step = means[np.where(scales > 0, 0, shares[:, None]).argmax(axis=0), columns]
        jump = shares @ ((scales == 0) & (means == step))
        halfway = shares @ cdf_and_density((step - means) * inverse, dof)[0]
        on_step = open_ & (np.abs(halfway - p) <= jump / 2)
        result[on_step] = (centre + step)[on_step]
        open_ &= ~on_step
    columns = np.arange(len(x))
    for _ in range(200):
        if not open_.all():
            columns, x, low, high = columns[open_], x[open_], low[open_], high[open_]
            means, inverse = means[:, open_], inverse[:, open_]
        if not len(columns):
            break
        each, slopes = cdf_and_density((x - means) * inverse, dof)
        slopes *= inverse
        below = np.maximum(shares @ each, 1e-300)
        miss = np.log(below / p)
        low, high = np.where(miss <= 0, x, low), np.where(miss > 0, x, high)
        newton = x - miss * below / np.maximum(shares @ slopes, 1e-290)
        inside = (newton >= low) & (newton <= high)
        middle = (low + high) / 2
        open_ = ~(inside & (np.abs(miss) < 2e-3)) & (low < middle) & (middle < high)
        x = np.where(inside, newton, middle)
        result[columns] = centre[columns] + x
    return result
