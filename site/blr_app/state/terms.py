"""A formula as the page's menus see it, and the edits that they make to it."""

from collections.abc import Iterator
from dataclasses import replace

import blr_core as blr
from blr_core.model.syntax import Expression, column
from blr_core.model.terms import KINDS, Factor, Option, Term

# The ways in which a column of numbers can enter, each by its function in a formula.
TRANSFORMS = {"": "As it is", "log": "Logarithm", "sqrt": "Square root", "scale": "Standardised"}
FORMS = TRANSFORMS | {
    "C": "Groups",
    "poly": "Polynomial",
    "spline": "Spline",
    "bumps": "Gaussian bumps",
    "steps": "Sigmoid steps",
    "fourier": "Fourier",
}
MOST_OFFERED = 120  # Interactions in a menu. Any other can be typed.
_FIRST_SIZES: dict[str, Option] = {"poly": 2, "spline": 4, "bumps": 9, "steps": 9, "fourier": 1}


def in_form(name: str, form: str) -> Factor:
    if form not in KINDS:
        return Factor(Expression("call", form, (column(name),)) if form else column(name))
    sized = ((KINDS[form].options[0], _FIRST_SIZES[form]),) if form in _FIRST_SIZES else ()
    return Factor(column(name), form, sized)


def form_of(factor: Factor) -> str | None:
    """Return None for what only a formula can say, such as I(x^2) or poly(log(x), 2)."""
    name, *others = factor.source.columns
    plain = replace(factor, options=())
    forms = (form for form in FORMS if replace(in_form(name, form), options=()) == plain)
    return None if others else next(forms, None)


def with_option(factor: Factor, name: str, value: Option | None) -> Factor:
    """Set one of a function's options. A reference level makes a column's groups explicit."""
    function = "C" if name == "reference" else factor.function
    options = dict(factor.options) | {name: value}
    kept = ((key, options.get(key)) for key in KINDS[function].options)
    return Factor(factor.source, function, tuple((k, v) for k, v in kept if v is not None))


def swapped(formula: blr.Formula, old: Factor, new: Factor | None) -> blr.Formula:
    """Replace a factor in every term that has it. With None, those terms go."""
    terms = (
        Term(tuple(dict.fromkeys((new or f) if f == old else f for f in term.factors)))
        for term in formula.terms
        if new or old not in term.factors
    )
    return replace(formula, terms=tuple(dict.fromkeys(terms)))


def added(formula: blr.Formula, *factors: Factor) -> blr.Formula:
    """Add a term, keeping main effects before interactions."""
    terms = sorted((*formula.terms, Term(factors)), key=lambda term: len(term.factors))
    return replace(formula, terms=tuple(dict.fromkeys(terms)))


def removed(formula: blr.Formula, term: Term) -> blr.Formula:
    return replace(formula, terms=tuple(each for each in formula.terms if each != term))


def possible_interactions(formula: blr.Formula) -> Iterator[Term]:
    """Give each new product of a term with a factor of other columns."""
    factors = formula.factors
    there = {frozenset(term.factors) for term in formula.terms}
    for term in formula.terms:
        used = {name for factor in term.factors for name in factor.source.columns}
        for factor in factors:
            product = frozenset((*term.factors, factor))
            if used.isdisjoint(factor.source.columns) and product not in there:
                there.add(product)
                yield Term(tuple(each for each in factors if each in product))
