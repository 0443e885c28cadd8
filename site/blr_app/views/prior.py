"""The prior over two weights; one point at a time, the posterior before the latest point."""

from blr_app.analysis import Analysis
from blr_app.analysis.plane import plane_of
from blr_app.ui.canvas import Canvas
from blr_app.ui.wording import counted
from blr_app.views.surface import draw_surface


def draw(analysis: Analysis, canvas: Canvas) -> dict[str, object]:
    plane, state = plane_of(analysis), analysis.state
    stated = (analysis.prior.sd, *state.pick(("prior_mean", "prior_sd", "prior_cov", "priors")))
    if not state.step and canvas.rests((*stated, state.probe)):
        return {}
    remark = f"after {counted(analysis.n - 1, 'point')}" if plane.stepping else ""
    return draw_surface(analysis, canvas, "prior", plane.prior, ("truth", "probe"), remark)
