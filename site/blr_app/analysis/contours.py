"""Level curves of a density, as polygons: exact at any zoom, however thin a ridge is.

Each encloses the weights at which the density is at least exp(−r²/2) of its peak, for r from 3
down to ½. For a normal density, r counts SDs. Over a single weight there is one polygon: the
density's outline, with a peak of 1.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

import blr_core as blr
from blr_app.analysis.axis_ranges import Span
from blr_app.data.dataset import Array
from blr_core.inference.heights import Heights

RADII = np.array([3, 2.5, 2, 1.5, 1, 0.5])
_ANGLES = np.linspace(0, 2 * np.pi, 48, endpoint=False)
_CIRCLE = np.array([np.cos(_ANGLES), np.sin(_ANGLES)])
_ENDLESS = 300.0  # An SD of this many frames is drawn as a ridge without end.


@dataclass(frozen=True, eq=False)
class Surface:
    xs: list[Array] | Array
    ys: list[Array] | Array
    level: bool = False

    def meets(self, frame: list[Span]) -> bool:
        """Tell whether the box around the widest curve overlaps the frame."""
        sides = zip((self.xs, self.ys), frame, strict=False)
        return all(len(c) and c[0].min() < high and c[0].max() > low for c, (low, high) in sides)

    def covers(self, frame: list[Span]) -> bool:
        """Tell whether the narrowest curve, which is convex, goes round the whole frame."""
        if self.level or len(frame) == 1 or not len(self.xs):
            return False
        if self.xs[-1].max() < frame[0][1] or self.ys[-1].max() < frame[1][1]:
            return False
        dx = self.xs[-1] - np.repeat(frame[0], 2)[:, None]
        dy = self.ys[-1] - np.resize(frame[1], 4)[:, None]
        turns = dx[:, :-1] * dy[:, 1:] - dy[:, :-1] * dx[:, 1:]
        return bool((turns >= 0).all() or (turns <= 0).all())


def level(frame: list[Span]) -> Surface:
    """Return a surface that is the same everywhere."""
    (left, right), (bottom, top) = frame[0], frame[1] if len(frame) > 1 else (0, 1)
    return Surface([np.array([left, right, right, left])], [np.repeat([bottom, top], 2)], True)


def of_distribution(weights: blr.Joint, frame: list[Span]) -> Surface:
    if len(frame) == 1:
        return _outline(weights.logpdf, weights.mean[0], weights.scale[0], frame[0])
    dof = weights.dof
    radii = RADII if dof is None else np.sqrt(dof * np.expm1(RADII**2 / (dof + 2)))
    return _ellipses(weights.mean, weights.root, radii)


def of_squares(slope: Array, target: Array, origin: Array, frame: list[Span]) -> Surface:
    """Contour exp(−½‖slope @ (w − origin) − target‖²), where `slope` may be short of rank."""
    middle, size = np.array([((low + high) / 2, high - low) for low, high in frame]).T
    if padding := len(frame) - len(slope):
        slope, target = np.pad(slope, ((0, padding), (0, 0))), np.pad(target, (0, padding))
    left, steepness, directions = np.linalg.svd(slope * size)
    steep = steepness > max(1 / _ENDLESS, 1e-13 * steepness[0])
    if not steep.any():
        return level(frame)
    sds = np.where(steep, 1 / np.where(steep, steepness, 1), _ENDLESS)
    offsets = steep * sds * (left.T @ (target - slope @ (middle - origin)))
    axes = size[:, None] * directions.T
    return of_distribution(blr.Joint(middle + axes @ offsets, axes * sds), frame)


def of_ratio(posterior: blr.Joint, prior: blr.Joint, frame: list[Span]) -> Surface:
    """Contour posterior / prior, whose level curves under unknown noise are not ellipses."""
    return of_heights(Heights(lambda w: posterior.logpdf(w) - prior.logpdf(w), posterior), frame)


def of_heights(heights: Heights, frame: list[Span]) -> Surface:
    """Contour any density, by tracing its level curves on a grid."""
    near = heights.near
    if len(frame) == 1:
        return _outline(heights.log, near.mean[0], near.scale[0], frame[0])
    from contourpy import contour_generator  # Only this case pays for the import.

    if heights.grid:
        grid, height = heights.grid
    else:
        corners = np.array([[x, y] for x in frame[0] for y in frame[1]]) - near.mean
        reach = np.abs(corners @ np.linalg.pinv(near.root, rcond=0).T).max(axis=0)
        grid, height = heights.on_grid(1.5 * reach + 9)
    # Depth in SDs is close to linear, so it interpolates well. A deep rim closes every curve.
    depth = np.sqrt(2 * np.minimum(height.max() - height, 1e4))
    depth[[0, -1]] = depth[:, [0, -1]] = 1e3
    tracer = contour_generator(grid[..., 0], grid[..., 1], depth, line_type="Separate")
    curves = [np.asarray(curve) for radius in RADII for curve in tracer.lines(radius)]
    return Surface([curve[:, 0] for curve in curves], [curve[:, 1] for curve in curves])


def _ellipses(centre: Array, root: Array, radii: Array) -> Surface:
    xs, ys = centre[:, None, None] + (root @ _CIRCLE)[:, None] * radii[:, None]
    return Surface(xs, ys)


def _outline(
    log_density: Callable[[Array], Array], near: float, scale: float, span: Span
) -> Surface:
    w = np.sort(np.concatenate([np.linspace(*span, 101), near + scale * np.linspace(-5, 5, 61)]))
    height = np.nan_to_num(log_density(w[:, None]), nan=-1e300)
    return Surface([np.pad(w, 1, mode="edge")], [np.pad(np.exp(height - height.max()), 1)])
