"""A figure as it stands before Python arrives: its own markup, with a picture in each plot's slot.

Under the figure's own stylesheet this takes exactly the room that the live figure will.
"""

import re

from markupsafe import Markup

from blr_app.analysis import Analysis
from blr_app.exports.svg import Panel, svg
from blr_app.state import State
from blr_app.state.names import SURFACES
from blr_app.ui.canvas import Canvas
from blr_app.ui.chart import Chart
from blr_app.ui.figure import Figure

_SLOT = re.compile(r'<\w+[^>]*\sdata-slot="([^"]+)"[^>]*>')
_WIDE, _NARROW = 616, 350  # A figure's inner width on a desktop, and on a phone.
_SURFACE = (340, 185)


def data_height(state: State) -> int:
    """The data plot gives way to other views, so that the whole figure fits a laptop's screen."""
    return 320 if state.views == ("data",) else 215


def still(analysis: Analysis) -> Markup:
    figure = Figure(analysis)
    while figure.busy:
        figure.work()

    def view(canvas: Canvas) -> str:
        def plot(slot: re.Match[str]) -> str:
            chart = canvas.charts[slot[1]]
            return slot[0] + _pictures(chart, *_sizes(canvas, analysis.state))

        return _SLOT.sub(plot, canvas.fragment.html)

    page = figure.html
    return Markup(_SLOT.sub(lambda slot: slot[0] + view(figure.canvases[slot[1]]), page))


def _pictures(chart: Chart, widths: tuple[int, int], height: int) -> str:
    """One for a desktop and one for a phone, of which still.css shows the one that suits."""
    drawn = (svg([Panel(chart)], w, height, legend=False, themed=True) for w in widths)
    return "".join(dict.fromkeys(drawn))


def _sizes(canvas: Canvas, state: State) -> tuple[tuple[int, int], int]:
    """Return about the size of a view's plots. A picture is scaled to fit its slot."""
    if canvas.name in SURFACES:
        share = _WIDE // len(SURFACES.keys() & set(state.views or ())) - 16
        return (min(share, _SURFACE[0]), _SURFACE[0]), _SURFACE[1]
    beside = len(_SLOT.findall(canvas.fragment.html)) > 1
    height = data_height(state) if canvas.name == "data" else 215 if state.only else 250
    return (_WIDE // 2 - 8 if beside else _WIDE, _NARROW), height
