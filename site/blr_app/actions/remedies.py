"""Applying a remedy, in such a way that the fit before it can still be shown."""

import json

from blr_app.actions.request import Action, Changes, Request
from blr_app.analysis import Analysis
from blr_app.state.transition import advance


def _remedy(analysis: Analysis, request: Request) -> Changes:
    from blr_app.analysis.remedies import replaced  # A first visit has no need of it.

    changes = json.loads(request["json"])
    before = replaced(analysis.state, advance(analysis, changes).state)
    views = analysis.state.views
    shown = {"views": list(dict.fromkeys((*views, "remedy")))} if views else {"tab": "remedy"}
    return {**changes, "before": before, **shown}


ACTIONS: dict[str, Action] = {"remedy": _remedy}
