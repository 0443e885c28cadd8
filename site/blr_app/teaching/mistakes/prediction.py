"""The prediction at a new input."""

from typing import Any

import numpy as np

from blr_app.teaching.attempt import Attempt, stage
from blr_app.teaching.mistakes import posterior
from blr_app.teaching.mistakes.algebra import rooted, sandwiched
from blr_app.teaching.problem import Problem


def _psi(hand: Attempt) -> Any:
    psi = hand.given.psi
    common = {
        "the entries of ψ at the new x are in reverse order": lambda: psi[::-1],
        "the first term of ψ at the new x is left out": lambda: np.append(0, psi[1:]),
    }
    rare = {
        "every term of ψ at the new x is taken as 1": lambda: np.ones(len(psi)),
        "the minus sign of the new x is dropped": lambda: abs(psi),
    }
    return hand.either(psi, common, rare if len(psi) > 1 else {}, throughout=True)


def _noise(hand: Attempt) -> Any:
    known = hand.given.noise_dof is None
    return posterior.variance(hand) if known else hand(posterior.noise_variance)


@stage("the predictive mean", "The predictive mean is ψᵀμ, with ψ taken at the new x.")
def predictive_mean(hand: Attempt) -> Any:
    rare = {
        "the prior mean m where μ belongs": lambda: hand.given.prior_mean,
        "b where μ belongs": lambda: hand(posterior.information),
    }
    right = _psi(hand) @ hand.either(posterior.fitted(hand), {}, rare)
    added = {
        "σ² is added, though the noise has a mean of zero": lambda: right + _noise(hand),
        "σ is added, though the noise has a mean of zero": lambda: right + np.sqrt(_noise(hand)),
    }
    return hand.either(right, {}, added)


@stage("the curve's variance", "The curve's variance is ψᵀΣψ, with ψ taken at the new x.")
def curve_variance(hand: Attempt) -> Any:
    cov = hand(posterior.covariance)
    return of_the_curve(hand, sandwiched(hand, _psi(hand), cov, "Σ") if cov.ndim == 2 else np.nan)


def of_the_curve(hand: Attempt, right: Any) -> Any:
    """The curve's variance, unless something like it is given in its place."""
    words = "the noise term is added to the curve's variance"
    noisy = {words: lambda: right + _noise(hand) * posterior.widening(hand)}
    return rooted(hand, hand.either(right, noisy))


def _recipe(given: Problem) -> str:
    noise = "σ²" if given.noise_dof is None else "s² ν/(ν − 2)"
    return f"A new observation's variance is the curve's, ψᵀΣψ, plus the noise's, {noise}."


@stage("the predictive variance", _recipe)
def predictive_variance(hand: Attempt) -> Any:
    curve, noise, widening = hand(curve_variance), _noise(hand), posterior.widening(hand)
    common = {
        "the noise term is missing": lambda: curve,
        "σ is added where σ² belongs": lambda: curve + np.sqrt(noise) * widening,
        "1/σ² is added where σ² belongs": lambda: curve + widening / noise,
        "the doubt about the weights, ψᵀΣψ, is missing": lambda: noise * widening,
    }
    rare = {
        "the two SDs are added, and not the variances": lambda: np.sqrt(curve) + np.sqrt(noise),
        "the two SDs are added and the sum is squared, where variances should be added": (
            lambda: (np.sqrt(curve) + np.sqrt(noise)) ** 2
        ),
        "the two variances are multiplied, and not added": lambda: curve * noise,
        "the noise term is subtracted": lambda: curve - noise,
        "the noise term is divided by N": lambda: curve + noise / hand.given.n,
        "the noise term lacks the factor ν/(ν − 2)": lambda: curve + noise,
    }
    return rooted(hand, hand.either(curve + noise * widening, common, rare))
