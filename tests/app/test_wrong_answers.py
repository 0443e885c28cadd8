"""Each of forty wrong answers gets a hint that names the mistake behind it."""

import html

import pytest

from tests.app.driver import Driver
from tests.app.wrong_answers import mistakes, typed

HINTS = {
    "constant counted once": "constant term is counted once",
    "base-10 logarithm": "to base 10",
    "residuals not squared": "sizes of the residuals are added",
    "negative log-likelihood": "sign is reversed",
    "no half in the exponent": "½ before the squares is missing",
    "ones in the last column": "columns of Ψ are in reverse order",
    "minus one squared is minus one": "negative x is left negative",
    "x and y as the columns": "Ψ has the columns x and y",
    "not divided by the determinant": "division by the determinant of ΨᵀΨ is missing",
    "each equation solved alone": "only the diagonal of ΨᵀΨ is inverted",
    "x regressed on y": "x and y have changed places",
    "corners not negated": "off-diagonal signs are not changed",
    "noise left out of b": "Ψᵀy where b belongs",
    "multiplied by A": "A where A⁻¹ belongs",
    "m added without its precision": "m where S⁻¹m belongs",
    "prior mean added at the end": "m is added after A⁻¹",
    "prior added to every entry": "added to every entry",
    "both SDs used as variances": "SDs where variances belong",
    "whole sum divided by the variance": "applied to the prior's term too",
    "multiplied by the noise variance": "σ² is on the wrong side",
    "S for its inverse": "S where S⁻¹ belongs",
    "prior's share subtracted": "prior's term is subtracted",
    "sum of x for sum of y": "the sum of x, and not of y",
    "S inverted entry by entry": "S is inverted entry by entry",
    "prior's tie ignored": "off-diagonal entries of S are ignored",
    "diagonal not swapped": "diagonal entries are not swapped",
    "intercept left out": "first term of ψ at the new x is left out",
    "least squares used": "the prior is left out",
    "input not squared": "entries of ψ are not squared",
    "prior covariance used": "prior's covariance S where the posterior's belongs",
    "cross term counted once": "cross term is counted once",
    "SDs added and then squared": "two SDs are added",
    "noise precision added": "1/σ² is added where σ² belongs",
    "prior precision alone": "the noise is left out",
    "inverse divided by the variance": "σ² is on the wrong side",
    "determinant as ad + bc": "taken as ad + bc",
    "noise left out": "noise's σ² is left out",
    "posterior used for the prior": "posterior's μ and Σ where the prior's",
    "divided by N - 1": "divided by N − 1",
    "variance of y itself": "sample variance of y",
}
CASES = {name: (state, answer) for name, state, answer in mistakes()}


@pytest.mark.parametrize("mistake", sorted(HINTS.keys() | CASES.keys()))
def test_the_hint_names_the_mistake_that_was_made(mistake):
    state, answer = CASES[mistake]
    driver = Driver(f"{state}&views=exercise&controls=")
    driver.set(answer=typed(answer))
    page = html.unescape(driver.html())
    assert "Not right." in page
    assert HINTS[mistake] in page
