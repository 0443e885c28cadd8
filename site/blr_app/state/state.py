"""The state: the keys that were given, on top of a scenario's values."""

import re
from collections.abc import Mapping, Sequence
from functools import cache, cached_property
from typing import Any
from urllib.parse import unquote

from blr_app.data.scenarios import SCENARIOS
from blr_app.errors import InputError, KeyRefusal
from blr_app.state.keys import KEYS, MOST_POINTS, MOST_WEIGHTS, POINTS, VERSION, Key, Keys, Numbers
from blr_app.state.kinds import LARGEST, UnfitError, plain, write
from blr_app.state.scale_priors import NO_PRIOR

LONGEST_TEXT = 2_000_000
_FURTHER_INPUT = re.compile(r"x([2-9]|[1-9]\d{1,2})", re.ASCII)

# Keys that mean something only beside the data, or the columns, that they were written for.
OF_THE_COLUMNS = frozenset(
    {"n", "at", "versus", "probe", "effect", "x_range", "y_range", "weight_range"}
)
# What is asked of the data. It is given again when the same rows are edited, or put in a link.
ASKED = frozenset({"at", "versus", "about", "threshold", "reading", "watch", "focus", "colour"})
OF_THE_DATA = OF_THE_COLUMNS | ASKED | {"target", "inputs", "logs", "truth", "formats"}
OF_THE_DATA |= {"sheet", "encoding", "separator", "header", "turn"}
OF_THE_DATA |= {"formula", "where", "without", "errors", "levels", "placed", "removed"}
OF_THE_DATA |= {"candidates", "before", "row"}
BASIS_KEYS = ("basis", "degree", "count", "width", "period", "domain", "intercept")
# What a user can choose in the units of one target.
GROUP_KEYS = ("group_prior", "group_sd")
PRIOR_KEYS = ("scale", "prior_mean", "prior_sd", "prior_cov", "priors", "prior_off", *GROUP_KEYS)
NOISE_KEYS = ("noise", "noise_sd", "noise_dof", "noise_prior", "noise_tails")
_OF_THE_PAGE = ("views", "only", "controls", "present")
_SHAPING = ("formula", "where", "without")
# Giving one of these drops the others, and brings back a prior that was off.
SPREADS = ("prior_sd", "prior_cov", "priors")


