"""The log densities at the probe, of the surfaces that are on screen."""

from blr_app.analysis import Analysis
from blr_app.analysis.plane import plane_of
from blr_app.state.names import SURFACES
from blr_app.ui.canvas import Canvas


def draw(analysis: Analysis, canvas: Canvas) -> dict[str, object]:
    plane = plane_of(analysis)
    shown = [name for name in SURFACES if name in (analysis.state.views or ())] or SURFACES
    logs = {name: getattr(plane.rating, f"log_{name}") for name in shown}
    complete = len(logs) == len(SURFACES) and None not in logs.values()
    return {
        "logs": logs,
        "log_evidence": plane.update.log_evidence if complete else None,
        "earlier": plane.update.earlier,
    }
