"""No pooling, partial pooling and complete pooling together, and the group SD between them."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from blr_app.analysis import Analysis, groups, needs
from blr_app.analysis.axis_ranges import around
from blr_app.analysis.cases import settings
from blr_app.analysis.estimates import Estimates
from blr_app.ui.canvas import Canvas
from blr_app.ui.chart import Axis, Chart
from blr_app.ui.style import Style
from blr_app.views.scales import draw_scale
from blr_core.inference.scale import TabulatedScale

NEEDS = (needs.posterior,)


def draw(analysis: Analysis, canvas: Canvas) -> dict[str, object]:
    if not analysis.model.formula.group:
        return {"template": "groups_wanted", "offers": groups.groupings(analysis)[:8]}
    fit, state, place = analysis.fit, analysis.state, groups.place(analysis)
    codes, variable = groups.shown(analysis), analysis.data.inputs[place]
    found, names = groups.poolings(analysis, codes), [variable.levels[code] for code in codes]
    slider, prior, at = canvas.controls(analysis, "group_sd", "group_prior", "at")
    fixed, free = isinstance(state.group_sd, float), analysis
    spread: TabulatedScale | None = fit.group_sd
    if fixed:
        key = (replace(analysis.model, group_sd=None), state.group_prior, fit.rows, fit.n)
        free = canvas.latest("free", key, lambda: _estimated(analysis))[0] or analysis
        spread = None if free is analysis or free.trouble else free.fit.group_sd
    density = None
    if spread and not isinstance(assumed := free.fit.groups.prior, float | int):
        assert slider.track
        density = canvas.chart("group_sd")
        draw_scale(density, "group SD τ", assumed, spread, state.level, slider.track.high)
        if fixed:
            tau = (fit.group_sd.median,) * 2
            density.segments("fixed", "Fixed here", tau, (0, 1.1), Style("probe", width=1.5))
    variables = {"chart": _poolings(canvas.chart("pooling"), analysis, names, found)}
    if not canvas.words:
        return dict(variables)
    known = int(analysis.at[place]) if analysis.at[place] >= 0 else codes[0]
    cases = groups.in_groups(analysis, [known, -1])
    return variables | {
        "density": density,
        "slider": slider,
        "prior": prior,
        "at": at,
        "fixed": fixed,
        "spread": spread,
        "column": variable.column,
        "count": len(variable.levels),
        "names": names,
        "rows": fit.groups.counts[codes].tolist(),
        "found": found,
        "untold": bool(np.isnan(found["none"].mean).any()),
        "held": settings(analysis, but=place),
        "known": variable.levels[known],
        "curve": Estimates.of(analysis.curve(cases), state.level),
        "new": Estimates.of(analysis.predict(cases), state.level),
        "bars": analysis.data.errors is not None,
    }


def _estimated(analysis: Analysis) -> Iterator[Analysis]:
    yield Analysis(analysis.state.put({"group_sd": None}), analysis)


def _poolings(
    chart: Chart, analysis: Analysis, names: list[str], found: dict[str, Estimates]
) -> Chart:
    none, partial, complete = found["none"], found["partial"], found["complete"]
    assert none.ends is not None and partial.ends is not None
    y, told, target = -np.arange(len(names)), ~np.isnan(none.mean), analysis.data.target.name
    chart.axes(
        Axis(around(none.ends, partial.ends, complete.mean, margin=0.02), f"mean {target}"),
        Axis((0.4 - len(y), 0.6), "", dict(zip(y.tolist(), names, strict=True))),
        f"The mean {target} of {len(y)} groups, with no, partial and complete pooling.",
    )
    ends = (0.6, 0.4 - len(y))
    dashes = Style("prior", dashed=True)
    chart.segments("complete", "Complete pooling", (complete.mean[0],) * 2, ends, dashes)
    alone, up = Style("likelihood", 0.55, 1.5), y[told] + 0.17
    chart.segments("unpooled_interval", "", list(none.ends[:, told]), (up, up), alone)
    chart.segments(
        "partial_interval", "", list(partial.ends), (y - 0.17,) * 2, Style("posterior", width=2.5)
    )
    square = Style("likelihood", marker="square", size=6)
    chart.points("partial", "Partial pooling", partial.mean, y - 0.17, Style("posterior", size=8))
    chart.points("none", "No pooling", none.mean[told], up, square)
    return chart
