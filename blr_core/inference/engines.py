"""Which posterior a model that is not conjugate has, and which combinations are refused."""

from __future__ import annotations

from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

import numpy as np

from blr_core.arguments import number
from blr_core.errors import ModelError, quoted
from blr_core.inference.directions import Assumed
from blr_core.inference.mixed_posterior import MixedPosterior, PriorRows
from blr_core.inference.regression import Regression
from blr_core.inference.stated import StatedPosterior
from blr_core.model.model import Model
from blr_core.model.noise import BestNoise, KnownNoise, UnknownNoise
from blr_core.model.scale_priors import HalfStudent, ScalePrior

if TYPE_CHECKING:
    from blr_core.inference.fit import Fit
    from blr_core.inference.group_sums import GroupSums

# The groups' sums live as long as the rows' summary does, so that a slider never reads the rows.
_SUMS: WeakKeyDictionary[Regression, GroupSums] = WeakKeyDictionary()


def posterior_of(fit: Fit, priors: PriorRows | None = None) -> MixedPosterior:
    """Return the fit's posterior, or the one that other priors on its weights would give."""
    model, priors = fit.model, priors or fit.prior_rows
    noise = _checked_noise(model)
    if model.formula.group:
        return _grouped(fit, priors, noise)
    if model.tails is not None:
        from blr_core.inference.tails import TailedPosterior, check_size

        check_size(fit.n, fit.design.size)
        psi, y = fit.regression.weighted(slice(fit.n))
        return TailedPosterior(
            fit.summary, priors, noise, psi, y, model.tails, model.draws, model.seed
        )
    return StatedPosterior(fit.summary, priors, noise)


def _checked_noise(model: Model) -> Assumed:
    noise, conjugate = model.noise, model.conjugate
    if model.formula.group and model.tails is not None:
        raise ModelError(
            "Group effects with heavy tails are not built. Keep (1 | group) with normal noise, or"
            " keep the tails and enter the group as C(group), which does no pooling."
        )
    if isinstance(noise, BestNoise) or (conjugate.sd == "evidence" and conjugate.cov is None):
        raise ModelError(
            "Only a conjugate model can choose its SDs by the evidence. With stated priors, groups"
            " or heavy tails, give σ a value or a prior, and state the weights' priors by name."
        )
    if not isinstance(noise, KnownNoise | UnknownNoise | ScalePrior):
        raise ModelError(
            "noise must be KnownNoise(sd), UnknownNoise() or a prior on σ such as HalfNormal(5),"
            f" and is {noise!r}."
        )
    if not conjugate.flat and model.priors:
        raise ModelError("Give the weights the conjugate prior or priors by name, not both.")
    if not conjugate.flat and isinstance(noise, UnknownNoise):
        raise ModelError(
            "A conjugate prior that widens with an unknown σ is not built for groups or heavy"
            " tails. State the weights' priors by name, leave them flat, or give σ a value."
        )
    return Assumed.of(noise)


def _grouped(fit: Fit, priors: PriorRows, noise: Assumed) -> MixedPosterior:
    from blr_core.inference.group_sums import GroupSums
    from blr_core.inference.groups import MOST_GROUPS, GroupedPosterior

    spread, codes = group_sd_prior(fit), fit.groups_at(fit.x)
    grouping = next(variable for variable in fit.rows.inputs if variable.grouping)
    if (count := len(grouping.levels)) > MOST_GROUPS:
        raise ModelError(
            f"{quoted(grouping.column)} has {count:,} groups, and the limit is {MOST_GROUPS:,}."
            " Use coarser groups, or fewer rows."
        )
    sums = _SUMS.get(fit.regression)
    if sums is None or sums.within.n != fit.n:
        assert codes is not None
        errors = None if fit.rows.errors is None else fit.rows.errors[: fit.n]
        sums = GroupSums(fit.design.features(fit.x), fit.y, errors, codes, count)
        _SUMS[fit.regression] = sums
    return GroupedPosterior(fit.summary, priors, noise, sums, Assumed.of(spread))


def group_sd_prior(fit: Fit) -> ScalePrior | float:
    """Return the model's prior on the group SD or its fixed value, or else the default."""
    given = fit.model.group_sd
    if given is None:
        return HalfStudent(3, float(fit.rows.sds[-1]))
    if isinstance(given, ScalePrior):
        return given
    if not isinstance(given, int | float | np.number) or not 0 <= given <= 1e100:
        raise ModelError(
            f"group_sd must be a prior such as HalfCauchy(5) or a number from 0, and is {given!r}."
        )
    return number("group_sd", given) if given >= 1e-100 else 0.0
