"""A model's target and terms, read from R's notation."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from blr_core.errors import nearest, quoted
from blr_core.model.expressions import FUNCTIONS
from blr_core.model.syntax import Expression, column, in_backticks, parse
from blr_core.model.terms import KINDS, OPTIONS, Factor, Option, Term

MOST_TERMS = 2000
_MOST_PRODUCTS = 50_000
_OTHER_NAMES = {"factor": "C", "as.factor": "C", "ns": "spline"}


@dataclass(frozen=True)
class Formula:
    """`group` is the column in (1 | group). `columns` are read first, whatever the terms."""

    target: Factor
    terms: tuple[Term, ...]
    intercept: bool = True
    group: str | None = None
    columns: tuple[Factor, ...] = ()

    @classmethod
    def parse(cls, text: str, columns: Sequence[str] = ()) -> Formula:
        """Read a formula. A dot among its terms stands for all of `columns` but the target's."""
        tree = parse(text)
        if tree.kind != "~" or tree.parts[0].kind == "~":
            tree.refuse("A formula has one ~, with the target on its left, as in y ~ x.")
        left, right = tree.parts
        target = _factor(left)
        if target.function not in ("", "scale"):
            left.refuse(f"The target must be one column of numbers, and {target} is not.")
        reader = _Reader([name for name in columns if name not in left.columns])
        found = reader.read(right, outermost=True)
        factors = list(reader.factors)
        if Factor(target.source) in factors:
            right.refuse(f"{quoted(target.source.label)} cannot be both the target and an input.")
        products = sorted(found.products, key=len)  # Main effects first, as R has them.
        terms = tuple(Term(tuple(factors[i] for i in sorted(each))) for each in products)
        return cls(target, terms, found.intercept is not False, reader.group)

    @property
    def factors(self) -> tuple[Factor, ...]:
        return tuple(dict.fromkeys(factor for term in self.terms for factor in term.factors))

    @property
    def inputs(self) -> tuple[str, ...]:
        """The columns that the right side names."""
        names = [name for factor in self.factors for name in factor.source.columns]
        return tuple(dict.fromkeys([*names, *filter(None, [self.group])]))

    def __str__(self) -> str:
        parts = [] if self.intercept and self.terms else [str(int(self.intercept))]
        parts += map(str, self.terms)
        parts += [f"(1 | {in_backticks(self.group)})"] if self.group else []
        return f"{self.target} ~ {' + '.join(parts)}"


class _Sum(NamedTuple):
    """Each product is a set of factors, by their numbers. `intercept` is None if not mentioned."""

    products: tuple[frozenset[int], ...] = ()
    intercept: bool | None = None


