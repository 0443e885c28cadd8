"""The control for a state key: its form follows from the key's kind, and its value from the state.

templates/controls_macros.html draws it.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from blr_app.analysis import Analysis, section
from blr_app.analysis.design import domain
from blr_app.analysis.plane import plane_of
from blr_app.data import roles
from blr_app.data.scenarios import SCENARIOS
from blr_app.data.store import has_table, is_own_table, table_name, table_of
from blr_app.state import KEYS, State
from blr_app.state.keys import Key
from blr_app.state.kinds import SWITCH
from blr_app.state.names import LAYERS
from blr_app.ui.wording import boxed, subscript


@dataclass(frozen=True, eq=False)
class Option:
    label: str
    changes: dict[str, object]
    chosen: bool
    group: str = ""


@dataclass(frozen=True)
class Box:
    """One of a key's several numbers. With `levels` it is chosen from a menu."""

    label: str
    value: float
    levels: tuple[str, ...] = ()


@dataclass(frozen=True)
class Track:
    low: float
    high: float
    step: float
    log: bool = False


@dataclass(frozen=True, eq=False)
class Control:
    """`form` names the macro that draws it, which reads the fields that it needs."""

    key: Key[Any]
    form: str
    text: str = ""
    position: float = 0.0
    track: Track | None = None
    options: tuple[Option, ...] = ()
    boxes: tuple[Box, ...] = ()
    checks: tuple[tuple[str, str, bool], ...] = ()
    hint: str = ""
    colour: str = "ink"


def control(name: str, analysis: Analysis) -> Control:
    if name in _PARTICULAR:
        return _PARTICULAR[name](analysis)
    key, value = KEYS[name], getattr(analysis.state, name)
    kind = key.kind
    if kind is SWITCH:
        return Control(key, "switch", position=value)
    if kind.choices and isinstance(value, tuple):
        checks = tuple((item, label, item in value) for item, label in kind.choices.items())
        return Control(key, "checks", checks=checks)
    if kind.choices:
        options = (Option(label, {name: v}, v == value) for v, label in kind.choices.items())
        return Control(key, "menu", options=tuple(options))
    if kind.bounds and kind.bounds[1] <= 10_000:
        step = 1 if isinstance(key.default, int) else 0.01
        return Control(key, "slider", boxed(value), value, Track(*kind.bounds, step))
    return Control(key, "box", "" if value is None else boxed(value))


def _logarithmic(name: str, text: str, value: float | None, low: float, high: float) -> Control:
    """A slider between two powers of ten, widened to hold its value. None sits at the far end."""
    position = high if value is None else math.log10(value)
    low, high = min(low, math.floor(position)), max(high, math.ceil(position))
    track = Track(min(max(low, -30), 29), max(min(high, 30), -29), 0.01, log=True)
    return Control(KEYS[name], "slider", text, position, track)


def _decade(value: float) -> int:
    return round(math.log10(value))


def _n(analysis: Analysis) -> Control:
    return Control(
        KEYS["n"], "slider", str(analysis.n), analysis.n, Track(0, len(analysis.data), 1)
    )


def _steepest(analysis: Analysis) -> int:
    """Return the power of ten that a weight may reach if an input is tiny, or far from zero."""
    data, state = analysis.data, analysis.state
    stretch = np.max(np.hypot(1, data.centres[:-1]) / data.sds[:-1])
    degree = state.degree if "polynomial" in state.basis else 1
    return round(math.log10(data.sds[-1]) + degree * math.log10(stretch))


def _prior_sd(analysis: Analysis) -> Control:
    state, prior = analysis.state, analysis.prior
    size = _decade(math.hypot(analysis.data.sds[-1], analysis.data.centres[-1]))
    size = 0 if state.scale == "standard" else size
    steep = _steepest(analysis) if state.own_data and state.scale == "raw" else size
    text = "flat" if prior.flat else "varies" if prior.sd is None else boxed(prior.sd, 4)
    start = State({"scenario": state.scenario}).prior_sd  # Stays within reach once it is left.
    usual = -30 if isinstance(start, str) or state.own_data else _decade(start[0])
    high = max(size + 2, steep + 2, usual)
    slider = _logarithmic("prior_sd", text, prior.sd, min(size, 0) - 2, high)
    hint = "Chosen by the evidence." if state.prior_sd == "evidence" and prior.sd else ""
    hint += " In standard units." if state.scale == "standard" and not prior.flat else ""
    boxes: tuple[Box, ...] = ()
    if not isinstance(state.prior_sd, str):
        boxes = _per_weight(analysis, state.prior_sd)
    return replace(slider, colour="prior", hint=hint, boxes=boxes)


