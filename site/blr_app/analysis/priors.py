"""The prior that a state asks for, on the working weights."""

import math
from dataclasses import dataclass

import numpy as np

import blr_core as blr
from blr_app.analysis.design import FEATURES, Design
from blr_app.data.dataset import Array
from blr_app.errors import InputError
from blr_app.notes import Note
from blr_app.state import State
from blr_app.ui.wording import counted, number


@dataclass(frozen=True, eq=False)
class Prior:
    """`belief` is on the working weights, as are `mean` and `unit`, the size of prior_sd=1.

    `sd` is the one SD of all weights, if they share one, and `noise_sd` is σ or the guess at it.
    Both are as a link would give them, also where the evidence chose them.
    """

    belief: blr.Belief
    mean: Array
    unit: float
    sd: float | None
    noise_sd: float
    flat: bool = False
    notes: tuple[Note, ...] = ()


def prior_of(state: State, design: Design, summary: blr.Summary) -> Prior:
    size = design.size
    shift, unit = design.units(-1) if state.scale == "standard" else (0.0, 1.0)
    mean = unit * _per_weight("prior_mean", state.prior_mean, size)
    mean[0] += shift
    if state.flat:
        return _flat(state, mean, unit, summary)
    sds = cov = None
    if state.prior_cov is not None:
        cov = unit**2 * _covariance(state.prior_cov, size)
    elif not isinstance(state.prior_sd, str):
        sds = unit * _per_weight("prior_sd", state.prior_sd, size)
    one_sd = None if sds is None or len(set(state.prior_sd)) > 1 else float(state.prior_sd[0])
    noise_sd = None if isinstance(state.noise_sd, str) else state.noise_sd
    dof = state.noise_dof if state.noise == "unknown" else None
    if noise_sd is not None and (sds is not None or cov is not None):
        noise = blr.KnownNoise(noise_sd) if dof is None else blr.UnknownNoise(noise_sd, dof)
        belief = blr.prior(FEATURES, mean, sds, cov, noise=noise, inputs=size)
        return Prior(belief, mean, unit, one_sd, noise_sd)
    best = blr.best_evidence(summary, sds, noise_sd, mean, weight_cov=cov, noise_dof=dof)
    chosen = one_sd if best.weight_sd is None else best.weight_sd / unit
    return Prior(best.prior, mean, unit, chosen, best.noise_sd, notes=_about(best, unit))


def _flat(state: State, mean: Array, unit: float, summary: blr.Summary) -> Prior:
    def believing(noise: blr.Noise) -> blr.Belief:
        return blr.prior(FEATURES, weight_sd="flat", noise=noise, inputs=summary.size)

    noise_sd, notes = state.noise_sd, []
    if isinstance(noise_sd, str):
        # As a prior widens, the σ with the most evidence tends to the classical s.
        free = believing(blr.UnknownNoise()).update(summary)
        noise_sd = free.noise_sd if free.proper else 1.0
        if not free.proper and state.noise == "known":
            notes = [Note("These points cannot choose the noise SD yet, so it stands at 1.")]
    noise = blr.UnknownNoise() if state.noise == "unknown" else blr.KnownNoise(noise_sd)
    return Prior(believing(noise), mean, unit, None, noise_sd, True, tuple(notes))


def _about(best: blr.Maximum, unit: float) -> tuple[Note, ...]:
    notes = [Note(best.boundary)] if best.boundary else []
    if other := best.other:
        how = "higher" if other.log_evidence > best.log_evidence else "lower"
        sd = f"prior SD {number(other.weight_sd / unit, 3)} and " if other.weight_sd else ""
        where = other.boundary or f"It is at {sd}noise SD {number(other.noise_sd, 3)}."
        notes.append(Note(f"The evidence has another, {how} maximum. {where}"))
    return tuple(notes)


def _per_weight(key: str, values: tuple[float, ...], size: int) -> Array:
    if len(values) not in (1, size):
        raise InputError(
            f"{key} needs one number, or one for each of {counted(size, 'weight')},"
            f" and has {len(values)}."
        )
    return np.ones(size) * values


def _covariance(values: tuple[float, ...], size: int) -> Array:
    if len(values) != size**2:
        raise InputError(
            f"prior_cov needs {counted(size**2, 'number')} for {counted(size, 'weight')},"
            f" and has {len(values)}."
        )
    cov = np.array(values).reshape(size, size)
    try:
        blr.prior(FEATURES, weight_cov=cov, noise=blr.KnownNoise(1.0))
    except ValueError as error:
        raise InputError(str(error).replace("weight_cov", "prior_cov")) from None
    if math.sqrt(cov.diagonal().min()) < 1e-30:
        raise InputError("prior_cov needs variances of at least 1e-60 on its diagonal.")
    return cov
