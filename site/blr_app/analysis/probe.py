"""How prior, likelihood and posterior each rate one choice of weights."""

import math
from dataclasses import dataclass

import numpy as np

import blr_core as blr
from blr_app.analysis.analysis import Analysis
from blr_app.data.dataset import Array


@dataclass(frozen=True, eq=False)
class Rating:
    """Logs of normalised densities, in the data's units; None where there is no such density."""

    log_prior: float | None
    log_likelihood: float | None
    log_posterior: float | None


def rate(analysis: Analysis, weights: Array, earlier: int = 0) -> Rating:
    """The first `earlier` rows count towards the prior, and the rest make the likelihood."""
    design, prior = analysis.design, analysis.prior.belief
    working = design.to_working(weights)
    log_stretch = float(np.log(design.to_data.diagonal()).sum())
    before, rows = prior, analysis.summary
    if earlier:
        before, rows = prior.update(design.summary(earlier)), design.rows(earlier, analysis.n)

    def height(belief: blr.Belief) -> float | None:
        weights = belief.weights
        return float(weights.logpdf(working)) - log_stretch if has_density(weights) else None

    log_prior = height(before) if before.proper else None
    log_posterior = None if analysis.trouble else height(analysis.posterior)
    log_likelihood, error = None, float(rows.squared_error(working))
    if analysis.state.noise == "known":
        log_likelihood = float(rows.log_likelihood(working, analysis.prior.noise_sd))
    elif log_prior is not None and log_posterior is not None:  # σ is integrated out from here on.
        log_likelihood = log_posterior + before.evidence(rows).log - log_prior
    elif analysis.prior.flat and not earlier and error > 0:
        log_likelihood = math.lgamma(rows.n / 2) - rows.n / 2 * math.log(math.pi * error)
    return Rating(log_prior, log_likelihood, log_posterior)


def has_density(weights: blr.Joint) -> bool:
    """Tell whether it has some width in every direction, which rounding can take away."""
    return bool(weights.marginal(range(len(weights.mean))).root.diagonal().all())


def completed(analysis: Analysis, values: dict[int, float]) -> Array:
    """Return all weights, given some: the others are the most probable that go with them."""
    size = analysis.design.size
    weights = np.array(analysis.state.probe or np.zeros(size))
    others = [index for index in range(size) if index not in values]
    if others and not analysis.trouble and has_density(analysis.weights.marginal(list(values))):
        weights[others] = analysis.weights.conditional(values).mean
    weights[list(values)] = list(values.values())
    return weights
