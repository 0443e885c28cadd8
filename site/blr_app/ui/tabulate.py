"""What a plot draws, as a few small tables, for those who cannot see it or want the numbers."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

_MOST_ROWS = 40
_ALONG_A_CURVE = 9
_MOST_CURVES = 8


@dataclass(frozen=True)
class Listing:
    title: str
    heads: tuple[str, ...]
    rows: list[list[float]]


def listing(kind: str, title: str, drawn: Mapping[str, Any], x: str, y: str) -> Listing:
    """Tabulate one mark. `x` and `y` are the axes' labels."""
    extents = (f"{x}, from", f"{x}, to", f"{y}, from", f"{y}, to")
    heads: tuple[str, ...]
    match kind:
        case "points":
            heads, columns, most = (x, y), [drawn["x"], drawn["y"]], _MOST_ROWS
        case "band":
            heads, columns, most = (x, *extents[2:]), list(drawn.values()), _ALONG_A_CURVE
        case "lines" if all(np.array_equal(xs, drawn["xs"][0]) for xs in drawn["xs"]):
            curves = drawn["ys"][:_MOST_CURVES]
            names = [y] if len(curves) == 1 else [f"{y}, {i + 1}" for i in range(len(curves))]
            heads, columns, most = (x, *names), [*drawn["xs"][:1], *curves], _ALONG_A_CURVE
        case "lines" | "shapes":
            ends = [(drawn[key], end) for key in ("xs", "ys") for end in (np.min, np.max)]
            heads, most = extents, _MOST_ROWS
            columns = [[end(curve) for curve in curves] for curves, end in ends]
        case _:
            heads, columns, most = extents, list(drawn.values()), _MOST_ROWS
    rows = np.array(columns, ndmin=2).T
    if len(rows) > most:
        title += f" ({most} of {len(rows):,} values)"
        rows = rows[np.linspace(0, len(rows) - 1, most).round().astype(int)]
    return Listing(title, heads, rows.tolist())
