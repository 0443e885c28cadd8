"""What is assumed about the weights before any data."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from blr_core.arguments import Array, frozen, number, numbers, per_weight, positive, positives
from blr_core.numerics.triangular import invert, lower_root


@dataclass(frozen=True)
class Normal:
    """A prior for one term's weights, in the data's units. Its SD is this, whatever σ is."""

    mean: float
    sd: float

    def __post_init__(self) -> None:
        object.__setattr__(self, "mean", number("A Normal's mean", self.mean))
        object.__setattr__(self, "sd", positive("A Normal's sd", self.sd))


@dataclass(frozen=True)
class Conjugate:
    """The textbook's N(m, S) on all weights together, with one number for all or one for each.

    `sd` may also be "flat", or "evidence" for the one SD with the most. `cov` gives S row by row
    in its place. With `standard`, the numbers are for inputs and y standardised.
    """

    mean: tuple[float, ...] = (0.0,)
    sd: tuple[float, ...] | str = "flat"
    cov: tuple[float, ...] | None = None
    standard: bool = False

    @property
    def flat(self) -> bool:
        return self.sd == "flat" and self.cov is None


WeightSD = ArrayLike | Literal["flat"]


@dataclass(frozen=True, eq=False)
class WeightPrior:
    """N(m, S) as it was given, before the number of weights need be known.

    The spread is one SD, an SD per weight, the Cholesky factor of S, or None if flat.
    """

    location: Array
    spread: Array | None

    @property
    def size(self) -> int | None:
        """The number of weights, if the prior gives something for each."""
        given = [part for part in (self.spread, self.location) if part is not None and part.ndim]
        return len(given[0]) if given else None

    def mean(self, size: int) -> Array:
        """Return m."""
        return per_weight("weight_mean", self.location, size)

    def root(self, size: int) -> Array:
        """Return the lower-triangular L with S = LLᵀ."""
        if self.spread is None:
            raise ValueError('weight_sd is "flat", so there is no evidence. Give it a number.')
        if self.spread.ndim < 2:
            return np.diag(per_weight("weight_sd", self.spread, size))
        if len(self.spread) != size:
            raise ValueError(
                f"weight_cov needs shape {(size, size)} for {size} weights, "
                f"and has shape {self.spread.shape}."
            )
        return self.spread

    def rows(self, order: list[int]) -> Array:
        """Return the upper-triangular U with UᵀU = S⁻¹, for the weights taken in this order.

        The prior acts as these rows of data.
        """
        size = len(order)
        if self.spread is not None and self.spread.ndim < 2:
            return np.eye(size) / (self.spread.take(order) if self.spread.ndim else self.spread)
        root = self.root(size)
        return invert(lower_root(root[order[::-1]])[::-1, ::-1])


_STANDARD = WeightPrior(frozen(np.array(0.0)), frozen(np.array(1.0)))


def weight_prior(mean: ArrayLike, sd: WeightSD | None, cov: ArrayLike | None) -> WeightPrior:
    """Check the arguments that describe the prior on the weights."""
    if sd is None and cov is None and type(mean) is float and mean == 0:
        return _STANDARD
    location = frozen(numbers("weight_mean", mean).copy())
    if cov is not None:
        if sd is not None:
            raise ValueError("Give weight_sd or weight_cov, not both.")
        return WeightPrior(location, frozen(_cholesky(numbers("weight_cov", cov))))
    if isinstance(sd, str):
        if sd != "flat":
            raise ValueError(f'weight_sd must be a number, numbers or "flat", but is {sd!r}.')
        return WeightPrior(location, None)
    sds = np.array(1.0 if sd is None else positives("weight_sd", sd))
    if sds.ndim > 1:
        raise ValueError("weight_sd must be a number or a list. Give a matrix as weight_cov.")
    return WeightPrior(location, frozen(sds))


def _cholesky(cov: Array) -> Array:
    if cov.ndim != 2 or cov.shape[0] != cov.shape[1]:
        raise ValueError(f"weight_cov must be a square matrix, but has shape {cov.shape}.")
    sds = np.sqrt(np.abs(cov.diagonal()))
    if (np.abs(cov - cov.T) > 1e-8 * np.outer(sds, sds)).any():
        raise ValueError("weight_cov must be symmetric, but differs from its transpose.")
    try:
        lower = np.asarray(np.linalg.cholesky((cov + cov.T) / 2), np.float64)
        if (lower.diagonal() > 3e-8 * sds).all():  # Smaller pivots are rounding error.
            return lower
    except np.linalg.LinAlgError:
        pass
    raise ValueError(
        "weight_cov must be positive definite: every combination of the weights needs a "
        "variance above zero. Make its diagonal larger or its other entries smaller."
    )
