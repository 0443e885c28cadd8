"""Ends for axes: round numbers, so that small changes in what is drawn leave them still."""

import math

import numpy as np
from numpy.typing import ArrayLike

from blr_app.ui.wording import number

Span = tuple[float, float]


def around(*values: ArrayLike, margin: float = 0.05) -> Span:
    """Return a span that holds every finite value, with a margin, and is never empty."""
    found = np.concatenate([np.ravel(np.asarray(value, dtype=float)) for value in values])
    found = found[np.isfinite(found)]
    low, high = (float(found.min()), float(found.max())) if found.size else (-1.0, 1.0)
    size = max(abs(low), abs(high))
    pad = max(margin * (high - low), 1e-12 * size) if high > low else size / 2
    pad = pad if pad > 1e-150 else 1.0
    low, high = low - pad, high + pad
    step = 10.0 ** math.floor(math.log10((high - low) / 8))
    return tidy(math.floor(low / step) * step), tidy(math.ceil(high / step) * step)


def tidy(value: float) -> float:
    """Drop the last digits, in which 3 × 0.1 differs from 0.3."""
    return float(f"{value:.15g}")


def to_pixel(value: float, span: Span) -> float:
    """Round a place that a pointer gave to the digits that a pointer can mean."""
    return round(float(value), 3 - math.floor(math.log10(span[1] - span[0]) + 0.5)) + 0.0


def round_ticks(span: Span) -> dict[float, str]:
    """Name a few round places on an axis: fewer where their labels are long."""
    size, length = max(-span[0], span[1]), span[1] - span[0]
    rough = length / (6 if length > 0.02 and size < min(1e5, 300 * length) else 4)
    power = 10.0 ** math.floor(math.log10(rough))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor > rough)
    places = (i * step for i in range(math.ceil(span[0] / step), math.floor(span[1] / step) + 1))
    digits = 2 + math.ceil(math.log10(size / step))
    return {place: number(place, digits) for place in places}


def decades(span: Span) -> dict[float, str]:
    """Name whole numbers on an axis that holds base-10 logarithms."""
    low, high = math.ceil(span[0]), math.floor(span[1])
    powers = range(low, high + 1, 1 + (high - low) // 7)
    return {p: f"{10.0**p:g}" if abs(p) <= 3 else f"1e{p}".replace("-", "−") for p in powers}