class State(Keys):
    """Immutable. Read a key as an attribute; `changed` makes the next state."""

    def __init__(self, given: Mapping[str, Any]) -> None:
        self.given = dict(sorted(given.items(), key=lambda item: _place(item[0])))
        inherited = _scenario_values(given.get("scenario", KEYS["scenario"].default))
        self.own_data = any(source_of(name) for name in given)
        unused = set(SPREADS) if given.keys() & SPREADS else set()
        if self.own_data:
            unused |= OF_THE_DATA | set(filter(source_of, inherited))
        if any(given.get(name, value) != value for name, value in _columns(inherited)):
            unused |= OF_THE_COLUMNS
        if "formula" in inherited and given.keys() & {"target", "inputs", "logs", *BASIS_KEYS}:
            unused |= {"formula", *OF_THE_COLUMNS}
        if any(given.get(name, inherited.get(name)) != inherited.get(name) for name in _SHAPING):
            unused |= OF_THE_COLUMNS if "target" in inherited or "formula" in inherited else {"n"}
        self._inherited = {k: v for k, v in inherited.items() if k not in unused}
        self._settle({})
        self._check()

    def _settle(self, chosen: Mapping[str, Any]) -> None:
        layers = {**self._inherited, **chosen, **self.given}
        values = {name: value for name, value in layers.items() if value is not None}
        if self.given.get("noise_prior", NO_PRIOR) != NO_PRIOR and "noise" not in self.given:
            values["noise"] = "unknown"
        if values.get("prior_off"):
            values["priors"] = ()
        if values.get("prior_off") or "priors" in values:
            values |= {"prior_sd": "flat", "prior_cov": None}
        self.values = values
        vars(self).update(_DEFAULTS, **values)  # A drag reads keys hundreds of times a step.

    def under(self, chosen: Mapping[str, Any]) -> "State":
        """Return this state with the app's own choices for keys that it does not give."""
        state = object.__new__(State)
        state.given, state.own_data, state._inherited = self.given, self.own_data, self._inherited
        state._settle(chosen)
        return state

    def put(self, values: Mapping[str, object]) -> "State":
        """Set keys to checked values, without dropping others as `changed` does. None removes."""
        return State({k: v for k, v in (self.given | dict(values)).items() if v is not None})

    @classmethod
    def parse(cls, text: str) -> "State":
        return cls({name: read(name, items) for name, items in split(text).items()})

    @cached_property
    def text(self) -> str:
        return "&".join(f"{name}={write(value)}" for name, value in self.given.items())

    @property
    def flat(self) -> bool:
        return self.prior_sd == "flat" and self.prior_cov is None

    @property
    def columns(self) -> list[Numbers]:
        """The typed inputs: x, x2, x3, …"""
        names = sorted((name for name in self.values if _FURTHER_INPUT.fullmatch(name)), key=_place)
        return [] if self.x is None else [self.x, *(self.values[name] for name in names)]

    def changed(self, changes: Mapping[str, object]) -> "State":
        """Merge in `changes`, where None removes a key, and drop what they make meaningless."""
        new = {name: _coerce(name, value) for name, value in changes.items()}
        kept = dict(self.given)
        if new.get("scenario") or ("scenario" in new and "scenario" in kept):
            kept = {name: kept[name] for name in _OF_THE_PAGE if name in kept}
        if any(source_of(name) and value != kept.get(name) for name, value in new.items()):
            sources = {source_of(name) for name, value in new.items() if value is not None} - {None}
            replaced = {
                name for name in kept if sources and source_of(name) not in {None, *sources}
            }
            kept = {k: v for k, v in kept.items() if k not in OF_THE_DATA | replaced}
        if self.y is None and any(new.get(k, v) != v for k, v in _columns(self.values)):
            kept = {name: value for name, value in kept.items() if name not in OF_THE_COLUMNS}
        dropped = {"n"} if any(new.get(k, kept.get(k)) != kept.get(k) for k in _SHAPING) else set()
        if any(new.get(name) is not None for name in SPREADS):
            dropped |= {*SPREADS, "prior_off"}
        if new.get("noise_prior") not in (None, NO_PRIOR):
            dropped |= {"noise"}
        if new.get("group_prior"):
            dropped |= {"group_sd"}
        if new.get("formula"):
            names = ("target", "inputs") if self.y is None else ()
            dropped |= {*names, "logs", *BASIS_KEYS}
        kept = {name: value for name, value in kept.items() if name not in dropped}
        return State({name: value for name, value in (kept | new).items() if value is not None})

    def pick(self, names: Sequence[str]) -> tuple[object, ...]:
        """Return the values of some keys, to tell whether work that rests on them still holds."""
        return tuple(getattr(self, name) for name in names)

    def _check(self) -> None:
        if len(spreads := [name for name in SPREADS if name in self.given]) > 1:
            raise InputError(
                f"{' and '.join(spreads)} both set the prior's spread. Keep one of them."
            )
        sources = sorted({source for name in self.given if (source := source_of(name))})
        if len(sources) > 1:
            raise InputError(f"{' and '.join(sources)} each give the data. Keep one of them.")
        further = sorted(filter(_FURTHER_INPUT.fullmatch, self.given), key=_place)
        if sources != ["x"]:
            return
        bars = {"y_sd"} & self.given.keys()
        for name in ("x", "y", *(f"x{i + 2}" for i in range(len(further))), *bars):
            if name not in self.given:
                raise InputError(f"{name} is missing: typed points need it too.")
            if len(self.given[name]) != len(self.given["x"]):
                raise InputError(
                    f"x has {len(self.given['x'])} numbers and {name} has {len(self.given[name])}."
                    " They need one each for every point; was the link cut off?"
                )

    def __eq__(self, other: object) -> bool:
        return isinstance(other, State) and self.given == other.given

    def __hash__(self) -> int:
        return hash(self.text)

    def __repr__(self) -> str:
        return f"State.parse({self.text!r})"


