"""The probe: one choice of weights, to be rated by prior, likelihood and posterior."""

import numpy as np

from blr_app.analysis.analysis import Analysis
from blr_app.data.dataset import Array
from blr_core.inference.update import Rating, Update, has_density


def rate(analysis: Analysis, weights: Array) -> Rating:
    if analysis.model.is_conjugate:
        return Update(analysis.fit).rate(weights)
    if analysis.unbuilt:
        return Rating(None, None, None)
    from blr_core.inference.mixed_update import MixedUpdate

    return MixedUpdate(analysis.fit, analysis.pair).rate(weights)


def completed(analysis: Analysis, values: dict[int, float]) -> Array:
    """Return all weights, given some: the others are the most probable that go with them."""
    size = analysis.design.size
    weights = np.array(analysis.state.probe or np.zeros(size))
    others = [index for index in range(size) if index not in values]
    if others and not analysis.trouble and has_density(analysis.weights.marginal(list(values))):
        weights[others] = analysis.weights.conditional(values).mean
    weights[list(values)] = list(values.values())
    return weights
