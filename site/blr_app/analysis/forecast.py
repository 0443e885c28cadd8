"""The distribution of a new observation: as a surface over x, and at the chosen x."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

import blr_core as blr
from blr_app.analysis.analysis import Analysis
from blr_app.analysis.axis_ranges import Span
from blr_app.analysis.section import plug_in
from blr_app.data.dataset import Array
from blr_core.inference.heights import density_bands

_SHADES = (np.arange(10) + 0.3) / 10


def shades(prediction: blr.Pointwise) -> tuple[Array, Array]:
    """Return the bands at evenly spaced densities. They fade where the prediction is vague."""
    return density_bands(prediction, _SHADES)


@dataclass(frozen=True, eq=False)
class Forecast:
    """y = wᵀψ(x) + ε at x = `analysis.at`."""

    analysis: Analysis

    @cached_property
    def curve(self) -> blr.Pointwise:
        return self.analysis.curve(self.analysis.at[None])

    @cached_property
    def noise(self) -> blr.Pointwise:
        """For a mixture, only its scale has a meaning: what the noise adds to the curve's."""
        if self.analysis.model.is_conjugate:
            return blr.Pointwise([0.0], [self.analysis.fit.typical_noise], self.curve.dof)
        added = np.maximum(self.prediction.scale**2 - self.curve.scale**2, 0)
        return blr.Pointwise([0.0], np.sqrt(added))

    @cached_property
    def prediction(self) -> blr.Pointwise:
        return self.analysis.predict(self.analysis.at[None])

    @property
    def plug_in(self) -> blr.Pointwise:
        return plug_in(self.analysis, self.curve)

    @property
    def share_of_weights(self) -> float:
        """The part of the predictive variance that doubt about the weights accounts for."""
        return min(float((self.curve.scale[0] / self.prediction.scale[0]) ** 2), 1.0)

    @cached_property
    def draws(self) -> Array:
        """Rows of (wᵀψ(x), ε). Under unknown noise the two of a row share a drawn σ."""
        state = self.analysis.state
        if not self.analysis.model.is_conjugate:
            from blr_core.inference.mixed_predictions import observations

            return observations(self.curve, self.prediction, state.draws, state.seed)
        scales = np.array([self.curve.scale[0], self.noise.scale[0]])
        standard = _standard_draws(state.seed, state.draws, self.curve.dof)
        return np.asarray(standard * scales + [self.curve.mean[0], 0.0])

    def pile(self, span: Span, bins: int = 48) -> tuple[Array, Array]:
        """Return the edges and heights of a histogram of the draws, on the scale of a density."""
        edges = np.linspace(*span, bins + 1)
        counts = np.diff(np.searchsorted(np.sort(self.draws.sum(axis=1)), edges))
        return edges, counts * bins / (len(self.draws) * (span[1] - span[0]))


@lru_cache(maxsize=4)
def _standard_draws(seed: int, count: int, dof: float | None) -> Array:
    return blr.Joint(np.zeros(2), np.eye(2), dof).sample(count, seed)
