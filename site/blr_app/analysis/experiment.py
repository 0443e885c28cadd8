"""The experiment done again and again: the same inputs, fresh noise, and a flat prior.

σ is estimated each time, so no slider of the model can be to blame for an interval that misses.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

import blr_core as blr
from blr_app.analysis.analysis import Analysis
from blr_app.data.dataset import Array
from blr_app.data.generated import Process
from blr_app.notes import Note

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
    ladder: blr.Pointwise
    truth: float
    terms: tuple[str, ...]
    biased: bool

    @property
    def repeats(self) -> int:
        return len(self.errors["curve"])

    def coverage(self, level: float) -> dict[str, Array]:
        """Return the share of the intervals that held the truth, for each column."""
        reach = -blr.quantile((1 - level) / 2, self.ladder.dof)
        return {name: (errors <= reach).mean(axis=0) for name, errors in self.errors.items()}

    def chance(self, level: float) -> float:
        """Return how far a coverage may stray by chance alone: three standard errors."""
        return 3 * math.sqrt(level * (1 - level) / self.repeats)


def repeat(analysis: Analysis, process: Process) -> Iterator[Experiment | Note | None]:
    state = analysis.state
    flat = {"prior_sd": "flat", "prior_mean": 0, "noise": "unknown", "noise_sd": 1}
    fit = Analysis(state.changed(flat), analysis)
    if fit.trouble:
        more = {"n": len(fit.data)} if fit.n < len(fit.data) else {"basis": "linear"}
        offer = "See all points" if "n" in more else "Use a straight line"
        yield Note(f"The experiment uses a flat prior. {fit.trouble.text}", offer, more)
        return
    x, dof = fit.x[:, 0], fit.n - fit.design.size
    places = np.linspace(x.min(), x.max(), _PLACES)
    # With root rootᵀ = (ΨᵀΨ)⁻¹, Ψ root is orthonormal, and each fit is a projection onto it.
    root = fit.posterior.weights.root / fit.noise_sd
    seen, to_curve = fit.design.features(fit.x) @ root, fit.design.features(places[:, None]) @ root
    curve, truth = np.linalg.norm(to_curve, axis=1), process.truth(places, state)
    targets = {"curve": (to_curve, curve), "new": (to_curve, np.hypot(curve, 1))}
    aims = {"curve": truth}
    if fit.true_weights is not None:
        aims["weights"] = fit.true_weights
        to_weights = fit.design.to_data @ root
        targets["weights"] = to_weights, np.linalg.norm(to_weights, axis=1)
    errors: dict[str, list[Array]] = {name: [] for name in targets}
    for start in range(0, state.repeats, _BATCH):
        shape = min(_BATCH, state.repeats - start), fit.n + _PLACES
        normal = blr.normal_draws((state.seed + 1) * 10**10 + start, shape)
        y = process.truth(x, state) + process.errors(x, normal[:, : fit.n], state)
        fitted = y @ seen
        s = np.linalg.norm(y - fitted @ seen.T, axis=1, keepdims=True) / math.sqrt(dof)
        aims["new"] = truth + process.errors(places, normal[:, fit.n :], state)
        for name, (estimator, scale) in targets.items():
            errors[name].append(np.abs(fitted @ estimator.T - aims[name]) / (s * scale))
        if start == 0:
            ladder = blr.Pointwise(fitted[:LADDER] @ to_curve[-1], s[:LADDER, 0] * curve[-1], dof)
        yield None
    bias = np.abs(to_curve @ (process.curve(x) @ seen) - process.curve(places))
    biased = bool((bias > 0.25 * process.noise_sd * curve).any())
    stacked = {name: np.vstack(rows) for name, rows in errors.items()}
    yield Experiment(places, stacked, ladder, float(truth[-1]), fit.design.terms, biased)
