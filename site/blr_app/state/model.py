"""The one way from a state to a model."""

from functools import lru_cache

import blr_core as blr
from blr_app.data.sources import Source
from blr_app.errors import InputError
from blr_app.runtime import pace
from blr_app.state.bases import BASES
from blr_app.state.scale_priors import scale_prior
from blr_app.state.state import State
from blr_core.errors import quoted
from blr_core.model.model import DRAWS
from blr_core.model.noise import conjugate_noise
from blr_core.model.syntax import column, parse
from blr_core.model.terms import Factor, Option, Term

_formula = lru_cache(maxsize=8)(blr.Formula.parse)
_condition = lru_cache(maxsize=8)(parse)
_column = lru_cache(maxsize=512)(column)


def model_of(state: State, source: Source) -> blr.Model:
    dof = state.noise_dof if state.noise == "unknown" else None
    sd, tails, spread = state.noise_sd, state.noise_tails, state.group_sd
    noise = blr.BestNoise(dof) if isinstance(sd, str) else conjugate_noise(sd, dof)
    stated = scale_prior(state.noise_prior) if state.noise == "unknown" else None
    formula = formula_of(state, source)
    group_sd = scale_prior(state.group_prior) if isinstance(spread, str) else spread
    return blr.Model(
        formula,
        where=_condition(state.where) if state.where else None,
        errors=state.errors,
        without=tuple(row - 1 for row in state.without),
        conjugate=blr.Conjugate(
            state.prior_mean, state.prior_sd, state.prior_cov, state.scale == "standard"
        ),
        priors=tuple((name, blr.Normal(mean, sd)) for name, mean, sd in state.priors),
        noise=stated or noise,
        tails=None if isinstance(tails, str) else tails,
        group_sd=group_sd if formula.group else None,
        draws=DRAWS if isinstance(tails, str) else pace.draws(),
        seed=state.seed,
    )


def formula_of(state: State, source: Source) -> blr.Formula:
    """Return the key `formula`, or else the chosen bases on each input."""
    if state.formula:
        return _formula(state.formula, tuple(source.columns))
    names = list(source.names[: len(source.names) - (state.y_sd is not None)])
    *inputs, target = names or [*(state.inputs or ()), state.target or ""]
    if target in inputs:
        raise InputError(f"{quoted(target)} cannot be both the target and an input.")
    if stray := [name for name in state.logs if name not in source.columns]:
        raise InputError(f"logs names {quoted(stray[0])}, and there is no such column.")
    for name in (name for name in state.logs if isinstance(source.columns[name], blr.Labels)):
        raise InputError(f"{quoted(name)} has no logarithm, as it is not a number.")
    plain = {name: Factor(_column(name, name in state.logs)) for name in (*inputs, target)}
    curved = state.basis != ("linear",)
    factors = []
    for name in inputs:
        # A conjugate prior may have a number for each weight, so its weights stay as they were.
        binary = curved and state.flat and len(inputs) > 1 and source.is_binary(name)
        if not curved or binary or isinstance(source.columns.get(name), blr.Labels):
            factors.append(plain[name])
            continue
        for basis in (basis for basis in state.basis if basis != "polynomial" or state.degree):
            factors.append(
                Factor(plain[name].source, BASES[basis].function, _options(state, basis))
            )
    return blr.Formula(
        plain[target],
        tuple(Term((factor,)) for factor in factors),
        state.intercept,
        columns=tuple(plain[name] for name in inputs),
    )


def _options(state: State, basis: str) -> tuple[tuple[str, Option], ...]:
    settings = BASES[basis].settings
    options = {key: getattr(state, key) for key in settings}
    if options.pop("domain", None) and state.domain:
        options["low"], options["high"] = state.domain
    if "period" in settings and state.domain:
        options["period"] = state.period or state.domain[1] - state.domain[0]
    return tuple((name, value) for name, value in options.items() if value is not None)
