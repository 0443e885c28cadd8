"""The conjugate posterior for every σ at once, under priors that do not depend on σ.

There are directions in weight space along which both the prior and the data are independent. Once
they are found, each σ costs a few operations for each weight, whatever N is.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from blr_core.arguments import Array
from blr_core.inference.mixture import MixedJoint
from blr_core.inference.summary import Summary
from blr_core.model.noise import KnownNoise, UnknownNoise
from blr_core.model.scale_priors import ScalePrior
from blr_core.numerics.batched import triangles
from blr_core.numerics.quadrature import Grid, Indices, integrate
from blr_core.numerics.triangular import column_norms


@dataclass(frozen=True)
class Assumed:
    """What is assumed of an SD: a `fixed` value, a `prior`, or with neither, p(σ) ∝ 1/σ."""

    prior: ScalePrior | None = None
    fixed: float | None = None

    @classmethod
    def of(cls, given: KnownNoise | UnknownNoise | ScalePrior | float) -> Assumed:
        if isinstance(given, ScalePrior):
            return cls(given)
        if isinstance(given, UnknownNoise):
            return cls()
        return cls(fixed=given.sd if isinstance(given, KnownNoise) else float(given))

    @property
    def proper(self) -> bool:
        return self.prior is not None or self.fixed is not None

    @property
    def tail(self) -> float:
        return self.prior.tail if self.prior else 0.0 if self.fixed is None else math.inf

    @property
    def avoids_zero(self) -> bool:
        return self.prior.avoids_zero if self.prior else self.fixed is not None

    @property
    def support(self) -> tuple[float, float]:
        return self.prior.support if self.prior else (0.0, math.inf)

    @property
    def typical(self) -> float:
        """A value that a grid must reach, or 0 if there is none."""
        return self.prior.typical if self.prior else self.fixed or 0.0

    @property
    def log_support(self) -> tuple[float, float]:
        low, high = self.support
        return (math.log(low) if low else -math.inf), math.log(high)

    def log_density(self, logs: Array) -> Array:
        """Return the log density of the log of the SD, inside the support."""
        return self.prior.log_height(np.exp(logs)) + logs if self.prior else np.zeros(logs.shape)

    def span(self, hints: Array, open_below: bool, tail: float) -> tuple[Array, Array]:
        """Return a range of the log of the SD that holds its posterior, for each row of hints.

        Hints are the sizes at which the likelihood changes course; zeros are passed over. Below
        them it falls away at once, unless it is `open_below`. Above them the posterior's tail falls
        at this power, and must be followed until the variance, if there is one, has converged.
        """
        if self.fixed:
            return (np.full(len(hints), math.log(self.fixed)),) * 2
        sizes = np.column_stack([hints, np.full(len(hints), self.typical)])
        least = np.log(np.where(sizes > 0, sizes, np.inf).min(axis=1))
        low = least - (20 if open_below else 4)
        high = np.log(sizes.max(axis=1)) + min(3 + 20 / (tail - 2 if tail > 2 else tail), 60)
        return np.maximum(low, self.log_support[0]), np.minimum(high, self.log_support[1])


class Coordinates:
    """w = origin + basis @ c, where the first `flat` of c have no prior and the rest are N(0, 1).

    The priors are given as observations: prior_rows @ w ~ N(prior_target, I).
    """

    def __init__(self, summary: Summary, prior_rows: Array, prior_target: Array) -> None:
        count, norms = len(prior_rows), column_norms(summary.factor[:, :-1])
        self.flat = summary.size - count
        # Unit rows and columns keep priors of very different widths from costing any digits.
        rows = prior_rows / norms
        lengths = np.abs(rows).max(axis=1)
        turn, upper = np.linalg.qr((rows / lengths[:, None]).T, mode="complete")
        stated = np.linalg.solve(upper[:count], turn[:, :count].T).T / lengths
        self.basis: Array = np.hstack([turn[:, count:], stated]) / norms[:, None]
        self.origin: Array = self.basis[:, self.flat :] @ prior_target
        # A flat prior has height 1 in w, so that evidences of different rows can be divided.
        self.log_volume = -float(np.log(np.abs(upper.diagonal())).sum())
        self.log_volume -= float(np.log(lengths).sum() + np.log(norms).sum())
        self.log_volume *= self.flat > 0

    @property
    def flat_basis(self) -> Array:
        return self.basis[:, : self.flat]

    def of(self, rows: Array) -> Array:
        """Return rows of [Ψ y] in these coordinates."""
        psi = rows[:, :-1]
        return np.column_stack([psi @ self.basis, rows[:, -1] - psi @ self.origin])

    def unmeasured(self, rows: Array) -> Array:
        """Return, as columns, the directions that have no prior and that these rows do not see."""
        padded = np.vstack([rows @ self.flat_basis, np.zeros((self.flat, self.flat))])
        _, lengths, directions = np.linalg.svd(padded, full_matrices=False)
        found: Array = self.flat_basis @ directions[lengths < 1e-12].T
        return found


class Directions:
    """Each of B sets of rows [Ψ y], given in `coordinates`, along its own directions.

    Along the i-th direction that has a prior, the data see signalᵢ ~ N(0, σ² + strengthᵢ²).
    """

    def __init__(self, coordinates: Coordinates, rows: Array, n: int) -> None:
        self.coordinates, self.spare = coordinates, n - coordinates.flat
        flat, size = coordinates.flat, len(coordinates.basis)
        padded = np.concatenate([rows, np.zeros((len(rows), size + 1, size + 1))], axis=1)
        self._factor = factor = triangles(padded)
        self.leftover: Array = factor[:, size, size] ** 2
        pivots = np.abs(factor.diagonal(axis1=1, axis2=2)[:, :flat])
        self._constant = coordinates.log_volume - np.log(pivots).sum(axis=1)
        self._constant -= self.spare * math.log(2 * math.pi) / 2
        # With the longest columns first, the SVD keeps the digits of the weakest directions.
        stated = factor[:, flat:size, flat:size]
        order = (-np.abs(stated).max(axis=1, initial=0)).argsort(axis=1)[:, None]
        left, self.strength, right = np.linalg.svd(np.take_along_axis(stated, order, axis=2))
        self._turn = np.take_along_axis(right, order.argsort(axis=2), axis=2).swapaxes(1, 2)
        self.signal: Array = np.einsum("bki,bk->bi", left, factor[:, flat:size, size])

    def log_likelihood(self, owner: Indices, log_sd: Array) -> Array:
        """Return log p(y | σ), the weights integrated out, at a row of log σ for each owner."""
        precision = np.exp(-2 * log_sd)
        # The directions come first, since NumPy sums along short rows slowly.
        strengths, signals = (
            each.T.take(owner, 1)[..., None] ** 2 for each in (self.strength, self.signal)
        )
        ratios = strengths * precision
        misfit = self.leftover[owner, None] + (signals / (1 + ratios)).sum(axis=0)
        widening = np.log1p(ratios).sum(axis=0)
        logs: Array = self._constant[owner, None] - (widening + misfit * precision) / 2
        return logs - self.spare * log_sd

    @cached_property
    def hints(self) -> Array:
        """The sizes of σ at which the likelihood changes course."""
        most = self.leftover + (self.signal**2).sum(axis=1)
        residuals = np.sqrt(np.column_stack([self.leftover, most]) / max(self.spare, 1))
        real = self.strength > 1e-14 * self.strength.max(axis=1, keepdims=True, initial=0)
        if self.spare > self.strength.shape[1] + 8:  # The data leave σ no room to roam.
            return residuals
        return np.hstack([residuals, self.strength * real])

    def noise_grid(self, noise: Assumed, open_below: bool) -> Grid:
        """Return the grid of p(y, log σ) for the first set of rows."""
        low, high = noise.span(self.hints[:1], open_below, self.spare + noise.tail)
        return integrate(
            lambda owner, logs: self.log_likelihood(owner, logs) + noise.log_density(logs),
            low,
            high,
        )

    @cached_property
    def frame(self) -> tuple[Array, Array]:
        """(centres, roots): w = centre + root @ θ, where data and prior leave the θ independent.

        The flat θ have the posterior N(0, σ²). The others have the prior N(0, 1).
        """
        coordinates, flat, factor = self.coordinates, self.coordinates.flat, self._factor
        flat_roots = coordinates.flat_basis @ np.linalg.inv(factor[:, :flat, :flat])
        rest = flat_roots @ factor[:, :flat, flat:]
        stated_roots = (coordinates.basis[:, flat:] - rest[..., :-1]) @ self._turn
        return coordinates.origin + rest[..., -1], np.concatenate(
            [flat_roots, stated_roots], axis=2
        )

    def mixed(self, shares: Array, sds: Array, heavy: Array) -> MixedJoint:
        """Return the mixture of the posteriors at these σ, of which each set of rows has a row."""
        (centres, roots), flat = self.frame, self.coordinates.flat
        strength, sd = self.strength[:, None], sds[..., None]
        total = np.hypot(strength, sd)
        moves = (strength / total) * (self.signal[:, None] / total)
        means = centres[:, None] + moves @ roots[..., flat:].swapaxes(1, 2)
        spreads = np.concatenate([sd.repeat(flat, axis=2), sd / total], axis=2)
        return MixedJoint(shares, means, roots, spreads, heavy)
