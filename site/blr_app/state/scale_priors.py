"""A prior on an SD as it stands in a link: its family and its numbers, as in half_cauchy:5."""

from collections.abc import Callable, Sequence
from dataclasses import astuple
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

import blr_core as blr
from blr_app.state.kinds import Kind, UnfitError, number, plain

if TYPE_CHECKING:
    from blr_core.model.scale_priors import ScalePrior

NO_PRIOR = "default"


class Family(NamedTuple):
    """`start` gives numbers that say little about an SD of about this size."""

    label: str
    in_core: str
    numbers: tuple[str, ...]
    start: Callable[[float], tuple[float, ...]]


FAMILIES = {
    "half_normal": Family("Half-normal", "HalfNormal", ("SD",), lambda sd: (2 * sd,)),
    "half_cauchy": Family("Half-Cauchy", "HalfCauchy", ("Scale",), lambda sd: (sd,)),
    "half_t": Family(
        "Half-Student-t", "HalfStudent", ("Degrees of freedom", "Scale"), lambda sd: (3, sd)
    ),
    "exponential": Family("Exponential", "Exponential", ("Rate",), lambda sd: (1 / sd,)),
    "uniform": Family("Uniform", "Uniform", ("From", "To"), lambda sd: (0, 10 * sd)),
    "inverse_gamma": Family(
        "Inverse-gamma on its square", "InverseGamma", ("Shape", "Scale"), lambda sd: (1, sd**2)
    ),
}


def written(family: str, numbers: Sequence[float]) -> str:
    return plain((family, *map(float, numbers)))


def parts(text: str) -> tuple[str, list[float]]:
    family, *numbers = text.split(":")
    return family, list(map(float, numbers))


@lru_cache(maxsize=8)
def scale_prior(text: str) -> "ScalePrior | None":
    family, numbers = parts(text)
    return None if text == NO_PRIOR else getattr(blr, FAMILIES[family].in_core)(*numbers)


def _read(items: Sequence[str]) -> str:
    if (text := ",".join(items)) == NO_PRIOR:
        return text
    family, *given = text.split(":")
    if family not in FAMILIES or len(given) != len(FAMILIES[family].numbers):
        raise UnfitError(text, f"be {_WANTS}")
    lows = (0, 1e-30) if family == "uniform" else (1e-30, 1e-30)
    numbers = [number(low, 1e30).read([item]) for low, item in zip(lows, given, strict=False)]
    if family == "uniform" and numbers[0] >= numbers[1]:
        raise UnfitError(text, "run from low to high")
    return written(family, numbers)


_WANTS = (
    f"{NO_PRIOR}, half_normal:sd, half_cauchy:scale, half_t:dof:scale, exponential:rate,"
    " uniform:low:high or inverse_gamma:shape:scale, with positive numbers"
)
SCALE_PRIOR = Kind(_WANTS, _read)


def text_of(prior: "ScalePrior") -> str:
    family = next(name for name, each in FAMILIES.items() if each.in_core == type(prior).__name__)
    return written(family, astuple(prior))
