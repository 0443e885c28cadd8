"""Quantiles of many mixtures at once."""

import numpy as np

from blr_core.arguments import Array
from blr_core.numerics.special import quantile
from blr_core.numerics.tabulated import cdf_and_density


def mixed_quantiles(
    p: float, shares: Array, means: Array, scales: Array, dof: float | None
) -> Array:
    """Return the p-quantile, for p ≤ ½, of each row's mixture of normal or Student-t parts.

    This is Newton's method on the log of the cdf, held inside a bracket. It starts from a
    distribution of the parts' shape and the mixture's width, and usually takes two steps.
    """
    z = quantile(p, dof)
    centre = means @ shares
    means = means - centre[:, None]
    own = means + z * scales
    low, high = own.min(axis=1), own.max(axis=1)
    unit = np.sqrt(means**2 @ shares + (scales @ shares) ** 2)
    x = np.clip(z * unit, low, high)
    # A part with no width is a step in the cdf. The floor makes it a very steep one.
    inverse = 1 / np.maximum(scales, 1e-30 * unit[:, None] + 1e-300)
    result, rows, unsolved = centre + x, np.arange(len(x)), high > low
    if not scales.all():
        step = means[rows, np.where(scales > 0, 0, shares).argmax(axis=1)]
        offsets = step[:, None] - means
        jump = ((scales == 0) & (offsets == 0)) @ shares
        halfway = cdf_and_density(offsets * inverse, dof)[0] @ shares
        on_step = unsolved & (np.abs(halfway - p) <= jump / 2)
        result[on_step] = (centre + step)[on_step]
        unsolved &= ~on_step
    for _ in range(200):
        if not unsolved.all():
            rows, x, low, high, means, inverse = (
                each[unsolved] for each in (rows, x, low, high, means, inverse)
            )
        if not len(rows):
            break
        each, slopes = cdf_and_density((x[:, None] - means) * inverse, dof)
        slopes *= inverse
        below = np.maximum(each @ shares, 1e-300)
        miss = np.log(below / p)
        low, high = np.where(miss <= 0, x, low), np.where(miss > 0, x, high)
        newton = x - miss * below / np.maximum(slopes @ shares, 1e-290)
        inside = (newton >= low) & (newton <= high)
        # The bracket may span many powers of ten, and is then halved in those.
        middle = unit[rows] * np.sinh(np.arcsinh(np.array([low, high]) / unit[rows]).mean(axis=0))
        unsolved = ~(inside & (np.abs(miss) < 2e-3)) & (low < middle) & (middle < high)
        x = np.where(inside, newton, np.clip(middle, low, high))
        result[rows] = centre[rows] + x
    return result
