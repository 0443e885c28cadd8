"""Priors on a standard deviation: the noise's σ, or the SD of the groups' effects."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass, fields

import numpy as np
from numpy.typing import ArrayLike

from blr_core.arguments import Array, number, numbers, positive, probability
from blr_core.numerics.special import log_density, quantile
from blr_core.numerics.tabulated import log_gamma_quantiles


@dataclass(frozen=True, repr=False)
class ScalePrior(ABC):
    """A proper distribution of a number above zero."""

    def __post_init__(self) -> None:
        for field in fields(self):
            checked = positive(f"{type(self).__name__}'s {field.name}", getattr(self, field.name))
            object.__setattr__(self, field.name, checked)

    def __repr__(self) -> str:
        values = (repr(getattr(self, field.name)).removesuffix(".0") for field in fields(self))
        return f"{type(self).__name__}({', '.join(values)})"

    @property
    def support(self) -> tuple[float, float]:
        """The least and the greatest value that the prior allows."""
        return 0.0, math.inf

    @property
    def tail(self) -> float:
        """The power at which P(σ > s) falls. Only the moments below it are finite."""
        return math.inf

    @property
    def avoids_zero(self) -> bool:
        """Whether the density vanishes near zero, so that even an exact fit leaves σ above it."""
        return self.support[0] > 0

    @property
    @abstractmethod
    def typical(self) -> float:
        """The value at which the density of log σ is highest."""

    @abstractmethod
    def log_height(self, sd: Array) -> Array:
        """Return the log density at values that are known to be in the support."""

    @abstractmethod
    def _quantile(self, p: float) -> float: ...

    @abstractmethod
    def widened(self, factor: float) -> ScalePrior:
        """Return the prior stretched by this factor, away from its least value."""

    def logpdf(self, sd: ArrayLike) -> Array:
        """Return the log density of the SD itself, which is −∞ outside the support."""
        values, (low, high) = numbers("sd", sd), self.support
        with np.errstate(over="ignore", divide="ignore"):
            height = self.log_height(np.maximum(values, 1e-150))
        return np.where((values >= low) & (values <= high), height, -np.inf)

    def quantile(self, p: float) -> float:
        """Return the value that has probability p below it."""
        return self._quantile(probability("p", p))

    def interval(self, level: float = 0.95) -> tuple[float, float]:
        """Return (low, high), the central interval that holds this probability."""
        outside = (1 - probability("level", level)) / 2
        return self._quantile(outside), self._quantile(1 - outside)


@dataclass(frozen=True, repr=False)
class HalfNormal(ScalePrior):
    """The size of a draw from N(0, sd²)."""

    sd: float

    @property
    def typical(self) -> float:
        return self.sd

    def log_height(self, sd: Array) -> Array:
        return log_density((sd / self.sd) ** 2, 1, None) + math.log(2 / self.sd)

    def _quantile(self, p: float) -> float:
        return -self.sd * quantile((1 - p) / 2)

    def widened(self, factor: float) -> HalfNormal:
        return HalfNormal(self.sd * factor)


@dataclass(frozen=True, repr=False)
class HalfStudent(ScalePrior):
    """The size of a draw from Student's t with these degrees of freedom and this scale."""

    dof: float
    scale: float

    @property
    def tail(self) -> float:
        return self.dof

    @property
    def typical(self) -> float:
        return self.scale

    def log_height(self, sd: Array) -> Array:
        return log_density((sd / self.scale) ** 2, 1, self.dof) + math.log(2 / self.scale)

    def _quantile(self, p: float) -> float:
        return -self.scale * quantile((1 - p) / 2, self.dof)

    def widened(self, factor: float) -> HalfStudent:
        return HalfStudent(self.dof, self.scale * factor)


@dataclass(frozen=True, repr=False)
class HalfCauchy(ScalePrior):
    """The size of a draw from a Cauchy distribution. Its median is the scale."""

    scale: float

    @property
    def tail(self) -> float:
        return 1.0

    @property
    def typical(self) -> float:
        return self.scale

    def log_height(self, sd: Array) -> Array:
        return math.log(2 / (math.pi * self.scale)) - np.log1p((sd / self.scale) ** 2)

    def _quantile(self, p: float) -> float:
        return self.scale * math.tan(math.pi * p / 2)

    def widened(self, factor: float) -> HalfCauchy:
        return HalfCauchy(self.scale * factor)


@dataclass(frozen=True, repr=False)
class Exponential(ScalePrior):
    """An exponential distribution, whose mean is 1 / rate."""

    rate: float

    @property
    def typical(self) -> float:
        return 1 / self.rate

    def log_height(self, sd: Array) -> Array:
        return math.log(self.rate) - self.rate * sd

    def _quantile(self, p: float) -> float:
        return -math.log1p(-p) / self.rate

    def widened(self, factor: float) -> Exponential:
        return Exponential(self.rate / factor)


@dataclass(frozen=True, repr=False)
class Uniform(ScalePrior):
    """Every value from low to high is equally likely."""

    low: float
    high: float

    def __post_init__(self) -> None:
        low, high = number("Uniform's low", self.low), positive("Uniform's high", self.high)
        if not 0 <= low < high:
            raise ValueError(
                f"Uniform is a prior on an SD, so it needs 0 ≤ low < high, "
                f"but has {low:g} and {high:g}."
            )
        object.__setattr__(self, "low", low)
        object.__setattr__(self, "high", high)

    @property
    def support(self) -> tuple[float, float]:
        return self.low, self.high

    @property
    def typical(self) -> float:
        return self.high

    def log_height(self, sd: Array) -> Array:
        return np.full(np.shape(sd), -math.log(self.high - self.low))

    def _quantile(self, p: float) -> float:
        return self.low + p * (self.high - self.low)

    def widened(self, factor: float) -> Uniform:
        return Uniform(self.low, self.low + (self.high - self.low) * factor)


@dataclass(frozen=True, repr=False)
class InverseGamma(ScalePrior):
    """σ² ~ InverseGamma(shape, scale). The density and the quantiles are still those of σ."""

    shape: float
    scale: float

    @property
    def tail(self) -> float:
        return 2 * self.shape

    @property
    def avoids_zero(self) -> bool:
        return True

    @property
    def typical(self) -> float:
        return math.sqrt(self.scale / self.shape)

    def log_height(self, sd: Array) -> Array:
        constant = math.log(2) + self.shape * math.log(self.scale) - math.lgamma(self.shape)
        height: Array = constant - (2 * self.shape + 1) * np.log(sd) - self.scale / sd**2
        return height

    def _quantile(self, p: float) -> float:
        log_sd = (math.log(self.scale) - float(log_gamma_quantiles(self.shape, 1 - p))) / 2
        return math.exp(log_sd) if log_sd < 709 else math.inf

    def widened(self, factor: float) -> InverseGamma:
        return InverseGamma(self.shape, self.scale * factor**2)
