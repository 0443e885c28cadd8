"""What one input does to the mean of y, and the weights in standard units."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Literal
from weakref import WeakKeyDictionary

import numpy as np

from blr_core.arguments import Array
from blr_core.inference.distributions import Pointwise
from blr_core.inference.fit import Fit
from blr_core.model.design import Design
from blr_core.model.terms import Block

Step = Literal["levels", "unit", "doubling", "quartiles"]

_CELLS = 1_000_000  # Of Ψ at a time.
_column_sds: WeakKeyDictionary[Design, Array] = WeakKeyDictionary()
_quartiles: WeakKeyDictionary[Design, dict[int, tuple[float, float]]] = WeakKeyDictionary()


@dataclass(frozen=True, eq=False)
class Effect:
    """The `change` in the curve as one input goes from `start` to `end`, with the rest held.

    `step` says how those two were chosen. The change depends on where the `modifiers` are held,
    and not on where the `others` are. Inputs are given by their places in `rows.inputs`.
    """

    input: int
    step: Step
    start: float
    end: float
    change: Pointwise
    modifiers: tuple[int, ...]
    others: tuple[int, ...]


def inputs_with_weights(fit: Fit) -> list[int]:
    """List the inputs that some weight rests on: not a grouping, nor one that was set aside."""
    names = {name for blocks in _products(fit.design) for name in _columns(blocks)}
    return [j for j, variable in enumerate(fit.rows.inputs) if variable.column in names]


def effect(fit: Fit, which: int, at: Array) -> Effect | None:
    """Return an input's effect at a case, or None if the rows have nothing to compare there."""
    inputs, name = fit.rows.inputs, fit.rows.inputs[which].column
    mine = [blocks for blocks in _products(fit.design) if name in _columns(blocks)]
    beside = {column for blocks in mine for column in _columns(blocks)}
    rest = [j for j in inputs_with_weights(fit) if j != which]
    modifiers = tuple(j for j in rest if inputs[j].column in beside)
    others = tuple(j for j in rest if j not in modifiers)
    step, start, ends = _step(fit, which, at, mine)
    redundant = fit.regression.redundant
    for end in ends:
        cases = np.array([at, at])
        cases[:, which] = start, end
        if redundant and redundant.empty_cell and fit.regression.unsupported(cases).any():
            continue
        psi = fit.design.features(cases)
        if start != end and np.isfinite(psi).all():
            # A slope is measured over a long step, since one unit can be lost in a large x.
            length = {"unit": 1.0, "doubling": math.log(2)}.get(step, end - start)
            change = fit.posterior.weights.pointwise(np.diff(psi, axis=0) * length / (end - start))
            return Effect(which, step, start, start + length, change, modifiers, others)
    return None


def _step(
    fit: Fit, which: int, at: Array, mine: list[list[Block]]
) -> tuple[Step, float, list[float]]:
    """Return the kind of step, its start, and the ends to try."""
    rows, variable = fit.rows, fit.rows.inputs[which]
    if variable.levels:
        first = reference_level(fit.design, variable.column) or variable.levels[0]
        place = variable.levels.index(first)
        return "levels", place, [float(i) for i in range(len(variable.levels)) if i != place]
    low, high = rows.ranges[which]
    if rows.discrete[which]:
        return "levels", low, [high]
    uses = [[b for b in blocks if variable.column in _columns([b])] for blocks in mine]
    if all(
        len(each) == 1
        and each[0].factor.source == variable.expression
        and (each[0].factor.function == "scale" or (each[0].powers and len(each[0].names) == 1))
        for each in uses
    ):
        start = float(at[which])
        end = start + max(float(rows.sds[which]), 1e-6 * abs(start))
        return "doubling" if variable.logged else "unit", start, [end]
    known = _quartiles.setdefault(fit.design, {})
    if which not in known and len(rows):
        lower, upper = np.quantile(rows.x[:, which], [0.25, 0.75], method="nearest").tolist()
        known[which] = (lower, upper) if lower < upper else (low, high)
    low, high = known.get(which, (low, high))
    return "quartiles", low, [high]


def reference_level(design: Design, column: str) -> str | None:
    """Return the level of a group that its weights are measured from."""
    blocks = (b for b in design.blocks if b.levels and b.factor.source.label == column)
    return next((block.levels[0] for block in blocks), None)


def standardised(fit: Fit) -> Pointwise:
    """Return each weight times the SD of its column of Ψ, over the SD of y.

    These are the β of SPSS and JASP. The intercept's column has no spread, so its entry is 0.
    """
    design, rows = fit.design, fit.rows
    if design not in _column_sds:
        first = design.features(rows.x[:1], raw=True)
        sums, squares = np.zeros((2, design.size))
        for start in range(0, len(rows), step := _CELLS // design.size + 1):
            psi = design.features(rows.x[start : start + step], raw=True) - first
            sums, squares = sums + psi.sum(axis=0), squares + np.square(psi).sum(axis=0)
        spread = np.maximum(squares - sums**2 / max(len(rows), 1), 0)
        _column_sds[design] = np.sqrt(spread / max(len(rows) - 1, 1))
    return fit.weights.pointwise(np.diag(_column_sds[design] / rows.sds[-1]))


def _products(design: Design) -> list[list[Block]]:
    return [[design.blocks[number] for number, _ in factors] for factors in design.products]


def _columns(blocks: list[Block]) -> set[str]:
    return {name for block in blocks for name in block.factor.source.columns}
