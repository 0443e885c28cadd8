"""Each weight's estimate and interval, from each of the ways of judging it."""

from dataclasses import dataclass

import numpy as np

import blr_core as blr
from blr_app.analysis.analysis import Analysis
from blr_app.data.dataset import Array


@dataclass(frozen=True, eq=False)
class Estimates:
    """`ends` has the rows low and high, and is None where there is a value but no interval."""

    mean: Array
    ends: Array | None

    @classmethod
    def of(cls, weights: blr.Joint, level: float) -> "Estimates":
        return cls(weights.mean, np.array(weights.interval(level)))


def estimates(analysis: Analysis) -> dict[str, Estimates | None]:
    """Return the prior's, the posterior's and least squares'; None for any that does not exist."""
    level, prior = analysis.state.level, analysis.prior
    found: dict[str, Estimates | None] = dict.fromkeys(("prior", "posterior", "least_squares"))
    if not prior.flat:
        found["prior"] = Estimates.of(analysis.in_data_units(prior.belief.weights), level)
    found["posterior"] = Estimates.of(analysis.weights, level)
    if analysis.classical is not None:
        found["least_squares"] = Estimates.of(analysis.classical, level)
    elif analysis.least_squares is not None:
        found["least_squares"] = Estimates(analysis.least_squares, None)
    return found
