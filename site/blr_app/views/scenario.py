"""The menu of scenarios, with the story and the credit of the one chosen."""

from blr_app.analysis import Analysis
from blr_app.data.scenarios import SCENARIOS
from blr_app.data.store import is_own_table, table_of
from blr_app.ui.canvas import Canvas


def draw(analysis: Analysis, canvas: Canvas) -> dict[str, object]:
    scenario = None if analysis.state.own_data else SCENARIOS[analysis.state.scenario]
    table = table_of(analysis.state) if is_own_table(analysis.state) else None
    own = table and {"rows": table.n_rows, "columns": len(table.columns)}
    return {"menu": canvas.controls(analysis, "scenario")[0], "scenario": scenario, "own": own}
