"""Shares for the draws that cancel most of their Monte Carlo error.

Under the true posterior the slope of its log density averages zero, as does each coordinate times
each slope, plus 1 where they match. Regression on such controls (Mira, Solgi and Imparato, 2013)
would be exact for a normal posterior, and it amounts to giving each draw a slightly uneven share.
"""

from __future__ import annotations

import math

import numpy as np

from blr_core.arguments import Array
from blr_core.inference.gibbs import Chains
from blr_core.inference.tail_model import TailModel
from blr_core.numerics.batched import blocks
from blr_core.numerics.triangular import column_norms


class Controls:
    def __init__(self, model: TailModel, chains: Chains) -> None:
        self._chains, count = chains.log_sd.shape[1], chains.log_sd.size
        theta, means = chains.theta.reshape(count, -1), chains.means.reshape(count, -1)
        # A draw's mirror image in its own component is as good a draw, and cancels its noise.
        log_sd = chains.log_sd.ravel()
        controls = _zeros(model, theta, log_sd) + _zeros(model, 2 * means - theta, log_sd)
        controls /= column_norms(controls)
        error = controls.mean(axis=0)
        self._centred = controls - error
        gram = self._centred.T @ self._centred + 1e-9 * np.eye(len(error))
        self._inverse = np.linalg.inv(gram)
        shares = np.maximum(1 / count - self._centred @ (self._inverse @ error), 0.05 / count)
        self.shares: Array = shares / shares.sum()

    def standard_errors(self, values: Array) -> Array:
        """Return the error of each column's mean, from how the chains differ after the controls."""
        left = values - self._centred @ (self._inverse @ (self._centred.T @ values))
        means = left.reshape(-1, self._chains, values.shape[1]).mean(axis=0)
        errors: Array = means.std(axis=0, ddof=1) / math.sqrt(self._chains)
        return errors


def _zeros(model: TailModel, theta: Array, log_sd: Array) -> Array:
    """Return quantities that average zero, as many as this number of draws can fit."""
    slopes = np.empty((len(theta), theta.shape[1] + 1))
    for some in blocks(len(theta), len(model.y)):
        slopes[some] = model.slopes(theta[some], log_sd[some])
    states = np.column_stack([theta, log_sd])
    if model.noise.fixed or model.noise.support[1] < math.inf:  # The rule fails at a hard edge.
        states, slopes = states[:, :-1], slopes[:, :-1]
    states, size = states - states.mean(axis=0), slopes.shape[1]
    if len(theta) < 20 * size:
        return slopes[:, :0]
    if len(theta) < 50 * size**2:
        return slopes
    first, second = np.triu_indices(size)
    products = states[:, first] * slopes[:, second] + states[:, second] * slopes[:, first]
    return np.hstack([slopes, products + 2 * (first == second)])
