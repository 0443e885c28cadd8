"""A typed number, vector or matrix, and how closely it has to match."""

import math
import re
from dataclasses import dataclass
from decimal import Decimal

import numpy as np
from numpy.typing import NDArray

from blr_app.data.dataset import Array
from blr_app.errors import InputError
from blr_app.ui.typed import read_number
from blr_app.ui.wording import counted

_FACTORED = re.compile(r"(?:\(?([-+\d./eE]+)\)? ?[*×·]? ?)?([(\[].*[)\]])(?:/(\S+))?")


class WrongCount(InputError):
    """The answer is made of numbers, but not of as many as the step has."""


@dataclass(frozen=True, eq=False)
class Answer:
    """The entries row by row, and how far from each the value may be for it to be a rounding."""

    values: Array
    slack: Array

    @property
    def precise(self) -> bool:
        return bool((self.slack <= 0.01 * np.abs(self.values).max()).all())

    @property
    def exact(self) -> "Answer":
        """The same numbers, taken as not rounded at all."""
        return Answer(self.values, np.full_like(self.slack, 1e-12 * np.abs(self.values).max()))

    def close(self, value: Array, share: float = 1e-9) -> NDArray[np.bool_]:
        """Tell of each entry whether it is a rounding of the value's, or within a share of it."""
        flat = value.ravel()
        if flat.size != self.values.size:
            return np.zeros(self.values.size, dtype=bool)
        allowed = np.maximum(self.slack * (1 + 1e-9), share * np.abs(flat))
        return np.isfinite(flat) & (np.abs(self.values - flat) <= allowed)

    def fits(self, value: Array, share: float = 1e-9) -> bool:
        return bool(self.close(value, share).all())

    def cuts_off(self, value: Array) -> bool:
        """Tell whether these are the value's first digits, with the rest dropped."""
        raised = Answer(self.values + np.copysign(self.slack, self.values), self.slack)
        three_digits = (self.slack <= 0.005 * np.abs(self.values)).all()
        return bool(three_digits and (self.close(value) | raised.close(value)).all())


def read_answer(text: str, shape: tuple[int, ...], *, any_count: bool = False) -> Answer:
    """Read 3.05, 393/129, "1.12, 1.46", [[1, 2], [3, 4]], "1 2; 3 4" or (144, 188)/129."""
    text = re.sub(r"\s*/\s*", "/", " ".join(text.replace("−", "-").split()))
    if not text:
        raise InputError("Type a number, such as 0.25 or 1/4.")
    if len(text) > 2000:
        raise InputError("An answer can have at most 2,000 characters.")
    factor = 1.0
    if found := _FACTORED.fullmatch(text.removesuffix("ᵀ").removesuffix("^T")):
        before, text, after = found.groups("1")
        if read_number(after) == 0:
            raise InputError("This answer divides by zero.")
        factor = read_number("-1" if before == "-" else before) / read_number(after)
    cells = _cells(text, shape, any_count)
    values = np.array([read_number(cell) for cell in cells])
    largest = float(np.abs(values).max())
    if not math.isfinite(largest * factor):
        raise InputError("This answer is too large.")
    factor = factor if largest else 1.0  # It would stretch the slack of zeros to any size.
    slack = [_slack(cell, value, largest) for cell, value in zip(cells, values, strict=True)]
    return Answer(values * factor, np.array(slack) * abs(factor))


def _cells(text: str, shape: tuple[int, ...], any_count: bool) -> list[str]:
    """Commas separate the entries, unless the count is right only with decimal commas."""
    wanted = int(np.prod(shape))
    apart = re.findall(r"[^\s,;\[\]()]+", text)
    joined = re.findall(r"(?:[^\s,;\[\]()]|(?<=\d),(?=\d))+", text)
    for cells in (apart, joined):
        if len(cells) == wanted:
            return cells
    for cell in apart:
        read_number(cell)
    if not apart:
        raise InputError("Type a number, such as 0.25 or 1/4.")
    if any_count:
        return apart
    order = ", row by row" if len(shape) == 2 else ""
    raise WrongCount(
        f"This step needs {counted(wanted, 'number')}{order}, and you typed {len(apart)}."
    )


def _slack(cell: str, value: float, largest: float) -> float:
    """Return half a unit in the last place, counting at least two significant digits.

    A fraction is exact, and a whole number counts three digits: 2 is not a rounding of 2.05.
    One digit will do for an entry that is small beside the others, as in (0.65, 0.04).
    """
    if "/" in cell or value == 0:
        return 1e-12 * (largest or 1)
    typed = Decimal(cell.replace(",", "."))
    half_unit = 10.0 ** max(int(typed.as_tuple().exponent), -300) / 2
    if not re.search(r"[.,]\d", cell):
        return min(half_unit, 10.0 ** (typed.adjusted() - 2) / 2)
    return min(half_unit, max(10.0 ** (typed.adjusted() - 1) / 2, largest / 50))
