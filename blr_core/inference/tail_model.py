"""Student-t noise as normal noise with a random precision λᵢ/σ² for each row, and its peaks.

Everything here works on a batch of states at once: θ has a row for each, as has log σ.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from blr_core.arguments import Array
from blr_core.inference.directions import Assumed
from blr_core.numerics.batched import blocks, triangles
from blr_core.numerics.draws import uniform_draws
from blr_core.numerics.quadrature import log_sum
from blr_core.numerics.special import log_density
from blr_core.numerics.triangular import column_norms, squares

STARTS = 24
PROPOSAL_DOF = 5.0


@dataclass(frozen=True, eq=False)
class TailModel:
    """y = x @ θ + σ × Student-t. The first `flat` of θ have no prior, and the rest are N(0, 1)."""

    x: Array
    y: Array
    flat: int
    dof: float
    noise: Assumed
    span: tuple[float, float]  # A range of log σ that holds its posterior.

    @cached_property
    def _products(self) -> Array | None:
        """Each row's xxᵀ, which makes a batch of weighted Gram matrices one product."""
        n, size = self.x.shape
        if n * size**2 > 2_000_000:
            return None
        return (self.x[:, :, None] * self.x[:, None, :]).reshape(n, size**2)

    @cached_property
    def _prior_precision(self) -> Array:
        return np.diag((np.arange(self.x.shape[1]) >= self.flat).astype(np.float64))

    def given(self, precisions: Array) -> tuple[Array, Array]:
        """Return the mean and a root of the normal posterior of θ, given each row's precision."""
        size = self.x.shape[1]
        if self._products is None:
            grams = np.array([(self.x.T * each) @ self.x for each in precisions])
        else:
            grams = (precisions @ self._products).reshape(len(precisions), size, size)
        grams += self._prior_precision
        # The last factor keeps rounding from stopping Cholesky, and those it affects are redone.
        lower = np.linalg.cholesky(grams * (1 + 1e-12 * np.eye(size)))
        inverse = np.linalg.inv(lower)
        roots = inverse.swapaxes(1, 2)
        means = (roots @ (inverse @ ((precisions * self.y) @ self.x)[..., None]))[..., 0]
        left = lower.diagonal(axis1=1, axis2=2) ** 2 / grams.diagonal(axis1=1, axis2=2)
        poor = np.flatnonzero(left.min(axis=1) < 1e-7)
        for some in blocks(len(poor), self.x.size):
            means[poor[some]], roots[poor[some]] = self._given_by_qr(precisions[poor[some]])
        return means, roots

    def _given_by_qr(self, precisions: Array) -> tuple[Array, Array]:
        """The slower way, for when a row that dominates some input has been written off."""
        size = self.x.shape[1]
        rows = np.sqrt(precisions)[..., None] * np.column_stack([self.x, self.y])
        prior = np.tile(np.pad(self._prior_precision, (0, 1)), (len(rows), 1, 1))
        upper = triangles(np.concatenate([rows, prior], axis=1))[:, :size]
        # Rounding can leave nothing at all of a column.
        floor = 1e-16 * np.abs(upper[..., :size]).max(axis=1)
        steps, pivots = np.arange(size), upper.diagonal(axis1=1, axis2=2).copy()
        upper *= np.copysign(1.0, pivots)[..., None]
        upper[:, steps, steps] = np.maximum(np.abs(pivots), floor)
        roots = np.asarray(np.linalg.inv(upper[..., :size]))
        return (roots @ upper[..., size:])[..., 0], roots

    def misses(self, theta: Array) -> Array:
        """Return the squared residuals."""
        return np.square(self.y - theta @ self.x.T)

    @property
    def integrated(self) -> int:
        """How many of θ are integrated out when σ moves.

        With few rows to spare, σ and the flat θ can only grow together, and would do so slowly.
        """
        return self.flat if len(self.y) - self.flat < 12 else 0

    def misfit(self, precisions: Array, theta: Array, misses: Array) -> Array:
        """Return the weighted sum of squares, at its least over the θ that are integrated out."""
        if not (count := self.integrated):
            return np.asarray(np.einsum("cn,cn->c", precisions, misses))
        rows = np.empty((*precisions.shape, count + 1))
        rows[..., :count], rows[..., count] = self.x[:, :count], self.y - theta @ self.x.T
        return squares(triangles(rows * np.sqrt(precisions)[..., None])[:, count:, count])

    def log_likelihood(self, misses: Array, log_sd: Array) -> Array:
        each = log_density(misses * np.exp(-2 * log_sd)[:, None], 1, self.dof)
        total: Array = each.sum(axis=1) - len(self.y) * log_sd
        return total

    def log_noise_prior(self, log_sd: Array) -> Array:
        inside = (log_sd >= self.span[0]) & (log_sd <= self.span[1])
        return np.where(inside, self.noise.log_density(np.clip(log_sd, *self.span)), -np.inf)

    def log_joint(self, theta: Array, log_sd: Array) -> Array:
        """Return the log posterior of (θ, log σ) up to a constant, with the λ integrated out."""
        logs = self.log_noise_prior(log_sd) - squares(theta[:, self.flat :]) / 2
        for some in blocks(len(theta), len(self.y)):
            logs[some] += self.log_likelihood(self.misses(theta[some]), log_sd[some])
        return logs

    def slopes(self, theta: Array, log_sd: Array) -> Array:
        """Return the gradient of `log_joint` along θ and, last, along log σ."""
        residuals = self.y - theta @ self.x.T
        pulls = (self.dof + 1) * residuals / (self.dof * np.exp(2 * log_sd)[:, None] + residuals**2)
        prior = self.noise.log_density(log_sd + 1e-5) - self.noise.log_density(log_sd - 1e-5)
        along_sd = np.einsum("cn,cn->c", pulls, residuals) - len(self.y) + prior / 2e-5
        return np.column_stack([pulls @ self.x - theta @ self._prior_precision, along_sd])

    @cached_property
    def _best_table(self) -> tuple[Array, Array]:
        """For each log σ, the log of the weighted sum of squares at which it is the most likely."""
        logs = np.linspace(*self.span, 2000)
        with np.errstate(over="ignore"):
            slopes = np.gradient(np.maximum(self.noise.log_density(logs), -1e200), logs)
        # Each weight uses up a row. Otherwise a curve through a few rows would draw σ to zero.
        spare = max(len(self.y) - self.x.shape[1], 0.5) - slopes
        first = min(int(np.count_nonzero(spare <= 0)), len(logs) - 1)  # No sum pulls σ lower.
        totals = 2 * logs[first:] + np.log(np.maximum(spare[first:], 1e-100))
        return np.maximum.accumulate(totals), logs[first:]

    def best_log_sd(self, totals: Array) -> Array:
        if self.noise.fixed:
            return np.full(len(totals), self.span[0])
        return np.asarray(np.interp(np.log(totals + 1e-300), *self._best_table))

    def climb(self, seed: int) -> tuple[Array, Array]:
        """Return (θ, log σ) after EM from least squares on several choices of the rows.

        These are all rows, all but those of the most leverage, and a few rows picked at random.
        """
        n, size = self.x.shape
        weights = np.full((STARTS, n), 1e-24)
        if n:
            picks = (uniform_draws(seed, (STARTS, size + 1)) * n).astype(np.intp)
            np.put_along_axis(weights[3:], picks[3:], 1.0, axis=1)
        order = squares(self.x / column_norms(self.x)).argsort(kind="stable")
        for start, count in enumerate((n, n - 1, n - n // 4)):
            weights[start, order[:count]] = 1
        log_sd = self.best_log_sd(np.array([self.y @ self.y]).repeat(STARTS))
        theta = self.given(weights * np.exp(-2 * log_sd)[:, None])[0]
        misses = self.misses(theta)
        if n > size:
            middle = (n + size) // 2
            log_sd[1:] = self.best_log_sd(n * np.partition(misses[1:], middle, axis=1)[:, middle])
        for _ in range(60):
            variance = np.exp(2 * log_sd)[:, None]
            precisions = (self.dof + 1) / (self.dof * variance + misses)
            before, (theta, _) = theta, self.given(precisions)
            misses = self.misses(theta)
            was, log_sd = log_sd, self.best_log_sd((precisions * variance * misses).sum(axis=1))
            moved = (precisions * ((theta - before) @ self.x.T) ** 2).sum(axis=1)
            if (moved + n * (log_sd - was) ** 2).max() < 1e-2:
                break
        return theta, log_sd


@dataclass(frozen=True, eq=False)
class Peaks:
    """A Student-t round each peak of the posterior of (θ, log σ), to start chains and move them."""

    centres: Array
    roots: Array

    @classmethod
    def of(cls, model: TailModel, theta: Array, log_sd: Array, noise_spread: float) -> Peaks:
        """Keep the distinct peaks that may hold any mass, the heaviest first."""
        precisions = (model.dof + 1) / (
            model.dof * np.exp(2 * log_sd)[:, None] + model.misses(theta)
        )
        size, widening = theta.shape[1], math.sqrt((model.dof + 3) / model.dof)
        roots = np.zeros((len(theta), size + 1, size + 1))
        roots[:, :size, :size] = model.given(precisions)[1] * widening
        roots[:, size, size] = noise_spread * widening
        centres = np.column_stack([theta, log_sd])
        masses = model.log_joint(theta, log_sd) + _log_volumes(roots)
        distances = cls(centres, roots)._distances(centres)
        kept: list[int] = []
        for peak in np.argsort(-masses).tolist():
            if masses[peak] >= masses.max() - 15 and (distances[kept, peak] > 2).all():
                kept.append(peak)
        return cls(centres[kept], roots[kept])

    @cached_property
    def _inverses(self) -> Array:
        return np.asarray(np.linalg.inv(self.roots))

    def _distances(self, states: Array) -> Array:
        return squares((states - self.centres[:, None]) @ self._inverses.swapaxes(1, 2))

    def propose(self, normal: Array, uniform: Array, gamma: Array) -> Array:
        """Turn standard draws into states. The gamma draws have half of PROPOSAL_DOF as shape."""
        peak = (uniform * len(self.centres)).astype(np.intp)
        offsets = (self.roots[peak] @ normal[..., None])[..., 0]
        return self.centres[peak] + offsets * np.sqrt(PROPOSAL_DOF / 2 / gamma)[:, None]

    def log_density(self, states: Array, dimensions: int) -> Array:
        each = log_density(self._distances(states), dimensions, PROPOSAL_DOF)
        return log_sum(each - _log_volumes(self.roots)[:, None], axis=0)


def _log_volumes(roots: Array) -> Array:
    volumes: Array = np.log(roots.diagonal(axis1=1, axis2=2)).sum(axis=1)
    return volumes
