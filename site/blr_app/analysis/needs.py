"""What a view can need of a fit. Each returns None, or else says what is lacking and offers it.

A view lists these in its `NEEDS`, and `Canvas.draw` shows the first unmet one in the view's place.
"""

from collections.abc import Callable

from blr_app.analysis import offers
from blr_app.analysis.analysis import Analysis
from blr_app.notes import Note

Need = Callable[[Analysis], Note | None]


def posterior(analysis: Analysis) -> Note | None:
    return analysis.trouble


def built(analysis: Analysis) -> Note | None:
    return analysis.unbuilt


def points(analysis: Analysis) -> Note | None:
    if analysis.n:
        return None
    more = {"n": len(analysis.data)} if len(analysis.data) else {}
    return Note("This needs points, and none has been seen.", "See all points" * bool(more), more)


def informative_points(analysis: Analysis) -> Note | None:
    if analysis.n and not analysis.summary.rank:
        return Note("This needs points that bear on the weights, and none of those seen does.")
    return points(analysis)


def conjugate(analysis: Analysis) -> Note | None:
    if analysis.model.is_conjugate:
        return None
    text = "This follows the textbook's conjugate model, in which one normal prior scales with σ."
    return Note(text, *offers.without(offers.extras(analysis)))


def one_sd(analysis: Analysis) -> Note | None:
    if analysis.prior.sd is not None or analysis.prior.flat or not analysis.model.is_conjugate:
        return conjugate(analysis)
    return Note("This needs a prior with one SD for all weights.", "Use one SD", {"prior_sd": 1})


def equal_noise(analysis: Analysis) -> Note | None:
    if analysis.data.errors is None:
        return None
    text = "This takes every point to have the same noise, and these have error bars."
    return Note(text, "Ignore the error bars", {"errors": ""})
