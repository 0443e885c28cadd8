"""Changes that lead from a model that will not do to the nearest one that will."""

from dataclasses import replace
from typing import TYPE_CHECKING

import blr_core as blr
from blr_app.notes import Note
from blr_app.state import defaults
from blr_app.state.keys import as_sd
from blr_app.state.scale_priors import NO_PRIOR
from blr_core.errors import listed

if TYPE_CHECKING:
    from blr_app.analysis.analysis import Analysis

Changes = dict[str, object]


def extras(analysis: "Analysis") -> dict[str, Changes]:
    """Name what takes a model past the conjugate one, each with the changes that remove it."""
    model, found = analysis.model, dict[str, Changes]()
    if model.priors:
        found["the stated priors"] = {"prior_off": True}
    if has_noise_prior(model):
        found["the prior on σ"] = {"noise_prior": NO_PRIOR, "noise": "unknown"}
    if model.tails is not None:
        found["heavy tails"] = {"noise_tails": "normal"}
    if model.formula.group:
        found["the group effect"] = {"formula": str(replace(model.formula, group=None))}
    return found


def without(found: dict[str, Changes]) -> tuple[str, Changes]:
    """Return a button's label and changes."""
    *first, last = found
    names = f"{', '.join(first)} and {last}" if first else last
    return f"Go without {names}", {k: v for each in found.values() for k, v in each.items()}


def has_noise_prior(model: blr.Model) -> bool:
    return not isinstance(model.noise, blr.KnownNoise | blr.UnknownNoise | blr.BestNoise)


def conjugate_only(analysis: "Analysis") -> dict[str, Changes]:
    """Name what cannot go with groups or heavy tails, each with the changes that remove it."""
    state, noise, found = analysis.state, analysis.model.noise, dict[str, Changes]()
    if isinstance(noise, blr.BestNoise):
        sd = as_sd(analysis.prior.noise_sd, 4)
        found["the evidence's choice of σ"] = {"noise": "unknown", "noise_sd": sd}
    if not state.flat and (
        found or state.prior_sd == "evidence" or isinstance(noise, blr.UnknownNoise)
    ):
        found["the conjugate prior"] = {"prior_off": True}
    return found


def when_unbuilt(analysis: "Analysis", refusal: blr.ModelError) -> Note:
    found = extras(analysis)
    if clash := conjugate_only(analysis):
        return Note(str(refusal), *without(clash), (without(found),))
    kept = {name: found[name] for name in ("heavy tails", "the group effect") if name in found}
    first, *others = (without({name: changes}) for name, changes in (kept or found).items())
    return Note(str(refusal), *first, tuple(others))


def when_improper(analysis: "Analysis", obstacle: object) -> Note:
    if isinstance(obstacle, blr.Collapsed):
        sd = 1.0 if analysis.data.errors is not None else defaults.noise_guess(analysis.fit)
        return Note(str(obstacle), "Give σ a value", {"noise": "known", "noise_sd": sd})
    fit, wide = analysis.fit, as_sd(100 * analysis.design.largest_weight, 1)
    flat = [term for place, term in enumerate(fit.terms) if place not in fit.stated]
    if isinstance(obstacle, blr.RoundingError) or not analysis.state.flat:
        return Note(str(obstacle), *without(extras(analysis)))
    priors = [*analysis.state.priors, *((term, 0.0, wide) for term in flat)]
    return Note(str(obstacle), f"Give {listed(flat, 3)} a wide prior", {"priors": priors})
