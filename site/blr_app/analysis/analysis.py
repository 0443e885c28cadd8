"""A state's data, model and beliefs. Each is worked out when first asked for, and then kept."""

from functools import cached_property

import numpy as np

import blr_core as blr
from blr_app.analysis import automatic, design, extrapolation, unlogged
from blr_app.analysis.design import Design
from blr_app.analysis.priors import Prior, prior_of
from blr_app.data import sources
from blr_app.data.dataset import Array, Dataset
from blr_app.errors import InputError
from blr_app.notes import Note, Undefined
from blr_app.state import State
from blr_app.ui.wording import counted

_UNTRUSTED = 1e12  # At this condition number about three digits are left.


class Analysis:
    """Beliefs are about working weights, and take `design.features(x)` as their input.

    `weights`, `least_squares`, `curve` and `predict` are in the data's own units.
    From `previous` it takes over the rows and their summary, so a slider never touches N rows.
    """

    def __init__(self, state: State, previous: "Analysis | None" = None) -> None:
        self.state = state
        same_data = previous and sources.signature(previous.state) == sources.signature(state)
        self.data: Dataset = previous.data if previous and same_data else sources.dataset(state)
        self.design: Design
        if previous and same_data and design.signature(previous.state) == design.signature(state):
            self.design = previous.design
        else:
            self.design = Design(state, self.data)

    def checked(self) -> "Analysis":
        """Refuse keys that do not fit the data or the model, before anything is drawn."""
        state, size, inputs = self.state, self.design.size, len(self.data.inputs)
        if state.probe is not None and len(state.probe) != size:
            raise InputError(f"probe needs {counted(size, 'number')}, and has {len(state.probe)}.")
        if "pair" in state.given and max(state.pair) >= size:
            raise InputError(f"pair needs weights from 0 to {size - 1}, and has {max(state.pair)}.")
        if state.effect >= inputs:
            raise InputError(f"effect needs an input from 0 to {inputs - 1}, not {state.effect}.")
        _ = self.prior, self.at, self.design.to_data
        return self

    @cached_property
    def n(self) -> int:
        """How many rows have been seen."""
        rows = len(self.data)
        if self.state.n is not None and self.state.n > rows:
            raise InputError(f"n is {self.state.n:,}, and the data have {counted(rows, 'row')}.")
        return rows if self.state.n is None else self.state.n

    @property
    def x(self) -> Array:
        return self.data.x[: self.n]

    @property
    def y(self) -> Array:
        return self.data.y[: self.n]

    @cached_property
    def summary(self) -> blr.Summary:
        return self.design.summary(self.n)

    @cached_property
    def prior(self) -> Prior:
        return prior_of(self.state, self.design, self.summary)

    @cached_property
    def trouble(self) -> Note | None:
        """Why there is no posterior, if there is none."""
        belief, size = self._conditioned, self.design.size
        if not belief.proper:
            lacking = (
                f"{counted(self.n, 'point')} cannot fix {counted(size, 'weight')}"
                if self.n < size
                else "the terms are collinear, so the points cannot tell their weights apart"
                if self.summary.rank < size
                else "no point is left over to measure the noise by"
            )
            text = f"Under a flat prior there is no posterior yet: {lacking}."
            return Note(text, "Use a normal prior", self.weak_prior)
        if self._rounding_rules():
            text = (
                "This fit cannot be trusted: rounding error swamps terms that are so nearly alike."
            )
            if self.state.scale == "raw":
                return Note(text, "Standardise", self.weak_prior)
            return Note(text, "Use a narrower prior", self.weak_prior)
        return None

    @property
    def weak_prior(self) -> dict[str, object]:
        """Changes that give a proper prior in place of a flat one, whatever the data's units."""
        changes: dict[str, object] = {"scale": "standard", "prior_mean": 0, "prior_sd": 10}
        if self.state.noise == "known":
            return changes
        guess = self.noise_sd if self._conditioned.proper else self.data.sds[-1]
        return changes | {"noise_sd": float(f"{min(max(guess, 1e-30), 1e30):.3g}")}

    @property
    def posterior(self) -> blr.Belief:
        if self.trouble:
            raise Undefined(self.trouble.text, self.trouble.offer, **self.trouble.changes)
        return self._conditioned

    @property
    def noise_sd(self) -> float:
        """σ if it is known, or else its posterior scale."""
        return self._conditioned.noise_sd if self._conditioned.proper else self.prior.noise_sd

    @cached_property
    def weights(self) -> blr.Joint:
        return self.in_data_units(self.posterior.weights)

    def in_data_units(self, weights: blr.Joint) -> blr.Joint:
        return weights.transform(self.design.to_data) if self.design.standardised else weights

    @cached_property
    def least_squares(self) -> Array | None:
        """The maximum-likelihood weights, where they are unique and more than rounding error."""
        if self.summary.condition_number > _UNTRUSTED:
            return None
        weights = self.summary.least_squares()
        return None if weights is None else self.design.to_data @ weights

    @cached_property
    def classical(self) -> blr.Joint | None:
        """Least squares with its t intervals, which a flat prior with unknown noise reproduces."""
        flat = blr.prior(
            design.FEATURES, weight_sd="flat", noise=blr.UnknownNoise(), inputs=self.design.size
        ).update(self.summary)
        usable = self.least_squares is not None and flat.proper
        return self.in_data_units(flat.weights) if usable else None

    @cached_property
    def log_evidence(self) -> float | None:
        if self.prior.flat or self.trouble:
            return None
        return self.prior.belief.evidence(self.summary).log

    def curve(self, x: Array) -> blr.Pointwise:
        return self.posterior.curve(self.design.features(x))

    def predict(self, x: Array) -> blr.Pointwise:
        return self.posterior.predict(self.design.features(x))

    @cached_property
    def at(self) -> Array:
        """The inputs at which to predict, as the model sees them. Left out, a typical row."""
        inputs, at = self.data.inputs, self.state.at
        if at is None:
            places = 1 - np.floor(np.log10(self.data.sds[:-1]))
            typical = zip(self.data.centres, places, strict=False)
            return np.array([round(float(centre), int(place)) + 0.0 for centre, place in typical])
        if len(at) != len(inputs):
            raise InputError(f"at needs {counted(len(inputs), 'number')}, and has {len(at)}.")
        row = np.array([variable.to_model(v) for variable, v in zip(inputs, at, strict=True)])
        self.design.features(row[None])
        return row

    @property
    def pair(self) -> tuple[int, ...]:
        """The weights on the surfaces' axes: two of them, unless there is only one."""
        size = self.design.size
        return self.state.pair if max(self.state.pair) < size else (0, 1)[:size]

    @cached_property
    def true_weights(self) -> Array | None:
        """The weights behind generated data, if this model can hold them."""
        state, truth = self.state, self.data.true_weights
        powers = state.intercept and state.basis in (("linear",), ("polynomial",))
        if truth is None or not powers or len(truth) > self.design.size:
            return None
        return np.pad(np.array(truth), (0, self.design.size - len(truth)))

    @cached_property
    def notes(self) -> tuple[Note, ...]:
        notes = [*self.data.notes, *self.prior.notes, *automatic.notes(self.state, self.design)]
        notes += [] if self.trouble else self.prediction_notes
        if self.state.scale == "standard" and not self.state.intercept:
            notes.append(Note("With no intercept, standard units rescale but do not centre."))
        return (*notes, self.trouble) if self.trouble else tuple(notes)

    @cached_property
    def prediction_notes(self) -> list[Note]:
        notes = [] if self.state.at is None else extrapolation.notes(self.data, self.n, self.at)
        if self.data.target.logged:
            new = self.predict(self.at[None])
            notes.append(unlogged.note(self.data, self.at, new, self.state.level))
        return notes

    @cached_property
    def _conditioned(self) -> blr.Belief:
        return self.prior.belief.update(self.summary)

    def _rounding_rules(self) -> bool:
        """Tell whether the curve is a difference of terms that dwarf the noise beyond float64."""
        if self.n < 2 or self.summary.condition_number < _UNTRUSTED:
            return False
        weights = self._conditioned.weights
        spread = np.abs(self.summary.factor[:, :-1]).max(axis=0) @ weights.scale
        return bool(spread > _UNTRUSTED * self._conditioned.noise_sd)
