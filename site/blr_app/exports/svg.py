"""Drawn charts as a standalone SVG. Import this only when a picture is asked for.

svg([Panel(chart)])                                         # one plot, with its legend
svg([Panel(prior, "Prior"), Panel(posterior, "Posterior")])  # side by side
"""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, tostring

import numpy as np

from blr_app.analysis.axis_ranges import Span
from blr_app.exports.svg_marks import add, draw_mark, pixels
from blr_app.ui.chart import Axis, Chart
from blr_app.ui.style import Colour, Style
from blr_app.ui.wording import shortened

_TICK, _LABEL, _LEGEND, _LINE = 11, 13, 12, 19  # Sizes of type, and the height of its lines.
_SIGN, _SWATCH = 22, 25
_ACROSS = {"x", "xs", "x0", "x1", "left", "right"}

Colours = Mapping[str, str]


@dataclass(frozen=True)
class Panel:
    """A chart under its title. `sign`, such as ×, stands between it and the panel before."""

    chart: Chart
    title: str = ""
    colour: Colour = "ink"
    sign: str = ""


def svg(
    panels: Sequence[Panel],
    width: float = 640,
    height: float = 320,
    *,
    legend: bool = True,
    themed: bool = False,
) -> str:
    """Return the panels side by side, over one legend, as a file or for use inside HTML.

    `height` is that of a plot with its axes; titles and the legend add to it. The picture is
    light, on white. A `themed` one is for inside our own pages, and follows their theme.
    """
    colours = {name: f"var(--{name})" for name in palette()} if themed else palette()
    root = add(Element(""), "svg", xmlns="http://www.w3.org/2000/svg", role="img")
    add(root, "title", " ".join(panel.chart.description for panel in panels))
    if not themed:
        add(root, "rect", width="100%", height="100%", fill="white")
    page = add(root, "g", font_family=colours["sans"], font_size=_TICK, fill=colours["ink"])
    top = (_LINE + 4) * any(panel.title for panel in panels)
    each = (width - _SIGN * sum(bool(panel.sign) for panel in panels)) / len(panels)
    left = 0.0
    for panel in panels:
        if panel.sign:
            sign = _text(page, panel.sign, left + _SIGN / 2 - 3, top + height / 2 - 12, 20)
            sign.set("fill", colours["muted"])
            left += _SIGN
        _panel(add(page, "g", transform=f"translate({left:g} {top})"), panel, each, height, colours)
        left += each
    bottom = top + height
    if legend:
        bottom = _legend(page, [panel.chart for panel in panels], width, bottom, colours)
    root.attrib |= {"width": f"{width:g}", "height": f"{bottom:g}"}
    root.set("viewBox", f"0 0 {width:g} {bottom:g}")
    return tostring(root, encoding="unicode")


@cache
def palette() -> Colours:
    """Return the light theme's value of each variable in the palette, by its name."""
    text = (Path(__file__).parents[1] / "ui" / "palette.css").read_text("utf-8")
    found = re.findall(r"--([\w-]+): (?:light-dark\((#\w+)|([^;]+))", text)
    return {name: light or value for name, light, value in reversed(found)}


def _panel(group: Element, panel: Panel, width: float, height: float, colours: Colours) -> None:
    x, y = panel.chart.shown_axes
    up = _ticks(y)
    left = round(max(map(_length, up.values()), default=0)) + 9 + _LINE * bool(y.label)
    wide, high = max(round(width - left - 12), 1), round(height - 27 - _LINE * bool(x.label))
    frame = add(group, "g", transform=f"translate({left} 6)")
    if panel.title:
        title = _text(frame, panel.title, wide / 2, -12, _LABEL + 1, room=wide + 24)
        title.attrib |= {"font-weight": "600", "fill": colours[panel.colour]}
    clip = f"frame-{panel.chart.name}-{wide}-{high}"  # Pictures that share an id share its shape.
    add(add(frame, "clipPath", id=clip), "rect", width=wide, height=high)
    inside = add(frame, "g", clip_path=f"url(#{clip})", stroke_linejoin="round")
    across_span, up_span = x.span, (y.span[1], y.span[0])
    for mark in sorted(panel.chart.marks, key=lambda mark: mark.style.on_top):
        columns = {
            name: _placed(column, *((across_span, wide) if name in _ACROSS else (up_span, high)))
            for name, column in mark.columns.items()
            if name != "text"
        }
        colour = colours[mark.style.colour]
        draw_mark(inside, mark.kind, mark.style, colour, {**mark.columns, **columns})
    rules = add(frame, "g", fill="none", stroke=colours["edge"], stroke_width=0.75)
    add(rules, "rect", width=wide, height=high)
    labels = add(frame, "g", fill=colours["muted"])
    end = -np.inf
    for place, text in sorted((pixels(p, across_span, wide), t) for p, t in _ticks(x).items()):
        add(rules, "path", d=f"M{place:.1f} {high}v4")
        half = _length(text) / 2
        middle = min(place, wide + 12 - half)
        if middle - half > end:  # A label that would run into the last one is left out.
            add(labels, "text", text, x=middle, y=high + 16, text_anchor="middle")
            end = middle + half + 2
    end = -np.inf
    for place, text in sorted((pixels(p, up_span, high), t) for p, t in up.items()):
        add(rules, "path", d=f"M0 {place:.1f}h-4")
        if place > end:
            add(labels, "text", text, x=-7, y=place + 4, text_anchor="end")
            end = place + _TICK - 1
    _text(frame, x.label, wide / 2, high + 34, _LABEL, room=wide + 24)
    _text(frame, y.label, -high / 2, 13 - left, _LABEL, room=high).set("transform", "rotate(-90)")