def _noise_sd(analysis: Analysis) -> Control:
    state, sd = analysis.state, analysis.prior.noise_sd
    if state.flat and state.noise == "unknown":
        text = (
            "not yet estimated" if analysis.trouble else f"{boxed(analysis.noise_sd, 4)}, estimated"
        )
        return Control(KEYS["noise_sd"], "reading", text, colour="likelihood")
    size = _decade(analysis.data.sds[-1])
    hint = "Chosen by the evidence." if state.noise_sd == "evidence" else ""
    hint += " A guess, which the data revise." if state.noise == "unknown" else ""
    slider = _logarithmic("noise_sd", boxed(sd, 4), sd, size - 2, size + 1)
    return replace(slider, colour="likelihood", hint=hint)


def _length(name: str, parts: Callable[[int], int]) -> Callable[[Analysis], Control]:
    """A length along x which, left out, is the domain cut into so many parts."""

    def make(analysis: Analysis) -> Control:
        state = analysis.state
        low, high = domain(state, analysis.data, state.effect)
        value = getattr(state, name) or (high - low) / parts(state.count)
        size = _decade(high - low)
        return _logarithmic(name, boxed(value, 4), value, size - 2, size + 1)

    return make


def _prior_form(analysis: Analysis) -> Control:
    """Not a key of its own: a menu of the ways in which prior_sd and prior_cov can be given."""
    state, prior, size = analysis.state, analysis.prior, analysis.design.size
    listed = not isinstance(state.prior_sd, str) and state.prior_cov is None
    sd = float(f"{prior.sd or 1:.4g}")
    sds = np.full(size, state.prior_sd if listed else sd)
    base = analysis.weak_prior if prior.flat else {}
    each = listed and len(state.prior_sd) > 1
    cov = {k: v for k, v in base.items() if k != "prior_sd"} | {
        "prior_cov": np.diag(sds**2).tolist()
    }
    options = (
        Option("One SD for all", {"prior_sd": sd} | base, listed and not each),
        Option("An SD for each", base | {"prior_sd": sds.tolist()}, each),
        Option("Full covariance", cov, state.prior_cov is not None),
        Option("By the evidence", base | {"prior_sd": "evidence"}, not listed and bool(prior.sd)),
        Option("Flat", {"prior_sd": "flat"}, prior.flat),
    )
    return Control(_PRIOR_FORM, "menu", options=options)


def _noise_form(analysis: Analysis) -> Control:
    state = analysis.state
    sd = float(f"{min(max(analysis.noise_sd, 1e-30), 1e30):.4g}")
    chosen = state.noise == "known" and state.noise_sd == "evidence"
    options = (
        Option("Known", {"noise": "known", "noise_sd": sd}, state.noise == "known" and not chosen),
        Option("By the evidence", {"noise": "known", "noise_sd": "evidence"}, chosen),
        Option("Unknown", {"noise": "unknown", "noise_sd": sd}, state.noise == "unknown"),
    )
    return Control(KEYS["noise"], "menu", options=options)


def _prior_cov(analysis: Analysis) -> Control:
    size, cov = analysis.design.size, analysis.state.prior_cov or ()
    rows = (" ".join(map(boxed, cov[i : i + size])) for i in range(0, len(cov), size))
    return Control(KEYS["prior_cov"], "matrix", "\n".join(rows), position=min(size, 8))


def _scenario(analysis: Analysis) -> Control:
    state = analysis.state
    options = [
        Option(s.title, {"scenario": name}, name == state.scenario and not state.own_data, s.group)
        for name, s in SCENARIOS.items()
    ]
    if state.own_data:
        label = table_name(state) if is_own_table(state) else "Your own data"
        options.append(Option(label, {}, True, "Now showing"))
    return Control(KEYS["scenario"], "menu", options=tuple(options))


def weight_name(analysis: Analysis, index: int) -> str:
    return f"w{subscript(index)}: {analysis.design.terms[index]}"


def _per_weight(analysis: Analysis, values: Any) -> tuple[Box, ...]:
    numbers = np.ones(analysis.design.size) * values
    return tuple(Box(weight_name(analysis, i), float(v)) for i, v in enumerate(numbers))


