"""What sliders, boxes, menus and buttons do."""

import json
import re

from blr_app.actions.priors import slid
from blr_app.actions.request import Action, Changes, Request
from blr_app.analysis import Analysis
from blr_app.data.store import TABLE_KEYS
from blr_app.errors import InputError
from blr_app.state.bases import POWERS
from blr_app.ui import controls
from blr_app.ui.typed import read_number


def _set(analysis: Analysis, request: Request) -> Changes:
    """A script's changes, or a button's, which come as JSON in its data-json."""
    changes = json.loads(request["json"]) if "json" in request else request.get("changes")
    if not isinstance(changes, dict):
        raise InputError("set needs an object of keys and values, such as {prior_sd: 0.5}.")
    return changes


def _choose(analysis: Analysis, request: Request) -> Changes:
    return controls.control(request["key"], analysis).options[int(request["value"])].changes


def _slide(analysis: Analysis, request: Request) -> Changes:
    value = float(request["value"])
    value = float(f"{10**value:.3g}") if "log" in request else value
    return slid(analysis, value) if request["key"] == "prior_sd" else {request["key"]: value}


def _type(analysis: Analysis, request: Request) -> Changes:
    """One box: a key's only number, or the `index`th of its numbers. Empty removes the key."""
    key, text = request["key"], request["value"].strip()
    if key == "where" and not text and analysis.state.put({key: None}).where:
        return {key: ""}  # Removing the key would bring back the scenario's condition.
    if key in ("formula", "where", "errors"):
        return {key: text or None}
    if not text and "index" in request and key in ("prior_mean", "prior_sd"):
        text = "0" if key == "prior_mean" else repr(analysis.wide_sd)  # The other boxes stay.
    if not text or text in ("flat", "evidence", "normal", "estimated"):
        return {key: text or None}
    if key == "level" and text.endswith("%"):
        return {key: read_number(text[:-1]) / 100}
    if "index" not in request:
        return {key: read_number(text)}
    boxes, index = controls.control(key, analysis).boxes, int(request["index"])
    numbers, value = [box.value for box in boxes], boxes[index].read(text)
    if key == "pair" and value in numbers:  # Choosing the other axis's weight swaps the two.
        numbers[1 - index] = numbers[index]
    numbers[index] = value
    if key == "at" and index == analysis.state.effect and not _on_the_axis(analysis, value):
        return {key: numbers, "x_range": None, "y_range": None}  # A click may have held them.
    return {key: numbers}


def _on_the_axis(analysis: Analysis, value: float) -> bool:
    state = analysis.state
    if state.x_range is None:
        return True
    low, high = map(analysis.data.inputs[state.effect].from_model, state.x_range)
    return low <= value <= high


def _type_matrix(analysis: Analysis, request: Request) -> Changes:
    cells = re.findall(r"[^\s,;\[\]()]+", request["value"])
    return {request["key"]: [read_number(cell) for cell in cells] or None}


def _switch(analysis: Analysis, request: Request) -> Changes:
    return {request["key"]: request["value"]}


def _toggle(analysis: Analysis, request: Request) -> Changes:
    """Put a name into a key's list, or take it out."""
    key, item = request["key"], request["item"]
    names = getattr(analysis.state, key) or ()
    changed = [name for name in names if name != item] if item in names else [*names, item]
    if key == "basis" and not changed:
        raise InputError("The model needs at least one basis. Tick another one first.")
    if key == "inputs" and not changed:
        raise InputError("The model needs at least one input. Tick another one first.")
    if key == "basis" and item in POWERS and item in changed:
        changed = [item, *(name for name in changed if name not in POWERS)]
    return {key: None if key == "unfold" and not changed else changed}


def _tabulate(analysis: Analysis, request: Request) -> Changes:
    return {"tabulate": None if analysis.state.tabulate == request["plot"] else request["plot"]}


def _reset(analysis: Analysis, request: Request) -> Changes:
    """Go back to the scenario, or to the defaults of the user's table as it is now read."""
    state = analysis.state
    return {"scenario": state.scenario} | {
        k: state.given[k] for k in TABLE_KEYS if k in state.given
    }


def _step(analysis: Analysis, request: Request) -> Changes:
    return {"n": min(max(analysis.n + int(request["by"]), 0), len(analysis.data))}


ACTIONS: dict[str, Action] = {
    "set": _set,
    "choose": _choose,
    "slide": _slide,
    "type": _type,
    "type_matrix": _type_matrix,
    "switch": _switch,
    "toggle": _toggle,
    "tabulate": _tabulate,
    "reset": _reset,
    "step": _step,
}
