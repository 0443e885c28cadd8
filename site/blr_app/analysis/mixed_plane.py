"""The three surfaces of a fit that is not conjugate, whose contours need not be ellipses."""

from functools import cached_property

import numpy as np

import blr_core as blr
from blr_app.analysis import contours
from blr_app.analysis.axis_ranges import Span
from blr_app.analysis.contours import Surface
from blr_app.analysis.plane import Plane
from blr_app.data.dataset import Array
from blr_app.notes import Undefined
from blr_core.inference.heights import Heights
from blr_core.inference.mixed_update import Density, MixedUpdate
from blr_core.inference.update import has_density


class MixedPlane(Plane):
    @cached_property
    def _prior(self) -> blr.Joint | None:
        return None if self.analysis.unbuilt else self.update.prior(self.pair)

    @cached_property
    def update(self) -> MixedUpdate:  # type: ignore[override]
        if self.analysis.unbuilt:
            raise Undefined("This model is not built, so it has no surfaces.")
        return MixedUpdate(self.analysis.fit, self.pair, self.earlier)

    def prior(self, frame: list[Span]) -> Surface:
        if self.earlier:
            if self.update.before is None:
                raise Undefined("The earlier points give no distribution yet.")
            return _surface(self.update.before.posterior, frame)
        if self._prior is None and len(self.update.stated[0]):
            return contours.of_squares(*self.update.stated, np.zeros(len(self.pair)), frame)
        return super().prior(frame)

    def posterior(self, frame: list[Span]) -> Surface:
        self._require_density()
        return _surface(self.update.posterior, frame)

    def likelihood(self, frame: list[Span]) -> Surface:
        if self.analysis.n == 0:
            return contours.level(frame)
        self._require_density()
        if self.update.likelihood is None:
            raise Undefined("This point's likelihood needs a proper prior to average over.")
        return _surface(self.update.likelihood, frame)

    def peak(self, name: str) -> Array | None:
        """A mixture's mean is not its peak, nor is least squares that of any other likelihood."""
        analysis = self.analysis
        if analysis.trouble or not self._has_density:
            return None
        if name == "posterior":
            return _peak(self.update.posterior)
        if self.stepping or analysis.n == 0:
            return None
        if analysis.model.plain_noise and analysis.design.size <= 2:
            return super().peak(name)
        return _peak(self.update.likelihood)

    def _before_any_point(self, fit: blr.Fit) -> blr.Joint | None:
        return MixedUpdate(fit, self.pair).prior(self.pair)

    @cached_property
    def _has_density(self) -> bool:
        return has_density(self._posterior)

    def _require_density(self) -> None:
        if not self._has_density:
            raise Undefined("This ridge is too thin for floating point. Narrow the prior.")


def _surface(density: Density, frame: list[Span]) -> Surface:
    if isinstance(density, Heights):
        return contours.of_heights(density, frame)
    return contours.of_distribution(density, frame)


def _peak(density: Density | None) -> Array | None:
    if isinstance(density, Heights):
        return density.peak
    return None if density is None else density.mean
