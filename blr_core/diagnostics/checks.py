"""Tests of the model's four assumptions, made on least-squares residuals."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from types import MappingProxyType

import numpy as np
from numpy.typing import ArrayLike

from blr_core.arguments import Array, chunks, frozen, observations, positives
from blr_core.inference.summary import summarize
from blr_core.model.bases import Basis, Linear
from blr_core.numerics.special import beta_cdf, f_tail
from blr_core.numerics.triangular import blocked_triangle, column_norms, squares

_TESTS = {
    "linearity": "F test for added curvature",
    "independence": "Durbin–Watson test",
    "normality": "D'Agostino–Pearson test",
    "constant_variance": "Score test for a changing variance",
}
_FEWEST_SPARE = 4  # Residual degrees of freedom.
_TOO_FEW = "There are too few points for this test."
_NO_VARIETY = "The inputs take too few different values for this test."

_Rows = Callable[[slice], Array]  # Gives a block of a tall matrix, which is never held whole.
_Outcome = tuple[float, float] | str  # The statistic and its p-value, or why there is none.


@dataclass(frozen=True)
class Check:
    """A small p-value speaks against the assumption. Where there is none, `reason` says why."""

    name: str
    statistic: float | None
    p_value: float | None
    reason: str | None = None

    @property
    def too_few(self) -> bool:
        """Whether the test was not made for lack of points."""
        return self.reason == _TOO_FEW


@dataclass(frozen=True, eq=False)
class Diagnosis:
    """The least-squares fit row by row, and a check of each assumption.

    `standardized` is residual / (s √(1 − leverage)), or 0 where the fit has to be exact.
    """

    fitted: Array
    residuals: Array
    leverage: Array
    standardized: Array
    checks: Mapping[str, Check]


def diagnose(
    basis: Basis, x: ArrayLike, y: ArrayLike, errors: ArrayLike | None = None
) -> Diagnosis:
    """Fit by least squares, leaving out any terms that repeat others, and check the residuals.

    With `errors`, rows are weighted by these error bars, and residuals are in units of them.
    """
    inputs, targets = observations(x, y)
    bars = np.ones(len(targets)) if errors is None else positives("errors", errors)
    if errors is None:
        summary = summarize(basis, inputs, targets)
    else:
        targets = targets / bars
        summary = summarize(Linear(False), basis.design(inputs) / bars[:, None], targets)
    n, rank = summary.n, summary.rank
    reduced, coordinates, _, _ = summary.reduced
    norms = column_norms(reduced)
    to_orthonormal = np.linalg.pinv(reduced / norms, rcond=0) / norms[:, None]

    def orthonormal(rows: slice) -> Array:
        block: Array = basis.design(inputs[rows]) @ to_orthonormal / bars[rows, None]
        return block

    fitted, leverage = np.empty(n), np.empty(n)
    for rows in chunks(n, summary.size):
        block = orthonormal(rows)
        fitted[rows], leverage[rows] = block @ coordinates, np.minimum(squares(block), 1)
    residuals, standardized = targets - fitted, np.zeros(n)
    fitted *= bars

    outcomes: list[_Outcome] = [_TOO_FEW] * 4
    if n > rank and summary.exact:
        outcomes = ["The fit is exact, so there are no residuals to test."] * 4
    elif n > rank:
        unit = residuals / math.sqrt(residuals @ residuals / (n - rank))
        free = leverage < 1 - 1e-9
        standardized[free] = unit[free] / np.sqrt(1 - leverage[free])
        if n - rank >= _FEWEST_SPARE:
            outcomes = [
                _linearity(orthonormal, rank, _to_unit_range(inputs), fitted, unit, bars),
                _independence(orthonormal, rank, unit),
                _normality(standardized[free]),
                _constant_variance(orthonormal, rank, inputs, fitted, leverage, standardized),
            ]
    checks = {
        key: Check(name, None, None, result) if isinstance(result, str) else Check(name, *result)
        for (key, name), result in zip(_TESTS.items(), outcomes, strict=True)
    }
    return Diagnosis(
        frozen(fitted),
        frozen(residuals),
        frozen(leverage),
        frozen(standardized),
        MappingProxyType(checks),
    )


def _to_unit_range(values: Array) -> Array:
    """Map each column onto [−1, 1], where its powers are well conditioned."""
    low, high = values.min(axis=0), values.max(axis=0)
    result: Array = values - (low + high) / 2
    result /= np.where(high > low, (high - low) / 2, 1)
    return result


def _added_terms(base: _Rows, size: int, extra: _Rows, most: int, target: Array) -> _Outcome:
    """F test: do the first `most` new columns of `extra` explain what `size` base columns leave?"""
    n, width = len(target), size + extra(slice(1)).shape[1] + 1
    blocks = (np.column_stack([base(r), extra(r), target[r]]) for r in chunks(n, width))
    factor = blocked_triangle(blocks)
    rest = (factor / column_norms(factor))[size:]
    total, added = float(squares(rest[:, -1])), 0
    for column in rest.T[:-1]:
        length = math.sqrt(squares(column))
        if added < most and length > 1e-6:
            rest -= np.outer(column / length, column / length @ rest)
            added += 1
    if added == 0:
        return _NO_VARIETY
    dof = n - size - added
    left = max(float(squares(rest[:, -1])), 1e-30 * total)
    statistic = max(total - left, 0) / added / (left / dof)
    return statistic, f_tail(statistic, added, dof)


def _linearity(
    base: _Rows, rank: int, x: Array, fitted: Array, residuals: Array, bars: Array
) -> _Outcome:
    """With one input, add the two lowest powers of x that the model lacks.

    With several, add each one's square, and the square and cube of the fit (Ramsey's RESET).
    """
    if x.shape[1] != 1:
        fit = _to_unit_range(fitted[:, None])

        def bends(rows: slice) -> Array:
            terms = [x[rows] ** 2, fit[rows] ** 2, fit[rows] ** 2 * fit[rows]]
            return np.hstack([term / bars[rows, None] for term in terms])

        return _added_terms(base, rank, bends, min(x.shape[1] + 2, len(x) - rank - 2), residuals)

    def chebyshev(rows: slice) -> Array:
        u = x[rows, 0]
        terms = [np.ones(len(u)), u]
        for _ in range(rank):
            terms.append(2 * u * terms[-1] - terms[-2])
        return np.array([term / bars[rows] for term in terms]).T

    return _added_terms(base, rank, chebyshev, 2, residuals)


def _independence(orthonormal: _Rows, rank: int, residuals: Array) -> _Outcome:
    """Two-sided, from the beta distribution with d's exact mean and variance for this design."""
    n, dof = len(residuals), len(residuals) - rank
    statistic = float(squares(np.diff(residuals)) / squares(residuals))
    # d = rᵀDr / rᵀr, where D takes second differences. Its moments need QᵀDQ and ‖DQ‖².
    projected, size = np.zeros((rank, rank)), 0.0
    for rows in chunks(n, rank + 1):
        block = orthonormal(slice(max(rows.start - 1, 0), rows.stop + 1))
        block = np.pad(block, [(int(rows.start == 0), int(rows.stop >= n)), (0, 0)], "edge")
        bent = -np.diff(block, 2, axis=0)
        projected += block[1:-1].T @ bent
        size += float(np.vdot(bent, bent))
    mean = (2 * (n - 1) - float(projected.trace())) / dof
    second = 6 * n - 8 - 2 * size + float(np.vdot(projected, projected))
    variance = 2 * (second - dof * mean**2) / (dof * (dof + 2))
    if variance < 1e-9 / n:
        return "With this design the statistic cannot vary."
    if not 0 < statistic < 4:
        return statistic, 0.0
    shapes = mean * (4 - mean) / variance - 1
    a, b = shapes * mean / 4, shapes * (1 - mean / 4)
    log_odds = math.log(statistic / (4 - statistic))
    return statistic, min(2 * beta_cdf(a, b, log_odds), 2 * beta_cdf(b, a, -log_odds), 1.0)


