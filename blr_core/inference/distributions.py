"""Normal and Student-t distributions: joint over the weights, and pointwise along a curve."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import ArrayLike

from blr_core.arguments import (
    Array,
    floats,
    frozen,
    numbers,
    positive,
    probability,
    weight_vectors,
    whole,
)
from blr_core.numerics.draws import chi_squared_draws, normal_draws
from blr_core.numerics.special import (
    chi_squared_quantile,
    chi_squared_tails,
    log_density,
    log_gamma_ratio,
    quantile,
    student_cdf,
)
from blr_core.numerics.triangular import invert, lower_root, squares


@dataclass(frozen=True, eq=False, init=False)
class Pointwise:
    """Separate distributions mean + scale × T, where T is Student-t, or normal if dof is None."""

    mean: Array
    scale: Array
    dof: float | None

    def __init__(self, mean: ArrayLike, scale: ArrayLike, dof: float | None = None) -> None:
        object.__setattr__(self, "mean", frozen(floats("mean", mean)))
        object.__setattr__(self, "scale", frozen(floats("scale", scale)))
        object.__setattr__(self, "dof", None if dof is None else positive("dof", dof))
        if self.scale.min(initial=0) < 0:
            raise ValueError(f"scale must not be negative, but is {self.scale.min():g}.")

    @property
    def median(self) -> Array:
        """The middle of each distribution."""
        return self.mean

    @property
    def sd(self) -> Array:
        """The standard deviation, which is infinite at dof ≤ 2."""
        if self.dof is None:
            return self.scale
        if self.dof <= 2:
            return np.where(self.scale > 0, np.inf, 0.0)
        return self.scale * math.sqrt(self.dof / (self.dof - 2))

    def interval(self, level: float = 0.95) -> tuple[Array, Array]:
        """Return (low, high), the central interval that holds this probability."""
        reach = -quantile((1 - probability("level", level)) / 2, self.dof) * self.scale
        return self.mean - reach, self.mean + reach

    def cdf(self, y: ArrayLike) -> Array:
        """Return the probability of y or less, where y broadcasts against the mean."""
        offset = numbers("y", y) - self.mean
        with np.errstate(divide="ignore", invalid="ignore"):
            t = np.where(self.scale > 0, offset / self.scale, np.where(offset < 0, -np.inf, np.inf))
        return np.reshape([student_cdf(each, self.dof) for each in t.ravel().tolist()], t.shape)

    def logpdf(self, y: ArrayLike) -> Array:
        """Return the log density at y, which broadcasts against the mean."""
        offset = numbers("y", y) - self.mean
        scale = np.where(self.scale > 0, self.scale, 1.0)
        density = log_density((offset / scale) ** 2, 1, self.dof) - np.log(scale)
        if self.scale.all():
            return density
        return np.where(self.scale > 0, density, np.where(offset == 0, np.inf, -np.inf))


@dataclass(frozen=True, eq=False)
class Joint:
    """A multivariate Student-t with scale matrix root @ root.T, or a normal if dof is None."""

    mean: Array
    root: Array
    dof: float | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "mean", frozen(self.mean))
        object.__setattr__(self, "root", frozen(self.root))

    @cached_property
    def _each(self) -> Pointwise:
        return Pointwise(self.mean, np.sqrt(squares(self.root)), self.dof)

    @cached_property
    def _lower(self) -> Array:
        return lower_root(self.root)

    @property
    def scale(self) -> Array:
        """The scale of each weight's own distribution. It is finite at any dof."""
        return self._each.scale

    @property
    def sd(self) -> Array:
        """The standard deviation of each weight, which is infinite at dof ≤ 2."""
        return self._each.sd

    @property
    def cov(self) -> Array:
        """The covariance. At dof ≤ 2 there is none, and every entry is infinite."""
        spread = self.root @ self.root.T
        if self.dof is None:
            return spread
        return spread * (self.dof / (self.dof - 2)) if self.dof > 2 else spread + np.inf

    def interval(self, level: float = 0.95) -> tuple[Array, Array]:
        """Return (low, high), each weight's central interval."""
        return self._each.interval(level)

    def cdf(self, w: ArrayLike) -> Array:
        """Return each weight's own probability of being w or less."""
        return self._each.cdf(w)

    def pointwise(self, rows: Array) -> Pointwise:
        """Return the separate distribution of each entry of rows @ w."""
        return Pointwise(rows @ self.mean, np.sqrt(squares(rows @ self.root)), self.dof)

    def logpdf(self, w: ArrayLike) -> Array:
        """Return the joint log density at weights of shape (..., M)."""
        size = len(self.mean)
        offset = weight_vectors("w", w, size) - self.mean
        distance = squares(offset @ _whitener(self._lower))
        return log_density(distance, size, self.dof) - float(np.log(self._lower.diagonal()).sum())

    def marginal(self, indices: Sequence[int]) -> Joint:
        """Return the distribution of these weights, in this order, with a lower-triangular root."""
        chosen = self._checked("indices", indices)
        return Joint(self.mean[chosen], lower_root(self.root[chosen]), self.dof)

    def conditional(self, given: Mapping[int, float]) -> Joint:
        """Return the distribution of the other weights, in order, once these are fixed."""
        if not given:
            return self
        fixed, free = self._fixed_and_free(given)
        k = len(fixed)
        lower = lower_root(self.root[fixed + free])
        offset = numbers("given", list(given.values())) - self.mean[fixed]
        z = offset @ _whitener(lower[:k, :k])
        mean, root = self.mean[free] + lower[k:, :k] @ z, lower[k:, k:]
        if self.dof is None:
            return Joint(mean, root)
        return Joint(mean, root * math.sqrt((self.dof + z @ z) / (self.dof + k)), self.dof + k)

    def transform(self, matrix: ArrayLike, shift: ArrayLike = 0.0) -> Joint:
        """Return the distribution of matrix @ w + shift."""
        rows, offset = self._checked_map(matrix, shift)
        return Joint(rows @ self.mean + offset, rows @ self.root, self.dof)

    def sample(self, count: int, seed: int = 0) -> Array:
        """Return `count` draws as rows. With one seed, they move smoothly with the distribution."""
        offsets = _draws(seed, (whole("count", count), len(self.mean))) @ self._lower.T
        if self.dof is not None:
            offsets *= np.sqrt(self.dof / chi_squared_draws(seed, count, self.dof))[:, None]
        return self.mean + offsets

    def _fixed_and_free(self, given: Mapping[int, float]) -> tuple[list[int], list[int]]:
        fixed = self._checked("given", list(given))
        free = [index for index in range(len(self.mean)) if index not in fixed]
        if not free:
            raise ValueError("given fixes every weight. Leave at least one free.")
        return fixed, free

    def _checked_map(self, matrix: ArrayLike, shift: ArrayLike) -> tuple[Array, Array]:
        rows = np.atleast_2d(weight_vectors("matrix", matrix, len(self.mean)))
        offset = numbers("shift", shift)
        if rows.ndim > 2 or offset.shape not in ((), (len(rows),)):
            raise ValueError(f"shift has shape {offset.shape}, but matrix has {rows.shape}.")
        return rows, offset

    def _checked(self, name: str, indices: Sequence[int]) -> list[int]:
        chosen = [whole(name, index) for index in indices]
        size = len(self.mean)
        if not chosen or max(chosen) >= size or len(set(chosen)) < len(chosen):
            raise ValueError(f"{name} must name different weights from 0 to {size - 1}: {chosen}.")
        return chosen


