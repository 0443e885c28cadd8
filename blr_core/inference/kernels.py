"""A conjugate fit seen as a distribution over curves. Cases are rows, as `fit.rows.x` has them."""

import numpy as np

from blr_core.arguments import Array
from blr_core.errors import ModelError
from blr_core.inference.fit import Fit


def prior_kernel(fit: Fit, a: Array, b: Array) -> Array:
    """Return ψ(a)ᵀSψ(b) for each pair of cases: the covariance of their heights before any data.

    If σ is unknown, it is the covariance given that σ is the guess.
    """
    if not fit.model.is_conjugate or fit.prior.flat:
        raise ModelError("A prior covariance needs a conjugate prior that is not flat.")
    return _through(fit, fit.prior.belief.weights.root, a, b)


def equivalent_kernel(fit: Fit, a: Array, b: Array) -> Array:
    """Return ψ(a)ᵀΣψ(b)/σ²: how far the mean curve moves at a when a y seen at b rises by 1.

    For a point with an error bar, divide by the square of that bar.
    """
    return _through(fit, fit.belief.weights.root / fit.noise_sd, a, b)


def _through(fit: Fit, root: Array, a: Array, b: Array) -> Array:
    features = fit.design.features
    return np.asarray((features(a) @ root) @ (features(b) @ root).T)
