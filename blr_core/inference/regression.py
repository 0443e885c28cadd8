"""A design with its rows reduced to summaries: all of a fit that no prior's numbers change."""

from __future__ import annotations

from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np
from numpy.typing import NDArray

from blr_core.arguments import Array
from blr_core.diagnostics.problems import Redundant
from blr_core.errors import ModelError
from blr_core.inference.classical import least_squares
from blr_core.inference.summary import Summary, summarize
from blr_core.model.bases import Basis, Linear, Polynomial
from blr_core.model.design import Design
from blr_core.numerics.triangular import column_norms, invert, squares, triangle

Progress = Callable[[float], None]

# Beliefs are about the weights of ψ(x) as given, so that ψ of a plot's grid is computed once.
FEATURES = Linear(intercept=False)
UNTRUSTED = 1e12  # At this condition number about three digits are left.
_BLOCK = 8192
_MOST_REFINED = 200_000  # Cells of Ψ. Refinement costs about twenty plain fits.


class Regression:
    """Rows with error bars are divided by them, which makes their noise alike.

    `wider` is the design before its redundant columns were set aside, if any were.
    """

    def __init__(
        self, design: Design, progress: Progress | None = None, wider: Regression | None = None
    ) -> None:
        self.design, self.rows, self.wider, self._progress = design, design.rows, wider, progress
        self._totals = [Summary(FEATURES, design.size, 0, np.empty((0, design.size + 1)))]
        self._recent: dict[int, Summary] = {}
        self._least_squares: tuple[int, Array | None] | None = None

    def weighted(self, chosen: slice | NDArray[np.intp]) -> tuple[Array, Array]:
        """Return Ψ and y for some rows."""
        psi, y = self.design.features(self.rows.x[chosen]), self.rows.y[chosen]
        errors = self.rows.errors
        return (psi, y) if errors is None else (psi / errors[chosen, None], y / errors[chosen])

    def between(self, start: int, stop: int) -> Summary:
        return summarize(FEATURES, *self.weighted(slice(start, stop)))

    def summary(self, n: int) -> Summary:
        """Return the summary of the first n rows. Running totals keep this quick for any n."""
        if n not in self._recent:
            whole = n // _BLOCK
            for i in range(len(self._totals), whole + 1):
                if self._progress:
                    self._progress(i / (whole + 1))
                self._totals.append(self._totals[-1] + self.between((i - 1) * _BLOCK, i * _BLOCK))
            self._recent = dict(list(self._recent.items())[-3:])
            self._recent[n] = self._totals[whole] + self.between(whole * _BLOCK, n)
        return self._recent[n]

    def least_squares(self, n: int) -> Array | None:
        """Return the first n rows' least squares in the data's units, where it is unique."""
        if self._least_squares is None or self._least_squares[0] != n:
            self._least_squares = n, self._solved(n)
        return self._least_squares[1]

    def rough_least_squares(self, n: int) -> Array | None:
        """The same from the summary alone, which is enough for a plot and never reads the rows."""
        summary = self.summary(n)
        working = summary.least_squares()
        if working is None or summary.condition_number > UNTRUSTED:
            return None
        return self.design.to_data @ working

    def _solved(self, n: int) -> Array | None:
        summary, to_data = self.summary(n), self.design.to_data
        weights = self.rough_least_squares(n)
        if weights is None or self.rows.errors is not None or n * summary.size > _MOST_REFINED:
            return weights
        # Refine only if rounding may have reached the thirteenth digit of some weight.
        root = invert(summary.factor[: summary.size, :-1])
        rounding = 4e-16 * float(np.linalg.norm(summary.factor[:, -1]))
        if (rounding * np.abs(to_data) @ np.sqrt(squares(root)) < 1e-13 * np.abs(weights)).all():
            return weights
        raw, x, y = _RawTerms(self.design), self.rows.x[:n], self.rows.y[:n]
        try:
            trusted = summarize(raw, x, y).condition_number < UNTRUSTED / 10
        except ValueError:  # The raw powers are too large to hold.
            trusted = False
        return least_squares(raw, x, y).weights if trusted else weights

    def without_redundant(self, stated: Collection[int] = ()) -> Regression:
        """Set aside each column that follows from earlier ones, unless its prior is `stated`.

        With no more rows than independent columns nothing can be told, and nothing is set aside.
        """
        design, summary = self.design, self.summary(len(self.rows))
        flat = [j for j in range(design.size) if j not in stated]
        # Centring leaves a column with its rounding error, which is then a larger share of it.
        offset = max((abs(shift) / scale for shift, scale in design.units.values()), default=0)
        tolerance = min(max(1e-14 * offset, 1e-11), 1e-7)
        dropped = [flat[j] for j in _dependent(summary.factor[:, flat], tolerance)]
        if not dropped or len(dropped) == design.size or summary.n <= len(flat) - len(dropped):
            return self
        narrower = Design(design.formula, self.rows, design.standardised, design.size, dropped)
        return Regression(narrower, self._progress, self)

    @cached_property
    def redundant(self) -> Redundant | None:
        if self.wider is None:
            return None
        wide, kept = self.wider.design, set(self.design.products)
        gone = [j for j, each in enumerate(wide.products) if each not in kept]
        cells = (_empty_cell(wide, j) for j in gone)
        return Redundant(tuple(wide.terms[j] for j in gone), next(filter(None, cells), None))

    @cached_property
    def typical(self) -> Array:
        """A typical case that the fit can predict for: if means will not do, the nearest row."""
        rows, case = self.rows, self.rows.typical
        with np.errstate(all="ignore"):
            defined = self.design.defined(case[None])[0]
            defined = defined and np.isfinite(self.design.features(case[None])).all()
        if not len(rows) or (defined and not self.unsupported(case[None])[0]):
            return case
        nearest: Array = rows.x[squares((rows.x - case) / rows.sds[:-1]).argmin()]
        return nearest

    def unsupported(self, x: Array) -> NDArray[np.bool_]:
        """Tell, for each case, whether its curve would rest on a column that was set aside."""
        if self.wider is None:
            return np.zeros(len(x), dtype=np.bool_)
        psi, (free, sizes) = self.wider.design.features(x), self._free_directions
        psi /= sizes
        off: NDArray[np.bool_] = squares(psi @ free) > 1e-12 * squares(psi)
        return off

    def refuse_unsupported(self, x: Array) -> None:
        for row in np.flatnonzero(self.unsupported(x))[:1]:
            raise ModelError(f"The data cannot tell what case {row + 1} gives. {self.redundant}")

    @cached_property
    def _free_directions(self) -> tuple[Array, Array]:
        """The combinations of the wider design's weights that no row measures, and their units."""
        assert self.wider
        factor = self.wider.summary(len(self.rows)).factor[:, :-1]
        sizes = column_norms(factor)
        sizes[sizes < 1e-7 * sizes.max()] = sizes.max()
        return np.linalg.svd(factor / sizes)[2][self.design.size :].T, sizes


