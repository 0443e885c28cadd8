"""A Python script that repeats the fit. The user's names enter it only as quoted strings."""

import textwrap
from collections.abc import Iterable, Iterator
from pathlib import Path
from string import Template

import numpy as np

import blr_core as blr
from blr_app.analysis import Analysis
from blr_app.exports.pieces import Piece, blocks, csv_lines, stem
from blr_app.exports.points import columns_in_use
from blr_core.model.columns import values_of

_MOST_NUMBERS_INSIDE = 20_000


def script(analysis: Analysis, apart: bool = False, ending: Iterable[str] = ()) -> Iterator[Piece]:
    """Few rows stand at the script's end. Many, or those kept `apart`, go into a second file.

    `ending` has further lines of code, which can use `fit`.
    """
    state, columns, _ = analysis.state, columns_in_use(analysis), analysis.fitted
    table = np.column_stack([values_of(column) for column in columns.values()])
    name, (count, width) = stem(state), table.shape
    inside = table.size <= _MOST_NUMBERS_INSIDE and not apart
    rows = f'np.loadtxt(Path(__file__).with_name({name + "-rows.csv"!r}), delimiter=",", ndmin=2)'
    if inside:
        numbers = ", ".join(f"[{','.join(map(repr, row))}]" for row in table.tolist())
        rows = f"np.array([\n{_wrapped(numbers)}\n]).reshape(-1, {width})"
    text = Template(Path(__file__).with_suffix(".txt").read_text("utf-8")).substitute(
        imports="" if inside else "from pathlib import Path\n\n",
        columns=repr(list(columns)),
        levels=repr({n: c.levels for n, c in columns.items() if isinstance(c, blr.Labels)}),
        arguments="\n".join(f"        {line}," for line in _arguments(analysis)),
        level=repr(state.level),
        prediction=prediction_call(analysis),
        ending="".join(f"    {line}\n" for line in ending),
        rows=rows,
    )
    remark = "" if inside else f"Keep {name}-rows.csv in the same folder as the script."
    yield Piece(f"{name}-fit.py", text, float(inside), remark)
    for block in () if inside else blocks(count, width):
        yield Piece(f"{name}-rows.csv", csv_lines(table[block].tolist()), block.stop / count)


def prediction_call(analysis: Analysis) -> str:
    """The page gives a new observation the median error bar, even if the bars are an input too."""
    case = analysis.data.case(analysis.at)
    own_bar = analysis.model.errors in case
    return f"predict_at(fit.cases({case!r}))" if own_bar else f"predict({case!r})"


def _wrapped(numbers: str) -> str:
    return textwrap.indent(textwrap.fill(numbers, 96, break_on_hyphens=False), "    ")


def _arguments(analysis: Analysis) -> Iterator[str]:
    """Give what differs from the defaults of `blr.fit`."""
    model, fit = analysis.model, analysis.fit
    yield from (repr(str(model.formula)), "data")
    if model.errors:
        yield f"errors={model.errors!r}"
    if not model.conjugate.flat:
        yield f"priors=blr.{model.conjugate!r}"
    elif fit.stated:
        stated = (f"{fit.terms[place]!r}: blr.{prior!r}" for place, prior in fit.stated.items())
        yield f"priors={{{', '.join(stated)}}}"
    unused = model.conjugate.flat and isinstance(model.noise, blr.UnknownNoise)
    yield "noise=blr.UnknownNoise()" if unused else f"noise=blr.{model.noise!r}"
    if model.tails is not None:
        yield from (f"tails={model.tails!r}", f"seed={model.seed}")
    if model.group_sd is not None:
        yield f"group_sd={'' if isinstance(model.group_sd, float) else 'blr.'}{model.group_sd!r}"
    if fit.n < len(fit.rows):
        yield f"seen={fit.n}"
