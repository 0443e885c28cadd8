"""From the prior and the sums to A, b, the posterior and the noise."""

from functools import partial
from typing import Any

import numpy as np

from blr_app.teaching.attempt import Attempt, Way, present, stage
from blr_app.teaching.mistakes import sums
from blr_app.teaching.mistakes.algebra import diagonal, inverted, rooted, solved, squared
from blr_app.teaching.problem import Problem

SD_FOR_VARIANCE = "σ where σ² belongs"
_BOTH_SDS = "SDs where variances belong, for both the prior and the noise"


def variance(hand: Attempt) -> Any:
    """σ², or what stands for it in A and b."""
    value = hand(noise_variance) if hand.given.classical else np.float64(hand.given.variance)
    common = dict.fromkeys((SD_FOR_VARIANCE, _BOTH_SDS), lambda: np.sqrt(value))
    if hand.given.prior_cov is None:
        del common[_BOTH_SDS]
    return hand.either(value, common, {"σ² is squared again": lambda: value**2}, throughout=True)


def prior_cov(hand: Attempt) -> Any:
    cov = present(hand.given.prior_cov)
    sds = ("the prior SD where its square η belongs", _BOTH_SDS)
    common = dict.fromkeys(sds, lambda: np.sqrt(abs(cov))) if (cov == diagonal(cov)).all() else {}
    rare = {
        "the prior's variances are squared, as if they were SDs": lambda: cov**2,
        "the off-diagonal entries of S are ignored": lambda: diagonal(cov),
        "the identity matrix where S belongs": lambda: np.eye(len(cov)),
    }
    return hand.either(cov, common, rare, throughout=True)


def prior_mean(hand: Attempt) -> Any:
    mean = hand.given.prior_mean
    common = {"the prior mean is left out": lambda: 0 * mean}
    rare = {
        "the entries of m are in reverse order": lambda: mean[::-1],
        "a minus sign in m is dropped": lambda: abs(mean),
        "m is subtracted where it should be added": lambda: -mean,
    }
    return hand.either(mean, common, rare, throughout=True)


def weight(hand: Attempt) -> Any:
    """What ΨᵀΨ and Ψᵀy are multiplied by. It can go wrong in both A and b, or in only one."""
    value = variance(hand)
    # The words must hold for A, which divides by σ², and for Σ, which is multiplied by it.
    common = {
        "the scaling by σ² is missing": lambda: 1.0,
        "σ² is on the wrong side of a fraction": lambda: value,
    }
    rare = {
        "σ stands for σ², and on the wrong side of a fraction": lambda: np.sqrt(value),
        "the ½ of the exponent is kept with 1/σ²": lambda: 0.5 / value,
    }
    right = hand.either(hand.write("weight", 1 / value), common, rare, throughout=True)
    return hand.either(right, {}, common | {SD_FOR_VARIANCE: lambda: value**-0.5})


@stage("S⁻¹", "S⁻¹ is the matrix inverse of the prior covariance S.")
def prior_precision(hand: Attempt) -> Any:
    cov = prior_cov(hand)
    if (cov != diagonal(cov)).any():
        return inverted(hand, cov, "S")
    return hand.either(np.diag(1 / cov.diagonal()), {"S where S⁻¹ belongs": lambda: cov})


def _prior_part(hand: Attempt) -> Any:
    nothing = np.zeros((hand.given.size,) * 2)
    if hand.given.prior_cov is None:
        unit = {"a prior with S⁻¹ = I is used, though it is flat": lambda: np.eye(len(nothing))}
        return hand.either(nothing, {}, unit, throughout=True)
    left_out = {"the prior is left out": lambda: nothing}
    return hand.either(hand(prior_precision), left_out, throughout=True)


def _combined(hand: Attempt, prior: Any, data: Any, factor: Any) -> Any:
    rare = {
        "the factor 1/σ² is applied to the prior's term too": lambda: factor * (prior + data),
        "the factor 1/σ² is on the prior's term, and not the data's": lambda: factor * prior + data,
        "the whole is multiplied by σ², as in ridge regression": lambda: prior / factor + data,
        "the prior's term is subtracted": lambda: factor * data - prior,
        "the data's term is subtracted": lambda: prior - factor * data,
        "the data's term is left out": lambda: prior,
    }
    return hand.either(prior + factor * data, {}, rare if np.any(prior) else {})


