"""The bases that a link can name. A new one is a class in blr_core and an entry here."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import blr_core as blr

Span = tuple[float, float]


class Settings(Protocol):
    """The keys of a state that shape a basis."""

    @property
    def degree(self) -> int: ...
    @property
    def count(self) -> int: ...
    @property
    def width(self) -> float | None: ...
    @property
    def period(self) -> float | None: ...


@dataclass(frozen=True)
class Family:
    """`make` builds the basis, without a constant, for an input with the given domain.

    `settings` are the keys that it uses. `powers` says that its terms are x, x², …, which can be
    standardised. `step` is how closely a plot must sample it, if that may be finer than usual.
    """

    label: str
    make: Callable[[Settings, Span], blr.Basis]
    settings: tuple[str, ...] = ()
    powers: bool = False
    step: Callable[[Settings, Span], float] | None = None


def _period(state: Settings, domain: Span) -> float:
    return state.period or domain[1] - domain[0]


def _part_of_a_width(state: Settings, domain: Span) -> float:
    return (state.width or (domain[1] - domain[0]) / state.count) / 8


BASES = {
    "linear": Family("Linear", lambda state, domain: blr.Linear(intercept=False), powers=True),
    "polynomial": Family(
        "Polynomial",
        lambda state, domain: blr.Polynomial(state.degree, intercept=False),
        ("degree",),
        powers=True,
        step=lambda state, domain: (domain[1] - domain[0]) / (15 * state.degree + 1),
    ),
    "gaussian": Family(
        "Gaussian bumps",
        lambda state, domain: blr.Gaussian(state.count, domain, state.width, intercept=False),
        ("count", "width", "domain"),
        step=_part_of_a_width,
    ),
    "sigmoid": Family(
        "Sigmoid steps",
        lambda state, domain: blr.Sigmoid(state.count, domain, state.width, intercept=False),
        ("count", "width", "domain"),
        step=_part_of_a_width,
    ),
    "fourier": Family(
        "Fourier",
        lambda state, domain: blr.Fourier(state.count, _period(state, domain), intercept=False),
        ("count", "period"),
        step=lambda state, domain: _period(state, domain) / state.count / 10,
    ),
}
POWERS = tuple(name for name, family in BASES.items() if family.powers)
