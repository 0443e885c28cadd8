"""The prior of an SD drawn beside its posterior."""

import numpy as np

import blr_core as blr
from blr_app.analysis.axis_ranges import around
from blr_app.ui.chart import Axis, Chart
from blr_app.ui.style import Style
from blr_app.ui.wording import number, percent
from blr_core.inference.scale import TabulatedScale
from blr_core.model.scale_priors import ScalePrior


def draw_scale(
    chart: Chart,
    name: str,
    prior: ScalePrior | blr.NoiseSD | None,
    posterior: TabulatedScale | blr.NoiseSD,
    level: float,
    reach: float = 0.0,
) -> Chart:
    """Each density has a peak of 1, or a wide prior would lie flat on the axis. None is 1/σ."""
    (low, high), (first, last) = posterior.interval(level), posterior.interval(0.99)
    middle = posterior.interval(1e-6)[0]
    top = around(0, reach or min(max(1.3 * last, 2 * middle), 8 * middle), margin=0)[1]
    (_, top), _ = chart.axes(
        Axis((0, top), name),
        Axis((0, 1.1), "relative density"),
        f"The prior and posterior of {name}, which lies between {number(low, 3)} and"
        f" {number(high, 3)} with probability {percent(level)}.",
    )
    near = np.linspace(first - (last - first) / 3, last + (last - first) / 3, 60)
    x = np.sort(np.append(np.linspace(top / 500, top, 80), np.clip(near, top / 500, top)))
    heights = _relative(posterior.logpdf(x))
    chart.band("posterior_area", "", x, np.zeros(len(x)), heights, Style("posterior", 0.15))
    if prior is None:
        chart.line("prior_density", "Prior ∝ 1/σ", x, middle / (4 * x), Style("prior", dashed=True))
    else:
        chart.line("prior_density", "Prior", x, _relative(prior.logpdf(x)), Style("prior"))
    chart.line("posterior_density", "Posterior", x, heights, Style("posterior", width=2.5))
    return chart


def _relative(logs: np.ndarray) -> np.ndarray:
    heights: np.ndarray = np.exp(logs - max(logs.max(), -1e300))
    return heights
