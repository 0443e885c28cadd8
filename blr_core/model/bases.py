"""Basis functions ψ. Calling a basis on N points gives the N × M design matrix Ψ."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from blr_core.arguments import MOST_WEIGHTS, Array, numbers, points, positive, whole
from blr_core.numerics.extended import exact_product

_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


class Basis(ABC):
    """A new basis has an `intercept` field, and gives its other columns and their names."""

    intercept: bool

    @abstractmethod
    def _columns(self, x: Array) -> Array:
        """Return the terms other than the constant, one row for each row of x."""

    @abstractmethod
    def _names(self, inputs: Sequence[str]) -> list[str]:
        """Return a name for each of those terms."""

    def _errors(self, x: Array) -> Array:
        """Return what rounding took from `_columns`, where that is known."""
        return np.zeros((len(x), self.size(x.shape[1]) - self.intercept))

    def __call__(self, x: ArrayLike) -> Array:
        """Return Ψ, with shape (N, M)."""
        return self.design(points(x))

    def __add__(self, other: Basis) -> Basis:
        if not isinstance(other, Basis):
            return NotImplemented
        return Joined(self, other, self.intercept or other.intercept)

    def terms(self, input_names: Sequence[str] = ("x",)) -> tuple[str, ...]:
        """Return the name of each column of Ψ."""
        inputs = [input_names] if isinstance(input_names, str) else input_names
        return ("intercept",) * self.intercept + tuple(self._names(inputs))

    def size(self, inputs: int = 1) -> int:
        """Return M, the number of weights, for that many inputs."""
        size = len(self.terms(["x"] * inputs))
        if size > MOST_WEIGHTS:
            raise ValueError(
                f"basis has {size:,} weights for {inputs:,} inputs, and the limit is "
                f"{MOST_WEIGHTS:,}. Use fewer terms, and check that x has one row for each point."
            )
        return size

    def design(self, x: Array, y: Array | None = None) -> Array:
        """Return Ψ, or [Ψ y], for arrays that have been checked already."""
        columns = self._columns(x)
        start = int(self.intercept)
        size = start + columns.shape[1]
        if size == 0:
            raise ValueError("basis has no terms. Give it an intercept or at least one function.")
        shape = (len(x), size + (y is not None))
        # Copying row by row is the quicker only for long rows that are stored that way.
        matrix = np.empty(shape, order="C" if size > 12 and columns.flags.c_contiguous else "F")
        matrix[:, :start] = 1
        matrix[:, start:size] = columns
        if y is not None:
            matrix[:, size] = y
        return matrix

    def combined(self, x: Array, weights: Array) -> Array:
        """Return weights @ Ψᵀ, for a vector of weights in each row, without copying x into Ψ."""
        total = weights[:, self.intercept :] @ self._columns(x).T
        if self.intercept:
            total += weights[:, :1]
        return total

    def rounding(self, x: Array) -> Array:
        """Return the exact Ψ minus the computed one, which `least_squares` corrects for."""
        return np.hstack([np.zeros((len(x), int(self.intercept))), self._errors(x)])


def _side_by_side(terms: Array) -> Array:
    """Flatten (row, input, term) so that each input's terms stay together."""
    rows, inputs, each = terms.shape
    return terms.reshape(rows, inputs * each)


@dataclass(frozen=True)
class Linear(Basis):
    """1, x₁, …, xₘ."""

    intercept: bool = True

    def _columns(self, x: Array) -> Array:
        return x

    def _names(self, inputs: Sequence[str]) -> list[str]:
        return list(inputs)


