"""Prior, likelihood and posterior as surfaces over two of the weights, in the data's units."""

from functools import cached_property, lru_cache

import numpy as np

import blr_core as blr
from blr_app.analysis import contours
from blr_app.analysis.analysis import Analysis
from blr_app.analysis.axis_ranges import Span, around
from blr_app.analysis.contours import Surface
from blr_app.analysis.section import in_the_end
from blr_app.data.dataset import Array
from blr_app.notes import Undefined
from blr_core.inference.update import Rating, Update, has_density

_VISIBLE = 300  # A posterior SD under this share of an axis is no more than a dot.
_WIDEST = 12  # Automatic axes reach at most this many posterior SDs from its mean.
_WIDEST_IN_A_LECTURE = 20  # The same, of the last posterior, for axes that serve every step.


@lru_cache(maxsize=1)  # The three surfaces are drawn one after another.
def plane_of(analysis: Analysis) -> "Plane":
    if analysis.model.is_conjugate:
        return Plane(analysis)
    from blr_app.analysis.mixed_plane import MixedPlane

    return MixedPlane(analysis)


class Plane:
    def __init__(self, analysis: Analysis) -> None:
        self.analysis = analysis
        self.pair = list(analysis.pair)
        self.stepping = analysis.state.step and analysis.n > 0
        self.earlier = analysis.n - 1 if self.stepping else 0

    @cached_property
    def update(self) -> Update:
        return Update(self.analysis.fit, self.earlier)

    def peak(self, name: str) -> Array | None:
        """Return where the surface "likelihood" or "posterior" is highest, if at one place."""
        analysis = self.analysis
        if name == "posterior":
            return None if analysis.trouble else analysis.weights.mean[self.pair]
        best = analysis.plotted_least_squares
        return None if best is None else best[self.pair]

    @cached_property
    def _prior(self) -> blr.Joint | None:
        return self.update.prior(self.pair)

    @cached_property
    def _posterior(self) -> blr.Joint:
        return self.analysis.weights.marginal(self.pair)

    @cached_property
    def rating(self) -> Rating:
        """The heights of the three surfaces over all weights, at the probe."""
        return self.update.rate(np.array(self.analysis.state.probe))

    def prior(self, frame: list[Span]) -> Surface:
        if self._prior is not None:
            return contours.of_distribution(self._prior, frame)
        if self.update.earlier:
            raise Undefined("Under a flat prior the earlier points give no distribution yet.")
        return contours.level(frame)

    def posterior(self, frame: list[Span]) -> Surface:
        return contours.of_distribution(self._posterior, frame)

    def likelihood(self, frame: list[Span]) -> Surface:
        if self.analysis.n == 0:
            return contours.level(frame)
        if squares := self.update.squares(self.pair):
            if len(self.pair) < self.analysis.design.size:
                _ = self.analysis.posterior  # If that cannot be trusted, neither can this.
            return contours.of_squares(*squares, frame)
        if self._prior is None and self.update.earlier:
            raise Undefined("This point's likelihood needs a proper prior to average over.")
        if self._prior is None:
            return self.posterior(frame)
        if not (has_density(self._posterior) and has_density(self._prior)):
            raise Undefined("This ridge is too thin for floating point. Narrow the prior.")
        return contours.of_ratio(self._posterior, self._prior, frame)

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
        lecturing = zoom == "auto" and (analysis.state.step or analysis.state.present)
        held = self._for_every_step() if lecturing else None
        if held and (posterior is None or _shows(held, posterior)):
            return held
        return [self._span(axis, posterior) for axis in range(len(self.pair))]

    def _for_every_step(self) -> list[Span] | None:
        """Return axes that do not depend on the points seen: from the prior to the last step."""
        end = in_the_end(self.analysis)
        if end.trouble:
            return None
        first, last = self._before_any_point(end.fit), end.weights.marginal(self.pair)
        frame = []
        for axis in range(len(self.pair)):
            reach = _ends(last, axis, _WIDEST_IN_A_LECTURE)
            ends = reach if first is None else _ends(first, axis, 3)
            frame.append(
                around(np.clip(ends, reach[0], reach[1]), _ends(last, axis, 4), margin=0.02)
            )
        return frame

    def _before_any_point(self, fit: blr.Fit) -> blr.Joint | None:
        return Update(fit).prior(self.pair)

    def _span(self, axis: int, posterior: blr.Joint | None) -> Span:
        analysis, zoom = self.analysis, self.analysis.state.zoom
        ends = _ends(self._prior, axis, 3) if self._prior is not None else []
        if posterior is None:
            return around(ends or [-2, 2])
        near = _ends(posterior, axis, 4)
        if zoom == "posterior":
            return around(near)
        marks = (analysis.true_weights, None if self.stepping else analysis.plotted_least_squares)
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