@stage("the precision A", "A = S⁻¹ + (1/σ²)ΨᵀΨ.")
def precision(hand: Attempt) -> Any:
    products, prior = hand(sums.gram), _prior_part(hand)
    rare = {
        "1/η is added to every entry, and not only to the diagonal": (
            lambda: np.full(prior.shape, prior[0, 0])
        ),
        "the prior is left out for the first weight": lambda: prior * (np.arange(len(prior)) > 0),
    }
    prior = hand.either(prior, {}, rare if (prior == diagonal(prior)).all() else {})
    return _combined(hand, prior, products, weight(hand))


@stage("the linear term b", "b = S⁻¹m + (1/σ²)Ψᵀy.")
def information(hand: Attempt) -> Any:
    products, mean, pull = hand(sums.moment), prior_mean(hand), 0.0
    if hand.given.prior_mean.any():
        common = {
            "m where S⁻¹m belongs": lambda: mean,
            "S where S⁻¹ belongs": lambda: prior_cov(hand) @ mean,
        }
        pull = hand.either(_prior_part(hand) @ mean, common)
    return _combined(hand, pull, products, weight(hand))


@stage("the posterior mean μ", "μ solves Aμ = b, so μ = A⁻¹b.")
def mean(hand: Attempt) -> Any:
    matrix, start = hand(precision), hand.given.prior_mean
    vector = hand.either(hand(information), {"Ψᵀy where b belongs": lambda: hand(sums.moment)})
    rare = {
        "m is added after A⁻¹ is applied, where S⁻¹m belongs inside": (
            lambda: start + np.linalg.solve(matrix, weight(hand) * hand(sums.moment))
        ),
        "the prior mean is given as it is, without the data": lambda: start,
        "the prior mean and least squares are averaged, without their precisions": (
            lambda: (start + hand(sums.least_squares)) / 2
        ),
    }
    right = solved(hand, matrix, vector, "A")
    swapped = {
        "the shares of the prior mean and of the data's average have changed places": (
            lambda: start + hand(sums.least_squares) - right
        )
    }
    rare["this is the step from m to μ, and m is not added back"] = lambda: right - start
    return hand.either(right, swapped if hand.given.size == 1 else {}, rare)


def fitted(hand: Attempt) -> Any:
    """The posterior mean, by the shorter way if the prior is flat."""
    return hand(sums.least_squares if hand.given.prior_cov is None else mean)


@stage("the fit's sum of squared residuals", "Square each residual of the fit, and add them up.")
def residual_sum(hand: Attempt) -> Any:
    if hand.given.rows is None:
        return sums.error_from_sums(hand, fitted(hand))
    return squared(hand, hand.write("residuals", sums.misses(hand, fitted(hand))))


@stage("(μ − m)ᵀS⁻¹(μ − m)", "Take m from μ, and put the result on both sides of S⁻¹.")
def distance(hand: Attempt) -> Any:
    offset = hand(mean) - prior_mean(hand)
    return offset @ hand(prior_precision) @ offset


def _noise_recipe(given: Problem) -> str:
    if given.classical:
        return "s² is the sum of the squared residuals of least squares, divided by N − M."
    if given.noise_dof is None:
        return "The noise is known, so its variance is σ²."
    return "s² = (ν₀σ₀² + ‖y − Ψμ‖² + σ₀²(μ − m)ᵀS⁻¹(μ − m)) / (ν₀ + N)."


