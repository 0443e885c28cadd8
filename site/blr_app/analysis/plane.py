"""Prior, likelihood and posterior over two of the weights, in the data's units.

With more weights, prior and posterior are marginals, and the likelihood has the other weights
(and an unknown σ) integrated out under the prior. So the first two still multiply to the third.
"""

from functools import cached_property, lru_cache

import numpy as np

import blr_core as blr
from blr_app.analysis import contours
from blr_app.analysis.analysis import Analysis
from blr_app.analysis.axis_ranges import Span, around
from blr_app.analysis.contours import Surface
from blr_app.analysis.probe import Rating, has_density, rate
from blr_app.data.dataset import Array
from blr_app.notes import Undefined

_VISIBLE = 300  # A posterior SD under this share of an axis is no more than a dot.
_WIDEST = 12  # Automatic axes reach at most this many posterior SDs from its mean.


@lru_cache(maxsize=1)  # The three surfaces are drawn one after another.
def plane_of(analysis: Analysis) -> "Plane":
    return Plane(analysis)


class Plane:
    def __init__(self, analysis: Analysis) -> None:
        self.analysis = analysis
        self.pair = list(analysis.pair)
        self.stepping = analysis.state.step and analysis.n > 0

    @cached_property
    def _before(self) -> blr.Belief:
        """The prior; or, one point at a time, the posterior before the latest point."""
        analysis = self.analysis
        prior = analysis.prior.belief
        return prior.update(analysis.design.summary(analysis.n - 1)) if self.stepping else prior

    @property
    def _seen(self) -> blr.Summary:
        """The rows that make the likelihood."""
        n = self.analysis.n
        return self.analysis.design.rows(n - 1, n) if self.stepping else self.analysis.summary

    @cached_property
    def _prior(self) -> blr.Joint | None:
        return self._of_pair(self._before) if self._before.proper else None

    @cached_property
    def _posterior(self) -> blr.Joint:
        return self._of_pair(self.analysis.posterior)

    def _of_pair(self, belief: blr.Belief) -> blr.Joint:
        return self.analysis.in_data_units(belief.weights).marginal(self.pair)

    @cached_property
    def rating(self) -> Rating:
        """The heights of the three surfaces over all weights, at the probe."""
        probe = np.array(self.analysis.state.probe)
        return rate(self.analysis, probe, self.analysis.n - 1 if self.stepping else 0)

    def prior(self, frame: list[Span]) -> Surface:
        if self._prior is not None:
            return contours.of_distribution(self._prior, frame)
        if self._before.n:
            raise Undefined("Under a flat prior the earlier points give no distribution yet.")
        return contours.level(frame)

    def posterior(self, frame: list[Span]) -> Surface:
        return contours.of_distribution(self._posterior, frame)

    def likelihood(self, frame: list[Span]) -> Surface:
        analysis = self.analysis
        if analysis.n == 0:
            return contours.level(frame)
        if analysis.state.noise == "known" and analysis.design.size <= 2:
            rows, target, *_ = self._seen.reduced
            slope = analysis.design.to_working(np.eye(len(self.pair)))[:, self.pair]
            sd = analysis.prior.noise_sd
            return contours.of_squares(rows @ slope / sd, target / sd, np.zeros(len(frame)), frame)
        if self._prior is None and self._before.n:
            raise Undefined("This point's likelihood needs a proper prior to average over.")
        if self._prior is None:
            return self.posterior(frame)
        if analysis.state.noise == "known":
            _ = analysis.posterior  # If that cannot be trusted, neither can this.
            return self._known_noise(self._before.weights.mean, self._before.weights.root, frame)
        if not (has_density(self._posterior) and has_density(self._prior)):
            raise Undefined("This ridge is too thin for floating point. Narrow the prior.")
        return contours.of_ratio(self._posterior, self._prior, frame)

    def _known_noise(self, mean: Array, root: Array, frame: list[Span]) -> Surface:
        """Write w = mean + root @ z, turn z so that its head sets the pair, and integrate its tail.

        Working with rows, and never with a difference of precisions, keeps a ridge a true ridge.
        """
        analysis, k = self.analysis, len(self.pair)
        design, (rows, target, *_) = analysis.design, self._seen.reduced
        to_pair = design.to_data[self.pair]
        turn, upper = np.linalg.qr((to_pair @ root).T, mode="complete")
        turned, rest = rows @ root @ turn, design.size - k
        data = np.column_stack([turned[:, k:], turned[:, :k], target - rows @ mean])
        stacked = np.vstack([data / analysis.prior.noise_sd, np.eye(rest, design.size + 1)])
        left = np.asarray(np.linalg.qr(stacked, mode="r"))[rest : rest + k, rest:]
        slope = left[:, :k] @ np.linalg.pinv(upper[:k].T, rcond=0)
        return contours.of_squares(slope, left[:, k], to_pair @ mean, frame)

    @cached_property
    def frame(self) -> list[Span]:
        """A span for each weight, shared by the three surfaces."""
        analysis, zoom = self.analysis, self.analysis.state.zoom
        posterior = None if analysis.trouble else self._posterior
        fixed = analysis.state.weight_range
        if fixed and zoom == "auto" and len(self.pair) == 2:
            frame = [(fixed[0], fixed[1]), (fixed[2], fixed[3])]
            if posterior is None or _shows(frame, posterior):
                return frame
        return [self._span(axis, posterior) for axis in range(len(self.pair))]

    def _span(self, axis: int, posterior: blr.Joint | None) -> Span:
        analysis, zoom = self.analysis, self.analysis.state.zoom
        ends = _ends(self._prior, axis, 3) if self._prior is not None else []
        if posterior is None:
            return around(ends or [-2, 2])
        near = _ends(posterior, axis, 4)
        if zoom == "posterior":
            return around(near)
        marks = (analysis.true_weights, None if self.stepping else analysis.least_squares)
        ends += [w[self.pair[axis]] for w in marks if w is not None and analysis.design.size <= 2]
        reach = _ends(posterior, axis, _WIDEST) if zoom == "auto" else [-np.inf, np.inf]
        return around(np.clip([*ends, *near], reach[0], reach[1]), margin=0.02)


def _ends(weights: blr.Joint, axis: int, scales: float) -> list[float]:
    return [weights.mean[axis] + sign * scales * weights.scale[axis] for sign in (-1, 1)]


def _shows(frame: list[Span], posterior: blr.Joint) -> bool:
    return all(
        low < mean < high and (high - low) / _VISIBLE < scale < 2 * (high - low)
        for (low, high), mean, scale in zip(frame, posterior.mean, posterior.scale, strict=True)
    )