@dataclass(frozen=True)
class Polynomial(Basis):
    """1, x, …, xᵈ."""

    degree: int
    intercept: bool = True

    def __post_init__(self) -> None:
        whole("degree", self.degree, most=MOST_WEIGHTS)

    def _columns(self, x: Array) -> Array:
        if self.degree > 1 and np.abs(x).max(initial=0) > 1e300 ** (1 / self.degree):
            raise ValueError(f"x is too large to raise to the power {self.degree}. Rescale it.")
        powers = np.empty((*x.shape, self.degree), order="F")
        for k in range(self.degree):
            powers[:, :, k] = powers[:, :, k - 1] * x if k else x
        return _side_by_side(powers)

    def _errors(self, x: Array) -> Array:
        errors = np.zeros((*x.shape, self.degree), order="F")
        power = x
        for k in range(1, self.degree):
            power, error = exact_product(power, x)
            errors[:, :, k] = errors[:, :, k - 1] * x + error
        return _side_by_side(errors)

    def _names(self, inputs: Sequence[str]) -> list[str]:
        powers = [str(k).translate(_SUPERSCRIPTS) for k in range(2, self.degree + 1)]
        return [name + power for name in inputs for power in ["", *powers][: self.degree]]


@dataclass(frozen=True)
class _Local(Basis):
    """Copies of one shape, with centres evenly spaced over the domain, ends included."""

    count: int
    domain: tuple[float, float] = (0.0, 1.0)
    width: float | None = None
    intercept: bool = True

    def __post_init__(self) -> None:
        whole("count", self.count, least=1, most=MOST_WEIGHTS)
        ends = numbers("domain", self.domain)
        if ends.shape != (2,) or ends[0] >= ends[1]:
            raise ValueError(f"domain must be (low, high) with low < high, but is {self.domain}.")
        object.__setattr__(self, "domain", tuple(ends.tolist()))
        spacing = (ends[1] - ends[0]) / max(self.count - 1, 1)
        width = positive("width", spacing if self.width is None else self.width)
        object.__setattr__(self, "width", width)

    @property
    def centres(self) -> Array:
        """Where the functions sit. A single one sits in the middle."""
        low, high = self.domain
        steps = np.arange(self.count) / (self.count - 1) if self.count > 1 else np.array([0.5])
        return low + (high - low) * steps

    def _distances(self, x: Array) -> Array:
        distances: Array = _side_by_side(x[:, :, None] - self.centres) / np.float64(self.width)
        return distances

    def _names(self, inputs: Sequence[str]) -> list[str]:
        shape = type(self).__name__.lower()
        return [f"{shape}{k + 1}({name})" for name in inputs for k in range(self.count)]


class Gaussian(_Local):
    """Bumps exp(−(x − c)² / 2 width²). The width defaults to the spacing of the centres."""

    def _columns(self, x: Array) -> Array:
        return np.exp(-0.5 * self._distances(x) ** 2)


class Sigmoid(_Local):
    """Steps 1 / (1 + exp(−(x − c) / width)). The width defaults to the spacing of the centres."""

    def _columns(self, x: Array) -> Array:
        odds_against: Array = np.exp(np.minimum(-self._distances(x), 700))
        return 1 / (1 + odds_against)


@dataclass(frozen=True)
class Fourier(Basis):
    """sin(2πkx / period) and cos(2πkx / period) for k = 1, …, count."""

    count: int
    period: float
    intercept: bool = True

    def __post_init__(self) -> None:
        whole("count", self.count, least=1, most=MOST_WEIGHTS)
        object.__setattr__(self, "period", positive("period", self.period))

    def _columns(self, x: Array) -> Array:
        phase = np.fmod(x, self.period) / self.period  # Exact whole periods, however large x is.
        angles = _side_by_side(2 * np.pi * phase[:, :, None] * np.arange(1, self.count + 1))
        waves = _side_by_side(np.stack([np.sin(angles), np.cos(angles)], axis=-1))
        # sin π is 1e-16 in floats. A column of such values would pass for a real input.
        waves[np.abs(waves) < 2e-15 * self.count] = 0
        return waves

    def _names(self, inputs: Sequence[str]) -> list[str]:
        return [
            f"{wave}({2 * k}π {name}/{self.period:g})"
            for name in inputs
            for k in range(1, self.count + 1)
            for wave in ("sin", "cos")
        ]


