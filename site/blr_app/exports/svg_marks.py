"""A chart's marks as SVG elements, measured in pixels from the top left of its frame."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any
from xml.etree.ElementTree import Element, SubElement

import numpy as np

from blr_app.analysis.axis_ranges import Span
from blr_app.ui.style import Marker, Style

_NOT_XML = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")
_DIGITS = 1  # A tenth of a pixel is 0.03 mm on paper.

# The strokes of each marker, for a radius of 1.
_MARKERS: dict[Marker, list[list[tuple[float, float]]]] = {
    "square": [[(-1, -1), (1, -1), (1, 1), (-1, 1)]],
    "diamond": [[(0, -1), (2 / 3, 0), (0, 1), (-2 / 3, 0)]],
    "triangle": [[(-1, 0.58), (1, 0.58), (0, -1.15)]],
    "cross": [[(-1, 0), (1, 0)], [(0, -1), (0, 1)]],
    "x": [[(-1, -1), (1, 1)], [(-1, 1), (1, -1)]],
}


def add(
    parent: Element, tag: str, text: str | None = None, /, **attributes: str | float
) -> Element:
    """Add an element. An underscore in an attribute's name stands for a hyphen."""
    child = SubElement(parent, tag)
    child.text = text and _NOT_XML.sub(" ", text)
    for name, value in attributes.items():
        written = _NOT_XML.sub(" ", value) if isinstance(value, str) else f"{round(value, 2):g}"
        child.set(name.replace("_", "-"), written)
    return child


def pixels(values: Any, span: Span, length: float) -> Any:
    return (np.asarray(values, dtype=float) - span[0]) / (span[1] - span[0]) * length


def draw_mark(
    parent: Element, kind: str, style: Style, colour: str, columns: Mapping[str, Any]
) -> None:
    """Draw one of a Chart's kinds of mark, from its columns in pixels."""
    group = add(parent, "g", **_paint(kind, style, colour))
    if kind == "texts":
        for x, y, text in zip(columns["x"], columns["y"], columns["text"], strict=False):
            if np.isfinite(x + y):
                add(group, "text", text, x=x + 2, y=y - 5)
    elif kind == "points":
        centres = np.column_stack(np.broadcast_arrays(columns["x"], columns["y"]))
        _markers(group, centres[np.isfinite(centres).all(axis=1)], style)
    else:
        for xs, ys in _outlines(kind, columns):
            if path := _path(xs, ys, closed=kind not in ("lines", "segments")):
                add(group, "path", d=path)


def _paint(kind: str, style: Style, colour: str) -> dict[str, str | float]:
    if kind == "texts":
        return {"fill": colour}
    line = kind in ("lines", "segments")
    paint: dict[str, str | float] = (
        {"fill": "none"} if line else {"fill": colour, "fill_opacity": style.alpha}
    )
    if opacity := style.alpha if line else 0 if kind == "band" else style.edge:
        paint |= {"stroke": colour, "stroke_opacity": opacity, "stroke_width": style.width}
        paint |= {"stroke_dasharray": "6 4"} if style.dashed else {}
    return paint


def _markers(group: Element, centres: Any, style: Style) -> None:
    """There may be thousands, so their shape is worked out once."""
    radius = style.size / 2
    if style.marker == "circle":
        for x, y in np.round(centres, _DIGITS).tolist():
            SubElement(group, "circle", cx=f"{x:g}", cy=f"{y:g}", r=f"{radius:g}")
        return
    strokes = [np.array(stroke) * radius for stroke in _MARKERS[style.marker]]
    shapes = [_steps(stroke, closed=len(stroke) > 2) for stroke in strokes]
    for starts in np.round(centres[:, None] + [stroke[0] for stroke in strokes], _DIGITS).tolist():
        SubElement(group, "path", d="".join(map(_from, starts, shapes)))


def _outlines(kind: str, c: Mapping[str, Any]) -> Iterable[tuple[Any, Any]]:
    match kind:
        case "band":
            x, low, high = np.broadcast_arrays(c["x"], c["y1"], c["y2"])
            known = np.isfinite(x + low + high)
            return [(np.r_[x[known], x[known][::-1]], np.r_[low[known], high[known][::-1]])]
        case "segments":
            xs, ys = [c["x0"], c["x1"]], [c["y0"], c["y1"]]
        case "boxes":
            xs = [c["left"], c["right"], c["right"], c["left"]]
            ys = [c["bottom"], c["bottom"], c["top"], c["top"]]
        case _:
            return zip(c["xs"], c["ys"], strict=True)
    return zip(np.transpose(xs), np.transpose(ys), strict=True)


def _path(xs: Any, ys: Any, closed: bool) -> str:
    """Write each run of finite points as steps from its first, which is half as long."""
    runs = map(_thinned, _runs(np.column_stack([xs, ys])))
    return "".join(_from(np.round(run[0], _DIGITS), _steps(run, closed)) for run in runs)


def _steps(points: Any, closed: bool) -> str:
    steps = np.round(np.diff(np.round(points, _DIGITS), axis=0), _DIGITS) + 0.0
    return " ".join(f"{step:.9g}" for step in steps.flat) + "z" * closed


def _from(start: Any, steps: str) -> str:
    return f"M{start[0]:.9g} {start[1]:.9g}l{steps}".replace(" -", "-")


def _runs(points: Any) -> Iterator[Any]:
    """A point that is not a number breaks a line, as it does on screen."""
    for run in np.split(points, np.flatnonzero(np.isnan(points).any(axis=1))):
        if len(known := run[~np.isnan(run).any(axis=1)]) > 1:
            yield known


def _thinned(points: Any) -> Any:
    """Drop the points that move a line by less than its rounding (Douglas and Peucker)."""
    kept, pieces = {0, len(points) - 1}, [(0, len(points) - 1)]
    places = points[:, 0] + 1j * points[:, 1]
    while pieces:
        first, last = pieces.pop()
        if last - first < 2:
            continue
        chord, between = places[last] - places[first], places[first + 1 : last] - places[first]
        along = np.clip((between / chord).real, 0, 1) if chord else 0
        distances = np.abs(between - along * chord)
        if distances.max() > 10.0**-_DIGITS:
            kept.add(far := first + 1 + int(distances.argmax()))
            pieces += [(first, far), (far, last)]
    return points[sorted(kept)]
