"""The log-likelihood, and the log evidence by each of its two routes."""

import math
from typing import Any

import numpy as np

from blr_app.teaching.attempt import Attempt, stage
from blr_app.teaching.mistakes import posterior, sums
from blr_app.teaching.mistakes.algebra import diagonal, sandwiched
from blr_app.teaching.problem import Problem

_TWO_PI = 2 * math.pi


def _constant(hand: Attempt, variance: Any) -> Any:
    """−(N/2) log(2π variance)."""
    n = hand.given.n

    def log(value: Any) -> Any:
        return hand.write("logarithm", np.log(value))

    right = -n / 2 * log(_TWO_PI * variance)
    common = {
        "the constant term is missing": lambda: 0,
        "the constant term is counted once, and not for each point": lambda: right / n,
        "the 2π is missing from the constant term": lambda: -n / 2 * log(variance),
        "the variance is missing from the constant term": lambda: -n / 2 * log(_TWO_PI),
        "the SD where the variance belongs, in the constant term": (
            lambda: -n / 2 * log(_TWO_PI * np.sqrt(variance))
        ),
        "the constant term's logarithm is to base 10, not e": lambda: right / math.log(10),
        "the ½ before the constant term is missing": lambda: 2 * right,
    }
    rare = {
        "the constant term has the wrong sign": lambda: -right,
        "π where 2π belongs": lambda: -n / 2 * log(math.pi * variance),
        "the variance where the SD belongs, outside the root of 2π": (
            lambda: -n / 2 * log(_TWO_PI * variance**2)
        ),
        "the precision where the variance belongs, in the constant term": (
            lambda: -n / 2 * log(_TWO_PI / variance)
        ),
        "the constant term counts the weights, and not the points": (
            lambda: right / n * hand.given.size
        ),
        "the constant term's logarithm is not taken": lambda: np.exp(right),
    }
    return hand.write("constant", hand.either(right, common, rare))


def _misfit(hand: Attempt, squares: Any, variance: Any) -> Any:
    """−squares / (2 variance)."""
    right = -squares / variance / 2
    common = {
        "the ½ before the squares is missing": lambda: 2 * right,
        "the squares are not divided by the variance": lambda: -squares / 2,
        "the squares are divided by the SD, and not by the variance": (
            lambda: -squares / np.sqrt(variance) / 2
        ),
        "the term with the squares has the wrong sign": lambda: -right,
        "the term with the squares is missing": lambda: 0,
    }
    rare = {"the squares are multiplied by the variance": lambda: -squares * variance / 2}
    return hand.write("misfit", hand.either(right, common, rare))


def _logarithm(hand: Attempt, right: Any) -> Any:
    common = {
        "the sign is reversed": lambda: -right,
        "the logarithm is to base 10, not e": lambda: right / math.log(10),
        "the logarithm is not taken, so this is the density itself": lambda: np.exp(right),
    }
    rare = {
        "the logarithm is to base 2, not e": lambda: right / math.log(2),
        "the total is divided by N": lambda: right / hand.given.n,
    }
    return hand.either(right, common, rare)


@stage("the log-likelihood", "The log-likelihood is −(N/2) log(2π σ²) − (1/σ²)E/2.")
def log_likelihood(hand: Attempt) -> Any:
    squares, variance = hand(sums.squared_error), posterior.variance(hand)

    def densities() -> Any:
        return np.exp(-(hand(sums.residuals) ** 2) / variance / 2) / np.sqrt(_TWO_PI * variance)

    rare = {
        "the points' densities are added, and not their logarithms": lambda: densities().sum(),
        "the points' densities are added before the logarithm is taken, and not multiplied": (
            lambda: np.log(densities().sum())
        ),
    }
    right = _constant(hand, variance) + _misfit(hand, squares, variance)
    return _logarithm(hand, hand.either(right, {}, {} if hand.given.rows is None else rare))


def _evidence_recipe(given: Problem) -> str:
    q = "where Q = (1/σ²)‖y − Ψμ‖² + (μ − m)ᵀS⁻¹(μ − m)."
    if given.noise_dof is None:
        return f"The log evidence is −(N/2) log(2π σ²) − Q/2 − ½ log|S A|, {q}"
    return f"The log evidence is a constant − (ν/2) log(1 + Q/ν₀) − ½ log|S A|, {q}"


