"""The rows that a model is fitted to: chosen from the data, and turned into numbers."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from blr_core.arguments import Array
from blr_core.diagnostics.problems import LeftOut, Reason
from blr_core.errors import ModelError, listed, nearest, quoted
from blr_core.model.columns import Column, Data, Labels, as_labels, column_of, names_of, values_of
from blr_core.model.expressions import evaluate, is_condition
from blr_core.model.syntax import Expression, column
from blr_core.model.terms import Factor

LARGEST = 1e50
NEW_GROUP = -1.0  # The code of a group that the fit has not seen.


@dataclass(frozen=True)
class Variable:
    """A column in use. A group has `levels`, and its values count them from 0.

    One that the formula uses only inside log is held as its log. `grouping` marks (1 | column).
    """

    column: str
    levels: tuple[str, ...] = ()
    logged: bool = False
    grouping: bool = False

    @property
    def name(self) -> str:
        return f"log({self.column})" if self.logged else self.column

    @cached_property
    def expression(self) -> Expression:
        return column(self.column, self.logged)

    def from_model(self, value: float) -> float:
        """Return a value as the model holds it in the column's own units."""
        return math.exp(min(value, 100)) if self.logged else value

    def to_model(self, given: Column) -> Array:
        """Return the values that the model takes, and NaN or an infinity where it takes none."""
        if self.levels:
            labels, unseen = as_labels(given), NEW_GROUP if self.grouping else np.nan
            places = {level: float(place) for place, level in enumerate(self.levels)}
            codes = np.array([*(places.get(level, unseen) for level in labels.levels), np.nan])
            return codes[np.nan_to_num(labels.codes, nan=-1).astype(np.intp)]
        if isinstance(given, Labels):
            raise ModelError(f"{quoted(self.column)} was fitted as numbers, and here is text.")
        with np.errstate(all="ignore"):
            return np.log(given) if self.logged else given


@dataclass(frozen=True, eq=False)
class Rows:
    """`x` has a column for each of `inputs`. `index` is each row's place in the data, from 0."""

    x: Array
    y: Array
    inputs: tuple[Variable, ...]
    target: Variable
    index: NDArray[np.intp]
    errors: Array | None = None
    left_out: tuple[LeftOut, ...] = ()

    def __len__(self) -> int:
        return len(self.y)

    def known(self, x: Array) -> dict[Expression, Column]:
        """Return some rows' inputs in the form that expressions are evaluated on."""
        return {
            v.expression: Labels(values, v.levels) if v.levels else values
            for v, values in zip(self.inputs, x.T, strict=True)
        }

    def encode(self, new: Data) -> Array:
        """Return x for new cases, whose columns are matched by name. A single value is repeated."""
        absent = [v for v in self.inputs if v.grouping and v.column not in names_of(new)]
        given = {v: column_of(new, v.column) for v in self.inputs if v not in absent}
        counts = given.values() or [column_of(new, name) for name in names_of(new)[:1]]
        if len(lengths := set(map(len, counts)) - {1}) > 1:
            raise ModelError(f"The new columns differ in length: {sorted(lengths)}.")
        x = np.full((max(lengths, default=1), len(self.inputs)), NEW_GROUP)
        for variable, values in given.items():
            modelled = x[:, self.inputs.index(variable)] = variable.to_model(values)
            for row in np.flatnonzero(~np.isfinite(modelled))[:1]:
                raise ModelError(_unusable(variable, values, row))
        return x

    def case(self, x: Array) -> dict[str, float | str]:
        """Return one row of x by its columns' names, as `encode` takes it. A new group has none."""
        return {
            v.column: v.levels[int(value)] if v.levels else v.from_model(value)
            for v, value in zip(self.inputs, x.tolist(), strict=True)
            if value >= 0 or not v.grouping
        }

    @cached_property
    def centres(self) -> Array:
        """The mean of each input and, last, of y; 0 for a group."""
        plain = [not v.levels and len(self) > 0 for v in (*self.inputs, self.target)]
        return np.array([c.mean() if p else 0.0 for c, p in zip(self._columns, plain, strict=True)])

    @cached_property
    def sds(self) -> Array:
        """The sample SD of each input and, last, of y; 1 where there is no spread to go by."""
        return np.array([spread(values) for values in self._columns])

    @cached_property
    def ranges(self) -> list[tuple[float, float]]:
        """The least and greatest value of each input and, last, of y."""
        return [(float(c.min()), float(c.max())) if len(c) else (0.0, 0.0) for c in self._columns]

    @cached_property
    def discrete(self) -> tuple[bool, ...]:
        """Whether each input is a group, or takes two values only."""
        pairs = zip(self.inputs, self.x.T, strict=True)
        return tuple(bool(variable.levels) or two_valued(values) for variable, values in pairs)

    @cached_property
    def typical(self) -> Array:
        """A case that could occur: the commonest mix of discrete inputs, with its rows' means."""
        chosen, discrete = (
            np.ones(len(self), dtype=np.bool_),
            np.array(self.discrete, dtype=np.bool_),
        )
        for values in self.x.T[discrete]:
            found, counts = np.unique(values[chosen], return_counts=True)
            chosen &= values == found[counts.argmax()] if len(found) else False
        if not chosen.any():
            return np.zeros(len(self.inputs))
        x, places = (
            self.x if chosen.all() else self.x[chosen],
            1 - np.floor(np.log10(self.sds[:-1])),
        )
        means = [round(float(c.mean()), int(p)) + 0.0 for c, p in zip(x.T, places, strict=True)]
        return np.where(discrete, x[0], means)

    def log_errors(self, chosen: slice) -> float:
        """Return what dividing some rows by their error bars adds to their log density."""
        return 0.0 if self.errors is None else float(np.log(self.errors[chosen]).sum())

    @cached_property
    def typical_error(self) -> float:
        """The error bar of a new observation that comes without one: the median."""
        return 1.0 if self.errors is None or not len(self) else float(np.median(self.errors))

    @property
    def _columns(self) -> list[Array]:
        return [*self.x.T, self.y]


