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
    text = csv_lines([list(columns), *zip(*columns.values(), strict=True)])
    yield Piece(f"{stem(analysis.state)}-weights.csv", MARK + text)