def _normality(residuals: Array) -> _Outcome:
    """K²: skewness (D'Agostino) and kurtosis (Anscombe and Glynn), each made a normal score."""
    n = len(residuals)
    if n < 8:
        return _TOO_FEW
    centred = residuals - residuals.mean()
    squared = centred * centred
    variance = float(squared.mean())
    if variance < 1e-20:
        return "The residuals are all the same."
    skewness = float(squared @ centred) / n / variance**1.5
    kurtosis = float(squared @ squared) / n / variance**2

    scaled = skewness * math.sqrt((n + 1) * (n + 3) / (6 * (n - 2)))
    tails = 3 * (n * n + 27 * n - 70) * (n + 1) * (n + 3) / ((n - 2) * (n + 5) * (n + 7) * (n + 9))
    w = math.sqrt(2 * (tails - 1)) - 1
    lean = math.asinh(scaled * math.sqrt((w - 1) / 2)) / math.sqrt(math.log(w) / 2)

    sd = math.sqrt(24 * n * (n - 2) * (n - 3) / ((n + 1) ** 2 * (n + 3) * (n + 5)))
    excess = (kurtosis - 3 * (n - 1) / (n + 1)) / sd
    skew = 6 * (n * n - 5 * n + 2) / ((n + 7) * (n + 9))
    skew *= math.sqrt(6 * (n + 3) * (n + 5) / (n * (n - 2) * (n - 3)))
    shape = 6 + 8 / skew * (2 / skew + math.sqrt(1 + 4 / skew**2))
    inner = max(1 + excess * math.sqrt(2 / (shape - 4)), 1e-3)  # Two-valued noise goes past 0.
    weight = (1 - 2 / (9 * shape) - math.cbrt((1 - 2 / shape) / inner)) * math.sqrt(4.5 * shape)

    statistic = lean**2 + weight**2
    return statistic, math.exp(-statistic / 2)


