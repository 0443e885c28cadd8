"""The values of arithmetic and of conditions, row by row.

A condition is 1 or 0, and NaN where a missing value leaves it open.
"""

from collections.abc import Callable, Mapping

import numpy as np

from blr_core.arguments import Array
from blr_core.errors import nearest, quoted
from blr_core.model.columns import Column, Labels, label
from blr_core.model.syntax import COMPARISONS, Expression

Known = Mapping[Expression, Column]

FUNCTIONS: dict[str, Callable[[Array], Array]] = {
    "log": np.log,
    "log2": np.log2,
    "log10": np.log10,
    "sqrt": np.sqrt,
    "exp": np.exp,
    "abs": np.abs,
    "sin": np.sin,
    "cos": np.cos,
    "I": np.positive,
}
_OPERATORS: dict[str, Callable[[Array, Array], Array]] = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": np.divide,
    "^": np.power,
    "==": np.equal,
    "!=": np.not_equal,
    "<=": np.less_equal,
    ">=": np.greater_equal,
    "<": np.less,
    ">": np.greater,
}
_LOGIC = ("and", "or", "|", "not")


def evaluate(tree: Expression, known: Known, rows: int) -> Array:
    """Return a number for each row. `known` holds the columns, and any part that is worked out."""
    if isinstance(found := known.get(tree), np.ndarray):
        return found
    with np.errstate(all="ignore"):  # What is undefined comes out as NaN or infinite.
        return np.broadcast_to(_numbers(tree, known), rows)


def is_condition(tree: Expression) -> bool:
    if tree.kind == "brackets":
        return is_condition(tree.parts[0])
    return tree.kind in (*COMPARISONS, *_LOGIC, "in")


def _numbers(tree: Expression, known: Known) -> Array:
    kind, parts = tree.kind, tree.parts
    if isinstance(found := known.get(tree), np.ndarray):
        return found
    if kind == "number":
        return np.array(float(tree.word))
    if kind in ("name", "text"):
        tree.refuse(f"{quoted(tree.word)} is text, and a number is needed here.")
    if kind == "call" and tree.word not in FUNCTIONS:
        tree.refuse(f"{quoted(tree.word)} cannot be used here. {nearest(tree.word, FUNCTIONS)}")
    if kind in ("call", "brackets"):
        if len(parts) != 1:
            tree.refuse(f"{quoted(tree.text)} needs one value in its brackets.")
        return FUNCTIONS[tree.word or "I"](_numbers(parts[0], known))
    if is_condition(tree):
        return _truth(tree, known)
    if kind not in _OPERATORS:
        tree.refuse(f"{kind} has no meaning in arithmetic.")
    if len(parts) == 1:
        return _OPERATORS[kind](np.array(0.0), _numbers(parts[0], known))
    return _OPERATORS[kind](_numbers(parts[0], known), _numbers(parts[1], known))


def _truth(tree: Expression, known: Known) -> Array:
    kind, left, right = tree.kind, tree.parts[0], tree.parts[-1]
    if kind == "in":
        options = right.parts if right.kind == "brackets" or right.word == "c" else [right]
        return np.asarray(np.max([_compared("==", left, each, known) for each in options], axis=0))
    if kind in COMPARISONS and left.kind in COMPARISONS:  # As in 18 <= age < 65.
        return _both(_truth(left, known), _compared(kind, left.parts[1], right, known))
    if kind in COMPARISONS:
        return _compared(kind, left, right, known)
    for part in tree.parts:
        if not is_condition(part):
            part.refuse(f"{quoted(part.text)} is not a comparison, such as age >= 18.")
    first = _numbers(left, known)
    if kind == "not":
        return 1 - first
    second = _numbers(right, known)
    return _both(first, second) if kind == "and" else 1 - _both(1 - first, 1 - second)


def _both(first: Array, second: Array) -> Array:
    return np.where((first == 0) | (second == 0), 0.0, first * second)


def _compared(kind: str, left: Expression, right: Expression, known: Known) -> Array:
    for name, other in ((left, right), (right, left)):
        if isinstance(labels := known.get(name), Labels):
            if kind not in ("==", "!=") or other.kind not in ("text", "number"):
                other.refuse(
                    f"{quoted(name.word)} is text. Compare it by == or != with a level in"
                    f" quotation marks. {nearest(other.word, labels.levels)}"
                )
            level = other.word if other.kind == "text" else label(float(other.word))
            if level not in labels.levels:
                other.refuse(
                    f"{quoted(name.word)} has no level {quoted(level)}."
                    f" {nearest(level, labels.levels)}"
                )
            a, b = labels.codes, np.array(float(labels.levels.index(level)))
            break
    else:
        a, b = _numbers(left, known), _numbers(right, known)
    return np.where(np.isnan(a) | np.isnan(b), np.nan, _OPERATORS[kind](a, b))
