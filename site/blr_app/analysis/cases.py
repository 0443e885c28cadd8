"""A case, which is a value for each input, in the words that the whole page uses for it."""

from blr_app.analysis.analysis import Analysis
from blr_app.data.dataset import Array
from blr_app.data.typed_cells import as_typed, column_of
from blr_app.ui.wording import level_name, number


def named(analysis: Analysis, which: int, value: float) -> str:
    """Return one input's value as a level's name, a date, or a number in its column's units."""
    variable = analysis.data.inputs[which]
    if variable.levels:
        return level_name(variable.levels, value)
    column, value = column_of(analysis.state, variable.column), variable.from_model(value)
    return (column and as_typed(column, value)) or number(value, 6)


def dates(analysis: Analysis) -> list[str]:
    """Return the columns in use that are dates, which a model counts in years."""
    table, used = analysis.source.table, analysis.model.selection.columns
    return [c.name for c in table.columns if c.kind == "date" and c.name in used] if table else []


def settings(analysis: Analysis, case: Array | None = None, but: int | None = None) -> list[str]:
    """Say where each input stands, as in "species = Adelie". The usual case is the page's."""
    values = zip(analysis.data.inputs, analysis.at if case is None else case, strict=True)
    return [f"{v.column} = {named(analysis, j, x)}" for j, (v, x) in enumerate(values) if j != but]
