"""How a mark looks. Colours are named here and defined once, in the figure's stylesheet."""

from dataclasses import dataclass
from typing import Any, Literal

from bokeh.models import MultiLine, Quad, Scatter, Segment, Text, VArea
from bokeh.models.glyph import Glyph
from bokeh.models.glyphs import Patches

Group = Literal["group-1", "group-2", "group-3", "group-4", "group-5", "group-6"]
Colour = Literal["prior", "likelihood", "posterior", "prediction", "probe", "ink", "muted", Group]
Marker = Literal["circle", "square", "diamond", "triangle", "cross", "x"]


@dataclass(frozen=True)
class Style:
    """`alpha` is the opacity of a line or a fill. An outline has `width` and the opacity `edge`.

    Marks `on_top` have a canvas of their own, which is not painted again when the others move.
    """

    colour: Colour
    alpha: float = 1.0
    width: float = 2.0
    dashed: bool = False
    edge: float = 0.0
    marker: Marker = "circle"
    size: float = 7.0
    on_top: bool = False


def styled(**variables: str) -> list[Any]:
    """Return Bokeh tags which tell the page to fill properties from its CSS variables."""
    return [f"{name}:--{variable}" for name, variable in variables.items()]


def glyph(kind: str, style: Style) -> Glyph:
    stroke: dict[str, Any] = {
        "line_width": style.width,
        "line_dash": [6, 4] if style.dashed else [],
    }
    line: dict[str, Any] = stroke | {
        "line_alpha": style.alpha,
        "tags": styled(line_color=style.colour),
    }
    area: dict[str, Any] = stroke | {"fill_alpha": style.alpha, "line_alpha": style.edge}
    area["tags"] = styled(fill_color=style.colour, line_color=style.colour)
    match kind:
        case "lines":
            return MultiLine(xs="xs", ys="ys", **line)
        case "segments":
            return Segment(x0="x0", x1="x1", y0="y0", y1="y1", **line)
        case "points":
            return Scatter(x="x", y="y", marker=style.marker, size=style.size, **area)
        case "shapes":
            return Patches(xs="xs", ys="ys", **area)
        case "boxes":
            return Quad(left="left", right="right", bottom="bottom", top="top", **area)
        case "band":
            fill = styled(fill_color=style.colour)
            return VArea(x="x", y1="y1", y2="y2", fill_alpha=style.alpha, tags=fill)
        case _:
            font = styled(text_color=style.colour, text_font="sans", text_font_size="tick-size")
            return Text(x="x", y="y", text="text", x_offset=2, y_offset=-3, tags=font)
