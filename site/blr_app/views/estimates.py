"""Each term's estimate, interval, P(> 0) and density, with σ and how well the model fits."""

import numpy as np

import blr_core as blr
from blr_app.analysis import Analysis, Undefined, answer
from blr_app.analysis.answer import Summaries
from blr_app.analysis.cases import dates
from blr_app.data.dataset import Array
from blr_app.ui.canvas import Canvas

_HALF_WIDTH, _HEIGHT = 40, 18  # Of a small density, in its SVG's units.
_INSIDE, _TAIL = 21, 8  # Points on a density, within its interval and on either side.


def draw(analysis: Analysis, canvas: Canvas) -> dict[str, object]:
    if analysis.trouble:
        raise Undefined("There is no posterior to put in numbers.")
    fit, state, data = analysis.fit, analysis.state, analysis.data
    each = answer.each_weight(analysis)
    found = Summaries.of(each, state.level)
    columns = (found.mean, found.low, found.high, found.above)
    rows = list(
        zip(fit.terms, *(c.tolist() for c in columns), _densities(each, found), strict=True)
    )
    return {
        "n": analysis.n,
        "rows": rows[state.standardised and fit.design.intercept :],
        "noise": answer.noise(analysis),
        "noise_known": fit.noise.sd == 0,
        "group_sd": answer.group_sd(analysis) if analysis.model.formula.group else None,
        "monte_carlo": None
        if (errors := fit.monte_carlo_error) is None
        else errors / fit.weights.scale,
        "fit": fit,
        "bars": data.errors is not None,
        "left_out": sum(len(lost.rows) for lost in data.left_out),
        "unseen": len(data) - analysis.n,
        "references": answer.references(analysis),
        "dates": dates(analysis),
        "flat": state.flat and not fit.stated,
        "stating": "priors" in state.values and "prior" in state.unfold,
        "controls": canvas.controls(analysis, "standardised", "focus"),
    }


def _densities(each: blr.Pointwise, found: Summaries) -> list[tuple[str, str]]:
    """Return SVG points for each density, and for its interval. Zero is always in the middle."""
    shares = np.concatenate(
        [
            np.linspace(-0.4, 0, _TAIL, endpoint=False),
            np.linspace(0, 1, _INSIDE),
            np.linspace(1.4, 1, _TAIL, endpoint=False)[::-1],
        ]
    )
    values = found.low + shares[:, None] * (found.high - found.low)
    logs = np.nan_to_num(each.logpdf(values))
    x = _HALF_WIDTH * (1 + values / np.maximum(np.abs(values).max(axis=0), 1e-300))
    y = _HEIGHT * (1 - np.exp(logs - logs.max(axis=0)))
    inside = slice(_TAIL, _TAIL + _INSIDE)
    return [(_outline(a, b), _outline(a[inside], b[inside])) for a, b in zip(x.T, y.T, strict=True)]


def _outline(x: Array, y: Array) -> str:
    points = [(x[0], _HEIGHT), *zip(x.tolist(), y.tolist(), strict=True), (x[-1], _HEIGHT)]
    return " ".join(f"{across:.1f},{up:.1f}" for across, up in points)
