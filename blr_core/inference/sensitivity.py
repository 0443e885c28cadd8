"""How far the answer moves when every stated prior is made wider or narrower."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from blr_core.arguments import Array
from blr_core.inference.fit import Fit


@dataclass(frozen=True, eq=False)
class Widened:
    """Each weight's mean and interval when the priors are `factor` times as wide.

    `shift` is how far each mean has moved, in SDs of the posterior as it was.
    """

    factor: float
    mean: Array
    low: Array
    high: Array
    shift: Array


def sensitivity(fit: Fit, factors: Sequence[float], level: float = 0.95) -> Iterator[Widened]:
    """Refit for each factor, passing over any that leaves no posterior."""
    for factor in factors:
        other = fit if factor == 1 else fit.widened(factor)
        if not other.obstacle:
            weights, scale = other.weights, np.maximum(fit.weights.scale, 1e-300)
            shift = (weights.mean - fit.weights.mean) / scale
            yield Widened(factor, weights.mean, *weights.interval(level), shift)
