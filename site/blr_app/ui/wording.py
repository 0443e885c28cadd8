"""Numbers as people read them."""

import math

import numpy as np
from numpy.typing import ArrayLike

from blr_core.errors import counted as counted
from blr_core.errors import quoted as quoted

NEW_GROUP = "a new one"
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def number(value: float | None, digits: int = 4, *, beside: float | None = None) -> str:
    """Round to `digits` significant digits, or to more if the uncertainty `beside` is finer."""
    if value is None or math.isnan(value):
        return "undefined"
    if math.isinf(value):
        return "∞" if value > 0 else "−∞"
    if value and beside and math.isfinite(beside):
        digits = min(15, max(digits, _exponent(value) - _exponent(beside) + 2))
    if 1 <= abs(value) < 1e7:
        digits = max(digits, _exponent(round(value)) + 1)
    text = f"{value + 0.0:{'#' if beside and value else ''}.{digits}g}".removesuffix(".")
    if beside and 1e-6 <= abs(value) < 1e-4:  # So that the two ends of an interval read alike.
        text = f"{value:.{digits - 1 - _exponent(value)}f}"
    text = text.replace(".e", "e").replace("e+0", "e").replace("e+", "e").replace("e-0", "e-")
    return text.replace("-", "−")


def boxed(value: float, digits: int = 12) -> str:
    """Return a number as it stands in a box, ready to be typed over: 8.32e7, not 83200000."""
    value = float(f"{value:.{digits}g}") + 0.0
    plain, power = f"{value:.12g}".replace("e+", "e"), np.format_float_scientific(value, trim="-")
    power = power.replace("e+0", "e").replace("e+", "e").replace("e-0", "e-")
    return power if len(plain) > max(7, len(power)) else plain


def percent(fraction: float) -> str:
    return f"{100 * fraction:.9g}%"


def chance(probability: float) -> str:
    """Return a probability as a percentage, which is never rounded to certainty."""
    doubt = min(probability, 1 - probability)
    if doubt < 0.00005:
        return "> 99.99%" if probability > 0.5 else "< 0.01%"
    return f"{100 * probability:.{2 if doubt < 0.001 else 1 if doubt < 0.1 else 0}f}%"


def shortened(text: str, most: int) -> str:
    """Cut the middle out of a long name: its two ends tell most."""
    return text if len(text) <= most else f"{text[: most // 2]}…{text[-(most - 1) // 2 + 1 :]}"


def level_name(levels: tuple[str, ...], code: float) -> str:
    return levels[int(code)] if code >= 0 else NEW_GROUP


def subscript(index: int) -> str:
    return str(index).translate(_SUBSCRIPTS)


def elided(values: ArrayLike, across: bool, most: int) -> list[list[str]]:
    """Return the cells of a matrix, with dots for its middle past `most` rows or columns."""
    table = np.asarray(values)
    table = table if table.ndim == 2 else table[None] if across else table[:, None]
    rows, columns = (range(n) if n <= most else [*range(most - 2), None, -1] for n in table.shape)
    return [
        [
            "⋱⋮"[j is not None] if i is None else "⋯" if j is None else number(table.item(i, j), 5)
            for j in columns
        ]
        for i in rows
    ]


def _exponent(value: float) -> int:
    return math.floor(math.log10(abs(value)))
