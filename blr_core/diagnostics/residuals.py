"""Each assumption's verdict and the numbers of its plot, from least-squares residuals."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from blr_core.arguments import Array
from blr_core.diagnostics.checks import Check, diagnose
from blr_core.inference.fit import Fit
from blr_core.model.bases import Function
from blr_core.numerics.special import quantile

_MOST_ROWS = 5000
_RUN = 50
_ENOUGH_SPARE = 30  # Residual degrees of freedom. With fewer, passing a test says little.

Outcome = Literal["broken", "doubtful", "few", "holds", "untested", "masked"]
_FLAGGED = ("broken", "doubtful")


@dataclass(frozen=True, eq=False)
class Points:
    x: Array
    y: Array


@dataclass(frozen=True, eq=False)
class Finding:
    """`trend` joins the means of groups of `points`, where there are enough to group."""

    check: Check
    outcome: Outcome
    points: Points
    trend: Points | None = None


@dataclass(frozen=True, eq=False)
class Examination:
    """`rows` were examined, of `n`. `decisive` counts those that the fit must pass through."""

    findings: dict[str, Finding]
    n: int
    rows: int
    decisive: int
    across: str


def examine(fit: Fit) -> Iterator[Examination | None]:
    """Check the residuals, in two steps. Those of rows with error bars are in units of these."""
    rows, design = examined_rows(fit.n, fit.design.size), fit.design
    x, y = fit.x[rows], fit.y[rows]
    if not (fit.model.plain_noise or fit.obstacle):
        from blr_core.diagnostics.remedied import normalised

        y = normalised(fit, rows)
    errors = None if fit.rows.errors is None else fit.rows.errors[rows]
    found = diagnose(Function(design.features, design.terms), x, y, errors)
    yield None
    alone = sum(not v.grouping for v in fit.rows.inputs) == 1 and not fit.rows.inputs[0].levels
    across, free = x[:, 0] if alone else found.fitted, found.leverage < 1 - 1e-9
    spread = Points(across[free], np.abs(found.standardized[free]))
    plots = {
        "linearity": Points(across, found.residuals),
        "independence": Points(rows + 1.0, found.residuals),
        "normality": _against_normal(found.standardized[free]),
        "constant_variance": spread,
    }
    spare = len(y) - round(float(found.leverage.sum()))
    findings = {}
    for name, points in plots.items():
        check = found.checks[name]
        trend = _trend(points) if name in ("linearity", "constant_variance") else None
        findings[name] = Finding(check, _outcome(check, spare), points, trend)
    if all(findings[name].outcome in _FLAGGED for name in ("normality", "constant_variance")):
        # Normal errors of unequal spread have heavy tails once pooled, so this test cannot tell.
        findings["normality"] = replace(findings["normality"], outcome="masked")
    label = fit.rows.inputs[0].name if alone else f"fitted {fit.rows.target.name}"
    yield Examination(findings, fit.n, len(y), int((~free).sum()) * (spare > 0), label)


def examined_rows(n: int, size: int) -> np.ndarray:
    """Choose all rows, or runs of neighbours spread evenly through a long table."""
    most = min(_MOST_ROWS, max(4 * size, 20_000_000 // size**2))
    if n <= most:
        return np.arange(n)
    starts = np.linspace(0, n - _RUN, most // _RUN).astype(np.intp)
    return (starts[:, None] + np.arange(_RUN)).ravel()


def _outcome(check: Check, spare: int) -> Outcome:
    if check.p_value is None:
        return "few" if check.too_few else "untested"
    if check.p_value < 0.05:
        return "broken" if check.p_value < 0.01 else "doubtful"
    return "holds" if spare >= _ENOUGH_SPARE else "few"


def _against_normal(residuals: Array) -> Points:
    """Pair sorted residuals with Blom's normal scores. Of many, thin all but the tails."""
    n = len(residuals)
    ranks = np.arange(n)
    ranks = ranks[(np.minimum(ranks, n - 1 - ranks) < 100) | (ranks % (1 + n // 200) == 0)]
    scores = [quantile((rank + 0.625) / (n + 0.25), None) for rank in ranks.tolist()]
    return Points(np.array(scores), np.sort(residuals)[ranks])


def _trend(points: Points) -> Points | None:
    groups = min(len(points.x) // 10, 10)
    if groups < 3:
        return None
    parts = np.array_split(np.argsort(points.x, kind="stable"), groups)
    return Points(*(np.array([v[part].mean() for part in parts]) for v in (points.x, points.y)))
