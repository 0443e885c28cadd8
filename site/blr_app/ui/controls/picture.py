"""The controls of what the plots show."""

from functools import partial

from blr_app.analysis import Analysis, section
from blr_app.analysis.plane import plane_of
from blr_app.data.dataset import Array, Variable
from blr_app.data.typed_cells import as_typed, column_of, read_cell
from blr_app.state import KEYS, State
from blr_app.state.names import LAYERS
from blr_app.ui.controls.forms import (
    Box,
    Control,
    Maker,
    Option,
    ends,
    of_boxes,
    per_weight,
    weight_name,
)
from blr_app.ui.controls.levels import group_box


def case_boxes(analysis: Analysis, case: Array) -> tuple[Box, ...]:
    """Return a box for each input of a case, in its column's own units."""
    return tuple(
        _input(analysis.state, v, float(f"{v.from_model(x):.12g}") if v.logged else x)
        for v, x in zip(analysis.data.inputs, case.tolist(), strict=True)
    )


def _input(state: State, variable: Variable, value: float) -> Box:
    if variable.grouping:
        return group_box(variable, value)
    if column := column_of(state, variable.column):
        return Box(column.name, value, (), as_typed(column, value), partial(read_cell, column))
    return Box(variable.column, value, variable.levels)


def _probe(analysis: Analysis) -> tuple[Box, ...]:
    start = 0.0 if analysis.trouble else [float(f"{w:.6g}") for w in analysis.weights.mean]
    return per_weight(analysis, analysis.state.probe or start)


def _pair(analysis: Analysis) -> Control:
    names = tuple(weight_name(analysis, i) for i in range(analysis.design.size))
    boxes = tuple(map(Box, ("Across", "Up"), analysis.pair, (names, names)))
    return Control(KEYS["pair"], "boxes", boxes=boxes)


def _effect(analysis: Analysis) -> Control:
    axes = {"x_range": None, "y_range": None}
    first = 0 if analysis.state.lead == "answer" else None  # There, left out is the app's choice.
    options = (
        Option(variable.name, {"effect": i or first, **axes}, i == analysis.state.effect)
        for i, variable in enumerate(analysis.data.inputs)
    )
    return Control(KEYS["effect"], "menu", options=tuple(options))


def _layers(analysis: Analysis) -> Control:
    checks = tuple((name, label, name not in analysis.state.hide) for name, label in LAYERS.items())
    return Control(KEYS["hide"], "checks", checks=checks)


CONTROLS: dict[str, Maker] = {
    "pair": _pair,
    "effect": _effect,
    "hide": _layers,
    "at": of_boxes("at", lambda a: case_boxes(a, a.at)),
    "probe": of_boxes("probe", _probe),
    "x_range": of_boxes("x_range", lambda a: ends(section.spans(a)[0])),
    "y_range": of_boxes("y_range", lambda a: ends(section.spans(a)[1])),
    "weight_range": of_boxes("weight_range", lambda a: ends(*(plane_of(a).frame * 2)[:2])),
}
