"""The posterior of each weight, as CSV."""

from collections.abc import Iterator

from blr_app.analysis import Analysis
from blr_app.exports.pieces import MARK, Piece, csv_lines, inert, stem
from blr_app.ui.wording import percent


def weights(analysis: Analysis) -> Iterator[Piece]:
    found, level = analysis.weights, analysis.state.level
    best = analysis.least_squares
    columns = {
        "term": list(map(inert, analysis.design.terms)),
        "mean": found.mean.tolist(),
        "sd": found.sd.tolist(),
        "scale": found.scale.tolist(),
        f"{percent(level)} low": found.interval(level)[0].tolist(),
        f"{percent(level)} high": found.interval(level)[1].tolist(),
        "least squares": [""] * analysis.design.size if best is None else best.tolist(),
    }
    if (errors := analysis.fit.monte_carlo_error) is not None:
        columns["Monte Carlo error"] = errors.tolist()
    text = csv_lines([list(columns), *zip(*columns.values(), strict=True)])
    if group := analysis.model.formula.group:
        text += _effects(analysis, group)
    yield Piece(f"{stem(analysis.state)}-weights.csv", MARK + text)


def _effects(analysis: Analysis, column: str) -> str:
    """Each group's effect follows the weights, in the same columns."""
    groups = analysis.fit.groups
    found, names = groups.effects, [f"(1 | {column}): {level}" for level in groups.levels]
    numbers = (found.mean, found.sd, found.scale, *found.interval(analysis.state.level))
    cells = (each.tolist() for each in numbers)
    return csv_lines(zip(names, *cells, [""] * len(names), strict=True))
