"""A lesson's states, opened by the app's own code so that a wrong one fails the build."""

import math
from collections.abc import Callable
from urllib.parse import quote

from blr_app.analysis import Analysis
from blr_app.data import store
from blr_app.errors import InputError
from blr_app.state import State
from blr_app.state.names import SURFACES
from blr_app.state.plots import PLOTS
from blr_app.state.state import split
from blr_app.state.transition import advance, arrive

FOLDER = "lessons/"
Fetch = Callable[[str], tuple[str, bytes]]
"""From the name of a file beside the lesson to its path in FOLDER and its contents."""

# Pixels that a view takes in a figure 640 wide, and in one 360 wide.
_HEIGHTS = {"numbers": (118, 135), "exercise": (205, 250)}
_LARGE_VIEW = (640, 1000)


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


def data_height(state: State) -> int:
    """The data plot gives way to other views, so that the whole figure fits a laptop's screen."""
    return 320 if state.views == ("data",) else 215


def heights(analysis: Analysis) -> tuple[int, int]:
    """Return the room to keep for a figure, on a desktop and on a phone, before Python arrives."""
    state, views = analysis.state, analysis.state.views or ()
    parts = [(12, 12), *[(60, 80)] * len(analysis.notes)]
    for view in views:
        if plots := sum(PLOTS[name].view == view for name in state.only):
            parts.append(((268 + 18 * (plots > 1)) * math.ceil(plots / 2), 280 * plots))
        elif view == "data":
            parts.append((data_height(state) + 50, data_height(state) + 78))
        elif view not in SURFACES:
            parts.append(_HEIGHTS.get(view, _LARGE_VIEW))
    if surfaces := len(SURFACES.keys() & views):
        parts.append((272, 237 * surfaces + 50 + 20 * bool(state.probe)))
    controls = 3 if state.controls is None else len(state.controls)
    parts.append((70 * math.ceil((controls + state.step) / 2), 80 * controls + 46 * state.step))
    return sum(wide for wide, _ in parts), sum(narrow for _, narrow in parts)
