"""Prior × likelihood ∝ posterior for a conjugate fit, with each factor on its own.

Over some of the weights, the likelihood has the others, and an unknown σ, integrated out under the
prior. So the product still holds.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from blr_core.arguments import Array
from blr_core.inference.belief import Belief
from blr_core.inference.distributions import Joint
from blr_core.inference.fit import Fit
from blr_core.inference.summary import Summary


@dataclass(frozen=True, eq=False)
class Rating:
    """Logs of normalised densities, in the data's units; None where there is no such density."""

    log_prior: float | None
    log_likelihood: float | None
    log_posterior: float | None


class Update:
    """The first `earlier` rows count towards the prior, and the rest make the likelihood."""

    def __init__(self, fit: Fit, earlier: int = 0) -> None:
        self.fit, self.earlier = fit, earlier

    @cached_property
    def before(self) -> Belief:
        prior = self.fit.prior.belief
        return prior.update(self.fit.regression.summary(self.earlier)) if self.earlier else prior

    @cached_property
    def seen(self) -> Summary:
        fit = self.fit
        return fit.regression.between(self.earlier, fit.n) if self.earlier else fit.summary

    def prior(self, chosen: Sequence[int]) -> Joint | None:
        """Return the prior of some weights, unless it is still flat."""
        proper = self.before.proper
        return self.fit.in_data_units(self.before.weights).marginal(chosen) if proper else None

    @property
    def log_evidence(self) -> float | None:
        """log p of the rows that make the likelihood, given the earlier ones."""
        if self.fit.obstacle or not self.before.proper:
            return None
        return self.before.evidence(self.seen).log - self._log_errors

    def squares(self, chosen: list[int]) -> tuple[Array, Array, Array] | None:
        """Return (A, b, c) for a likelihood of some weights that is exp(−½‖A(w − c) − b‖²).

        It has that form if σ is known, and there is a prior to integrate any others under.
        """
        design, (rows, target, *_) = self.fit.design, self.seen.reduced
        k, sd = len(chosen), self.fit.prior.noise_sd
        if self.before.dof is not None or (k < design.size and not self.before.proper):
            return None
        if k == design.size:
            return rows @ design.to_working(np.eye(k))[:, chosen] / sd, target / sd, np.zeros(k)
        # Write w = mean + root @ z, turn z so that its head sets the chosen weights, and integrate
        # its tail. Working with rows, not a difference of precisions, keeps a ridge a true ridge.
        mean, root = self.before.weights.mean, self.before.weights.root
        to_chosen = design.to_data[chosen]
        turn, upper = np.linalg.qr((to_chosen @ root).T, mode="complete")
        turned, rest = rows @ root @ turn, design.size - k
        data = np.column_stack([turned[:, k:], turned[:, :k], target - rows @ mean])
        stacked = np.vstack([data / sd, np.eye(rest, design.size + 1)])
        left = np.asarray(np.linalg.qr(stacked, mode="r"))[rest : rest + k, rest:]
        return left[:, :k] @ np.linalg.pinv(upper[:k].T, rcond=0), left[:, k], to_chosen @ mean

    def rate(self, weights: Array) -> Rating:
        """Return the heights of the three factors at one choice of all the weights."""
        fit, before, seen = self.fit, self.before, self.seen
        working = fit.design.to_working(weights)
        log_stretch = float(np.log(fit.design.to_data.diagonal()).sum())

        def height(found: Joint) -> float | None:
            return float(found.logpdf(working)) - log_stretch if has_density(found) else None

        log_prior = height(before.weights) if before.proper else None
        log_posterior = None if fit.obstacle else height(fit.posterior.weights)
        log_likelihood, error = None, float(seen.squared_error(working))
        if before.dof is None:
            log_likelihood = float(seen.log_likelihood(working, fit.prior.noise_sd))
        elif log_prior is not None and log_posterior is not None:  # σ is integrated out from here.
            log_likelihood = log_posterior + before.evidence(seen).log - log_prior
        elif fit.prior.flat and not self.earlier and error > 0:
            log_likelihood = math.lgamma(seen.n / 2) - seen.n / 2 * math.log(math.pi * error)
        if log_likelihood is not None:
            log_likelihood -= self._log_errors
        return Rating(log_prior, log_likelihood, log_posterior)

    @property
    def _log_errors(self) -> float:
        return self.fit.rows.log_errors(slice(self.earlier, self.fit.n))


def has_density(weights: Joint) -> bool:
    """Tell whether it has some width in every direction, which rounding can take away."""
    return bool(weights.marginal(range(len(weights.mean))).root.diagonal().all())