@dataclass(frozen=True)
class Spline(Basis):
    """A natural cubic spline, which runs straight beyond its outer knots.

    Each weight is the height of the curve at one knot, above its height at the first.
    """

    knots: tuple[float, ...]
    intercept: bool = True

    def __post_init__(self) -> None:
        knots = numbers("knots", self.knots)
        if knots.ndim != 1 or len(knots) < 2 or (np.diff(knots) <= 0).any():
            raise ValueError(f"knots must be two or more rising numbers, but is {self.knots}.")
        object.__setattr__(self, "knots", tuple(knots.tolist()))

    @cached_property
    def _curvatures(self) -> Array:
        """The second derivative at each knot, for a height of 1 at each knot in turn."""
        gaps = np.diff(self.knots)
        bends = np.diff(np.diff(np.eye(len(self.knots)), axis=0) / gaps[:, None], axis=0)
        band = np.diag(gaps[:-1] + gaps[1:]) / 3
        inner = np.arange(len(band) - 1)
        band[inner, inner + 1] = band[inner + 1, inner] = gaps[1:-1] / 6
        return np.pad(np.linalg.solve(band, bends), ((1, 1), (0, 0)))

    def _columns(self, x: Array) -> Array:
        knots, heights = np.array(self.knots), np.eye(len(self.knots))
        left = np.clip(knots.searchsorted(x) - 1, 0, len(knots) - 2)
        gap = np.diff(knots)[left]
        share = (x - knots[left]) / gap
        inside = np.clip(share, 0, 1)
        total = np.zeros((*x.shape, len(knots)))
        for knot, near, t in ((left, 1 - share, 1 - inside), (left + 1, share, inside)):
            bend = (t**3 - t + (3 * t**2 - 1) * (near - t)) * gap**2 / 6
            total += near[..., None] * heights[knot] + bend[..., None] * self._curvatures[knot]
        return _side_by_side(total[:, :, 1:])

    def _names(self, inputs: Sequence[str]) -> list[str]:
        return [f"spline{k}({name})" for name in inputs for k in range(1, len(self.knots))]


@dataclass(frozen=True)
class Function(Basis):
    """Any function from an (N, m) array to an (N, M) array. No constant is added.

    It is called on blocks of rows, so each row of its result must depend on that row alone.
    """

    f: Callable[[Array], ArrayLike]
    names: Sequence[str] | None = None
    intercept = False

    def __post_init__(self) -> None:
        if not callable(self.f):
            raise ValueError(f"f must be a function, but is {self.f!r}.")
        if self.names is not None:
            names = [self.names] if isinstance(self.names, str) else self.names
            object.__setattr__(self, "names", tuple(names))

    def _columns(self, x: Array) -> Array:
        values = numbers("f(x)", self.f(x.copy()))
        columns = values[:, None] if values.ndim == 1 else values
        if columns.ndim != 2 or len(columns) != len(x):
            raise ValueError(f"f must return shape ({len(x)}, M), but gave {values.shape}.")
        if self.names is not None and len(self.names) != columns.shape[1]:
            raise ValueError(
                f"names has {len(self.names)} entries, but f gave {columns.shape[1]} columns."
            )
        return columns

    def _names(self, inputs: Sequence[str]) -> list[str]:
        if self.names is not None:
            return list(self.names)
        with np.errstate(all="ignore"):  # Only the shape matters; f need not be defined at 1.
            size = np.size(self.f(np.ones((1, len(inputs)))))
        return [f"f{k + 1}" for k in range(size)]


@dataclass(frozen=True)
class Joined(Basis):
    """The result of `first + second`: one constant, then the other terms of each."""

    first: Basis
    second: Basis
    intercept: bool

    def _columns(self, x: Array) -> Array:
        return np.hstack([self.first._columns(x), self.second._columns(x)])

    def _errors(self, x: Array) -> Array:
        return np.hstack([self.first._errors(x), self.second._errors(x)])

    def _names(self, inputs: Sequence[str]) -> list[str]:
        return self.first._names(inputs) + self.second._names(inputs)
