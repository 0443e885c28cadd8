"""The controls of the formula, the condition on rows and the error bars."""

from blr_app.analysis import Analysis
from blr_app.data import roles
from blr_app.data.store import has_table, table_of
from blr_app.state import KEYS
from blr_app.ui.controls.forms import Control, Maker, Option

_LETTERS_A_LINE = 34


def _formula(analysis: Analysis) -> Control:
    text = analysis.state.formula or str(analysis.model.formula)
    return Control(KEYS["formula"], "code", text, min(1 + len(text) // _LETTERS_A_LINE, 6))


def _where(analysis: Analysis) -> Control:
    """The example is about a column that these data have."""
    text, data = analysis.state.where or "", analysis.data
    numbers = (
        f"{v.expression.text} > {low:.3g}"
        for v, (low, _) in zip(data.inputs, data.ranges, strict=False)
        if not v.levels and v.column in analysis.source.columns
    )
    example = next((f"all, or such as {each}" for each in numbers), "all")
    lines = min(1 + len(text) // _LETTERS_A_LINE, 6)
    return Control(KEYS["where"], "code", text, lines, hint=example)


def _errors(analysis: Analysis) -> Control:
    """A menu of the columns that could be error bars: those with no negative number."""
    state, now = analysis.state, analysis.model.errors
    if not has_table(state):
        return Control(KEYS["errors"], "reading", "typed in the Table view" if now else "none")
    numbers = (c for c in table_of(state).columns if c.kind == "number" and c.name != state.target)
    names = [c.name for c in numbers if c.name == now or roles.profile(c).low >= 0]
    options = [Option(name, {"errors": name}, name == now) for name in names]
    none = Option("No column", {"errors": ""}, not now)
    return Control(KEYS["errors"], "menu", options=(none, *options))


def _focus(analysis: Analysis) -> Control:
    from blr_app.analysis.answer import focus
    from blr_core.inference.effects import inputs_with_weights

    names = {j: analysis.data.inputs[j].column for j in inputs_with_weights(analysis.fit)}
    now = focus(analysis)
    options = (Option(name, {"focus": name}, j == now) for j, name in names.items())
    return Control(KEYS["focus"], "menu", options=tuple(options))


def _colour(analysis: Analysis) -> Control:
    from blr_app.analysis.grouped import colourable, coloured

    names = {j: analysis.data.inputs[j].column for j in colourable(analysis)}
    now = coloured(analysis)
    options = (Option(name, {"colour": name}, j == now) for j, name in names.items())
    return Control(KEYS["colour"], "menu", options=tuple(options))


def _lead(analysis: Analysis) -> Control:
    key, now = KEYS["lead"], analysis.state.lead or "picture"
    options = (Option(label, {"lead": v}, v == now) for v, label in key.kind.choices.items())
    return Control(key, "menu", options=tuple(options))


CONTROLS: dict[str, Maker] = {
    "formula": _formula,
    "where": _where,
    "errors": _errors,
    "focus": _focus,
    "colour": _colour,
    "lead": _lead,
}
