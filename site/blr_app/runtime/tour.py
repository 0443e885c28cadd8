"""Walks through the app, so that the build can see which modules and templates it needs."""

import json
from typing import Any

from blr_app.data.scenarios import SCENARIOS
from blr_app.runtime.worker import handle
from blr_app.state.names import FOLDS, TABS


def _ask(action: str, payload: bytes | None = None, **request: Any) -> Any:
    return json.loads(handle(json.dumps({"figure": 1, "action": action, **request}), payload))


def start() -> None:
    """Open the default figure and move a slider."""
    _ask("open", state="")
    _ask("slide", key="noise_sd", value="-0.5", log="", gesture=1)
    _ask("release")
    _ask("results")


def everyday() -> None:
    """Use the default figure's own controls. What this needs of our files is sent at the start."""
    start()
    _ask("set", changes={"unfold": list(FOLDS), "probe": [0, 0], "step": True, "tabulate": "data"})
    _ask("add_point", x=0.5, y=0.5, x_span=[-1, 1], y_span=[-1, 1])
    for tab in ("weights", "basis", "predict", "table"):
        _ask("set", changes={"tab": tab})
    _ask("set", changes={"scenario": "sine", "prior_sd": "flat"})
    _ask("replace", state="views=data,posterior")
    _ask("share", views=["data"], controls=[], whole=True, rows=False)
    _ask("undo")


def everything() -> None:
    """Open each scenario and view, edit, and make the usual mistakes."""
    start()
    _ask("set", changes={"unfold": list(FOLDS), "probe": [0, 0], "step": True, "draws": 10})
    _ask("add_point", x=0.5, y=0.5, x_span=[-1, 1], y_span=[-1, 1])
    for settings in ({}, {"noise": "unknown"}, {"prior_sd": "evidence"}, {"prior_sd": "flat"}):
        for tab in TABS:
            _ask("set", changes={"tab": tab, **settings})
            _ask("work")
    for name in SCENARIOS:
        _ask("set", changes={"scenario": name})
    for name in ("heights", "attitude", "sleepstudy", "outlier"):
        _ask("set", changes={"scenario": name, "draws": 10})
        _ask("work")
        _ask("set", changes={"tab": "predict"})
    _ask("set", changes={"scenario": "bent"})
    _ask("remedy", json=json.dumps({"noise_tails": 4}))
    for _ in range(4):
        _ask("work")
    for mistake in ("prior=1", "prior_sd=-1", "prior_cov=1,2,2,1", "n=0&prior_sd=flat&views=data"):
        _ask("replace", state=mistake)
    _ask("replace", state="x=0,1&y=1,3&views=exercise,ridge&only=ridge_path&answer=1,2&worked=1")
    _ask("share", views=["data"], controls=[], whole=True, rows=False)
    _ask("fresh_numbers")
    _ask("undo")
    _ask("replace", state="scenario=hogg&row=6&without=7&standardised=1&tab=table")
    _ask("name_row", x=200, y=500, x_span=[0, 300], y_span=[0, 700])
    _ask("type", key="formula", value="y ~ ex")
    _ask("set", changes={"tab": "surfaces", "views": ["model", "headline"]})
    _own_table()
    _ask("close")


def _own_table() -> None:
    content = b"day,kind,x,y\n" + b"".join(
        b"2020-01-%02d,%c,%d,%d.5\n" % (i + 1, 97 + i % 2, i % 5, i * i) for i in range(20)
    )
    _ask("admit", size=len(content))
    found = _ask("identify", content, name="table.csv", state="")["value"]
    _ask("replace", content, state=found["state"], table=found["file"])
    _ask("set", changes={"inputs": ["day", "kind", "x"], "logs": ["y"], "at": [2021, 0, 1]})
    for what in ("weights", "predictions", "new_predictions", "script", "work"):
        _ask("export", content, what=what, size=len(content), table=found["file"])
    for what in ("report", "latex_tables", "latex_working", "svg"):
        _ask("export", what=what, plot="data")
    _ask("type", key="at", index="0", value="2021-02-03")
    _ask("preview_second", content, name="more.csv", state="")
    _ask("preview", b"\x9d;y\n1;2\n", name="table.csv", state="")
    held = content.replace(b",0.5", b",<1")
    found = _ask("identify", held, name="held.csv", state="")["value"]
    _ask("replace", held, state=found["state"], table=found["file"])
