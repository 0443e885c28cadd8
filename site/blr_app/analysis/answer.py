"""What a table's page leads with: one input's effect, and each term's estimate."""

from dataclasses import dataclass

import numpy as np

import blr_core as blr
from blr_app.analysis.analysis import Analysis
from blr_app.data.dataset import Array
from blr_core.inference import effects


@dataclass(frozen=True, eq=False)
class Summaries:
    """Some distributions as a table gives them. `above` is the probability of more than 0."""

    mean: Array
    low: Array
    high: Array
    above: Array

    @classmethod
    def of(cls, each: blr.Pointwise, level: float) -> "Summaries":
        return cls(each.mean, *each.interval(level), 1 - each.cdf(0.0))


def focus(analysis: Analysis) -> int | None:
    """Return the input whose effect is told: the user's, or one with two values, or the first."""
    data, able = analysis.data, effects.inputs_with_weights(analysis.fit)
    named = [j for j in able if data.inputs[j].column == analysis.state.focus]
    arms = [j for j in able if data.discrete[j] and len(data.inputs[j].levels) in (0, 2)]
    return next(iter(named or arms or able), None)


def effect(analysis: Analysis) -> effects.Effect | None:
    which = focus(analysis)
    return None if which is None else effects.effect(analysis.fitted, which, analysis.at)


def each_weight(analysis: Analysis) -> blr.Pointwise:
    """Return the weights' own distributions, standardised if that is asked for."""
    if analysis.state.standardised:
        return effects.standardised(analysis.fitted)
    return analysis.weights.pointwise(np.eye(analysis.design.size))


def noise(analysis: Analysis) -> tuple[float, float, float]:
    """Return σ's mean, or its scale if it has no mean, and then its interval."""
    sd = analysis.fitted.noise
    mean = sd.mean if np.isfinite(sd.mean) else analysis.noise_sd
    return mean, *sd.interval(analysis.state.level)


def group_sd(analysis: Analysis) -> tuple[float, float, float]:
    """Return τ's mean, or its median if it has no mean, and then its interval."""
    sd = analysis.fitted.group_sd
    return sd.mean if np.isfinite(sd.mean) else sd.median, *sd.interval(analysis.state.level)


def references(analysis: Analysis) -> dict[str, str]:
    """Return the level from which each column's others are measured, if it has no weight itself."""
    design = analysis.design
    blocks = (b for b in design.blocks if b.levels and b.names[0] not in design.terms)
    return {block.factor.source.label: block.levels[0] for block in blocks}


def results(analysis: Analysis) -> dict[str, object]:
    """Return the answer's numbers as `results()` gives them."""
    fit, level = analysis.fit, analysis.state.level
    found: dict[str, object] = {"left_out": sum(len(each.rows) for each in fit.rows.left_out)}
    keys = ("above_zero", "standardised", "noise_interval", "r_squared", "chi_squared", "effect")
    found |= dict.fromkeys(keys)
    if analysis.trouble:
        return found
    found["above_zero"] = 1 - analysis.weights.cdf(0.0)
    found["noise_interval"] = fit.noise.interval(level)
    if analysis.n:
        found |= {"r_squared": fit.r_squared, "chi_squared": fit.chi_squared}
    if analysis.state.standardised:
        each = effects.standardised(fit)
        found["standardised"] = {"mean": each.mean, "intervals": np.transpose(each.interval(level))}
    if told := effect(analysis):
        variable, change = fit.rows.inputs[told.input], Summaries.of(told.change, level)
        start, end = (
            variable.levels[int(x)] if variable.levels else variable.from_model(x)
            for x in (told.start, told.end)
        )
        found["effect"] = {
            "input": variable.column,
            "from": start,
            "to": end,
            "mean": change.mean[0],
            "interval": [change.low[0], change.high[0]],
            "above_zero": change.above[0],
        }
    return found
