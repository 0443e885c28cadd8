"""The two kernels along the input shown, between the chosen case and every other."""

from functools import cached_property

import numpy as np
from contourpy import contour_generator

from blr_app.analysis.analysis import Analysis
from blr_app.analysis.axis_ranges import Span
from blr_app.analysis.contours import Surface
from blr_app.analysis.section import Section, drawn_rows
from blr_app.data.dataset import Array
from blr_core.inference.kernels import equivalent_kernel, prior_kernel

_MOST_ACROSS = 160
_LEVELS = np.linspace(0.05, 0.95, 7)


class Kernels:
    def __init__(self, analysis: Analysis, span: Span, rough: bool = False) -> None:
        across = Section(analysis, span, rough)
        self.x, self._cases = across.x, across.cases
        self._fit, self._chosen = analysis.fitted, analysis.at[None]
        self._along = analysis.state.effect
        self.at = float(analysis.at[self._along])

    @cached_property
    def prior(self) -> Array:
        return prior_kernel(self._fit, self._chosen, self._cases).ravel()

    @cached_property
    def prior_map(self) -> tuple[float, Surface, Surface]:
        """The largest prior covariance of two heights, and where it is positive and negative."""
        some = np.linspace(0, len(self.x) - 1, min(len(self.x), _MOST_ACROSS)).astype(np.intp)
        x, covariance = self.x[some], prior_kernel(self._fit, self._cases[some], self._cases[some])
        most = float(np.abs(covariance).max())
        return most, shades(x, covariance, most), shades(x, -covariance, most)

    @cached_property
    def equivalent(self) -> Array:
        return equivalent_kernel(self._fit, self._chosen, self._cases).ravel()

    @property
    def says(self) -> tuple[Array, Array]:
        """Each drawn point's input, and what its y is multiplied by in the chosen case's mean."""
        rows = self._fit.x[drawn_rows(self._fit.n)]
        return rows[:, self._along], equivalent_kernel(self._fit, self._chosen, rows).ravel()


def shades(x: Array, height: Array, most: float) -> Surface:
    """Return nested polygons, each over where the height passes one more share of `most`."""
    if len(x) < 2 or not most:
        return Surface([], [])
    tracer = contour_generator(x, x, height / most, fill_type="OuterOffset")
    polygons = [
        _with_holes(np.asarray(points), np.asarray(offsets))
        for level in _LEVELS
        for points, offsets in zip(*tracer.filled(level, 2), strict=True)
    ]
    return Surface([each[:, 0] for each in polygons], [each[:, 1] for each in polygons])


def _with_holes(points: Array, offsets: Array) -> Array:
    """Go back to the start after each ring, so that one outline leaves its holes unfilled."""
    if len(offsets) == 2:
        return points
    return np.insert(points, offsets[1:].astype(np.intp), points[0], axis=0)
