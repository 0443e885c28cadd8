"""The pictures of a whole state. Import this only when they are asked for.

for picture in pictures(analysis):  # or pictures(analysis, ["data", "weights"])
    Path(f"{picture.name}.svg").write_text(picture.svg(), "utf-8")
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from html.parser import HTMLParser
from typing import cast

from blr_app.analysis import Analysis
from blr_app.errors import InputError
from blr_app.exports.svg import Panel, svg
from blr_app.state.names import SURFACES
from blr_app.ui import screen
from blr_app.ui.canvas import Canvas
from blr_app.ui.style import Colour


@dataclass(frozen=True)
class Picture:
    """One plot, under its chart's name, or the surfaces side by side, as "surfaces"."""

    name: str
    panels: tuple[Panel, ...]

    @property
    def description(self) -> str:
        return " ".join(panel.chart.description for panel in self.panels)

    def svg(self, width: float | None = None, height: float | None = None) -> str:
        """Return a standalone SVG. `height` is that of a plot with its axes."""
        up = self.panels[0].chart.shown_axes[1]
        tall = 80 + 20 * len(up.ticks) if up.ticks and not up.label else 340  # A row for each name.
        usual = (300 * len(self.panels), 270) if self.name == "surfaces" else (640, tall)
        return svg(self.panels, width or usual[0], height or usual[1])


def pictures(analysis: Analysis, views: Sequence[str] | None = None) -> list[Picture]:
    """Return each plot of some views, or of those that the state has on screen, in order.

    Slow work is finished first. A view that has no plot in this state gives none.
    """
    names = screen.plan(analysis.state).canvases if views is None else views
    found: dict[str, list[Panel]] = {}
    for name in names:
        for panel in panels(drawn(name, analysis)):
            if name in SURFACES:
                found.setdefault("surfaces", []).append(replace(panel, colour=cast(Colour, name)))
            else:
                found[panel.chart.name] = [panel]
    surfaces = found.get("surfaces", [])
    surfaces.sort(key=lambda panel: list(SURFACES).index(panel.colour))
    if len(surfaces) == len(SURFACES):
        surfaces[1:] = replace(surfaces[1], sign="×"), replace(surfaces[2], sign="∝")
    return [Picture(name, tuple(each)) for name, each in found.items()]


def on_screen(analysis: Analysis, name: str) -> Picture:
    """Return the plot of this name by itself, or for "surfaces" all of those side by side."""
    views = screen.plan(analysis.state).canvases
    if name == "surfaces" and (shown := [view for view in views if view in SURFACES]):
        for picture in pictures(analysis, shown):
            return picture
    for view in views:
        for panel in panels(drawn(view, analysis)):
            if panel.chart.name == name:
                colour = cast(Colour, view) if view in SURFACES else panel.colour
                return Picture(name, (replace(panel, colour=colour),))
    raise InputError("That plot is not on screen.")


def drawn(view: str, analysis: Analysis) -> Canvas:
    """Draw a view on a canvas of its own, with its slow work finished."""
    canvas = Canvas(view)
    canvas.draw(analysis, dragging=False)
    while canvas.busy:
        if canvas.work():
            canvas.draw(analysis, dragging=False)
    return canvas


def panels(canvas: Canvas) -> list[Panel]:
    """Return the charts that a drawn view shows, each under the title that it has there."""
    outline = _Outline()
    outline.feed(canvas.fragment.html)
    return [
        Panel(canvas.charts[name], " ".join(title.split()))
        for name, title in outline.titles.items()
        if name in canvas.charts
    ]


class _Outline(HTMLParser):
    """A view's template decides which charts appear, and gives each figure its heading."""

    def __init__(self) -> None:
        super().__init__()
        self.titles: dict[str, str] = {}
        self._heading, self._in_heading = "", False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._in_heading |= tag in ("h2", "h3")
        if tag in ("figure", "h2", "h3"):
            self._heading = ""
        if name := dict(attrs).get("data-slot"):
            self.titles[name] = self._heading

    def handle_endtag(self, tag: str) -> None:
        self._in_heading &= tag not in ("h2", "h3")

    def handle_data(self, data: str) -> None:
        self._heading += data * self._in_heading
