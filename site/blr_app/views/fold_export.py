"""The ways to take a fit away."""

from blr_app.analysis import Analysis, needs
from blr_app.data.store import is_own_table
from blr_app.ui.canvas import Canvas


def draw(analysis: Analysis, canvas: Canvas) -> dict[str, object]:
    working = not (needs.conjugate(analysis) or needs.equal_noise(analysis))
    return {"private": is_own_table(analysis.state), "working": working}
