"""The evidence as a surface over the prior SD and the noise SD, both as base-10 logarithms."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from contourpy import contour_generator

import blr_core as blr
from blr_app.analysis.analysis import Analysis
from blr_app.analysis.axis_ranges import Span
from blr_app.analysis.contours import Surface
from blr_app.data.dataset import Array
from blr_core.inference.shrinkage import about_prior, usual_weight

_DROPS = (1, 3, 10, 30, 100, 300, 1000, 10_000, 100_000)


@dataclass(frozen=True)
class Peak:
    """A maximum of the evidence. `boundary` explains one that lies where an SD falls to zero."""

    prior_sd: float
    noise_sd: float
    log_evidence: float
    boundary: str | None


@dataclass(frozen=True, eq=False)
class EvidenceSurface:
    """`contours` lie `drops` below the frame's highest log evidence. The best peak is first."""

    frame: tuple[Span, Span]
    contours: Surface
    drops: list[float]
    peaks: list[Peak]


def frame(analysis: Analysis) -> tuple[Span, Span]:
    """Return the SDs that the data make plausible, widened by whole decades to the current ones."""
    about, prior = about_prior(analysis.fit), analysis.prior
    weight, noise = math.log10(usual_weight(about) / prior.unit), math.log10(about.y_scale)
    across = _holding((weight - 2, weight + 2), prior.sd)
    return across, _holding((noise - 1.5, noise + 0.7), prior.noise_sd)


def signature(analysis: Analysis) -> tuple[object, ...]:
    """Return all that the surface depends on, besides its frame."""
    model = analysis.model
    return analysis.design, analysis.n, replace(model.conjugate, sd=()), model.noise_dof


def survey(analysis: Analysis, least: tuple[Span, Span]) -> Iterator[EvidenceSurface | None]:
    """Work out the surface in steps, over a frame that holds `least` and the peaks."""
    about, unit, dof = about_prior(analysis.fit), analysis.prior.unit, analysis.model.noise_dof
    best = blr.best_evidence(about, noise_dof=dof)
    yield None
    bars = analysis.data.log_errors(slice(analysis.n))  # The summary is of rows divided by them.
    peaks = [
        Peak(
            (each.weight_sd or unit) / unit, each.noise_sd, each.log_evidence - bars, each.boundary
        )
        for each in (best, best.other)
        if each
    ]
    across, up = least
    for peak in (peak for peak in peaks if not peak.boundary):
        across = _holding(_holding(across, peak.prior_sd * 10), peak.prior_sd / 10)
        up = _holding(up, peak.noise_sd / 2)
    x, y = np.linspace(*across, 71), _finer_near(math.log10(best.noise_sd), up, analysis.n)
    height = blr.evidence_surface(about, unit * 10**x, 10**y, noise_dof=dof)
    yield None
    drops = [float(drop) for drop in _DROPS if drop <= max(30, analysis.n)]
    if not best.boundary and (gap := float(np.nanmax(height)) - best.log_evidence) > 1:
        drops = sorted({*drops, round(gap + 0.3, 1)})  # So that a local maximum has its ring.
    yield EvidenceSurface((across, up), _contours(x, y, height, drops), drops, peaks)


def _holding(span: Span, value: float | None) -> Span:
    place = span[0] + 1 if value is None else min(max(math.log10(value), -30), 30)
    below, above = math.ceil(span[0] - place + 0.1), math.ceil(place - span[1] + 0.1)
    return span[0] - max(below, 0), span[1] + max(above, 0)


def _finer_near(centre: float, span: Span, n: int) -> Array:
    """N points fix log σ to about 1/√N, so an even grid would step over the peak."""
    centre, width = min(max(centre, span[0]), span[1]), 1 / math.sqrt(n)
    ends = np.arcsinh((np.array(span) - centre) / width)
    places: Array = centre + width * np.sinh(np.linspace(ends[0], ends[1], 71))
    return places


def _contours(x: Array, y: Array, height: Array, drops: list[float]) -> Surface:
    # The root of the drop is close to linear near a peak. A deep rim closes every curve.
    depth = np.sqrt(np.nanmax(height) - np.nan_to_num(height, nan=-1e300))
    x, y = (np.concatenate([[v[0] - 1], v, [v[-1] + 1]]) for v in (x, y))
    depth = np.pad(depth, 1, constant_values=2 * math.sqrt(drops[-1]))
    tracer = contour_generator(x, y, depth, line_type="Separate")
    curves = [np.asarray(c) for drop in reversed(drops) for c in tracer.lines(math.sqrt(drop))]
    return Surface([curve[:, 0] for curve in curves], [curve[:, 1] for curve in curves])
