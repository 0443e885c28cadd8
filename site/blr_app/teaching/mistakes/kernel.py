"""The prediction from the kernel, without the weights."""

from typing import Any

import numpy as np

from blr_app.teaching.attempt import Attempt, stage
from blr_app.teaching.mistakes import posterior, prediction, sums
from blr_app.teaching.mistakes.algebra import inverted


def _kernel(hand: Attempt, left: Any, right: Any) -> Any:
    cov = posterior.prior_cov(hand)
    common = {
        "the kernel lacks its first term": lambda: left[:, 1:] @ cov[1:, 1:] @ right[:, 1:].T,
        "the kernel is not scaled by the prior's variance": lambda: left @ right.T,
    }
    return hand.either(left @ cov @ right.T, common, throughout=True)


def _shares(hand: Attempt) -> tuple[Any, Any]:
    """k*, and (K + σ² I)⁻¹k*, which is each point's share in the prediction."""
    (design, _), variance = sums.rows(hand), posterior.variance(hand)
    between, noise = _kernel(hand, design, design), np.eye(len(design))
    common = {"the noise's σ² is not added to K": lambda: between}
    rare = {
        "σ² is added to every entry of K, and not only to the diagonal": lambda: between + variance,
        "1/σ² is added to K, where σ² belongs": lambda: between + noise / variance,
    }
    noisy = hand.either(between + variance * noise, common, rare)
    to_new = _kernel(hand, design, hand.given.psi[None])[:, 0]
    return to_new, hand.write("shares", inverted(hand, noisy, "K + σ² I") @ to_new)


@stage("the predictive mean", "From the kernel, it is ψᵀm + k*ᵀ(K + σ² I)⁻¹(y − Ψm).")
def predictive_mean_from_kernel(hand: Attempt) -> Any:
    (design, y), mean = sums.rows(hand), posterior.prior_mean(hand)
    shares = _shares(hand)[1]
    rare = {"the product with y is missing": shares.sum}
    return hand.given.psi @ mean + hand.either(shares @ (y - design @ mean), {}, rare)


@stage("the curve's variance", "From the kernel, it is k(x, x) − k*ᵀ(K + σ² I)⁻¹k*, at the new x.")
def curve_variance_from_kernel(hand: Attempt) -> Any:
    new, (to_new, shares) = hand.given.psi[None], _shares(hand)
    before, explained = _kernel(hand, new, new)[0, 0], hand.write("explained", shares @ to_new)
    common = {
        "k*ᵀ(K + σ² I)⁻¹k* is given alone, and not taken from k(x, x)": lambda: explained,
        "k*ᵀ(K + σ² I)⁻¹k* is added to k(x, x), and not taken from it": lambda: before + explained,
        "k(x, x) is given alone, which is the variance before any data": lambda: before,
    }
    rare = {"(K + σ² I)⁻¹ is multiplied by k* on one side only": lambda: before - shares.sum()}
    return prediction.of_the_curve(hand, hand.either(before - explained, common, rare))


FROM_KERNEL = {
    prediction.predictive_mean: predictive_mean_from_kernel,
    prediction.curve_variance: curve_variance_from_kernel,
}
