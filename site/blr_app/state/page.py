"""What the page leads with, and what it draws, where a state leaves that open."""

import blr_core as blr
from blr_app.data.store import is_own_table
from blr_app.state.keys import KEYS
from blr_app.state.names import ANSWER_VIEWS
from blr_app.state.state import State


def leads_with_answer(state: State) -> bool:
    if state.lead:
        return state.lead == "answer"
    return is_own_table(state) if state.views is None else bool(ANSWER_VIEWS.keys() & state.views)


def compares_terms(state: State) -> bool:
    """Tell whether a ranking of models is part of the analysis: it is open, or has been used."""
    used = state.given.keys() & {"candidates", "effect_scale", "model_prior"}
    return state.ranking and (bool(used) or "models" in (state.views or (state.tab,)))


def choices(state: State, data: blr.Rows) -> dict[str, object]:
    """The answer shows the rows as they are, across an input that is not a group."""
    if not leads_with_answer(state):
        return {}
    chosen = {
        "lead": "answer",
        "adjusted": False,
        "hide": (*KEYS["hide"].default, "samples"),
        "effect": data.discrete.index(False) if False in data.discrete else 0,
    }
    return {key: value for key, value in chosen.items() if key not in state.values}
