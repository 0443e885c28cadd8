"""The menu of scenarios, with the story and the credit of the one chosen."""

from blr_app.analysis import Analysis
from blr_app.data.scenarios import SCENARIOS
from blr_app.data.store import is_own_table, table_of
from blr_app.ui.canvas import Canvas


def draw(analysis: Analysis, canvas: Canvas) -> dict[str, object]:
    scenario = None if analysis.state.own_data else SCENARIOS[analysis.state.scenario]
    own = _own_table(analysis, canvas) if is_own_table(analysis.state) else None
    return {"menu": canvas.controls(analysis, "scenario")[0], "scenario": scenario, "own": own}


def _own_table(analysis: Analysis, canvas: Canvas) -> dict[str, object]:
    table = table_of(analysis.state)
    menus = ("target",) if analysis.data.inputs[1:] else ("target", "input")
    return {
        "rows": table.n_rows,
        "columns": len(table.columns),
        "menus": canvas.controls(analysis, *menus),
        "inputs": canvas.controls(analysis, "inputs")[0],
    }