def _boxes(
    name: str, boxes: Callable[[Analysis], tuple[Box, ...]]
) -> Callable[[Analysis], Control]:
    return lambda analysis: Control(KEYS[name], "boxes", boxes=boxes(analysis))


def _ends(*spans: tuple[float, float]) -> tuple[Box, ...]:
    labels = ("from", "to") if len(spans) == 1 else ("left", "right", "bottom", "top")
    return tuple(map(Box, labels, (end for span in spans for end in span)))


def _at(analysis: Analysis) -> tuple[Box, ...]:
    inputs = analysis.data.inputs
    values = analysis.state.at or [
        v.from_model(x) for v, x in zip(inputs, analysis.at, strict=True)
    ]
    return tuple(Box(v.column, float(x), v.levels) for v, x in zip(inputs, values, strict=True))


def _probe(analysis: Analysis) -> tuple[Box, ...]:
    start = 0.0 if analysis.trouble else [float(f"{w:.6g}") for w in analysis.weights.mean]
    return _per_weight(analysis, analysis.state.probe or start)


def _pair(analysis: Analysis) -> Control:
    names = tuple(weight_name(analysis, i) for i in range(analysis.design.size))
    boxes = tuple(map(Box, ("Across", "Up"), analysis.pair, (names, names)))
    return Control(KEYS["pair"], "boxes", boxes=boxes)


def _effect(analysis: Analysis) -> Control:
    axes = {"x_range": None, "y_range": None}
    options = (
        Option(variable.name, {"effect": i or None, **axes}, i == analysis.state.effect)
        for i, variable in enumerate(analysis.data.inputs)
    )
    return Control(KEYS["effect"], "menu", options=tuple(options))


def _columns(name: str, key: Key[Any]) -> Callable[[Analysis], Control]:
    """The columns that can fill a role. `input` is a menu for a model that has only one."""

    def make(analysis: Analysis) -> Control:
        state, data = analysis.state, analysis.data
        used = [data.target.column] if name == "target" else [v.column for v in data.inputs]
        if not has_table(state):
            return Control(key, "reading", ", ".join(used))
        obstacle = roles.not_a_target if name == "target" else roles.not_an_input
        names = [column.name for column in table_of(state).columns if not obstacle(column)]
        names = [each for each in names if name == "target" or each != state.target]
        if name == "inputs":
            return Control(key, "checks", checks=tuple((n, n, n in used) for n in names))
        changed = "target" if name == "target" else "inputs"
        return Control(
            key, "menu", options=tuple(Option(n, {changed: n}, n in used) for n in names)
        )

    return make


def _layers(analysis: Analysis) -> Control:
    checks = tuple((name, label, name not in analysis.state.hide) for name, label in LAYERS.items())
    return Control(KEYS["hide"], "checks", checks=checks)


_PRIOR_FORM: Key[str] = replace(KEYS["prior_sd"], label="Kind of prior", symbol="")
_PRIOR_FORM.name = "prior_form"
_INPUT: Key[Any] = replace(KEYS["inputs"], label="Input", help="The column to predict from.")
_INPUT.name = "input"

_PARTICULAR: dict[str, Callable[[Analysis], Control]] = {
    "scenario": _scenario,
    "target": _columns("target", KEYS["target"]),
    "inputs": _columns("inputs", KEYS["inputs"]),
    "input": _columns("input", _INPUT),
    "n": _n,
    "prior_sd": _prior_sd,
    "prior_form": _prior_form,
    "prior_cov": _prior_cov,
    "noise": _noise_form,
    "noise_sd": _noise_sd,
    "width": _length("width", lambda count: max(count - 1, 1)),
    "period": _length("period", lambda count: 1),
    "pair": _pair,
    "effect": _effect,
    "hide": _layers,
    "at": _boxes("at", _at),
    "probe": _boxes("probe", _probe),
    "prior_mean": _boxes("prior_mean", lambda a: _per_weight(a, a.state.prior_mean)),
    "domain": _boxes("domain", lambda a: _ends(domain(a.state, a.data, a.state.effect))),
    "x_range": _boxes("x_range", lambda a: _ends(section.spans(a)[0])),
    "y_range": _boxes("y_range", lambda a: _ends(section.spans(a)[1])),
    "weight_range": _boxes("weight_range", lambda a: _ends(*(plane_of(a).frame * 2)[:2])),
}
