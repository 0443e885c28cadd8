"""The forms that a control can take. templates/controls_macros.html draws them."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from blr_app.analysis import Analysis
from blr_app.state import KEYS
from blr_app.state.keys import Key
from blr_app.ui.typed import read_number
from blr_app.ui.wording import subscript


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
    text: str = ""
    """What the box shows in place of the number, such as a date."""
    first: int = field(default=0, kw_only=True)
    """The number that the first of the `levels` stands for."""
    read: Callable[[str], float] = read_number
    hidden: bool = False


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


Maker = Callable[[Analysis], Control]


def logarithmic(name: str, text: str, value: float | None, low: float, high: float) -> Control:
    """A slider between two powers of ten, widened to hold its value. None sits at the far end."""
    position = high if value is None else math.log10(value)
    low, high = min(low, math.floor(position)), max(high, math.ceil(position))
    track = Track(min(max(low, -30), 29), max(min(high, 30), -29), 0.01, log=True)
    return Control(KEYS[name], "slider", text, position, track)


def decade(value: float) -> int:
    return round(math.log10(value))


def weight_name(analysis: Analysis, index: int) -> str:
    return f"w{subscript(index)}: {analysis.design.terms[index]}"


def per_weight(analysis: Analysis, values: Any) -> tuple[Box, ...]:
    numbers = np.ones(analysis.design.size) * values
    return tuple(Box(weight_name(analysis, i), float(v)) for i, v in enumerate(numbers))


def of_boxes(name: str, boxes: Callable[[Analysis], tuple[Box, ...]]) -> Maker:
    return lambda analysis: Control(KEYS[name], "boxes", boxes=boxes(analysis))


def ends(*spans: tuple[float, float]) -> tuple[Box, ...]:
    labels = ("from", "to") if len(spans) == 1 else ("left", "right", "bottom", "top")
    return tuple(map(Box, labels, (end for span in spans for end in span)))