def _constant_variance(
    orthonormal: _Rows, rank: int, x: Array, fitted: Array, leverage: Array, standardized: Array
) -> _Outcome:
    """Score test: do the residuals' sizes follow the input, or the fit, or their square?

    Size is the distance from the median, as in Brown and Forsythe's test: with squares, one large
    residual hides a trend in all the others. The scores have the covariance that squares would
    have for this design, which bounds theirs, scaled by the sizes' own variance as Koenker
    proposed. So neither leverage nor heavy or lopsided tails pass for a changing variance.
    """
    sizes = np.abs(standardized - np.sort(standardized)[len(standardized) // 2])
    sizes -= np.average(sizes, weights=1 - leverage)
    spread = float(np.average(sizes**2, weights=1 - leverage))
    n, inputs = x.shape
    trends = x if inputs == 1 else np.column_stack([fitted, x if inputs <= 10 else x[:, :0]])
    trends = trends - trends.mean(axis=0)
    trends *= math.sqrt(n) / column_norms(trends) / 2
    np.tanh(trends, out=trends)  # Bounded, so that one remote point does not make the score.
    size = trends.shape[1] + 1
    score, trace, cov = np.zeros(size), np.zeros(size), np.zeros((size, size))
    projected = np.zeros((size, rank, rank))
    for rows in chunks(n, rank + 1):
        block, z = orthonormal(rows), np.column_stack([trends[rows], trends[rows, 0] ** 2])
        score += ((1 - leverage[rows]) * sizes[rows]) @ z
        trace += (1 - leverage[rows]) @ z
        cov += (z.T * (1 - 2 * leverage[rows])) @ z
        projected += [(block.T * column) @ block for column in z.T]
    flat, dof = projected.reshape(size, -1), n - rank
    variances, directions = np.linalg.eigh(cov + flat @ flat.T - np.outer(trace, trace) / dof)
    kept = variances > 1e-9 * n
    count = int(kept.sum())
    if count == 0:
        return _NO_VARIETY
    if dof < count + 2:
        return _TOO_FEW
    if spread < 1e-12:
        return "The residuals are all of one size."
    statistic = float((score @ directions[:, kept]) ** 2 @ (1 / variances[kept])) / spread
    # The statistic is like N R². Referring R² to F, and not N R² to χ², holds at small N too.
    ratio = statistic / count * (n - 1 - count) / max(n - statistic, 1e-9)
    return statistic, f_tail(ratio, count, n - 1 - count)
