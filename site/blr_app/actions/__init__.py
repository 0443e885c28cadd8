"""What the page can ask for. An action returns changes to the state; a query returns a value.

An action whose name starts with "type" comes from a text box. If its value is refused, the message
names the box by its label, and not by its key.
"""

from blr_app.actions import (
    files,
    pointing,
    priors,
    questions,
    remedies,
    rows,
    settings,
    sharing,
    terms,
)
from blr_app.actions.request import Action, Query
from blr_app.analysis.results import results
from blr_app.state.transition import Typed


def _typed(action: Action) -> Action:
    return lambda analysis, request: Typed(action(analysis, request))


ACTIONS: dict[str, Action] = settings.ACTIONS | pointing.ACTIONS | questions.ACTIONS | files.ACTIONS
ACTIONS |= priors.ACTIONS | terms.ACTIONS | rows.ACTIONS | remedies.ACTIONS
ACTIONS |= {name: _typed(action) for name, action in ACTIONS.items() if name.startswith("type")}
QUERIES: dict[str, Query] = {"results": lambda analysis, request: results(analysis)} | files.QUERIES
QUERIES |= rows.QUERIES | sharing.QUERIES | questions.QUERIES