def _placed(column: Any, span: Span, length: float) -> Any:
    if isinstance(column, list):
        return [pixels(row, span, length) for row in column]
    return pixels(column, span, length)


def _ticks(axis: Axis) -> dict[float, str]:
    low, high = sorted(axis.span)
    return {place: text for place, text in axis.labels.items() if low <= place <= high}


def _legend(
    page: Element, charts: Sequence[Chart], width: float, top: float, colours: Colours
) -> float:
    """Draw each label once, in as many lines as it takes, and return where the last one ends."""
    styles: dict[str, dict[Style, str]] = {}
    for chart in charts:
        for kind, label, style in reversed(chart.legend):
            # What follows ": drag" in a label tells what a pointer can do, which paper cannot.
            styles.setdefault(label.partition(": drag")[0], {})[style] = kind
    x, y = 8.0, top + _LINE / 2 + 2
    for label, looks in styles.items():
        text = _fitted(label, _LEGEND, width - _SWATCH - 16)
        length = _SWATCH + _length(text, _LEGEND) + 20 * (len(looks) - 1)
        if x > 8 and x + length > width:
            x, y = 8, y + _LINE
        for place, (style, kind) in enumerate(looks.items()):
            draw_mark(page, kind, style, colours[style.colour], _swatch(kind, x + 20 * place, y))
        start = x + _SWATCH + 20 * (len(looks) - 1)
        add(page, "text", text, x=start, y=y + 4, font_size=_LEGEND)
        x += length + 12
    return y + _LINE / 2 + 3 if styles else top


def _swatch(kind: str, x: float, y: float) -> dict[str, Any]:
    """Return the columns of a small sample of any kind of mark."""
    left, right, top, bottom = x, x + 19, y - 6, y + 6
    match kind:
        case "points":
            return {"x": [x + 10], "y": [y]}
        case "lines":
            return {"xs": [[left, right]], "ys": [[y, y]]}
        case "segments":
            return {"x0": [left], "x1": [right], "y0": [y], "y1": [y]}
        case "band":
            return {"x": [left, right], "y1": bottom, "y2": top}
        case "boxes":
            return {"left": [left], "right": [right], "bottom": [bottom], "top": [top]}
        case _:
            return {"xs": [[left, right, right, left]], "ys": [[top, top, bottom, bottom]]}


def _text(
    parent: Element, text: str, x: float, y: float, size: int, room: float = np.inf
) -> Element:
    """Centre some text on x. It is set smaller to fit its room, and then loses its middle."""
    size = int(np.clip(room / (_length(text, 1) or 1), _TICK - 1, size))
    fitted = _fitted(text, size, room)
    return add(parent, "text", fitted, x=x, y=y, font_size=size, text_anchor="middle")


def _fitted(text: str, size: int, room: float) -> str:
    length = _length(text, size)
    return text if length <= room else shortened(text, max(int(len(text) * room / length), 5))


def _length(text: str, size: int = _TICK) -> float:
    """Estimate a text's width generously, since the reader's font is not known."""
    return size * sum(map(_ems, text))


def _ems(letter: str) -> float:
    if unicodedata.east_asian_width(letter) in "WF" or letter in "mwMW%":
        return 1.0
    return 0.36 if letter in " .,:;'()fijlrtI" else 0.7 if letter.isupper() else 0.62