@stage("the log evidence", _evidence_recipe)
def log_evidence(hand: Attempt) -> Any:
    n, dof, variance = hand.given.n, hand.given.noise_dof, posterior.variance(hand)
    squares, pull = hand(posterior.residual_sum), hand(posterior.distance)
    pull = hand.either(pull, {"the term for the distance of μ from m is missing": lambda: 0})
    of_a = np.linalg.slogdet(hand(posterior.precision))[1]
    of_s = np.linalg.slogdet(posterior.prior_cov(hand))[1]
    common = {
        "the term ½ log|S A| is missing": lambda: 0,
        "|A| where |S A| belongs": lambda: -of_a / 2,
    }
    rare = {
        "the term ½ log|S A| has the wrong sign": lambda: (of_a + of_s) / 2,
        "the ½ before log|S A| is missing": lambda: -of_a - of_s,
        "S⁻¹ where S belongs, in |S A|": lambda: (of_s - of_a) / 2,
    }
    volume = hand.write("volume", hand.either(-(of_a + of_s) / 2, common, rare))
    if dof is None:
        misfit = _misfit(hand, squares + variance * pull, variance)
        right = _constant(hand, variance) + misfit + volume
        alone = {
            "this is the log-likelihood at μ, without the cost of the weights": (
                lambda: right - volume + pull / 2
            )
        }
        return _logarithm(hand, hand.either(right, alone))
    constant = math.lgamma((dof + n) / 2) - math.lgamma(dof / 2)
    constant -= n / 2 * np.log(dof * math.pi * variance)
    constant = hand.either(constant, {"the constant term is missing": lambda: 0})
    misfit = -(dof + n) / 2 * np.log1p((squares / variance + pull) / dof)
    return _logarithm(
        hand, hand.write("constant", constant) + hand.write("misfit", misfit) + volume
    )


@stage("the mean of y under the prior", "Under the prior, y has the mean Ψm.")
def marginal_mean(hand: Attempt) -> Any:
    design, _ = sums.rows(hand)
    after = {"the posterior mean μ where the prior's m belongs": lambda: hand(posterior.mean)}
    return design @ hand.either(posterior.prior_mean(hand), {}, after)


@stage("the variance of y under the prior", "Under the prior, y has the covariance ΨSΨᵀ + σ² I.")
def marginal_cov(hand: Attempt) -> Any:
    (design, _), variance = sums.rows(hand), posterior.variance(hand)
    cov = posterior.prior_cov(hand)
    after = {"the posterior's Σ where the prior's S belongs": lambda: hand(posterior.covariance)}
    cov = hand.either(cov, {"S⁻¹ where S belongs": lambda: np.linalg.inv(cov)}, after)
    spread = design @ cov @ design.T
    if len(design) == 1:
        spread = np.array([[sandwiched(hand, design[0], cov, "S")]])
    noise = np.eye(len(design))
    common = {
        "the noise's σ² is left out": lambda: spread,
        "the prior's ΨSΨᵀ is left out": lambda: variance * noise,
        "1/σ² is added where σ² belongs": lambda: spread + noise / variance,
    }
    rare = {
        "the points are treated as independent": lambda: diagonal(spread) + variance * noise,
        "σ² is added to every entry, and not only to the diagonal": lambda: spread + variance,
        "the two SDs are added and the sum is squared, where variances should be added": (
            lambda: (np.sqrt(spread) + np.sqrt(variance) * noise) ** 2
        ),
    }
    return hand.either(spread + variance * noise, common, rare)


@stage(
    "the log evidence",
    "The evidence is a normal density at y, with mean Ψm and variance ΨSΨᵀ + σ² I.",
)
def evidence_as_density(hand: Attempt) -> Any:
    _, y = sums.rows(hand)
    centre, cov = hand(marginal_mean), hand(marginal_cov)
    added = {"a sign is lost in y − Ψm, so that the two are added": lambda: y + centre}
    offset = hand.either(y - centre, {}, added)
    variance = np.linalg.det(cov) ** (1 / len(y))  # With one point, this is its variance.
    squares = offset @ np.linalg.solve(cov, offset) * variance
    if len(y) == 1:
        squares = hand.either(squares, {"the residual is not squared": lambda: abs(offset[0])})
        squared = {"the variance is squared, as if it were the SD": lambda: variance**2}
        rooted = {"the SD of y where its variance belongs": lambda: np.sqrt(variance)}
        variance = hand.either(variance, rooted, squared)

    def after_the_data() -> Any:
        design, _ = sums.rows(hand)
        spread = design @ hand(posterior.covariance) @ design.T
        spread = spread + posterior.variance(hand) * np.eye(len(y))
        miss = y - design @ hand(posterior.mean)
        return -(np.linalg.slogdet(_TWO_PI * spread)[1] + miss @ np.linalg.solve(spread, miss)) / 2

    right = _constant(hand, variance) + _misfit(hand, squares, variance)
    twice = {"the posterior's μ and Σ where the prior's m and S belong": after_the_data}
    return _logarithm(hand, hand.either(right, {}, twice))
