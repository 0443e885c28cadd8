"""What a fit has to report about itself. Each is a value, and prints as a sentence."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from blr_core.errors import counted, listed, quoted

Reason = Literal["missing", "undecided", "condition", "chosen", "undefined"]


@dataclass(frozen=True, eq=False)
class LeftOut:
    """`rows` are places in the data, from 0. `subject` is the column or expression to blame."""

    reason: Reason
    subject: str
    rows: NDArray[np.intp]

    @property
    def cause(self) -> str:
        return {
            "missing": f"with no {quoted(self.subject)}",
            "undecided": f"where a missing value leaves {self.subject} open",
            "condition": f"where {self.subject} does not hold",
            "chosen": "by choice",
            "undefined": f"where {self.subject} has no value",
        }[self.reason]

    def __str__(self) -> str:
        return f"Left out {counted(len(self.rows), 'row')} {self.cause}."


@dataclass(frozen=True)
class Redundant:
    """Weights that were set aside, since in these rows their columns follow from earlier ones.

    `empty_cell` says that the cause is a combination of levels that no row has.
    """

    terms: tuple[str, ...]
    empty_cell: str | None = None

    def __str__(self) -> str:
        cause = "in these rows it adds nothing to the terms before it"
        if self.terms[1:]:
            cause = "in these rows they add nothing to the terms before them"
        if self.empty_cell:
            cause = f"no row has {self.empty_cell}, so nothing can be said of that combination"
        return f"Set aside {listed(self.terms)}: {cause}."


@dataclass(frozen=True)
class Undetermined:
    """There is no posterior, since flat priors leave something open that the rows do not settle."""

    n: int
    size: int
    rank: int

    def __str__(self) -> str:
        lacking = (
            f"{counted(self.n, 'point')} cannot fix {counted(self.size, 'weight')}"
            if self.n < self.size
            else "the terms are collinear, so the points cannot tell their weights apart"
            if self.rank < self.size
            else "no point is left over to measure the noise by"
        )
        return f"Under a flat prior there is no posterior yet: {lacking}."


@dataclass(frozen=True)
class Collapsed:
    """There is no posterior, since infinite mass gathers at one end of σ's range."""

    cause: Literal["unmeasured", "ungrouped", "exact", "mostly exact"]

    def __str__(self) -> str:
        why = {
            "unmeasured": "no point is left over to measure the noise by",
            "ungrouped": "no group has a row to spare, so noise and group effects look alike",
            "exact": "the model fits every point exactly, which draws σ to zero",
            "mostly exact": "most points lie exactly on one curve, which draws σ to zero",
        }
        prior = "a prior that keeps it above zero" if "exact" in self.cause else "a prior"
        return f"There is no posterior: {why[self.cause]}. Give σ a value, or {prior}."


@dataclass(frozen=True)
class Disagreement:
    """Chains of draws differ too much. `share` is how much of the variance lies between them."""

    share: float

    def __str__(self) -> str:
        return (
            "The chains of draws disagree, so these numbers are rough: the data may support two"
            " different curves. Try lighter tails, or state priors."
        )


@dataclass(frozen=True)
class RoundingError:
    """The curve is a difference of terms that dwarf the noise by more than float64 can hold."""

    def __str__(self) -> str:
        return "This fit cannot be trusted: rounding error swamps terms that are so nearly alike."


@dataclass(frozen=True)
class Contradiction:
    """The data are wildly improbable under a prior, a known σ or error bars.

    `factor` is how many times larger their departure is than expected, on the scale of an SD.
    """

    subject: Literal["prior", "noise", "errors"]
    factor: float

    def __str__(self) -> str:
        times = float(f"{max(self.factor, 1 / self.factor):.2g}")
        size = f"{times:,.0f}" if 10 <= times < 1e9 else f"{times:g}"
        if self.subject == "prior":
            return f"The data contradict the prior: they lie {size} times as far off as it expects."
        what = "the noise SD" if self.subject == "noise" else "the error bars"
        how = "more" if self.factor > 1 else "less"
        return f"The data contradict {what}: they scatter {size} times {how} than that."


Obstacle = Undetermined | Collapsed | RoundingError
Problem = LeftOut | Redundant | Obstacle | Contradiction | Disagreement
