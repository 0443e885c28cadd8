"""A Bokeh plot that a view draws on afresh each time. Only what changed is sent to the page."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from bokeh.models import (
    ColumnDataSource,
    FixedTicker,
    LinearAxis,
    NoOverlap,
    Plot,
    Range1d,
)
from bokeh.models.renderers.glyph_renderer import GlyphRenderer
from numpy.typing import ArrayLike, NDArray

from blr_app.analysis.axis_ranges import Span, round_ticks
from blr_app.ui.style import Style, glyph, styled
from blr_app.ui.tabulate import Listing, listing
from blr_app.ui.wording import shortened

Rows = Sequence[ArrayLike] | NDArray[np.float64]

# A canvas misdraws coordinates in the millions, so marks stop this many axis lengths outside.
_REACH = 2000
_CROWD = 500


@dataclass(frozen=True)
class Axis:
    """`ticks` names places on the axis, such as categories, or the decades of a logarithm."""

    span: Span
    label: str
    ticks: Mapping[float, str] | None = None

    @property
    def labels(self) -> dict[float, str]:
        """The text at each tick."""
        ticks = self.ticks or round_ticks((min(self.span), max(self.span)))
        return {float(place): shortened(text, 21) for place, text in ticks.items()}


@dataclass(eq=False)
class Mark:
    kind: str
    style: Style
    renderer: Any
    columns: Mapping[str, Any]


class Chart:
    """Call `axes`, then one method for each mark, from the bottom up.

    A mark's name identifies it from one drawing to the next. Its label goes in the legend.
    """

    def __init__(self, name: str) -> None:
        self.name = name
        self.description = ""
        self.legend: list[tuple[str, str, Style]] = []
        self.listings: list[Listing] | None = None
        self._hidden: Collection[str] = ()
        self.dragging = False
        self._axes: tuple[Axis, Axis] | None = None
        # BokehJS does not follow a change of glyph, so a mark in another style is another mark.
        self._marks: dict[tuple[str, Style], Mark] = {}
        self._outlines: dict[tuple[str, Style], Rows] = {}
        self._drawn: list[Any] = []
        self._showing: list[Any] = []
        self.plot = Plot(
            name=name,
            x_range=Range1d(),
            y_range=Range1d(),
            below=[_axis(major_label_policy=NoOverlap(min_distance=4))],
            left=[_axis()],
            title=None,
            toolbar_location=None,
            sizing_mode="stretch_both",
            border_fill_color=None,
            min_border_right=12,
            lod_threshold=None,
            tags=styled(outline_line_color="rule", background_fill_color="paper"),
        )

    def begin(self, hidden: Collection[str], dragging: bool, tabulated: bool) -> None:
        self.listings = [] if tabulated else None
        self._hidden, self.dragging, self._drawn, self.legend = hidden, dragging, [], []

    def finish(self) -> None:
        drawn = self._drawn
        if drawn == self._showing:
            return
        self._showing, renderers = drawn, [mark.renderer for mark in self._marks.values()]
        if [r for r in self.plot.renderers if r in drawn] != drawn:
            self.plot.renderers = drawn + [r for r in renderers if r not in drawn]
        for renderer in renderers:
            renderer.visible = renderer in drawn

    def axes(self, x: Axis, y: Axis, description: str, *, hold: bool = True) -> tuple[Span, Span]:
        """Set the axes and the text for screen readers, and return the spans in force.

        Under a drag the spans stay as they were, unless `hold` is off.
        """
        self.description = description
        old = self._axes
        same = old and (old[0].label, old[1].label) == (x.label, y.label)
        if not (same and hold and self.dragging):
            self._axes = (x, y)
            if not old or old[0] != x:
                _set_axis(self.plot.below[0], self.plot.x_range, x, 38)
            if not old or old[1] != y:
                _set_axis(self.plot.left[0], self.plot.y_range, y, 25)
        return self.spans

    @property
    def shown_axes(self) -> tuple[Axis, Axis]:
        assert self._axes is not None, "Call axes before drawing."
        return self._axes

    @property
    def spans(self) -> tuple[Span, Span]:
        x, y = self.shown_axes
        return x.span, y.span

    @property
    def marks(self) -> list[Mark]:
        """What was last drawn, from the bottom up."""
        by_renderer = {mark.renderer: mark for mark in self._marks.values()}
        return [by_renderer[renderer] for renderer in self._drawn]

    def shows(self, name: str) -> bool:
        """Tell whether a layer is wanted, so that a hidden one need not be computed."""
        return name not in self._hidden

    def points(self, name: str, label: str, x: ArrayLike, y: ArrayLike, style: Style) -> None:
        """Under a drag, the few of many points that move are drawn apart, to repaint only those."""
        across, up, mark = self._x(x), self._y(y), self._marks.get((name, style))
        crowd = mark and style.on_top and len(mark.columns["x"]) == len(across) > _CROWD
        if mark and crowd and self.dragging and self.listings is None:
            moved = (across != mark.columns["x"]) | (up != mark.columns["y"])
            if moved.any():
                below = replace(style, on_top=False)
                self._draw("points", f"moving {name}", "", below, x=across[moved], y=up[moved])
                across, up = np.where(moved, np.nan, [across, up])
        self._draw("points", name, label, style, x=across, y=up)

    def line(self, name: str, label: str, x: ArrayLike, y: ArrayLike, style: Style) -> None:
        self.lines(name, label, x, np.array(y, ndmin=2), style)

    def lines(self, name: str, label: str, x: ArrayLike, ys: ArrayLike, style: Style) -> None:
        """Draw each row of `ys` against `x`, which is one row or as many."""
        across, up = np.broadcast_arrays(self._x(x), self._y(ys))
        self._draw("lines", name, label, style, xs=list(across), ys=list(up))

    def paths(self, name: str, label: str, xs: Rows, ys: Rows, style: Style) -> None:
        """Draw lines that differ in length."""
        across, up = list(map(self._x, xs)), list(map(self._y, ys))
        self._draw("lines", name, label, style, xs=across, ys=up)

    def band(
        self, name: str, label: str, x: ArrayLike, low: ArrayLike, high: ArrayLike, style: Style
    ) -> None:
        self._draw("band", name, label, style, x=self._x(x), y1=self._y(low), y2=self._y(high))

    def shapes(self, name: str, label: str, xs: Rows, ys: Rows, style: Style) -> None:
        """Fill polygons. Nested ones, each a little see-through, shade a surface.

        Under a drag, the very same polygons as before are not looked at again.
        """
        mark = self._marks.get((name, style))
        if mark and self.dragging and xs is self._outlines.get((name, style)):
            self._draw("shapes", name, label, style, **mark.columns)
            return
        across, up = (
            list(within(rows)) if isinstance(rows, np.ndarray) else [within(row) for row in rows]
            for within, rows in ((self._x, xs), (self._y, ys))
        )
        self._outlines[name, style] = xs
        self._draw("shapes", name, label, style, xs=across, ys=up)

    def segments(
        self, name: str, label: str, x: Sequence[ArrayLike], y: Sequence[ArrayLike], style: Style
    ) -> None:
        """Join (x[0], y[0]) to (x[1], y[1])."""
        x0, x1, y0, y1 = np.broadcast_arrays(*map(self._x, x), *map(self._y, y))
        self._draw("segments", name, label, style, x0=x0, x1=x1, y0=y0, y1=y1)

    def boxes(
        self, name: str, label: str, x: Sequence[ArrayLike], y: Sequence[ArrayLike], style: Style
    ) -> None:
        """Fill from x[0] to x[1] and from y[0] to y[1]."""
        left, right, bottom, top = np.broadcast_arrays(*map(self._x, x), *map(self._y, y))
        self._draw("boxes", name, label, style, left=left, right=right, bottom=bottom, top=top)

    def texts(
        self, name: str, x: ArrayLike, y: ArrayLike, texts: Sequence[str], style: Style
    ) -> None:
        self._draw("texts", name, "", style, x=self._x(x), y=self._y(y), text=list(texts))

    def _x(self, values: ArrayLike) -> Any:
        return _within(values, self.spans[0])

    def _y(self, values: ArrayLike) -> Any:
        return _within(values, self.spans[1])

    def _draw(self, kind: str, name: str, label: str, style: Style, **columns: Any) -> None:
        if name in self._hidden:
            return
        mark = self._marks.get((name, style))
        if mark is None:
            renderer = GlyphRenderer(
                name=name,
                data_source=ColumnDataSource(data=columns),
                glyph=glyph(kind, style),
                selection_glyph=None,
                nonselection_glyph=None,
                muted_glyph=None,
                level="overlay" if style.on_top else "glyph",
            )
            mark = self._marks[name, style] = Mark(kind, style, renderer, columns)
        elif changed := {k: new for k, new in columns.items() if not _same(mark.columns[k], new)}:
            mark.renderer.data_source.data = mark.columns = {**mark.columns, **changed}
        self._drawn.append(mark.renderer)
        if self.listings is not None and self._axes and kind != "texts":
            title = label or name.replace("_", " ").capitalize()
            x, y = self._axes[0].label or "across", self._axes[1].label or "row"
            self.listings.append(listing(kind, title, columns, x, y))
        if label:
            self.legend.append((kind, label, style))


def _axis(**more: Any) -> LinearAxis:
    return LinearAxis(
        **more,
        ticker=FixedTicker(),  # type: ignore[arg-type]  # Bokeh's stub allows only one kind.
        level="overlay",  # On the upper canvas, which is not painted again when marks move.
        axis_line_color=None,
        minor_tick_line_color=None,
        major_tick_in=0,
        major_tick_out=4,
        axis_label_standoff=3,
        major_label_standoff=3,
        axis_label_text_font_style="normal",
        tags=styled(
            major_tick_line_color="rule",
            major_label_text_color="muted",
            axis_label_text_color="ink",
            major_label_text_font="sans",
            axis_label_text_font="sans",
            major_label_text_font_size="tick-size",
            axis_label_text_font_size="label-size",
        ),
    )


def _set_axis(model: Any, extent: Any, new: Axis, most: int) -> None:
    extent.update(start=float(new.span[0]), end=float(new.span[1]))
    model.axis_label = _plain(shortened(new.label, most))
    labels = new.labels
    model.ticker.ticks = list(labels)
    model.major_label_overrides = {place: _plain(text) for place, text in labels.items()}


def _plain(text: str) -> str:
    """Break the delimiters by which Bokeh takes a label for TeX and fetches MathJax."""
    return text.replace("$", "$\u200b").replace("\\", "\\\u200b")


def _within(values: ArrayLike, span: Span) -> Any:
    reach = _REACH * abs(span[1] - span[0])
    array = np.array(values, dtype=float, ndmin=1, copy=None)
    return np.minimum(np.maximum(array, min(span) - reach), max(span) + reach)


def _same(old: Any, new: Any) -> bool:
    if old is new:
        return True
    if isinstance(new, list):
        return len(old) == len(new) and all(map(_same, old, new))
    return bool(old == new) if isinstance(new, str) else bool(old.tobytes() == new.tobytes())
