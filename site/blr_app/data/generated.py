"""Made-up data with a known truth, and the dials that break the model's assumptions in it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

import blr_core as blr

Array = NDArray[np.float64]


class Dials(Protocol):
    @property
    def bend(self) -> float: ...
    @property
    def correlation(self) -> float: ...
    @property
    def tails(self) -> float: ...
    @property
    def spread(self) -> float: ...


@dataclass(frozen=True)
class Process:
    """y = curve(x) + noise. `weights` are the curve's coefficients, if it is a polynomial."""

    curve: Callable[[Array], Array]
    domain: tuple[float, float]
    noise_sd: float
    rows: int
    weights: tuple[float, ...] | None = None
    in_order: bool = False

    def inputs(self, seed: int) -> Array:
        low, high = self.domain
        x = np.round(low + (high - low) * blr.uniform_draws(3 * seed, (self.rows,)), 3)
        return np.sort(x) if self.in_order else x

    def truth(self, x: Array, dials: Dials) -> Array:
        return self.curve(x) + dials.bend * 5 * self.noise_sd * (self._across(x) ** 2 - 1 / 3)

    def errors(self, x: Array, normal: Array, dials: Dials) -> Array:
        """Turn standard normal draws, one for each x along the last axis, into noise."""
        z = normal.copy()
        if rho := dials.correlation:
            for i in range(1, z.shape[-1]):
                z[..., i] = rho * z[..., i - 1] + np.sqrt(1 - rho**2) * z[..., i]
        if h := 0.35 * dials.tails:  # Tukey's h distribution, brought back to variance 1.
            z *= np.exp(h * z**2 / 2) * (1 - 2 * h) ** 0.75
        if k := 2.5 * dials.spread:  # The mean variance over the domain stays 1.
            z *= np.exp(k * self._across(x)) / np.sqrt(np.sinh(2 * k) / (2 * k))
        return self.noise_sd * z

    def points(self, seed: int, dials: Dials) -> tuple[Array, Array]:
        """Return x and y, to three decimals so that they can be written into a link."""
        x = self.inputs(seed)
        noise = self.errors(x, blr.normal_draws(3 * seed + 1, x.shape), dials)
        return x, np.round(self.truth(x, dials) + noise, 3)

    def _across(self, x: Array) -> Array:
        """Return x, moved so that the domain is −1 to 1."""
        low, high = self.domain
        return (2 * x - low - high) / (high - low)
