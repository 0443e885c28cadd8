"""Works out the value of TeX, so that what a test checks is the very formula that a student reads.

A formula is parsed into functions of a `world.World`, which gives the symbols their values.
"""

import re
from dataclasses import replace
from functools import reduce

import numpy as np
from scipy import stats

from tests.lessons.world import SYMBOLS

RELATIONS = ("=", r"\sim", r"\propto", r"\approx")
_COLOURS = (r"\prior", r"\likelihood", r"\posterior", r"\prediction")
_ENDS = {*RELATIONS, "+", "-", ")", "}", "]", ",", ";", "&", "\\\\", r"\end", r"\qquad", "d", None}


def tokens(tex):
    found = re.findall(r"\\[a-zA-Z]+|\\.|\d+(?:\.\d+)?|\S", tex)
    return [token for token in found if token not in (r"\,", r"\;", r"\left", r"\right")]


def statements(tex, own_symbols=()):
    """Return a list of (left, relation, right, up_to_a_constant) for a formula."""
    found = []
    named = [(tokens(name), value) for name, value in (SYMBOLS | dict(own_symbols)).items()]
    named.sort(key=lambda each: -len(each[0]))
    for part in tex.split(r"\qquad"):
        parser = Parser(part, named)
        left = parser.sum()
        while parser.next in RELATIONS:
            relation = parser.take()
            right = parser.sum()
            found.append((left, relation, right, r"\text{const}" in part))
            left = right
        assert parser.next is None, f"cannot read {parser.rest}"
    return found


def _times(a, b):
    product = np.dot(a, b)
    return product.item() if product.size == 1 else product


def _plus(a, b):
    assert np.shape(a) == np.shape(b), "terms of different shapes are added"
    return a + b


class Parser:
    def __init__(self, tex, named):
        self.rest, self._named = tokens(tex), named
        self._in_norm = False

    @property
    def next(self):
        return self.rest[0] if self.rest else None

    def take(self, expected=None):
        assert expected in (None, self.next), f"expected {expected} at {self.rest}"
        return self.rest.pop(0)

    def skip(self, tex):
        return self._skip(tokens(tex))

    def _skip(self, wanted):
        if found := self.rest[: len(wanted)] == wanted:
            del self.rest[: len(wanted)]
        return found

    def sum(self):
        terms = [(-1 if self.skip("-") else 1, self.product())]
        while self.next in ("+", "-"):
            terms.append((1 if self.take() == "+" else -1, self.product()))
        if len(terms) == 1 and terms[0][0] == 1:
            return terms[0][1]
        return lambda at: reduce(_plus, (sign * term(at) for sign, term in terms))

    def product(self):
        factors = [self.factor()]
        while self.next not in _ENDS and not (self._in_norm and self.next == r"\|"):
            divide, factor = self.skip("/"), self.factor()
            factors.append((lambda at, f=factor: 1 / f(at)) if divide else factor)
        return lambda at: reduce(_times, (factor(at) for factor in factors))

    def factor(self):
        base = self.atom()
        if self.skip(r"^\top"):
            return lambda at: np.transpose(base(at))
        if not self.skip("^"):
            return base
        power = self.atom()

        def raised(at):
            value = base(at)
            return (
                np.linalg.matrix_power(value, int(power(at)))
                if np.ndim(value)
                else value ** power(at)
            )

        return raised

    def within(self, opening, closing):
        self.take(opening)
        inner = self.sum()
        self.take(closing)
        return inner

    def atom(self):
        for name, value in self._named:
            if self._skip(name):
                return value
        for tex, read in self.operators().items():
            if self.skip(tex):
                return read()
        if self.next in ("(", "{"):
            return self.within(self.next, {"(": ")", "{": "}"}[self.next])
        token = self.take()
        if token in _COLOURS:
            return self.atom()
        assert token[0].isdigit(), f"{token} has no meaning in world.py"
        return lambda at: float(token)

    def operators(self):
        def applied(function, argument):
            return lambda at: function(argument(at))

        def over_points(combine, term):
            return lambda at: reduce(combine, (term(replace(at, i=i)) for i in range(at.N)))

        return {
            r"\log": lambda: applied(np.log, self.factor()),
            r"\exp": lambda: applied(np.exp, self.atom()),
            r"\sqrt": lambda: applied(np.sqrt, self.atom()),
            r"\det": lambda: applied(np.linalg.det, self.atom()),
            r"\sum_{i=1}^N": lambda: over_points(_plus, self.product()),
            r"\prod_{i=1}^N": lambda: over_points(_times, self.product()),
            r"\frac": self.fraction,
            r"\|": self.norm,
            r"\nabla_w": self.gradient,
            r"\lim_{\lambda \to 0}": self.limit,
            r"\int": self.integral,
            r"\mathbb{E}": self.expectation,
            r"\mathcal{N}(": self.normal,
            r"\begin{bmatrix}": self.matrix,
        }

    def fraction(self):
        top, bottom = self.atom(), self.atom()
        return lambda at: top(at) / float(bottom(at))

    def norm(self):
        self._in_norm = True
        inner = self.sum()
        self._in_norm = False
        self.take(r"\|")
        return lambda at: np.linalg.norm(inner(at))

    def gradient(self):
        inner = self.atom()

        def slopes(at):
            steps = 1e-5 * np.eye(at.M)[:, :, None]
            ends = [[inner(replace(at, w=at.w + s * step)) for step in steps] for s in (1, -1)]
            return np.subtract(*ends)[:, None] / 2e-5

        return slopes

    def limit(self):
        inner = self.product()
        return lambda at: inner(at.with_penalty(1e-11))

    def integral(self):
        inner = self.product()
        if self.skip("dw"):
            return lambda at: sum(size * inner(there) for size, there in at.over_weights())
        assert self.skip(r"d\sigma^2")
        return lambda at: sum(size * inner(there) for size, there in at.over_variances())

    def expectation(self):
        inner = self.within("[", "]")
        return lambda at: sum(
            size * there.posterior_density * inner(there) for size, there in at.over_weights()
        )

    def normal(self):
        parts = [self.sum()]
        while self.take() != ")":
            parts.append(self.sum())
        *place, mean, cov = parts
        if not place:  # The distribution itself, as its mean beside its covariance.
            return lambda at: np.column_stack([mean(at), cov(at)])
        return lambda at: stats.multivariate_normal.pdf(
            np.ravel(place[0](at)), np.ravel(mean(at)), cov(at)
        )

    def matrix(self):
        rows = [[self.sum()]]
        while not self.skip(r"\end{bmatrix}"):
            if self.take() == "\\\\":
                rows.append([])
            rows[-1].append(self.sum())
        return lambda at: np.array([[cell(at) for cell in row] for row in rows])
