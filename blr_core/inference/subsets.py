"""Least squares on every subset of the terms, and each subset's Zellner–Siow Bayes factor."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from blr_core.arguments import Array
from blr_core.numerics.batched import BLOCK, blocks
from blr_core.numerics.quadrature import Indices, log_sum
from blr_core.numerics.triangular import squares


class Candidate(NamedTuple):
    """A term. A subset is a number with a bit for each term, and `needs` has those of its parts."""

    bit: int
    needs: int
    columns: Indices


def subsets(
    factor: Array, candidates: Sequence[Candidate]
) -> Iterator[tuple[float, Indices, Array]]:
    """Yield batches: (share of the work, subsets, their 1 − R²). The factor is that of [X y].

    Each term in turn is either dropped or projected out of the columns after it, so that subsets
    share the work on their common beginnings. Projection keeps the digits that XᵀX would lose.
    """
    ordered = sorted(candidates, key=lambda term: (term.needs.bit_count(), -len(term.columns)))
    columns = factor.T[np.concatenate([*(term.columns for term in ordered), [-1]])]
    columns /= np.sqrt(squares(columns))[:, None]
    pending = [(1.0, 0, np.zeros(1, np.intp), columns[None])]
    while pending:
        share, place, chosen, rest = pending.pop()
        if place == len(ordered):
            yield share, chosen, np.minimum(squares(rest[:, 0]), 1.0)
        elif rest.size > BLOCK and len(rest) > 1:
            half = len(rest) // 2
            for part in (slice(half), slice(half, None)):
                pending.append((share / 2, place, chosen[part], rest[part]))
        else:
            term = ordered[place]
            allowed = chosen & term.needs == term.needs
            left = rest[allowed]
            for _ in term.columns:
                unit = left[:, :1] / np.sqrt(squares(left[:, :1]))[..., None]
                left = (
                    left[:, 1:] - np.einsum("bcr,br->bc", left[:, 1:], unit[:, 0])[..., None] * unit
                )
            both = np.concatenate([rest[:, len(term.columns) :], left])
            pending.append((share, place + 1, np.append(chosen, chosen[allowed] | term.bit), both))


def log_terms(unexplained: Array, width: int, n: int, scale: float) -> tuple[Array, Array]:
    """Return a grid of g, and the logs of the terms of each model's Bayes factor on it.

    BF = ∫ (1 + g)^((N − 1 − k)/2) (1 + g(1 − R²))^(−(N − 1)/2) p(g) dg for k columns,
    where g ~ InverseGamma(½, r²N/2). The trapezoid rule in log g is good to about eight digits.
    """
    rate, shape = scale**2 * n / 2, (width + 1) / 2
    low = math.log(rate / (shape + 5 * math.sqrt(shape) + 16))
    high = math.log(max(rate, n / unexplained.min())) + 18 / min(shape, max(n - 1, 2) / 2) + 1
    step = 0.8 / math.sqrt(shape + 2)
    logs = np.arange(low, high, step)
    g = np.exp(logs)
    prior = math.log(step) + (math.log(rate / math.pi) - logs) / 2 - rate / g
    terms = np.log1p(unexplained[:, None] * g)
    terms *= -(n - 1) / 2
    terms += prior + (n - 1 - width) / 2 * np.log1p(g)
    return g, terms


def log_bayes_factors(unexplained: Array, widths: Indices, n: int, scale: float) -> Array:
    """Return each model's log Bayes factor against the intercept alone."""
    logs = np.zeros(len(widths))
    for width in np.flatnonzero(np.bincount(widths)[1:]).tolist():
        models = np.flatnonzero(widths == width + 1)
        for some in blocks(len(models), 100):
            logs[models[some]] = log_sum(
                log_terms(unexplained[models[some]], width + 1, n, scale)[1]
            )
    return logs
