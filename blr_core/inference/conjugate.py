"""A model's conjugate prior as a belief about the working weights."""

from dataclasses import dataclass

import numpy as np

from blr_core.arguments import Array
from blr_core.errors import ModelError, counted
from blr_core.inference.belief import Belief, prior
from blr_core.inference.evidence import Maximum, best_evidence
from blr_core.inference.regression import FEATURES
from blr_core.inference.summary import Summary
from blr_core.model.design import Design
from blr_core.model.noise import BestNoise, Noise, conjugate_noise
from blr_core.model.priors import Conjugate


@dataclass(frozen=True, eq=False)
class Prior:
    """`belief` is on the working weights, as are `mean` and `unit`, the size of an SD of 1.

    `sd` is the one SD of all weights, if they share one, and `noise_sd` is σ or the guess at it.
    `chosen` is the maximum of the evidence, if that chose either.
    """

    belief: Belief
    mean: Array
    unit: float
    sd: float | None
    noise_sd: float
    flat: bool = False
    chosen: Maximum | None = None


def flat_belief(size: int, noise: Noise) -> Belief:
    return prior(FEATURES, weight_sd="flat", noise=noise, inputs=size)


def prior_of(given: Conjugate, noise: Noise | BestNoise, design: Design, seen: Summary) -> Prior:
    size = design.size
    shift, unit = design.target_units if given.standard else (0.0, 1.0)
    mean = unit * _per_weight("prior_mean", given.mean, size)
    mean[0] += shift
    if given.flat:
        # As a prior widens, the σ with the most evidence tends to the classical s.
        sd = noise.sd or (seen.rank == size and seen.residual_sd) or 1.0
        belief = flat_belief(size, conjugate_noise(min(max(sd, 1e-100), 1e100), noise.dof))
        return Prior(belief, mean, unit, None, sd, flat=True)
    sds = cov = one_sd = None
    if given.cov is not None:
        cov = unit**2 * _covariance(given.cov, size)
    elif not isinstance(given.sd, str):
        sds = unit * _per_weight("prior_sd", given.sd, size)
        one_sd = float(given.sd[0]) if len(set(given.sd)) == 1 else None
    if not isinstance(noise, BestNoise) and (sds is not None or cov is not None):
        belief = prior(FEATURES, mean, sds, cov, noise=noise, inputs=size)
        return Prior(belief, mean, unit, one_sd, noise.sd)
    best = best_evidence(seen, sds, noise.sd, mean, weight_cov=cov, noise_dof=noise.dof)
    one_sd = one_sd if best.weight_sd is None else best.weight_sd / unit
    return Prior(best.prior, mean, unit, one_sd, best.noise_sd, chosen=best)


def _per_weight(what: str, values: tuple[float, ...], size: int) -> Array:
    if len(values) not in (1, size):
        raise ModelError(
            f"{what} needs one number, or one for each of {counted(size, 'weight')},"
            f" and has {len(values)}."
        )
    return np.ones(size) * values


def _covariance(values: tuple[float, ...], size: int) -> Array:
    if len(values) != size**2:
        raise ModelError(
            f"prior_cov needs {counted(size**2, 'number')} for"
            f" {counted(size, 'weight')}, and has {len(values)}."
        )
    cov = np.array(values).reshape(size, size)
    try:
        prior(FEATURES, weight_cov=cov, noise=conjugate_noise(1.0, None))
    except ValueError as error:
        raise ModelError(str(error).replace("weight_cov", "prior_cov")) from None
    if cov.diagonal().min() < 1e-60:
        raise ModelError("prior_cov needs variances of at least 1e-60 on its diagonal.")
    return cov
