"""ψ for a formula and its rows, in the units in which the fit is worked."""

from __future__ import annotations

import math
import re
from collections.abc import Collection, Iterator
from functools import cached_property
from itertools import product

import numpy as np
from numpy.typing import NDArray

from blr_core.arguments import Array
from blr_core.errors import ModelError
from blr_core.model.columns import Labels
from blr_core.model.expressions import evaluate
from blr_core.model.formula import Formula
from blr_core.model.rows import Rows, spread
from blr_core.model.terms import Block, Factor, Term

# A column of Ψ is a product, with one column from each of some blocks: pairs (block, column).
Product = tuple[tuple[int, int], ...]

_LARGEST_WORKING, _LARGEST_RAW = 1e90, 1e150


class Design:
    """Working weights multiply `features(x)`, and `to_data` turns them into the data's own units.

    The two differ if `standardised` is set: powers are then of (x − mean) / SD. An input is
    centred only where that leaves the model as it was, which takes an intercept.
    """

    def __init__(
        self,
        formula: Formula,
        rows: Rows,
        standardised: bool,
        most_weights: int,
        dropped: Collection[int] = (),
    ) -> None:
        self.formula, self.rows, self.standardised = formula, rows, standardised
        self.intercept = formula.intercept
        self.blocks: list[Block] = []
        columns = _columns(formula, self._learn(), self.blocks, most_weights)
        columns = [each for place, each in enumerate(columns) if place not in dropped]
        self.products = [each for each, _ in columns]
        self.owners: tuple[Term | None, ...] = tuple(term for _, term in columns)
        self.terms = tuple(map(self._name, self.products))
        self.size = len(columns)
        if self.size == 0:
            raise ModelError("This leaves no weights. Give the model an intercept or a term.")

    def features(self, x: Array, raw: bool = False) -> Array:
        """Return Ψ for the rows of x; with `raw`, in the data's own units."""
        units = {} if raw else self.units
        expanded = []
        for number, values in enumerate(self.sources(x)):
            block = self.blocks[number]
            if number in units:
                values = (values - units[number][0]) / units[number][1]
            largest = (_LARGEST_RAW if raw else _LARGEST_WORKING) ** (1 / len(block.names))
            if block.powers and np.abs(values).max(initial=0) > largest:
                raise ModelError(
                    f"{block.factor.source.label} is too large for these powers."
                    " Lower the degree, or rescale it."
                )
            expanded.append(block.expand(values))
        psi = np.empty((len(x), self.size), order="F")
        for j, factors in enumerate(self.products):
            psi[:, j] = expanded[factors[0][0]][:, factors[0][1]] if factors else 1
            for number, place in factors[1:]:
                psi[:, j] *= expanded[number][:, place]
        return psi

    def defined(self, x: Array) -> NDArray[np.bool_]:
        """Tell for which cases every term has a value, of a size that can be worked with."""
        fine = np.ones(len(x), dtype=np.bool_)
        for number, values in enumerate(self.sources(x)):
            shift, scale = self.units.get(number, (0.0, 1.0))
            degree = len(self.blocks[number].names) if self.blocks[number].powers else 1
            fine &= np.abs(values - shift) <= scale * _LARGEST_WORKING ** (1 / degree)
        return fine

    def sources(self, x: Array) -> list[Array]:
        """Return the values that each block is made from."""
        known = self.rows.known(x)
        trees = [block.factor.source for block in self.blocks]
        return [
            found.codes if isinstance(found := known.get(t), Labels) else evaluate(t, known, len(x))
            for t in trees
        ]

    @cached_property
    def units(self) -> dict[int, tuple[float, float]]:
        """The shift and scale of each block whose powers are standardised."""
        if not self.standardised:
            return {}
        there = set(self.products)
        uncentred = {
            number
            for factors in self.products
            for number, _ in factors
            if self.blocks[number].powers and not there.issuperset(_lower(factors, number))
        }
        return {
            number: (float(v.mean()) if len(v) and number not in uncentred else 0.0, spread(v))
            for number, v in enumerate(self.sources(self.rows.x))
            if self.blocks[number].powers
        }

    @property
    def target_units(self) -> tuple[float, float]:
        """The shift and scale that standardise y."""
        return float(self.rows.centres[-1]) * self.intercept, float(self.rows.sds[-1])

    @cached_property
    def to_data(self) -> Array:
        """The matrix T for which T @ working weights are the weights of the raw ψ."""
        if not self.units:
            return np.eye(self.size)
        matrix = np.zeros((self.size, self.size))
        places = {factors: j for j, factors in enumerate(self.products)}
        with np.errstate(all="ignore"):
            for j, factors in enumerate(self.products):
                for picks in product(*map(self._multiplied_out, factors)):
                    made = tuple(pair for pair, _ in picks if pair)
                    matrix[places[made], j] = math.prod(share for _, share in picks)
        if not (np.abs(matrix).max() < 1e150 and np.diag(matrix).min() > 1e-150):
            raise ModelError(
                "These powers are beyond floating point. Lower the degree, or rescale the input."
            )
        return matrix

    @cached_property
    def largest_weight(self) -> float:
        """About the largest size that a weight could have, in data with this spread and origin."""
        standard = self if self.standardised else Design(self.formula, self.rows, True, self.size)
        shift, scale = self.target_units
        return float(scale * np.abs(standard.to_data).sum(axis=1).max() + abs(shift))

    def to_working(self, weights: Array) -> Array:
        return np.asarray(np.linalg.solve(self.to_data, weights)) if self.units else weights

    def weights_of(self, name: str) -> NDArray[np.intp]:
        """Return the places of a weight, or of all the weights of a term, given its name.

        An interaction's parts may come in any order, since a formula's other terms decide theirs.
        """
        if name in self.terms:
            return np.array([self.terms.index(name)])
        return np.flatnonzero([_parts(name) in each for each in self._other_names])

    @cached_property
    def _other_names(self) -> list[list[list[str]]]:
        names = zip(self.terms, self.owners, strict=True)
        return [list(map(_parts, [name, *(_names(term) if term else ())])) for name, term in names]

    def _learn(self) -> list[tuple[int, ...]]:
        """Fill in `blocks`, and return the blocks of each term."""
        known, numbers, terms = self.rows.known(self.rows.x), dict[Factor, int](), []
        for term in self.formula.terms:
            for factor in term.factors:
                if factor not in numbers or len(term.factors) == 1:
                    numbers[factor] = len(self.blocks)
                    if isinstance(found := known.get(factor.source), Labels):
                        self.blocks.append(factor.learn(found.codes, found.levels))
                    else:
                        values = evaluate(factor.source, known, len(self.rows))
                        self.blocks.append(factor.learn(values))
            terms.append(tuple(numbers[factor] for factor in term.factors))
        return terms

    def _multiplied_out(self, pair: tuple[int, int]) -> list[tuple[tuple[int, int] | None, float]]:
        """Write ((x − shift)/scale)ᵏ as a sum over the raw powers, where None stands for x⁰."""
        number, k = pair[0], pair[1] + 1
        if number not in self.units:
            return [(pair, 1.0)]
        shift, scale = map(np.float64, self.units[number])
        return [
            (
                (number, j - 1) if j else None,
                math.comb(k, j) * (-shift / scale) ** (k - j) / scale**j,
            )
            for j in range(0 if shift else k, k + 1)
        ]

    def _name(self, factors: Product) -> str:
        grouped = any(self.blocks[number].levels for number, _ in factors)
        names = (self.blocks[number].names[place] for number, place in factors)
        return (" × " if grouped else ":").join(names) or "intercept"