def split(text: str) -> dict[str, list[str]]:
    """Return each key of a state's text with its decoded items."""
    if len(text) > LONGEST_TEXT:
        raise InputError(f"This link is over the limit of {LONGEST_TEXT:,} characters.")
    found: dict[str, list[str]] = {}
    for part in filter(None, text.strip().removeprefix("#").split("&")):
        name, equals, value = part.partition("=")
        name = unquote(name).strip()
        if not equals:
            raise InputError(
                f'"{_brief(name)}" has no value. Write key=value; was the link cut off?'
            )
        if name in found:
            raise InputError(f"{_brief(name)} is given twice. Keep one of them.")
        found[name] = [unquote(item) for item in value.split(",")] if value else []
    # A link from a later release may hold keys unknown here, so its version is the first news.
    version = ",".join(found.get("v", []))
    if re.fullmatch(r"[0-9]{1,9}", version) and int(version) > VERSION:
        raise InputError(
            f"This link has v={version}, and this copy of BLR Explorer reads up to v={VERSION}."
            " Open it in a newer copy."
        )
    return found


def key_named(name: str) -> Key[Any]:
    if _FURTHER_INPUT.fullmatch(name) and int(name[1:]) <= MOST_WEIGHTS:
        return KEYS["x"]
    if name not in KEYS:
        from difflib import get_close_matches  # Only a mistake pays for this import.

        hint = "".join(f" Did you mean {near}?" for near in get_close_matches(name[:40], KEYS, 1))
        raise InputError(f'"{_brief(name)}" is not a known key.{hint}')
    return KEYS[name]


def read(name: str, items: Sequence[str]) -> Any:
    key = key_named(name)
    try:
        return key.kind.read(items)
    except UnfitError as unfit:
        found = f'"{_brief(str(unfit))}"' if str(unfit) else "nothing"
        count = f" among {len(items):,} values" if len(items) > 8 else ""
        raise KeyRefusal(
            f"{name} needs {key.kind.wants}, and has {found}{count}.",
            f"{key.label} must {unfit.must}.",
        ) from None


def source_of(name: str) -> str | None:
    """Return the way of giving data that a key belongs to, if any: "x", "data" or "file"."""
    if name in ("data", "file"):
        return name
    return "x" if name in ("x", "y", "y_sd") or _FURTHER_INPUT.fullmatch(name) else None


def _columns(values: Mapping[str, Any]) -> list[tuple[str, Any]]:
    """Return the keys that choose a table's columns, with their values; none without a table."""
    names = ("target", "inputs", "logs") if "target" in values else ()
    return [(name, values.get(name, KEYS[name].default)) for name in names]


def _sound_points(items: Sequence[Any]) -> bool:
    floats = len(items) <= MOST_POINTS and set(map(type, items)) <= {float}
    return floats and sum(map(abs, items)) <= LARGEST


def _coerce(name: str, value: object) -> Any:
    """Read a value from a script: a number, a name, a list, or a list written with commas."""
    key_named(name)
    if value is None:
        return None
    if isinstance(value, str) and name not in _FREE_TEXT:
        value = value.split(",") if value else []
    items = value if isinstance(value, list | tuple) else [value]
    if key_named(name).kind is POINTS and _sound_points(items):
        return tuple(items)  # A dragged point gives thousands, which need no trip through text.
    if name == "priors":  # Each is a name with its two numbers.
        return read(name, [plain(tuple(i) if isinstance(i, list) else i) for i in items])
    rows = [item if isinstance(item, list | tuple) else [item] for item in items]
    return read(name, [plain(item) for row in rows for item in row])


_FREE_TEXT = {"data", "file", "sheet", "target", "inputs", "logs", "formats", "answer"}
_FREE_TEXT |= {"about", "formula", "where", "errors", "levels", "aside"}
_FREE_TEXT |= {"candidates", "before", "watch", "focus", "colour"}
_DEFAULTS = {name: key.default for name, key in KEYS.items()}
_ORDER = {name: place for place, name in enumerate(KEYS)}


def _place(name: str) -> tuple[int, int]:
    return (_ORDER[name], 0) if name in _ORDER else (_ORDER["x"], int(name[1:]))


@cache
def _scenario_values(name: str) -> dict[str, Any]:
    return {key: read(key, items) for key, items in split(SCENARIOS[name].state).items()}


def _brief(text: str) -> str:
    return text if len(text) <= 40 else text[:40] + "…"
