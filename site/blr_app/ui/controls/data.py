"""The controls that choose the data and their columns."""

from blr_app.analysis import Analysis
from blr_app.data import roles
from blr_app.data.scenarios import SCENARIOS
from blr_app.data.store import has_table, is_own_table, table_name, table_of
from blr_app.state import KEYS
from blr_app.ui.controls.forms import (
    Control,
    Maker,
    Option,
    Track,
)


def _n(analysis: Analysis) -> Control:
    return Control(
        KEYS["n"], "slider", str(analysis.n), analysis.n, Track(0, len(analysis.data), 1)
    )


def _scenario(analysis: Analysis) -> Control:
    state = analysis.state
    options = [
        Option(s.title, {"scenario": name}, name == state.scenario and not state.own_data, s.group)
        for name, s in SCENARIOS.items()
    ]
    if state.own_data:
        label = table_name(state) if is_own_table(state) else "Your own data"
        options.append(Option(label, {}, True, "Now showing"))
    return Control(KEYS["scenario"], "menu", options=tuple(options))


def _columns(name: str) -> Maker:
    """The columns that can fill a role: "target" or "inputs"."""
    key = KEYS[name]

    def make(analysis: Analysis) -> Control:
        state, data = analysis.state, analysis.data
        used = [data.target.column] if name == "target" else [v.column for v in data.inputs]
        if not has_table(state):
            return Control(key, "reading", ", ".join(used))
        obstacle = roles.not_a_target if name == "target" else roles.not_an_input
        names = [column.name for column in table_of(state).columns if not obstacle(column)]
        names = [each for each in names if name == "target" or each != state.target]
        if name == "inputs":
            return Control(key, "checks", checks=tuple((n, n, n in used) for n in names))
        return Control(key, "menu", options=tuple(Option(n, {name: n}, n in used) for n in names))

    return make


CONTROLS: dict[str, Maker] = {
    "scenario": _scenario,
    "target": _columns("target"),
    "inputs": _columns("inputs"),
    "n": _n,
}