def two_valued(values: Array) -> bool:
    """Tell whether a column takes two values only, each more than once, as a switch does."""
    if len(values) <= 4:
        return False
    low, high = np.fmin.reduce(values), np.fmax.reduce(values)
    lows, highs = int((values == low).sum()), int((values == high).sum())
    return min(lows, highs) > 1 and lows + highs == len(values) - int(np.isnan(values).sum())


def spread(values: Array) -> float:
    """Return the sample SD, or 1 where there is no spread to go by."""
    return float(values.std(ddof=1) or 1) if len(values) and values.min() < values.max() else 1.0


def _unusable(variable: Variable, values: Column, row: int) -> str:
    name, value = quoted(variable.column), values_of(values)[row]
    if np.isnan(value):
        return f"Row {row + 1} has no {name}, so nothing can be predicted for it."
    if not variable.levels:
        return f"Row {row + 1} has {value:g} for {name}, which gives no finite {variable.name}."
    labels = as_labels(values)
    level = labels.levels[int(labels.codes[row])]
    return (
        f"The fit has seen no row with {quoted(level)} in {name}, so it cannot predict for one."
        f" {nearest(level, variable.levels)}"
    )


@dataclass(frozen=True)
class Selection:
    """All that a model's rows depend on, besides the data.

    `sources` are what the terms are made from, and `plain` are those of them used outside C().
    """

    target: Factor
    sources: tuple[Expression, ...]
    plain: tuple[Expression, ...]
    grouping: str | None = None
    where: Expression | None = None
    errors: str | None = None
    without: tuple[int, ...] = ()

    @property
    def columns(self) -> tuple[str, ...]:
        """Those in which a missing value loses a row."""
        names = [name for tree in self.sources for name in tree.columns]
        names += filter(None, [self.grouping, *self.target.source.columns, self.errors])
        return tuple(dict.fromkeys(names))

    def rows(self, data: Data) -> Rows:
        grouping = [column(self.grouping)] if self.grouping else []
        errors = [column(self.errors)] if self.errors else []
        sources = list(dict.fromkeys([*self.sources, *grouping]))
        used = [*sources, self.target.source, *errors]
        known = self._read(data, used)
        size = len(next(iter(known.values())))
        kept, left_out = np.ones(size, dtype=np.bool_), []
        for reason, subject, lost in self._losses(known, used, size):
            if (lost := lost & kept).any():
                left_out.append(LeftOut(reason, subject, np.flatnonzero(lost)))
                kept &= ~lost
        index = np.flatnonzero(kept)
        chosen = slice(None) if len(index) == size else index
        names = list(dict.fromkeys(node for tree in sources for node in _names(tree)))
        x, inputs = np.empty((len(index), len(names)), order="F"), []
        for j, name in enumerate(names):
            x[:, j], variable = self._input(name, known[name], chosen, sources)
            inputs.append(variable)
        y, target = self._target(known, size, chosen)
        bars = evaluate(errors[0], known, size)[chosen].copy() if errors else None
        if bars is not None and not (fine := (bars > 1 / LARGEST) & (bars < LARGEST)).all():
            raise ModelError(
                f"An error bar must be above 0, and {quoted(self.errors or '')} is"
                f" {bars[~fine][0]:g} in row {index[~fine][0] + 1}. Mend it, or leave the row out."
            )
        return Rows(x, y, tuple(inputs), target, index, bars, tuple(left_out))

    def _read(self, data: Data, used: list[Expression]) -> dict[Expression, Column]:
        names = [node for tree in (*used, *filter(None, [self.where])) for node in _names(tree)]
        known = {name: column_of(data, name.word, name.position) for name in dict.fromkeys(names)}
        if len(lengths := {len(values): name.word for name, values in known.items()}) > 1:
            raise ModelError(
                f"The columns {listed(lengths.values())} differ in length: {list(lengths)} rows."
            )
        return known

    def _losses(
        self, known: dict[Expression, Column], used: list[Expression], size: int
    ) -> Iterator[tuple[Reason, str, NDArray[np.bool_]]]:
        for name in self.columns:
            yield "missing", name, np.isnan(values_of(known[column(name)]))
        if self.where:
            if not is_condition(self.where):
                self.where.refuse("Rows are chosen by a comparison, such as age >= 18.")
            holds = evaluate(self.where, known, size)
            yield "undecided", self.where.label, np.isnan(holds)
            yield "condition", self.where.label, holds == 0
        if self.without:
            if not 0 <= min(self.without) <= max(self.without) < size:
                raise ModelError(f"A row to leave out is not among the {size:,} of the data.")
            yield "chosen", "", np.isin(np.arange(size), self.without)
        for tree in (tree for tree in used if tree.kind != "name"):
            yield "undefined", tree.label, ~np.isfinite(evaluate(tree, known, size))

    def _input(
        self,
        name: Expression,
        given: Column,
        chosen: slice | NDArray[np.intp],
        sources: list[Expression],
    ) -> tuple[Array, Variable]:
        grouping = name.word == self.grouping
        uses = [tree for tree in sources if name in _names(tree)]
        if isinstance(given, Labels) or (uses == [name] and name not in self.plain):
            labels = as_labels(given)  # A level with no rows would have a weight but no data.
            codes = labels.codes[chosen].astype(np.intp)
            there = np.bincount(codes, minlength=len(labels.levels)) > 0
            levels = tuple(np.array(labels.levels, dtype=object)[there])
            return np.cumsum(there, dtype=float)[codes] - 1, Variable(
                name.word, levels, grouping=grouping
            )
        if grouping:
            raise ModelError(f"{quoted(name.word)} cannot be both a grouping and a number.")
        nodes = [node for tree in uses for node in tree.walk()]
        if nodes.count(name) == nodes.count(column(name.word, logged=True)):
            return np.log(given[chosen]), Variable(name.word, logged=True)
        return _in_range(name, given[chosen]), Variable(name.word)

    def _target(
        self, known: dict[Expression, Column], size: int, chosen: slice | NDArray[np.intp]
    ) -> tuple[Array, Variable]:
        source = self.target.source
        if isinstance(known.get(source), Labels):
            source.refuse(f"{quoted(source.word)} is text, and the target must be a number.")
        y = _in_range(source, evaluate(source, known, size)[chosen].copy())
        if self.target.function:
            block = self.target.learn(y)
            return block.expand(y)[:, 0], Variable(block.names[0])
        name = _names(source)[0].word
        return y, Variable(name, logged=True) if source == column(name, True) else Variable(
            source.label
        )


def _names(tree: Expression) -> list[Expression]:
    return [node for node in tree.walk() if node.kind == "name"]


def _in_range(source: Expression, values: Array) -> Array:
    if not 1 / LARGEST <= (np.abs(values).max(initial=0) or 1) <= LARGEST:
        raise ModelError(
            f"The numbers in {quoted(source.label)} must be between 1e-50 and 1e50 in size."
            " Give them in other units."
        )
    return values