def _dependent(columns: Array, tolerance: float) -> list[int]:
    """List the columns of which less than this share is left after the earlier ones."""
    rest = columns / column_norms(columns)
    if len(rest) >= rest.shape[1] and (np.abs(triangle(rest).diagonal()) > 1e-6).all():
        return []
    found, used = [], np.empty((len(rest), 0))
    for j, column in enumerate(rest.T):
        for _ in range(2):  # The second pass removes what rounding left of the first.
            column = column - used @ (column @ used)
        if (length := float(np.linalg.norm(column))) > tolerance:
            used = np.column_stack([used, column / length])
        else:
            found.append(j)
    return found


def _empty_cell(design: Design, weight: int) -> str | None:
    """Name a combination that no row has, of the groups that a weight's term crosses."""
    numbers = [n for n, _ in design.products[weight] if design.blocks[n].levels]
    if len(numbers) < 2:
        return None
    sources = design.sources(design.rows.x)
    cells = np.unique(np.column_stack([sources[n] for n in numbers]), axis=0)
    places = [
        design.blocks[n].expand(c).argmax(axis=1) for n, c in zip(numbers, cells.T, strict=True)
    ]
    seen = set(zip(*(each.tolist() for each in places), strict=True))
    for cell in product(*(range(len(design.blocks[n].levels)) for n in numbers)):
        if cell not in seen:
            pairs = zip(numbers, cell, strict=True)
            return " with ".join(design.blocks[n].names[place] for n, place in pairs)
    return None


@dataclass(frozen=True, eq=False)
class _RawTerms(Basis):
    """A design's raw columns as a basis that knows the rounding error of its powers."""

    of: Design
    intercept = False

    def _columns(self, x: Array) -> Array:
        return self.of.features(x, raw=True)

    def _names(self, inputs: object) -> list[str]:
        return list(self.of.terms)

    def _errors(self, x: Array) -> Array:
        errors, sources = np.zeros((len(x), self.of.size)), self.of.sources(x)
        for j, factors in enumerate(self.of.products):
            if len(factors) == 1 and factors[0][1] and self.of.blocks[factors[0][0]].powers:
                number, place = factors[0]
                errors[:, j] = Polynomial(place + 1).rounding(sources[number][:, None])[:, -1]
        return errors
