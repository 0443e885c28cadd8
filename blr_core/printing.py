"""Fits and beliefs as tables of estimates, for a terminal and for a notebook."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING
from xml.etree.ElementTree import Element, SubElement, tostring

from blr_core.errors import counted

if TYPE_CHECKING:
    from blr_core.inference.belief import Belief
    from blr_core.inference.comparison import Ranking
    from blr_core.inference.distributions import Joint
    from blr_core.inference.fit import Fit

_HEADS = ["", "mean", "SD", "2.5%", "97.5%", "P(> 0)"]


def fit_text(fit: Fit) -> str:
    return "\n".join([_title(fit), *_aligned(_table(fit)), *_remarks(fit)])


def fit_html(fit: Fit) -> str:
    box = Element("div")
    table = SubElement(box, "table")
    SubElement(table, "caption").text = _title(fit)
    for i, row in enumerate(_table(fit)):
        line = SubElement(table, "tr")
        for j, cell in enumerate(row):
            SubElement(line, "td" if i and j else "th").text = cell
    for remark in _remarks(fit):
        SubElement(box, "p").text = remark
    return tostring(box, encoding="unicode", method="html")


def belief_text(belief: Belief) -> str:
    title = f"Belief after {counted(belief.n, 'point')}, with {belief.basis}"
    if not belief.proper:
        return f"{title}: still flat"
    size = len(belief.weights.mean)
    for inputs in (belief.inputs or 1, *range(2, size + 1)):
        names = belief.basis.terms([f"x{i + 1}" for i in range(inputs)] if inputs > 1 else "x")
        if len(names) == size:
            break
    else:
        names = tuple(f"w{i}" for i in range(size))
    noise = f"σ is {belief.noise_sd:.4g}."
    if belief.dof is not None:
        noise = f"σ is about {belief.noise_sd:.4g}; Student-t with dof {belief.dof:g}."
    return "\n".join([title, *_aligned([_HEADS, *_weights(names, belief.weights)]), noise])


def ranking_text(ranking: Ranking) -> str:
    models = [["", "probability", "log BF", "R²"]] + [
        [
            " + ".join(model.terms) or "intercept alone",
            f"{model.probability:.3f}",
            f"{model.log_bayes_factor:.2f}",
            f"{model.r_squared:.3f}",
        ]
        for model in ranking.models[:5]
    ]
    terms = [["", "inclusion"], *([name, f"{p:.3f}"] for name, p in ranking.inclusion.items())]
    title = f"{counted(len(ranking.models), 'model')} within {_title(ranking.fit)}"
    remarks = map(str, ranking.fit.problems)
    return "\n".join([title, *_aligned(models), *_aligned(terms), *remarks])


def _title(fit: Fit) -> str:
    return f"{fit.model.formula}, fitted to {counted(fit.n, 'row')}"


def _table(fit: Fit) -> list[list[str]]:
    if fit.obstacle:
        return []
    rows = [_HEADS, *_weights(fit.terms, fit.weights)]
    scales = {"σ" if fit.rows.errors is None else "error factor": fit.noise}
    if fit.model.formula.group:
        scales[f"SD of {fit.model.formula.group}"] = fit.group_sd
    for name, each in scales.items():
        if each.sd:
            rows.append([*_estimate(name, each.mean, each.sd, *each.interval()), ""])
    return rows


def _remarks(fit: Fit) -> list[str]:
    figures = []
    if not fit.obstacle and fit.n:
        if not fit.noise.sd and fit.rows.errors is None:
            figures.append(f"σ is taken to be {fit.noise_sd:.4g}.")
        figures += [f"R² is {fit.r_squared:.3f}."] * math.isfinite(fit.r_squared)
        if fit.monte_carlo_error is not None:
            error = max(fit.monte_carlo_error / fit.weights.scale)
            figures.append(f"The means' Monte Carlo error is at most {error:.1g} SD.")
        if fit.chi_squared is not None and fit.model.plain_noise:
            spare = counted(fit.n - fit.summary.rank, "degree")
            figures.append(f"χ² is {fit.chi_squared:.2f}, on {spare} of freedom.")
    return [*filter(None, [" ".join(figures)]), *map(str, fit.problems)]


def _weights(names: Sequence[str], weights: Joint) -> list[list[str]]:
    columns = (weights.mean, weights.sd, *weights.interval())
    rows = zip(names, 1 - weights.cdf(0), *columns, strict=True)
    return [[*_estimate(name, *numbers), f"{above:.3f}"] for name, above, *numbers in rows]


def _estimate(name: str, *numbers: float) -> list[str]:
    """Round a mean, an SD and an interval to the digits that the interval's width warrants."""
    width, size = numbers[3] - numbers[2], max(abs(numbers[2]), abs(numbers[3]))
    if not 0 < width < math.inf:
        return [name, *(f"{number:.4g}" for number in numbers)]
    places = 2 - math.floor(math.log10(max(width / 4, 1e-12 * size)))
    if not -6 <= places <= 8:
        digits = max(places + math.floor(math.log10(size)) + 1, 3)
        return [name, *(f"{number:.{digits}g}" for number in numbers)]
    return [name, *(f"{number:.{max(places, 0)}f}" for number in numbers)]


def _aligned(rows: list[list[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [
        "  ".join([name.ljust(widths[0]), *map(str.rjust, cells, widths[1:])]).rstrip()
        for name, *cells in rows
    ]
