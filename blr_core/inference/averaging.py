"""The posterior averaged over models and over g, under the Zellner–Siow prior.

Given a model and g, the slopes are Student-t on N − 1 degrees of freedom, about g/(1 + g) times
their least squares. Those of the terms that are left out are exactly zero.
"""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from blr_core.arguments import Array
from blr_core.inference.mixed_posterior import per_point
from blr_core.inference.mixture import MixedJoint, MixedPointwise
from blr_core.inference.subsets import log_terms
from blr_core.inference.summary import Summary
from blr_core.numerics.batched import triangles
from blr_core.numerics.quadrature import Indices, gauss_rules, log_sum

_NODES = 3


def representatives(probabilities: Array, most: int) -> tuple[Indices, Array, float]:
    """Return at most this many models, their shares, and the probability of those taken exactly.

    The probabilities are in decreasing order. The models too improbable to earn a place of their
    own are stood for by an evenly spaced sample of them (Fearnhead and Clifford, 2003).
    """
    count = int(np.count_nonzero(probabilities > 1e-14))
    if count <= most:
        return np.arange(count), probabilities[:count] / probabilities[:count].sum(), 1.0
    beyond = np.cumsum(probabilities[::-1])[::-1]
    each = beyond[:most] / (most - np.arange(most))
    exact = int((probabilities[:most] <= each).argmax())
    marks = (np.arange(most - exact) + 0.5) * each[exact]
    sampled = exact + np.cumsum(probabilities[exact:]).searchsorted(marks)
    shares = np.append(probabilities[:exact], np.full(most - exact, each[exact]))
    return np.append(np.arange(exact), sampled), shares, float(1 - beyond[exact])


class Average:
    """Working weights averaged over some models. `included` says which slopes each one has.

    `exact_share` is the probability of the models that enter with their own probabilities.
    """

    def __init__(
        self,
        summary: Summary,
        included: NDArray[np.bool_],
        shares: Array,
        exact_share: float,
        scale: float,
    ) -> None:
        self.exact_share, factor, dof = exact_share, summary.factor, summary.n - 1
        count, slopes = included.shape
        # A unit row stands in for each column that is left out, so that all models are one batch.
        stacked = np.zeros((count, 2 * slopes + 1, slopes + 1))
        stacked[:, : slopes + 1] = factor[1:, 1:] * np.c_[included, np.ones(count)][:, None]
        stacked[:, slopes + 1 :, :-1] = np.eye(slopes) * ~included[:, None]
        upper = triangles(stacked)
        inverse = np.linalg.inv(upper[:, :-1, :-1]) * included[..., None]
        total = float(factor[1:, -1] @ factor[1:, -1])
        unexplained = np.minimum(upper[:, -1, -1] ** 2 / total, 1.0)
        widths, (lost, given) = included.sum(axis=1), np.zeros((2, count, _NODES))
        for width in np.unique(widths).tolist():
            models = widths == width
            g, terms = log_terms(unexplained[models], width, summary.n, scale)
            posterior = np.exp(terms - log_sum(terms)[:, None])
            lost[models], given[models] = gauss_rules(1 / (1 + g), posterior, _NODES)
        self._variances = total / dof * (unexplained[:, None] + lost * (1 - unexplained[:, None]))
        # The intercept is whatever puts the curve through the mean of the rows.
        roots = np.zeros((count, slopes + 1, slopes + 1))
        roots[:, 1:, 1:], roots[:, 0, 1:] = inverse, -factor[0, 1:-1] @ inverse / factor[0, 0]
        roots[:, 0, 0] = 1 / factor[0, 0]
        means = (1 - lost)[..., None] * (roots[..., 1:] @ upper[:, :-1, -1:]).swapaxes(1, 2)
        means[..., 0] += factor[0, -1] / factor[0, 0]
        spreads = np.sqrt(self._variances * (1 - lost))[..., None].repeat(slopes + 1, axis=2)
        spreads[..., 0] = np.sqrt(self._variances)
        heavy = np.eye(slopes + 1)[:, : None if dof <= 2 else 0]
        self.weights = MixedJoint(shares[:, None] * given, means, roots, spreads, heavy, dof)
        self._unbounded = dof <= 2

    def curve(self, psi: Array) -> MixedPointwise:
        return self.weights.pointwise(psi)

    def predict(self, psi: Array, errors: Array | float | None = None) -> MixedPointwise:
        bars = per_point(errors, len(psi))

        def moments(points: slice) -> tuple[Array, Array]:
            means, variances = self.weights.moments(psi[points])
            return means, variances + self._variances[..., None] * bars[points] ** 2

        return self.weights.mixed(moments, np.full(len(psi), self._unbounded))
