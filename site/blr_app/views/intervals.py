"""A plot with a row for each weight, in which several estimates and intervals lie side by side."""

from collections.abc import Mapping, Sequence

import numpy as np

from blr_app.analysis.axis_ranges import around
from blr_app.analysis.estimates import Estimates
from blr_app.ui.chart import Axis, Chart
from blr_app.ui.style import Style

MOST_ROWS = 24


def draw_intervals(
    chart: Chart,
    terms: Sequence[str],
    series: Mapping[str, tuple[str, Estimates, Style]],
    framed: Estimates,
) -> None:
    """`series` maps a mark's name to its label, numbers and style. The axis suits `framed`."""
    rows = min(len(terms), MOST_ROWS)
    own = np.abs(framed.mean if framed.ends is None else framed.ends).reshape(-1, len(terms))
    size = np.maximum(own.max(axis=0)[:rows], 1e-300)
    shared = size.max() < 100 * size.min()
    unit = np.ones(rows) if shared else size
    reach = 2 * (size.max() if shared else 1)
    ends = [e.ends[:, :rows] / unit for _, e, _ in series.values() if e.ends is not None]
    means = [e.mean[:rows] / unit for _, e, _ in series.values()]
    span = around(0, *(np.clip(values, -reach, reach) for values in (*ends, *means)))
    label = "weight" if shared else "each weight on a scale of its own"
    names = {-float(i): term for i, term in enumerate(terms[:rows])}
    chart.axes(
        Axis(span, label, None if shared else {0.0: "0"}),
        Axis((0.5 - rows, 0.5), "", names),
        f"Each weight's estimate and interval: {', '.join(s[0] for s in series.values())}.",
    )
    chart.segments("zero", "", (0, 0), (0.5 - rows, 0.5), Style("muted", 0.6, 1))
    for place, (name, (label, found, style)) in reversed(list(enumerate(series.items()))):
        kept = np.flatnonzero(~np.isnan(found.mean[:rows]))
        y = -kept - 0.24 * (place - (len(series) - 1) / 2)
        if found.ends is not None:
            across = list(found.ends[:, kept] / unit[kept])
            chart.segments(f"{name}_interval", "", across, (y, y), style)
        chart.points(f"{name}_mean", label, found.mean[kept] / unit[kept], y, style)
