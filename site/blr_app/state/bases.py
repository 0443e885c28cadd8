"""The bases that the key `basis` can name. Each stands for a function of the formulas."""

from typing import NamedTuple


class Family(NamedTuple):
    """`settings` are the keys that give its options."""

    label: str
    function: str
    settings: tuple[str, ...] = ()


BASES = {
    "linear": Family("Linear", ""),
    "polynomial": Family("Polynomial", "poly", ("degree",)),
    "gaussian": Family("Gaussian bumps", "bumps", ("count", "width", "domain")),
    "sigmoid": Family("Sigmoid steps", "steps", ("count", "width", "domain")),
    "fourier": Family("Fourier", "fourier", ("count", "period")),
}
POWERS = ("linear", "polynomial")
