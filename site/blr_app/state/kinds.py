"""The kinds of value that a state key can hold, and how each is read from and written as text."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Generic, TypeVar
from urllib.parse import quote

T = TypeVar("T", covariant=True)
U = TypeVar("U")

LARGEST = 1e50
_NUMBER = re.compile(r"[+-]?(\d+(\.\d*)?|\.\d+)([eE][+-]?\d+)?", re.ASCII)


class UnfitError(ValueError):
    """`text` is not of the wanted kind. `must` completes "Its control must …", for the page."""

    def __init__(self, text: str, must: str) -> None:
        super().__init__(text)
        self.must = must


@dataclass(frozen=True, eq=False)
class Kind(Generic[T]):
    """`read` takes the comma-separated items of a value; `wants` completes "KEY needs …"."""

    wants: str
    read: Callable[[Sequence[str]], T]
    choices: Mapping[str, str] = field(default_factory=dict)
    bounds: tuple[float, float] | None = None


def _single(wants: str, read: Callable[[str], U | None]) -> Kind[U]:
    def read_one(items: Sequence[str]) -> U:
        value = read(items[0]) if len(items) == 1 else None
        if value is None:
            raise UnfitError(",".join(items), f"be {wants}")
        return value

    return Kind(wants, read_one)


def _float(text: str) -> float | None:
    text = text.strip().replace("−", "-")
    return float(text) if _NUMBER.fullmatch(text) else None


def _between(text: str, low: float, high: float) -> float:
    value = _float(text)
    if value is None:
        raise UnfitError(text, "be a number")
    if value <= 0 < low < 1 / 1000:  # Such a bound is only there to keep clear of 0.
        raise UnfitError(text, "be above 0")
    if value < low:
        raise UnfitError(text, f"be at least {low:,.12g}")
    if value > high:
        raise UnfitError(text, f"be at most {high:,.12g}")
    return value


def number(low: float = -LARGEST, high: float = LARGEST) -> Kind[float]:
    kind = _single(f"a number from {low:.12g} to {high:.12g}", lambda t: _between(t, low, high))
    return Kind(kind.wants, kind.read, bounds=(low, high))


def whole(low: int, high: int) -> Kind[int]:
    def read(text: str) -> int:
        if (value := _between(text, low, high)) % 1:
            raise UnfitError(text, "be a whole number")
        return int(value)

    kind = _single(f"a whole number from {low} to {high}", read)
    return Kind(kind.wants, kind.read, bounds=(low, high))


def choice(labels: Mapping[str, str]) -> Kind[str]:
    kind = _single(f"one of {', '.join(labels)}", lambda text: text if text in labels else None)
    return Kind(kind.wants, kind.read, labels)


def words(wants: str, pattern: str = r"(?s).{1,500}") -> Kind[str]:
    return _single(wants, lambda text: text if re.fullmatch(pattern, text) else None)


def line(what: str, longest: int = 10_000) -> Kind[str]:
    """Free text, in which a comma is just a comma. It may be empty, to undo a scenario's."""
    kind = words(f"{what} of up to {longest:,} characters", rf"(?s).{{0,{longest}}}")
    return Kind(kind.wants, lambda items: kind.read([",".join(items)]))


def named(wants: str, first: Kind[float], second: Kind[float]) -> Kind[tuple[str, float, float]]:
    """A name and two numbers, with colons between. The name may hold colons too."""

    def read(text: str) -> tuple[str, float, float] | None:
        name, *numbers = text.rsplit(":", 2)
        if len(numbers) < 2 or not 0 < len(name) <= 2000:
            return None
        return name, first.read(numbers[:1]), second.read(numbers[1:])

    return _single(wants, read)


def several(kind: Kind[U], least: int, most: int) -> Kind[tuple[U, ...]]:
    count = f"{least}" if least == most else f"{least} to {most:,}"

    def read(items: Sequence[str]) -> tuple[U, ...]:
        if not least <= len(items) <= most:
            raise UnfitError(",".join(items), f"have {count} values")
        return tuple(kind.read([item]) for item in items)

    return Kind(f"{count} values, each {kind.wants}", read, kind.choices)


def some_of(kind: Kind[str], least: int = 0, most: int = 200) -> Kind[tuple[str, ...]]:
    """Names, none of them twice."""
    names = several(kind, least, most)
    return such_that(names, f"different names, each {kind.wants}", lambda v: len(set(v)) == len(v))


def such_that(kind: Kind[U], wants: str, holds: Callable[[U], bool], must: str = "") -> Kind[U]:
    def read(items: Sequence[str]) -> U:
        if not holds(value := kind.read(items)):
            raise UnfitError(",".join(items), must or f"be {wants}")
        return value

    return Kind(wants, read, kind.choices)


def or_word(kind: Kind[U], *names: str) -> Kind[U | str]:
    def read(items: Sequence[str]) -> U | str:
        return items[0] if len(items) == 1 and items[0] in names else kind.read(items)

    return Kind(f"{kind.wants}, or the word {' or '.join(names)}", read)


def spans(count: int) -> Kind[tuple[float, ...]]:
    def rise(ends: tuple[float, ...]) -> bool:
        pairs = zip(ends[::2], ends[1::2], strict=True)
        return all(high - low > max(1e-14 * abs(low), 1 / LARGEST) for low, high in pairs)

    wants = f"{2 * count} numbers, as {','.join(['low,high'] * count)}"
    return such_that(several(number(), 2 * count, 2 * count), wants, rise, "run from low to high")


SWITCH = _single("1 or 0", {"1": True, "0": False}.get)


def plain(value: object) -> str:
    """Return one item as the text that `read` turns back into it."""
    if isinstance(value, tuple):
        return ":".join(map(plain, value))
    if isinstance(value, bool):
        return str(int(value))
    return repr(float(value)).removesuffix(".0") if isinstance(value, float) else str(value)


@lru_cache(maxsize=32)  # A slider must not pay for writing the points out again.
def write(value: object) -> str:
    """Return a value as it stands in a link."""
    items = value if isinstance(value, tuple) else (value,)
    if set(map(type, items)) == {float}:
        return ",".join(_written(items[i : i + 64]) for i in range(0, len(items), 64))
    return ",".join(quote(plain(item), safe="+:/", errors="replace") for item in items)


@lru_cache(maxsize=256)
def _written(numbers: tuple[float, ...]) -> str:
    """Remembered, since a dragged point leaves thousands of other numbers as they were."""
    return ",".join(repr(number + 0.0).removesuffix(".0") for number in numbers)  # −0 is 0.