@dataclass(frozen=True)
class NoiseSD:
    """The distribution of σ when σ² is scaled-inverse-χ²(dof, scale²). With no dof, σ is known."""

    scale: float
    dof: float | None

    @property
    def mean(self) -> float:
        if self.dof is None or self.dof <= 1:
            return self.scale if self.dof is None else math.inf
        half = self.dof / 2
        return self.scale * math.sqrt(half) * math.exp(-log_gamma_ratio(half - 0.5, 0.5))

    @property
    def sd(self) -> float:
        if self.dof is None or self.dof <= 2:
            return 0.0 if self.dof is None else math.inf
        return math.sqrt(max(self.scale**2 * self.dof / (self.dof - 2) - self.mean**2, 0))

    def interval(self, level: float = 0.95) -> tuple[float, float]:
        """Return (low, high), the central interval that holds this probability."""
        tail, dof = (1 - probability("level", level)) / 2, self.dof
        if dof is None:
            return self.scale, self.scale
        low, high = (math.sqrt(dof / chi_squared_quantile(p, dof)) for p in (1 - tail, tail))
        return self.scale * low, self.scale * high

    def cdf(self, sd: ArrayLike) -> Array:
        """Return the probability that σ is this or less."""
        values, dof = np.maximum(numbers("sd", sd), 1e-100 * self.scale), self.dof
        if dof is None:
            return np.where(values >= self.scale, 1.0, 0.0)
        ratios = (dof * (self.scale / values) ** 2).ravel().tolist()
        return np.reshape([chi_squared_tails(ratio, dof)[1] for ratio in ratios], values.shape)

    def logpdf(self, sd: ArrayLike) -> Array:
        values = np.maximum(numbers("sd", sd), 1e-100 * self.scale)
        if self.dof is None:
            return np.where(values == self.scale, np.inf, -np.inf)
        half = self.dof / 2
        ratio = half * (self.scale / values) ** 2
        log: Array = half * np.log(ratio) - ratio - math.lgamma(half) + np.log(2 / values)
        return log


_few_draws = lru_cache(maxsize=4)(normal_draws)


def _draws(seed: int, shape: tuple[int, int]) -> Array:
    """A plot asks for the same few draws at every step of a drag."""
    return (_few_draws if math.prod(shape) <= 4096 else normal_draws)(whole("seed", seed), shape)


def _whitener(lower: Array) -> Array:
    """Return the matrix that turns offsets from the mean, as rows, into standard units."""
    if not lower.diagonal().all():
        raise ValueError("This distribution has no density: some of its values fix the others.")
    return invert(lower.T)
