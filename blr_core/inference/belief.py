"""A belief about the weights and the noise. A prior and a posterior have this one type."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, NoReturn

import numpy as np
from numpy.typing import ArrayLike, NDArray

from blr_core.arguments import UNBUFFERED, Array, chunks, observations, points, whole
from blr_core.inference.distributions import Joint, Pointwise
from blr_core.inference.summary import Summary, checked_basis, summarize
from blr_core.model.bases import Basis
from blr_core.model.noise import KnownNoise, Noise, UnknownNoise
from blr_core.model.priors import WeightPrior, WeightSD, weight_prior
from blr_core.numerics.special import log_density
from blr_core.numerics.triangular import invert, merged, squares


@dataclass(frozen=True)
class Evidence:
    """log p(y) = fit − complexity.

    The fit is the log-likelihood at the posterior mean, with an unknown σ integrated out.
    The complexity is minus the log of the Occam factor, and is never negative.
    """

    log: float
    fit: float
    complexity: float


class _Square(NamedTuple):
    """The completed square: ‖y − Ψw‖²/σ² + ‖w − m‖²_S = ‖root⁻¹(w − mean)‖² + misfit."""

    mean: Array
    root: Array
    pivots: Array  # Their product is 1 / det(root), up to its sign.
    misfit: float

    @property
    def log_volume(self) -> float:
        return -float(np.log(np.abs(self.pivots)).sum())


@dataclass(frozen=True, eq=False)
class Belief:
    """A prior together with the summary of the data seen so far. Make one with `prior`."""

    basis: Basis
    weight_prior: WeightPrior
    noise: Noise
    inputs: int | None = None
    seen: Summary | None = None

    def condition(self, x: ArrayLike, y: ArrayLike) -> Belief:
        """Return the belief after seeing y at x."""
        return self.update(summarize(self.basis, x, y))

    def update(self, summary: Summary) -> Belief:
        """Return the belief after seeing the summarised data, at the same cost for any N."""
        if summary.basis != self.basis:
            raise ValueError(f"summary has the basis {summary.basis}, but needs {self.basis}.")
        if summary.n == 0 and (self.inputs is not None or summary.inputs == 1):
            return self  # An empty list does not say how many inputs there are.
        self._check_inputs(summary.inputs)
        self._check_size(summary.size)
        seen = summary if self.seen is None else self.seen + summary
        return Belief(self.basis, self.weight_prior, self.noise, summary.inputs, seen)

    @property
    def n(self) -> int:
        """How many points have been seen."""
        return 0 if self.seen is None else self.seen.n

    @property
    def proper(self) -> bool:
        """Whether this is a distribution. A flat prior is not, until the data pin it down."""
        if not self._flat:
            return True
        return self._data.rank == self._data.size and (self.dof is None or self.dof > 0)

    @property
    def dof(self) -> float | None:
        """The Student-t degrees of freedom, or None if the noise is known."""
        return self.noise.dof_after(self.n, self._data.size if self._flat else None)

    @cached_property
    def noise_sd(self) -> float:
        """σ if it is known, or else its scale, which under a flat prior is the classical s."""
        if self.dof is None:
            return self.noise.sd
        classical = self._data.residual_sd if self._flat else None
        return self.noise.scale_after(self.n, self._square.misfit, classical)

    @cached_property
    def weights(self) -> Joint:
        """The distribution of w."""
        square = self._square
        return Joint(square.mean, square.root * (self.noise_sd / self.noise.sd), self.dof)

    def curve(self, x: ArrayLike) -> Pointwise:
        """Return the distribution of wᵀψ(x) at each point."""
        mean, variance = self._moments(points(x))
        return Pointwise(mean, np.sqrt(variance, out=variance), self.dof)

    def predict(self, x: ArrayLike) -> Pointwise:
        """Return the distribution of a new y at each point: the curve's variance plus σ²."""
        mean, variance = self._moments(points(x))
        variance += self.noise_sd**2
        return Pointwise(mean, np.sqrt(variance, out=variance), self.dof)

    def log_evidence(self, x: ArrayLike, y: ArrayLike) -> float:
        """Return log p(y | x) under this belief, for data that it has not seen."""
        return self.evidence(summarize(self.basis, x, y)).log

    def evidence(self, summary: Summary) -> Evidence:
        """Return log p(y | x) under this belief, and its split into fit and complexity."""
        after = self.update(summary)._square
        before = self._for_inputs(summary.inputs)._square if summary.n else after
        if not self.proper:
            self._refuse()
        if summary.n == 0:
            return Evidence(0.0, 0.0, 0.0)
        sd = self.noise_sd

        def density(distance: float) -> float:
            return float(log_density(distance, summary.n, self.dof)) - summary.n * math.log(sd)

        distance = max(after.misfit - before.misfit, 0) * (self.noise.sd / sd) ** 2
        log = density(distance) + after.log_volume - before.log_volume
        fit = max(density(min(float(summary.squared_error(after.mean)) / sd**2, distance)), log)
        return Evidence(log, fit, fit - log)

    def effective_parameters(self, summary: Summary) -> float:
        """Return γ = tr(Ψ A⁻¹ Ψᵀ)/σ², how many weights these further data would determine."""
        after = self.update(summary)
        if summary.n == 0 or not after.proper:
            return float(summary.rank)
        trace = squares(summary.reduced.rows @ after.weights.root).sum() / after.noise_sd**2
        return float(min(trace, summary.rank))

    def leverage(self, x: ArrayLike) -> Array:
        """Return ψᵀA⁻¹ψ/σ²: at a point that has been seen, its y's share in its own fit."""
        return self._moments(points(x))[1] / self.noise_sd**2

    def leave_one_out(self, x: ArrayLike, y: ArrayLike) -> Pointwise:
        """Predict each y from the other points. x and y are the data that this belief has seen.

        Where a flat prior is improper without the point, the scale is infinite.
        """
        inputs, targets = observations(x, y)
        if len(targets) != self.n:
            raise ValueError(f"x and y must be the {self.n} points seen, but have {len(targets)}.")
        fitted, variance = self._moments(inputs)
        if self.n == 0:
            return Pointwise(fitted, variance, self.dof)
        if self._flat and self.dof == 1:
            return Pointwise(fitted, np.full(self.n, np.inf), self.dof)
        missed, share, fragile = self._shortcut(targets - fitted, variance)
        noise_variance = np.full(self.n, self.noise_sd**2)
        if self.dof is not None:
            total = self.dof * self.noise_sd**2
            remaining = total - missed**2 * share
            fragile |= remaining < 1e-6 * total
            noise_variance = np.maximum(remaining, 0) / (self.dof - 1)
        mean, scale = targets - missed, np.sqrt(noise_variance / share)
        if fragile.any():  # The shortcut cancels at these few points, so fit without each.
            rest = replace(self, seen=None).condition(inputs[~fragile], targets[~fragile])
            rows = np.flatnonzero(fragile)
            for row in rows:
                without = rest.condition(inputs[rows[rows != row]], targets[rows[rows != row]])
                mean[row], scale[row] = fitted[row], np.inf
                if without.proper:
                    prediction = without.predict(inputs[[row]])
                    mean[row], scale[row] = prediction.mean[0], prediction.scale[0]
        return Pointwise(mean, scale, None if self.dof is None else self.dof - 1)

    def left_out_residuals(self, x: ArrayLike, y: ArrayLike) -> Array:
        """Return y less its prediction from the other points, for some or all of those seen.

        It is NaN where the others cannot predict it.
        """
        inputs, targets = observations(x, y)
        if len(targets) == self.n:
            guess = self.leave_one_out(inputs, targets)
            return np.where(np.isfinite(guess.scale), targets - guess.mean, np.nan)
        fitted, variance = self._moments(inputs)
        missed, _, fragile = self._shortcut(targets - fitted, variance)
        return np.where(fragile, np.nan, missed)

    def _shortcut(
        self, residuals: Array, variance: Array
    ) -> tuple[Array, Array, NDArray[np.bool_]]:
        """Return r / (1 − leverage), that divisor, and where it is too small to divide by."""
        share = 1 - variance / self.noise_sd**2
        fragile = share < 1e-6
        share[fragile] = 1
        return residuals / share, share, fragile

    def __repr__(self) -> str:
        from blr_core.printing import belief_text

        return belief_text(self)

    @cached_property
    def _square(self) -> _Square:
        """Complete the square: the precision is A = S⁻¹ + ΨᵀΨ/σ², and A⁻¹ = root rootᵀ."""
        if not self.proper:
            self._refuse()
        rows, target, leftover, order = self._data.reduced
        rank, size = rows.shape
        mean = np.zeros(size) if self._flat else self.weight_prior.mean(size)
        # QR of the stacked rows; forming ΨᵀΨ would square the condition number.
        both = np.zeros((2, size + 1, size + 1))
        both[0, :rank, :size] = rows.take(order, axis=1)
        both[0, :rank, size] = target - rows @ mean
        both[0, size, size] = math.sqrt(leftover)
        both[0] /= self.noise.sd
        if not self._flat:
            both[1, :size, :size] = self.weight_prior.rows(order)
        factor = merged(both)
        misfit = float(factor[size, size]) ** 2
        factor[size, size] = -1  # One inversion then gives both the root and the mean.
        inverse = np.empty((size, size + 1))
        inverse[order] = invert(factor)[:size]
        return _Square(mean + inverse[:, size], inverse[:, :size], factor.diagonal(), misfit)

    @cached_property
    def _data(self) -> Summary:
        """The data seen. Before any, there is one input unless the prior says otherwise."""
        if self.seen is not None:
            return self.seen
        inputs = self.inputs or 1
        size = self.weight_prior.size or self.basis.size(inputs)
        return Summary(self.basis, inputs, 0, np.empty((0, size + 1)))

    @property
    def _flat(self) -> bool:
        return self.weight_prior.spread is None

    def _moments(self, x: Array) -> tuple[Array, Array]:
        """Return the curve's mean and squared scale. A sum of squares cannot be negative."""
        mean, variance = np.empty(len(x)), np.empty(len(x))
        weights = (self._for_inputs(x.shape[1]) if len(x) else self).weights
        both = np.concatenate([weights.mean[None], weights.root.T])
        for rows in chunks(len(x), len(weights.mean), least=UNBUFFERED):
            curves = self.basis.combined(x[rows], both)
            mean[rows], variance[rows] = curves[0], squares(curves[1:].T)
        return mean, variance

    def _for_inputs(self, inputs: int) -> Belief:
        """Return this belief with its number of inputs, and so of weights, fixed."""
        if self.inputs is not None:
            self._check_inputs(inputs)
            return self
        self._check_size(self.basis.size(inputs))
        return replace(self, inputs=inputs)

    def _check_inputs(self, inputs: int) -> None:
        if self.inputs not in (None, inputs):
            raise ValueError(
                f"x must have shape (N, {self.inputs}), one column for each input, "
                f"but has {inputs}."
            )

    def _check_size(self, size: int) -> None:
        if self.weight_prior.size is not None:
            self.weight_prior.mean(size)
            if not self._flat:
                self.weight_prior.root(size)

    def _refuse(self) -> NoReturn:
        data = self._data
        cause = (
            f"the data determine only {data.rank} of the {data.size} weights"
            if data.rank < data.size
            else f"unknown noise needs more points than the {data.size} weights"
        )
        raise ValueError(
            f"The flat prior is still improper: {cause}. Add data, or give weight_sd a number."
        )


def prior(
    basis: Basis,
    weight_mean: ArrayLike = 0.0,
    weight_sd: WeightSD | None = None,
    weight_cov: ArrayLike | None = None,
    *,
    noise: Noise,
    inputs: int | None = None,
) -> Belief:
    """Return the belief w ~ N(m, S) in the model y ~ N(wᵀψ(x), σ²).

    S comes from `weight_sd` (one number, one per weight, or "flat") or from `weight_cov`, and is
    the identity if neither is given. The first data fix the number of inputs, unless `inputs` does.
    """
    if not isinstance(noise, KnownNoise | UnknownNoise):
        raise ValueError(f"noise must be KnownNoise(sd) or UnknownNoise(sd, dof), not {noise!r}.")
    belief = Belief(checked_basis(basis), weight_prior(weight_mean, weight_sd, weight_cov), noise)
    if inputs is not None:
        return belief._for_inputs(whole("inputs", inputs, least=1))
    belief._check_size(belief.weight_prior.size or 0)
    return belief
