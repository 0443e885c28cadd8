"""A lesson's states, opened by the app's own code so that a wrong one fails the build."""

from collections.abc import Callable
from urllib.parse import quote

from blr_app.analysis import Analysis
from blr_app.data import store
from blr_app.errors import InputError
from blr_app.state import State
from blr_app.state.plots import PLOTS
from blr_app.state.state import split
from blr_app.state.transition import advance, arrive
from blr_app.teaching.exercise import MOST_BY_HAND, fresh

FOLDER = "lessons/"
Fetch = Callable[[str], tuple[str, bytes]]
"""From the name of a file beside the lesson to its path in FOLDER and its contents."""


def opened(text: str, fetch: Fetch, start: Analysis | None = None) -> Analysis:
    """Open a state, or make it as changes to `start`. A table is named from the lesson's folder."""
    keys = split(text)
    if "file" in keys:
        raise InputError("file names a reader's own table. Give a lesson's table as data=NAME.")
    address, content = start.state.data if start else None, None
    if keys.get("data"):
        address = ",".join(keys["data"])
    if address:
        path, content = fetch(address.removeprefix(FOLDER))
        address = FOLDER + path
    if keys.get("data") and address:
        keys["data"] = [address]
    try:
        with store.supplied(address, content):
            if start:
                return advance(start, {name: items or None for name, items in keys.items()})
            parts = (f"{name}={','.join(map(quote, items))}" for name, items in keys.items())
            return arrive(State.parse("&".join(parts)), None)
    finally:
        store.keep_only([])  # The file may have been edited before it is next asked for.


def figure(text: str, fetch: Fetch) -> Analysis:
    usual = "" if "views" in split(text) else "&views=data"
    analysis = opened(text + usual, fetch)
    for name in analysis.state.only:
        if PLOTS[name].view not in (analysis.state.views or ()):
            raise InputError(f"only has {name}, which needs {PLOTS[name].view} among the views.")
    return analysis


def exercise(text: str, fetch: Fetch) -> Analysis:
    keys = split(text)
    if "question" not in keys:
        raise InputError("An exercise needs the step to ask for, such as question=mean.")
    usual = {"views": "exercise", "controls": ""}
    analysis = figure(text + "".join(f"&{k}={v}" for k, v in usual.items() if k not in keys), fetch)
    if "exercise" not in (analysis.state.views or ()):
        raise InputError("An exercise needs exercise among its views.")
    return analysis


def check_homework(analysis: Analysis) -> None:
    """Refuse an exercise that cannot be given to each student with other numbers, to keep."""
    state = analysis.state
    if state.y is None or analysis.n > MOST_BY_HAND:
        raise InputError(f"A homework's exercise needs x and y, with up to {MOST_BY_HAND} points.")
    if state.controls != () or state.views != ("exercise",):
        raise InputError("A homework's exercise can have no controls, and no other views.")
    fresh(analysis)
