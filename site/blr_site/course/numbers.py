"""The numbers that a lesson's prose takes from its figure: {{ mean[1]:.2f @ n=5 }}."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from blr_app.analysis import Analysis, Undefined
from blr_app.analysis.experiment import repeat
from blr_app.analysis.question import Question
from blr_app.analysis.ranking import Ranked, rank
from blr_app.data.sources import generator
from blr_app.errors import InputError
from blr_app.notes import Note
from blr_app.state.names import STEPS
from blr_app.teaching.working import Working
from blr_app.ui.wording import number
from blr_core.diagnostics.coverage import Experiment
from blr_core.inference.comparison import Ranking
from blr_core.inference.kernels import equivalent_kernel

_REQUEST = re.compile(r"(\w+)((?:\[-?\d+\])*)(?::(,?\.\d[f%]))?")


def _step(name: str, analysis: Analysis) -> Any:
    return Working(analysis).in_data_units(name)


def _held(what: str, analysis: Analysis) -> Any:
    process = generator(analysis.state)
    result = process and list(repeat(analysis, process))[-1]
    if not isinstance(result, Experiment):
        raise Undefined("Repeating the experiment needs generated data, and enough of them.")
    return result.coverage(analysis.state.level)[what]


def _evidence(part: str, analysis: Analysis) -> Any:
    _ = Working(analysis).log_evidence  # It says why, if there is none.
    return getattr(analysis.prior.belief.evidence(analysis.summary), part)


def _ranking(analysis: Analysis) -> Ranking:
    *_, found = rank(analysis)
    if not isinstance(found, Ranked):
        raise Undefined(found.text if isinstance(found, Note) else "")
    return found.ranking


def _total_say(analysis: Analysis) -> Any:
    fit, bars = analysis.fitted, analysis.data.errors
    says = equivalent_kernel(fit, analysis.at[None], fit.x)[0]
    return (says if bars is None else says / bars[: fit.n] ** 2).sum()


QUANTITIES: dict[str, Callable[[Analysis], Any]] = {
    **{name: partial(_step, name) for name in STEPS},
    "n": lambda a: a.n,
    "truth": lambda a: a.true_weights,
    "prior_sd": lambda a: a.prior.sd,
    "noise_sd": lambda a: a.noise_sd,
    "dof": lambda a: a.posterior.dof,
    "estimate": lambda a: a.weights.mean,
    "sd": lambda a: a.weights.sd,
    "interval": lambda a: np.transpose(a.weights.interval(a.state.level)),
    "curve_interval": lambda a: np.ravel(a.curve(a.at[None]).interval(a.state.level)),
    "predictive_interval": lambda a: np.ravel(a.predict(a.at[None]).interval(a.state.level)),
    "curve_sd": lambda a: a.curve(a.at[None]).sd[0],
    "predictive_sd": lambda a: a.predict(a.at[None]).sd[0],
    "fit": partial(_evidence, "fit"),
    "complexity": partial(_evidence, "complexity"),
    "curve_coverage": partial(_held, "curve"),
    "predictive_coverage": partial(_held, "new"),
    "total_say": _total_say,
    "elpd": lambda a: a.fitted.elpd,
    "chi_squared": lambda a: a.fitted.chi_squared,
    "row_weight": lambda a: a.fitted.row_weights,
    "answer": lambda a: Question(a).answer.estimate,
    "answer_interval": lambda a: Question(a).answer.interval,
    "answer_probability": lambda a: Question(a).answer.probability,
    "group_sd": lambda a: a.fitted.group_sd.median,
    "group_sd_interval": lambda a: a.fitted.group_sd.interval(a.state.level),
    "group_mean": lambda a: a.fitted.groups.pooling().partial.mean,
    "group_mean_sd": lambda a: a.fitted.groups.pooling().partial.sd,
    "model_probability": lambda a: [model.probability for model in _ranking(a).models],
    "inclusion": lambda a: list(_ranking(a).inclusion.values()),
}


def written(request: str, analysis: Analysis) -> str:
    """Return one number, to three significant digits unless the request gives a format."""
    found = _REQUEST.fullmatch(request.strip())
    if not found or found[1] not in QUANTITIES:
        raise InputError(
            f'"{request.strip()}" is not a number that a figure gives. Write a name as in'
            f" {{{{ mean[1]:.2f }}}}; the names are {', '.join(QUANTITIES)}."
        )
    name, indices, form = found.groups()
    value = QUANTITIES[name](analysis)
    if value is None:
        raise InputError(f"This figure has no {name}.")
    values = np.asarray(value, dtype=float)
    try:
        chosen = values[tuple(map(int, re.findall(r"-?\d+", indices)))].item()
    except (IndexError, ValueError):
        raise InputError(
            f"{name} has the shape {values.shape}, so {name}{indices} is not one number."
        ) from None
    return format(chosen, f"z{form}").replace("-", "−") if form else number(chosen, 3)
