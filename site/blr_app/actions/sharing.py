"""What the Share dialog asks: which choices it has, and the states that they lead to."""

from blr_app.actions.request import Query, Request
from blr_app.analysis import Analysis
from blr_app.data.scenarios import SCENARIOS
from blr_app.data.store import table_name
from blr_app.errors import InputError
from blr_app.state import State
from blr_app.state.bases import BASES
from blr_app.state.keys import CONTROLS, VERSION
from blr_app.state.names import ANSWER_VIEWS, SURFACES, SURFACES_TAB, VIEWS
from blr_app.views.controls import MAIN

_USUAL_CONTROLS = (*MAIN, "step", "basis", "degree")
_UNANSWERED = {"answer": None, "earlier": None, "worked": None}


def _choices(analysis: Analysis, request: Request) -> object:
    """Return the boxes to tick, with those ticked that match what is on screen."""
    state = analysis.state
    views = state.views or ("data", *SURFACES, _result_tab(state) or "")
    controls = MAIN if state.controls is None else state.controls
    if state.lead == "answer" and not state.views:
        surfaces = SURFACES if state.tab in SURFACES_TAB else ()
        views = ("data", *ANSWER_VIEWS, *surfaces, _result_tab(state) or "")
        controls = controls if surfaces else state.controls or ()
    idle = _idle_settings(state) - set(controls)
    usual = [key for key in _USUAL_CONTROLS if key not in idle]
    others = {key: label for key, label in CONTROLS.items() if key not in (*usual, *idle)}
    return {
        "views": [(name, label, name in views) for name, label in VIEWS.items()],
        "controls": [(key, CONTROLS[key], key in controls) for key in usual],
        "others": [(key, label, key in controls) for key, label in others.items()],
        "table": table_name(state) if state.file else None,
    }


def _idle_settings(state: State) -> set[str]:
    """The settings of bases that are not in use, whose controls would do nothing."""
    every = {key for family in BASES.values() for key in family.settings}
    if state.formula:
        return every | {"basis"}
    return every - {key for name in _with_a_degree(state).basis for key in BASES[name].settings}


def _with_a_degree(state: State) -> State:
    """The same model, with a straight line as a polynomial, whose degree a reader can raise."""
    if "linear" not in state.basis:
        return state
    basis = ["polynomial" if name == "linear" else name for name in state.basis]
    return state.changed({"basis": basis, "degree": 1})


def _share(analysis: Analysis, request: Request) -> object:
    """Return the state for an embed, a link and a file. Only `rows` lets a loaded table in."""
    from blr_app.exports.points import as_points

    state = linked = analysis.state
    if not request["views"]:
        raise InputError("Tick at least one view.")
    obstacle = None
    if state.file and request["rows"]:
        try:
            linked = as_points(analysis).changed({"tab": _result_tab(state)})
        except InputError as error:
            obstacle = str(error)
    embed = _cut_down(linked, request)
    subject = "your data" if state.own_data else SCENARIOS[state.scenario].title
    return {
        "embed": _text(embed),
        "link": _text(linked if request["whole"] else embed),
        "file": _text(state if request["whole"] else _cut_down(state, request)),
        "title": f"Bayesian linear regression: {subject}",
        "obstacle": obstacle,
    }


def _result_tab(state: State) -> str | None:
    """Columns opens by itself for each table, and means nothing without that table."""
    return None if state.tab == "columns" else state.tab


def _cut_down(state: State, request: Request) -> State:
    """The tab is kept only so that the way back to the whole explorer opens on a chosen view."""
    views, controls = request["views"], request["controls"]
    return (_with_a_degree(state) if "degree" in controls else state).changed(
        {
            "views": views,
            "lead": state.given.get("lead") or (state.lead if state.file or state.data else None),
            "controls": None if tuple(controls) == MAIN else controls,
            "tab": state.given.get("tab") if state.tab in views else None,
            "unfold": None,
        }
    )


def _text(state: State) -> str:
    """A state for someone else, who is to meet an exercise unanswered.

    The version goes last, since mail and chat programs drop a link's final "=" or ".".
    """
    return f"{state.changed(_UNANSWERED | {'v': None}).text}&v={VERSION}".removeprefix("&")


QUERIES: dict[str, Query] = {"share_choices": _choices, "share": _share}
