"""The kinds of noise that keep a model conjugate. Each says what the data do to its σ."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import ClassVar

from blr_core.arguments import positive


@dataclass(frozen=True)
class KnownNoise:
    """Normal noise with a known standard deviation σ."""

    sd: float
    dof: ClassVar[None] = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "sd", positive("noise sd", self.sd))

    def dof_after(self, n: int, flat_weights: int | None) -> float | None:
        """Return the Student-t degrees of freedom after n points: None, for a normal."""
        return None

    def scale_after(self, n: int, misfit: float, classical: float | None) -> float:
        """Return σ, which the data leave as it is."""
        return self.sd


@dataclass(frozen=True)
class UnknownNoise:
    """σ² ~ scaled-inverse-χ²(dof, sd²), with w | σ² ~ N(m, S σ²/sd²).

    Under any other prior on the weights it is p(σ) ∝ 1/σ, and neither number is used.
    """

    sd: float = 1.0
    dof: float = 1.0

    def __post_init__(self) -> None:
        object.__setattr__(self, "sd", positive("noise sd", self.sd))
        object.__setattr__(self, "dof", positive("noise dof", self.dof))

    def dof_after(self, n: int, flat_weights: int | None) -> float | None:
        """Return the degrees of freedom after n points. A flat prior spends one on each weight."""
        return self.dof + n if flat_weights is None else max(n - flat_weights, 0)

    def scale_after(self, n: int, misfit: float, classical: float | None) -> float:
        """Return σ's posterior scale. `classical` is s, and is given if the prior is flat."""
        return classical or self.sd * math.sqrt((self.dof + misfit) / (self.dof + n))


Noise = KnownNoise | UnknownNoise


@dataclass(frozen=True)
class BestNoise:
    """The σ with the most evidence: taken as known, or with `dof` as the guess at an unknown σ."""

    dof: float | None = None
    sd: ClassVar[None] = None


def conjugate_noise(sd: float, dof: float | None) -> Noise:
    return KnownNoise(sd) if dof is None else UnknownNoise(sd, dof)
