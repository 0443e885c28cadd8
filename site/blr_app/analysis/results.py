"""The numbers that `results()` gives to a page's script."""

import math
from dataclasses import asdict
from typing import Any

import numpy as np

from blr_app.analysis import answer
from blr_app.analysis.analysis import Analysis
from blr_app.analysis.probe import rate
from blr_app.analysis.unlogged import unlogged
from blr_app.state.page import compares_terms


def results(analysis: Analysis) -> Any:
    state = analysis.state
    found: dict[str, Any] = {"n": analysis.n, "terms": analysis.design.terms}
    found["formula"] = str(analysis.model.formula)
    found |= dict.fromkeys(("mean", "cov", "dof", "intervals", "noise_sd", "prediction", "probe"))
    if not analysis.trouble or state.noise == "known":
        found["noise_sd"] = analysis.noise_sd
    if not analysis.trouble:
        weights, at = analysis.weights, analysis.at[None]
        curve = analysis.curve(at)
        inputs = zip(analysis.data.inputs, analysis.at, strict=True)
        found |= {
            "mean": weights.mean,
            "cov": weights.cov if np.isfinite(weights.sd).all() else None,
            "dof": weights.dof,
            "intervals": np.transpose(weights.interval(state.level)),
            "prediction": {
                "at": state.at or [variable.from_model(value) for variable, value in inputs],
                "mean": curve.mean[0],
                "curve_interval": np.ravel(curve.interval(state.level)),
                "predictive_interval": np.ravel(analysis.predict(at).interval(state.level)),
            },
        }
        found |= _spreads(analysis)
        if analysis.data.target.logged:
            median, *ends = unlogged(analysis.predict(at), state.level)
            found["prediction"]["unlogged"] = {
                "median": median,
                "curve_interval": unlogged(curve, state.level)[1:],
                "predictive_interval": ends,
            }
    found |= answer.results(analysis)
    if state.probe is not None:
        found["probe"] = {"weights": state.probe} | asdict(rate(analysis, np.array(state.probe)))
    found["ranking"] = None
    if compares_terms(state):
        from blr_app.analysis import ranking  # Few visits compare models.

        ranked = ranking.at_once(analysis, ranking.QUICK)
        found["ranking"] = ranked and ranking.results(ranked)
    found["least_squares"] = analysis.least_squares
    found["log_evidence"] = analysis.log_evidence
    found["notes"] = [note.text for note in analysis.notes]
    found["notes"] += map(str, () if analysis.unbuilt else analysis.fit.contradictions)
    return _plain(found)


def _spreads(analysis: Analysis) -> dict[str, Any]:
    """Return σ's posterior, and what only groups or heavy tails have."""
    fit, level = analysis.fit, analysis.state.level
    scales = {"noise": fit.noise} | ({"group_sd": fit.group_sd} if fit.model.formula.group else {})
    found: dict[str, Any] = {
        name: {"mean": each.mean, "sd": each.sd, "interval": each.interval(level)}
        for name, each in scales.items()
    }
    if fit.model.formula.group:
        effects = fit.groups.effects
        found["groups"] = {"levels": fit.groups.levels, "mean": effects.mean, "sd": effects.sd}
    if fit.model.tails:
        found |= {"monte_carlo_error": fit.monte_carlo_error, "row_weights": fit.row_weights}
    return found


def _plain(value: Any) -> Any:
    """Return a value as JSON can hold it, with null for a number that is not finite."""
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, np.ndarray | list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else None
    return value