def _names(term: Term) -> set[str]:
    """Return the ways of naming a term: as in the formula, or without backticks and C()."""
    plain = (f.source.label if f.function in ("", "C") else str(f) for f in term.factors)
    return {str(term), ":".join(plain)}


def _parts(name: str) -> list[str]:
    return sorted(re.split(r" × |:(?! )", name))


def _lower(factors: Product, number: int) -> Iterator[Product]:
    """Give the products that centring one block's power brings in."""
    for i, (block, place) in enumerate(factors):
        if block == number:
            yield factors[:i] + factors[i + 1 :]
            yield from ((*factors[:i], (block, p), *factors[i + 1 :]) for p in range(place))


def _columns(
    formula: Formula, terms: list[tuple[int, ...]], blocks: list[Block], most: int
) -> list[tuple[Product, Term | None]]:
    """List the columns of Ψ as R does, with the first factor of a product varying fastest.

    A group leaves out its reference level if earlier terms already hold the rest of the product.
    """
    groups = {number for number, block in enumerate(blocks) if block.levels}
    earlier: dict[frozenset[int], list[set[int]]] = {frozenset(): [set()] * formula.intercept}
    choices = []
    for numbers in terms:
        mine = groups.intersection(numbers)
        alike = earlier.setdefault(frozenset(numbers) - mine, [])
        held = {n for n in mine if any(mine - {n} <= other for other in alike)}
        choices.append([range(n in held, len(blocks[n].names)) for n in numbers])
        alike.append(mine)
    size = formula.intercept + sum(math.prod(map(len, each)) for each in choices)
    if size > most:
        raise ModelError(
            f"This model has {min(size, 10**15):,} weights, and the limit is {most:,}."
            " Use fewer inputs, or a lower degree or count."
        )
    columns: list[tuple[Product, Term | None]] = [((), None)] * formula.intercept
    for term, numbers, places in zip(formula.terms, terms, choices, strict=True):
        for picked in product(*places[::-1]):
            columns.append((tuple(zip(numbers, picked[::-1], strict=True)), term))
    return columns
