"""Least squares and ridge regression."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from blr_core.arguments import Array, chunks, frozen, number, numbers, observations, positive
from blr_core.inference.belief import prior
from blr_core.inference.distributions import Pointwise
from blr_core.inference.spectrum import decompose
from blr_core.inference.summary import Summary, summarize
from blr_core.model.bases import Basis
from blr_core.model.noise import KnownNoise
from blr_core.numerics.extended import exact_dot, exact_sum
from blr_core.numerics.triangular import column_norms, invert, squares


@dataclass(frozen=True, eq=False)
class LeastSquares:
    """The classical fit. With as many weights as points, its errors are infinite."""

    weights: Array
    standard_errors: Array
    noise_sd: float
    dof: int
    residuals: Array

    def interval(self, level: float = 0.95) -> tuple[Array, Array]:
        """Return (low, high), each weight's t confidence interval."""
        return Pointwise(self.weights, self.standard_errors, self.dof or None).interval(level)


def least_squares(basis: Basis, x: ArrayLike, y: ArrayLike) -> LeastSquares:
    """Return the weights that minimise ‖y − Ψw‖², refined until the digits stop changing."""
    inputs, targets = observations(x, y)
    summary = summarize(basis, inputs, targets)
    weights = _unique_weights(summary)
    upper = summary.factor[: summary.size, :-1]
    inverse = invert(upper)
    # Iterative refinement of ΨᵀΨw = Ψᵀy. QR only steers it: the residuals, the gradient and the
    # weights are all kept in double-double, so the answer is that of exact arithmetic.
    low, norms = np.zeros(summary.size), column_norms(upper)
    for _ in range(10):
        residuals, gradient = _residuals_and_gradient(basis, inputs, targets, weights, low)
        step = inverse @ (gradient @ inverse)
        weights, low = exact_sum(weights, low + step)
        shares = np.abs(weights) * norms
        if (np.abs(step) * norms <= 1e-15 * shares + 1e-24 * shares.max()).all():
            break
    for rows in chunks(summary.n, summary.size):
        residuals[rows] -= basis.design(inputs[rows]) @ step
    dof = summary.n - summary.size
    noise_sd = math.sqrt(residuals @ residuals / dof) if dof else math.inf
    errors = noise_sd * np.sqrt(squares(inverse))
    return LeastSquares(frozen(weights), frozen(errors), noise_sd, dof, frozen(residuals))


def _unique_weights(summary: Summary) -> Array:
    weights = summary.least_squares()
    if weights is None:
        raise ValueError(
            f"Least squares is not unique: the points in x determine only "
            f"{summary.rank} of the {summary.size} weights. Add points, remove terms that repeat "
            "others, centre and scale x, or use a prior."
        )
    return weights


def _residuals_and_gradient(
    basis: Basis, x: Array, y: Array, weights: Array, weights_low: Array
) -> tuple[Array, Array]:
    """Return r = y − Ψw and Ψᵀr, each rounded only at the end."""
    residuals = np.empty(len(y))
    gradient, gradient_low = np.zeros(len(weights)), np.zeros(len(weights))
    for rows in chunks(len(y), len(weights)):
        both, rounding = basis.design(x[rows], y[rows]), basis.rounding(x[rows])
        design = both[:, :-1]
        high, low = exact_dot(both, np.append(-weights, 1))
        high, low = exact_sum(high, low - rounding @ weights - design @ weights_low)
        residuals[rows] = high
        part, part_low = exact_dot(design.T, high)
        gradient, error = exact_sum(gradient, part)
        gradient_low += error + part_low + low @ design + high @ rounding
    return residuals, gradient + gradient_low


@dataclass(frozen=True, eq=False)
class RidgePath:
    """For each of K penalties, a row of `weights` and the effective number of parameters."""

    penalties: Array
    weights: Array
    effective_parameters: Array


def ridge(summary: Summary, penalty: float) -> Array:
    """Return the weights that minimise ‖y − Ψw‖² + λ‖w‖². The intercept is penalised too."""
    if number("penalty", penalty) == 0:
        return _unique_weights(summary)
    sd = weight_sd_for(penalty, 1.0)
    belief = prior(summary.basis, weight_sd=sd, noise=KnownNoise(1.0), inputs=summary.inputs)
    return belief.update(summary).weights.mean


def ridge_path(summary: Summary, penalties: ArrayLike) -> RidgePath:
    """Return the ridge weights for each penalty, all from one decomposition."""
    values = numbers("penalties", penalties).copy()
    if values.ndim != 1 or (values < 0).any():
        raise ValueError("penalties must be a list of numbers, none of them negative.")
    rows, target, _, _ = summary.reduced
    turned, strength = decompose(np.column_stack([rows, target]))
    gains = 1 / (strength + values[:, None])
    weights = (gains * turned[:, -1]) @ turned[:, :-1]
    return RidgePath(frozen(values), frozen(weights), frozen(gains @ strength))


def penalty_for(weight_sd: float, noise_sd: float) -> float:
    """Return the λ = σ²/η whose ridge estimate is the posterior mean, where η = weight_sd²."""
    return (positive("noise_sd", noise_sd) / positive("weight_sd", weight_sd)) ** 2


def weight_sd_for(penalty: float, noise_sd: float) -> float:
    """Return the prior SD σ/√λ whose posterior mean is the ridge estimate."""
    return positive("noise_sd", noise_sd) / math.sqrt(positive("penalty", penalty))
