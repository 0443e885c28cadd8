"""The experiment done again and again: the same inputs, fresh noise, and a flat prior.

σ is estimated each time, so no slider of the model can be to blame for an interval that misses.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from blr_core.arguments import Array
from blr_core.inference.distributions import Pointwise
from blr_core.inference.fit import Fit
from blr_core.numerics.draws import normal_draws
from blr_core.numerics.special import quantile

LADDER = 50
_PLACES = 21
_BATCH = 50


@dataclass(frozen=True, eq=False)
class Experiment:
    """`errors` has a row for each repeat: how many of its own scales an estimate was out by.

    Its keys are "curve" and "new", with a column for each `x`, and "weights" if there are true
    ones. `ladder` is the first repeats' curves at the last x, and `truth` the true one there.
    `biased` is set if the basis could not follow the truth even with no bend in it.
    """

    x: Array
    errors: dict[str, Array]
    ladder: Pointwise
    truth: float
    terms: tuple[str, ...]
    biased: bool

    @property
    def repeats(self) -> int:
        return len(self.errors["curve"])

    def coverage(self, level: float) -> dict[str, Array]:
        """Return the share of the intervals that held the truth, for each column."""
        reach = -quantile((1 - level) / 2, self.ladder.dof)
        return {name: (errors <= reach).mean(axis=0) for name, errors in self.errors.items()}

    def chance(self, level: float) -> float:
        """Return how far a coverage may stray by chance alone: three standard errors."""
        return 3 * math.sqrt(level * (1 - level) / self.repeats)


@dataclass(frozen=True, eq=False)
class World:
    """The truth behind made-up data. `noise` turns standard normal draws at x into errors.

    `plain` is the curve without any bend added on purpose, and `weights` are the true ones.
    """

    truth: Callable[[Array], Array]
    noise: Callable[[Array, Array], Array]
    plain: Callable[[Array], Array]
    noise_sd: float
    weights: Array | None


def repeat(fit: Fit, world: World, repeats: int, seed: int) -> Iterator[Experiment | None]:
    """Repeat a fit of one input, which has a flat prior and unknown noise, a batch at each step."""
    x, dof = fit.x[:, 0], fit.n - fit.design.size
    places = np.linspace(x.min(), x.max(), _PLACES)
    # With root rootᵀ = (ΨᵀΨ)⁻¹, Ψ root is orthonormal, and each fit is a projection onto it.
    root = fit.posterior.weights.root / fit.noise_sd
    seen, to_curve = fit.design.features(fit.x) @ root, fit.design.features(places[:, None]) @ root
    curve, truth = np.linalg.norm(to_curve, axis=1), world.truth(places)
    targets = {"curve": (to_curve, curve), "new": (to_curve, np.hypot(curve, 1))}
    aims = {"curve": truth}
    if world.weights is not None:
        aims["weights"] = world.weights
        to_weights = fit.design.to_data @ root
        targets["weights"] = to_weights, np.linalg.norm(to_weights, axis=1)
    errors: dict[str, list[Array]] = {name: [] for name in targets}
    for start in range(0, repeats, _BATCH):
        shape = min(_BATCH, repeats - start), fit.n + _PLACES
        normal = normal_draws((seed + 1) * 10**10 + start, shape)
        y = world.truth(x) + world.noise(x, normal[:, : fit.n])
        fitted = y @ seen
        s = np.linalg.norm(y - fitted @ seen.T, axis=1, keepdims=True) / math.sqrt(dof)
        aims["new"] = truth + world.noise(places, normal[:, fit.n :])
        for name, (estimator, scale) in targets.items():
            errors[name].append(np.abs(fitted @ estimator.T - aims[name]) / (s * scale))
        if start == 0:
            ladder = Pointwise(fitted[:LADDER] @ to_curve[-1], s[:LADDER, 0] * curve[-1], dof)
        yield None
    bias = np.abs(to_curve @ (world.plain(x) @ seen) - world.plain(places))
    biased = bool((bias > 0.25 * world.noise_sd * curve).any())
    stacked = {name: np.vstack(rows) for name, rows in errors.items()}
    yield Experiment(places, stacked, ladder, float(truth[-1]), fit.design.terms, biased)
