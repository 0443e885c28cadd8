"""Many short Gibbs chains for Student-t noise, run side by side as one batch."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from blr_core.arguments import Array
from blr_core.inference.tail_model import PROPOSAL_DOF, Peaks, TailModel
from blr_core.numerics.bulk_draws import bulk_normal, bulk_uniform, gamma_draws
from blr_core.numerics.quadrature import Indices, integrate

KEPT, WARM_UP = 20, 5  # Draws in each chain.
SKETCH_KEPT, SKETCH_WARM_UP = 4, 2  # Time goes by the chains' length far more than their number.
_LATTICE = 12


class Chains(NamedTuple):
    """Each but the last is (draws kept, chains, ...). θ was drawn from N(mean, root rootᵀ)."""

    theta: Array
    log_sd: Array
    means: Array
    roots: Array
    row_weights: Array

    def disagreement(self) -> float:
        """Return the largest share of any quantity's variance that lies between the chains.

        It is worked on ranks, since tails may be heavy. A drift that all chains share counts too.
        """
        values = np.concatenate([self.theta, self.log_sd[..., None]], axis=2)
        values = values[..., np.ptp(values, axis=(0, 1)) > 0]
        order = values.reshape(-1, values.shape[2]).argsort(axis=0).argsort(axis=0)
        ranks = order.reshape(values.shape) / len(order)
        between = ranks.mean(axis=0).var(axis=0) + ranks.mean(axis=1).var(axis=0)
        return float(12 * between.max())


@lru_cache(maxsize=2)
def _standard_draws(seed: int, sweeps: int, chains: int, size: int) -> tuple[Array, Array]:
    """A drag reuses these, so that its fit moves with the data and not with the draws."""
    normal = bulk_normal(seed + 3, 0, sweeps, chains * size).reshape(sweeps, chains, size)
    return normal, bulk_uniform(seed + 3, 1, sweeps * 8, chains).reshape(sweeps, 8, chains)


def _lattice_step(
    log_density: Callable[[Array], Array], now: Array, spread: float, uniform: Array
) -> Array:
    """Move by a Gibbs draw among evenly spaced points, in a window placed at random about now.

    This is exact for any prior on σ, and needs no tuning beyond a rough spread.
    """
    places = np.arange(_LATTICE) - np.floor(uniform[0] * _LATTICE)[:, None]
    points = now[:, None] + places * (spread * (0.5 + uniform[1]))[:, None]
    logs = log_density(points)
    below = np.cumsum(np.exp(logs - logs.max(axis=1, keepdims=True)), axis=1)
    chosen = (below <= uniform[2, :, None] * below[:, -1:]).sum(axis=1)
    moved: Array = points[np.arange(len(now)), np.minimum(chosen, _LATTICE - 1)]
    return moved


def _given_weights(model: TailModel, totals: Array) -> Callable[[Array], Array]:
    """Return the density of log σ given θ and the λ, whose weighted squares have these totals."""
    n = len(model.y) - model.integrated
    return lambda logs: model.log_noise_prior(logs) - n * logs - totals / 2 * np.exp(-2 * logs)


def _given_precisions(model: TailModel, totals: Array) -> Callable[[Array], Array]:
    """Return the density of log σ given the precisions λ/σ², which have these totals.

    Alternating between the two frees σ from the λ, which would otherwise hold it back.
    """
    n, dof = len(model.y), model.dof
    return lambda logs: (
        model.log_noise_prior(logs) + dof * (n * logs - totals / 2 * np.exp(2 * logs))
    )


def _spreads(model: TailModel, theta: Array, log_sd: Array) -> tuple[float, float]:
    """Return the SD of log σ in each of its two moves, at the highest of these states."""
    if model.noise.fixed:
        return 1e-9, 1e-9
    best = model.log_joint(theta, log_sd).argmax()
    misses, variance = model.misses(theta[best]), math.exp(2 * log_sd[best])
    precisions = (model.dof + 1) / (model.dof * variance + misses)
    first = _given_weights(
        model, variance * (precisions @ misses + min(model.x.shape) - model.integrated)
    )
    second = _given_precisions(model, precisions.sum())

    def either(owner: Indices, logs: Array) -> Array:
        return np.where(owner[:, None] == 0, first(logs), second(logs))

    grid = integrate(either, np.full(2, model.span[0]), np.full(2, model.span[1]))
    offsets = grid.points - grid.expected(grid.points)[grid.owner, None]
    one, other = np.sqrt(grid.expected(offsets**2)).tolist()
    return one, other


class Sampler:
    """`tops` are the ends of `model.climb`."""

    def __init__(self, model: TailModel, tops: tuple[Array, Array], seed: int) -> None:
        self.model, self.seed, self.spreads = model, seed, _spreads(model, *tops)
        self.peaks = Peaks.of(model, *tops, self.spreads[0])

    def _proposed(self, normal: Array, uniform: Array, turn: int) -> Array:
        gamma = gamma_draws(self.seed + 1, turn, 1, len(normal), PROPOSAL_DOF / 2)[0]
        states = self.peaks.propose(normal, uniform, gamma)
        if self.model.noise.fixed:
            states[:, -1] = self.model.span[0]
        return states

    def _log_importance(self, states: Array) -> Array:
        dimensions = states.shape[1] - bool(self.model.noise.fixed)
        logs = self.model.log_joint(states[:, :-1], states[:, -1])
        return logs - self.peaks.log_density(states, dimensions)

    def _start(self, normal: Array, uniform: Array, chains: int) -> Array:
        """Start the chains at each peak in proportion to its mass, by importance resampling."""
        states = np.vstack([self._proposed(normal, uniform, 0), self.peaks.centres])
        logs = self._log_importance(states)
        below = np.cumsum(np.exp(logs - logs.max()))
        starts: Array = states[below.searchsorted((np.arange(chains) + 0.5) / chains * below[-1])]
        return starts

    def run(self, chains: int, thinning: int, length: int = KEPT, warm_up: int = WARM_UP) -> Chains:
        model, (n, size) = self.model, self.model.x.shape
        sweeps, jumping = (warm_up + length) * thinning, len(self.peaks.centres) > 1
        normal, uniform = _standard_draws(self.seed, sweeps + 4, chains, 2 * size + 1)
        states = self._start(
            normal[-4:, :, size:].reshape(-1, size + 1), uniform[-4:, 0].ravel(), chains
        )
        theta, log_sd = states[:, :-1], states[:, -1]
        kept, row_weights = [], np.zeros(n)
        for sweep in range(sweeps):
            if jumping:  # A Metropolis jump, since Gibbs steps seldom cross between peaks.
                now = np.column_stack([theta, log_sd])
                new = self._proposed(normal[sweep, :, size:], uniform[sweep, 6], sweep + 1)
                was, would = self._log_importance(np.vstack([now, new])).reshape(2, -1)
                states = np.where((np.log1p(-uniform[sweep, 7]) < would - was)[:, None], new, now)
                theta, log_sd = states[:, :-1], states[:, -1]
            misses, variance = model.misses(theta), np.exp(2 * log_sd)
            halves = 2 / (model.dof * variance[:, None] + misses)
            precisions = gamma_draws(self.seed, sweep, chains, n, (model.dof + 1) / 2) * halves
            if not model.noise.fixed:
                moves = _given_precisions(model, precisions.sum(axis=1, keepdims=True))
                log_sd = _lattice_step(moves, log_sd, self.spreads[1], uniform[sweep, :3])
                totals = np.exp(2 * log_sd) * model.misfit(precisions, theta, misses)
                moves = _given_weights(model, totals[:, None])
                was, log_sd = (
                    log_sd,
                    _lattice_step(moves, log_sd, self.spreads[0], uniform[sweep, 3:6]),
                )
                precisions *= np.exp(2 * (was - log_sd))[:, None]
            means, roots = model.given(precisions)
            theta = means + (roots @ normal[sweep, :, :size, None])[..., 0]
            if sweep >= warm_up * thinning and (sweep + 1) % thinning == 0:
                kept.append((theta, log_sd, means, roots))
                row_weights += variance @ halves
        theta, log_sd, means, roots = map(np.array, zip(*kept, strict=True))
        return Chains(
            theta, log_sd, means, roots, row_weights * (model.dof + 1) / (2 * log_sd.size)
        )