@stage("the noise variance", _noise_recipe)
def noise_variance(hand: Attempt) -> Any:
    given, n, size = hand.given, hand.given.n, hand.given.size
    if given.noise_dof is None:
        return rooted(hand, given.variance)
    total, dof, name = hand(residual_sum), given.noise_dof + n, "ν₀ + N"
    if given.classical:
        dof, name = n - size, "N − M"
    else:
        guess, pull = given.noise_dof * given.variance, hand(distance)
        total = total + hand.either(guess, {"the guess's term ν₀σ₀² is missing": lambda: 0})
        common = {
            "the term for the distance of μ from m is missing": lambda: 0,
            "the distance of μ from m is not multiplied by σ₀²": lambda: pull,
        }
        total = total + hand.either(given.variance * pull, common)

    def divided_by(divisors: dict[str, float]) -> dict[str, Way]:
        words = "the sum is divided by {}, and not by {}"
        return {words.format(by, name): partial(float, each) for by, each in divisors.items()}

    usual = divided_by({"N": n, "N − 1": n - 1, "N − M": n - size})
    usual[f"the sum of squares is not divided by {name}"] = lambda: 1
    rare = divided_by({"N − M − 1": n - size - 1, "M": size, f"{name} − 2": dof - 2})
    right = total / np.float64(hand.either(dof, usual, rare))
    if given.rows is None:
        return rooted(hand, right)
    y = given.rows[:, -1]
    others: dict[str, Way] = {
        "this is the sample variance of y, and not of the residuals": lambda: y.var(ddof=1),
        "this is the variance of y, and not of the residuals": y.var,
        "the sum of squares that the fit explains, and not the one that it leaves": (
            lambda: (n * y.var() - total) / dof
        ),
    }
    return rooted(hand, hand.either(right, {}, others))


def widening(hand: Attempt) -> Any:
    given = hand.given
    if given.noise_dof is None:
        return 1.0
    dof = np.float64(given.n - given.size if given.classical else given.noise_dof + given.n)
    common = {"the factor ν/(ν − 2) is missing": lambda: 1.0}
    rare = {"the factor ν/(ν − 2) is upside down": lambda: (dof - 2) / dof}
    return hand.either(hand.write("widening", dof / (dof - 2)), common, rare, throughout=True)


def _covariance_recipe(given: Problem) -> str:
    scale = "" if given.classical else "s²(1/σ₀²) "
    return "Σ = A⁻¹." if given.noise_dof is None else f"Σ = ν/(ν − 2) {scale}A⁻¹."


@stage("the covariance Σ", _covariance_recipe)
def covariance(hand: Attempt) -> Any:
    given = hand.given
    right = inverted(hand, hand(precision), "A") * widening(hand)
    if given.noise_dof is not None and not given.classical:
        revised = hand(noise_variance) / given.variance
        right = right * hand.either(revised, {"the guess σ₀² is not revised to s²": lambda: 1})
    rare = {
        "A⁻¹ is multiplied by σ², which A already holds": lambda: right * variance(hand),
        "the square roots of the entries are taken": lambda: np.sign(right) * np.sqrt(abs(right)),
        "only the variances are given, without the covariances": right.diagonal,
        "only the SDs are given": lambda: np.sqrt(right.diagonal()),
        "the weights are in reverse order": lambda: right[::-1, ::-1],
    }
    if given.prior_cov is not None:
        rare["the two terms of A are inverted separately, and then added"] = lambda: (
            prior_cov(hand) + variance(hand) * np.linalg.inv(hand(sums.gram))
        )
        rare["the prior's covariance S where the posterior's belongs"] = lambda: prior_cov(hand)
    return hand.either(right, {}, rare)


def _as_ridge(hand: Attempt) -> tuple[Any, Any]:
    """σ²A and σ²b, with which ridge regression and least squares are written."""
    pull = hand.write("penalty", variance(hand) * _prior_part(hand))
    return hand(sums.gram) + pull, hand(sums.moment) + pull @ prior_mean(hand)


@stage("the posterior mean μ", mean.recipe)
def mean_as_ridge(hand: Attempt) -> Any:
    return solved(hand, *_as_ridge(hand), "σ²A")


@stage("the covariance Σ", covariance.recipe)
def covariance_as_ridge(hand: Attempt) -> Any:
    return variance(hand) * inverted(hand, _as_ridge(hand)[0], "σ²A")


@stage("the penalty λ", "λ = σ²/η: the noise's variance over the prior's.")
def penalty(hand: Attempt) -> Any:
    if hand.given.prior_cov is None:
        return 0.0
    noise, prior = variance(hand), prior_cov(hand)[0, 0]
    common = {
        "the ratio is upside down": lambda: prior / noise,
        "the two variances are multiplied, and not divided": lambda: noise * prior,
    }
    rare = {
        "the noise is left out, which leaves 1/η": lambda: 1 / prior,
        "the prior is left out, which leaves σ²": lambda: noise,
        "the two precisions are multiplied, and not divided": lambda: 1 / (noise * prior),
    }
    return hand.either(noise / prior, common, rare)