class _Reader:
    def __init__(self, others: list[str]) -> None:
        self.others = others
        self.factors: dict[Factor, int] = {}
        self.group: str | None = None
        self.work = 0

    def read(self, tree: Expression, outermost: bool = False) -> _Sum:
        kind, parts = tree.kind, tree.parts
        if kind == "number" and float(tree.word) in (0, 1):
            return _Sum((), float(tree.word) == 1)
        if kind == "brackets" and len(parts) == 1:
            if parts[0].kind in ("|", "or"):
                return self._grouping(parts[0], outermost)
            return self.read(parts[0], outermost)
        if kind == "name" and tree.word == "." and "." not in self.others:
            return self._sum(tree, (self._one(Factor(column(name))) for name in self.others))
        if kind not in ("+", "-", ":", "*", "/", "^"):
            return _Sum((self._one(_factor(tree)),))
        left = self.read(parts[0], outermost and kind in "+-") if len(parts) == 2 else _Sum()
        if kind == "^":
            return self._power(tree, left)
        right = self.read(parts[-1], outermost and kind == "+")
        a, b = left.products, right.products
        if kind == "-":
            said = left.intercept if right.intercept is None else not right.intercept
            gone = set(b)
            return self._sum(tree, (each for each in a if each not in gone), said)
        if kind == "+":
            said = left.intercept if right.intercept is None else right.intercept
            return self._sum(tree, a + b, said)
        if left.intercept is not None or right.intercept is not None:
            tree.refuse(f"0 and 1 cannot go with {kind}. For arithmetic, write I(…) round it.")
        if kind == "/":
            whole = frozenset().union(*a)
            return self._sum(tree, a + tuple(whole | each for each in b))
        crossed = (first | second for first in a for second in b)
        self._spend(tree, len(a) * len(b))
        return self._sum(tree, (*a, *b, *crossed) if kind == "*" else crossed)

    def _one(self, factor: Factor) -> frozenset[int]:
        return frozenset([self.factors.setdefault(factor, len(self.factors))])

    def _sum(
        self, tree: Expression, products: Iterable[frozenset[int]], intercept: bool | None = None
    ) -> _Sum:
        distinct = tuple(dict.fromkeys(products))
        if len(distinct) > MOST_TERMS:
            tree.refuse(f"This makes over {MOST_TERMS:,} terms, which is the limit.")
        return _Sum(distinct, intercept)

    def _spend(self, tree: Expression, products: int) -> None:
        self.work += products
        if self.work > _MOST_PRODUCTS:
            tree.refuse(f"This multiplies out to over {_MOST_PRODUCTS:,} products, the limit.")

    def _power(self, tree: Expression, base: _Sum) -> _Sum:
        times = float(tree.parts[1].word) if tree.parts[1].kind == "number" else 0
        if len(base.products) < 2 or times not in range(1, 31):
            tree.refuse(
                "In a formula ^ crosses terms, as in (a + b + c)^2. For a power, write"
                f" I({tree.text}) or use poly."
            )
        found = base
        for _ in range(int(times) - 1):
            self._spend(tree, len(base.products) * len(found.products))
            crossed = (a | b for a in base.products for b in found.products)
            found = self._sum(tree, crossed, base.intercept)
        return found

    def _grouping(self, tree: Expression, outermost: bool) -> _Sum:
        varying, group = tree.parts
        if varying.text != "1":
            varying.refuse(
                "Slopes that vary by group are not built. Use (1 | group) for varying intercepts,"
                " or x * group for a separate slope in each."
            )
        if self.group or group.kind != "name":
            group.refuse(
                "A model takes one grouping, named by one column. Enter another as C(column)."
            )
        if not outermost:
            tree.refuse("(1 | group) is added to the other terms with +.")
        self.group = group.word
        return _Sum()


def _factor(tree: Expression) -> Factor:
    function = _OTHER_NAMES.get(tree.word, tree.word)
    if tree.kind not in ("name", "call"):
        tree.refuse(f"{quoted(tree.text)} is not a term. For arithmetic, write I(…) round it.")
    if not tree.columns:
        tree.refuse(f"{quoted(tree.text)} names no column.")
    if tree.kind == "name" or function in FUNCTIONS:
        return Factor(tree)
    if function not in KINDS:
        known = [*KINDS, *FUNCTIONS]
        tree.refuse(f"There is no function {quoted(function)}. {nearest(function, known)}")
    source, *given = tree.parts
    names, options = KINDS[function].options, {}
    for place, argument in enumerate(given):
        named = argument.kind == "=="
        name = argument.parts[0].word if named else names[place] if place < len(names) else ""
        if name not in names or name in options:
            argument.refuse(f"{function} takes {', '.join(['a column', *names])}, once each.")
        options[name] = _option(name, argument.parts[1] if named else argument)
    return Factor(source, function, tuple((n, options[n]) for n in names if n in options))


def _option(name: str, tree: Expression) -> Option:
    negative = tree.kind == "-" and len(tree.parts) == 1
    digits = tree.parts[0] if negative else tree
    number = float("-" * negative + digits.word) if digits.kind == "number" else None
    if name not in OPTIONS:
        if number is None and tree.kind not in ("text", "name"):
            tree.refuse(f"{name} needs a level, in quotation marks.")
        return tree.word if number is None else number
    wants, holds, kind = OPTIONS[name]
    if number is None or not holds(number):
        tree.refuse(f"{name} needs {wants}, and has {quoted(tree.text)}.")
    value: Option = kind(number)
    return value
