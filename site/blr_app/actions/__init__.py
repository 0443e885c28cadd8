"""What the page can ask for. An action returns changes to the state; a query returns a value."""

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

ACTIONS: dict[str, Action] = settings.ACTIONS | pointing.ACTIONS | questions.ACTIONS | files.ACTIONS
ACTIONS |= priors.ACTIONS | terms.ACTIONS | rows.ACTIONS | remedies.ACTIONS
QUERIES: dict[str, Query] = {"results": lambda analysis, request: results(analysis)} | files.QUERIES
QUERIES |= rows.QUERIES | sharing.QUERIES | questions.QUERIES
