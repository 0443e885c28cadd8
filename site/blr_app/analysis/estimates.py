"""Each weight's estimate and interval, from each of the ways of judging it."""

from dataclasses import dataclass

import numpy as np

import blr_core as blr
from blr_app.analysis.analysis import Analysis
from blr_app.data.dataset import Array


@dataclass(frozen=True, eq=False)
class Estimates:
    """`ends` has the rows low and high, and is None where there is a value but no interval.

    NaN stands for one that does not exist, such as the prior of a weight that has none.
    """

    mean: Array
    ends: Array | None

    @classmethod
    def of(cls, weights: blr.Joint | blr.Pointwise, level: float) -> "Estimates":
        return cls(weights.mean, np.array(weights.interval(level)))


def estimates(analysis: Analysis) -> dict[str, Estimates | None]:
    """Return the prior's, the posterior's and least squares'; None for any that does not exist."""
    level, prior = analysis.state.level, analysis.prior
    found: dict[str, Estimates | None] = dict.fromkeys(("prior", "posterior", "least_squares"))
    if not prior.flat:
        found["prior"] = Estimates.of(analysis.fit.in_data_units(prior.belief.weights), level)
    elif stated := analysis.fit.stated:
        numbers = np.full((2, analysis.design.size), np.nan)
        numbers[:, list(stated)] = np.transpose([(p.mean, p.sd) for p in stated.values()])
        reach = blr.quantile((1 + level) / 2) * numbers[1]
        found["prior"] = Estimates(numbers[0], numbers[0] + np.array([-reach, reach]))
    found["posterior"] = Estimates.of(analysis.weights, level)
    return found | {"least_squares": confidence(analysis)}


def confidence(analysis: Analysis, noise_sd: float | None = None) -> Estimates | None:
    """Return least squares with its confidence intervals, given σ or estimating it."""
    if found := analysis.fit.classical(noise_sd):
        return Estimates.of(found, analysis.state.level)
    return None if analysis.least_squares is None else Estimates(analysis.least_squares, None)
