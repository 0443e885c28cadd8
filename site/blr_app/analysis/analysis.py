"""A state with its rows, its model and its fit, and what the page has to say about them."""

from functools import cached_property, partial
from typing import TYPE_CHECKING

import numpy as np

import blr_core as blr
from blr_app.analysis import extrapolation, offers, unlogged
from blr_app.data.dataset import Array, Dataset
from blr_app.data.sources import Source, source_of
from blr_app.errors import InputError, KeyRefusal
from blr_app.notes import Note, Undefined
from blr_app.runtime import progress
from blr_app.state import State, columns, defaults, page
from blr_app.state.aside import Aside
from blr_app.state.keys import KEYS, MOST_WEIGHTS, as_sd
from blr_app.state.model import model_of
from blr_app.state.state import NOISE_KEYS, PRIOR_KEYS
from blr_app.ui.wording import counted, number
from blr_core.errors import listed, quoted
from blr_core.inference.conjugate import Prior

if TYPE_CHECKING:
    from blr_core.inference.mixed_posterior import MixedPosterior


class Analysis:
    """`state` is the given state, with the app's own choices for the keys that it leaves open.

    The rows are reduced once to a small matrix, which is reused from `previous` until the data or
    the terms change. So a slider never touches N rows.
    """

    def __init__(self, state: State, previous: "Analysis | None" = None) -> None:
        state = state.under(bars := defaults.of_error_bars(state.under({})))
        source = source_of(state)
        previous = previous if previous and previous.source == source else None
        self.source: Source = previous.source if previous else source
        model = model_of(state, self.source)
        self.data: Dataset
        if previous and previous.model.selection == model.selection:
            self.data = previous.data
        else:
            self.data = self.source.dataset(model.selection, state)
        rows = len(self.data)
        if state.n is not None and state.n > rows and not self.data.held:
            raise KeyRefusal(
                f"n is {state.n:,}, and the data have {counted(rows, 'row')}.",
                f"{KEYS['n'].label} must be at most {rows:,}.",
            )
        self.n = 0 if self.data.held else rows if state.n is None else state.n
        self._fits: list[blr.Fit] = previous._fits if previous else []
        self.finished: dict[str, tuple[object, object]] = previous.finished if previous else {}
        """Slow work that a view and an export share: by name, what it rests on and its result."""
        self.table_defaults = defaults.table_defaults_hold(state, self.data.target.name) or (
            defaults.may_be_contradicted(state, self.data) and self._contradicted(model)
        )
        chosen = (
            columns.named_by(model.formula, self.data) if state.formula and source.table else {}
        )
        if self.table_defaults:
            chosen |= defaults.OF_A_TABLE
            chosen["prior_auto"] = not state.given.keys() & {*PRIOR_KEYS, *NOISE_KEYS}
            if "noise_sd" not in state.given and not bars:
                flat = state.put(dict.fromkeys(PRIOR_KEYS)).under(chosen)
                chosen["noise_sd"] = defaults.noise_guess(self._fit(model_of(flat, self.source)))
        self.state = state.under(chosen | bars | page.choices(state, self.data))
        model = model_of(self.state, self.source) if self.table_defaults else model
        self.fit = self._fit(model, self.n)
        self.model: blr.Model = self.fit.model
        self.design = self.fit.design

    def _fit(self, model: blr.Model, n: int | None = None) -> blr.Fit:
        """Fit, with the summary of any recent fit that has the same rows and terms."""
        report = partial(progress.report, "Fitting")
        recent = [fit for fit in self._fits if fit.rows is self.data]
        like = next((fit for fit in recent if fit.shares_terms(model, self.data)), None)
        fit = blr.Fit(model, self.data, n, like, most_weights=MOST_WEIGHTS, progress=report)
        self._fits = [fit, *(each for each in recent if each is not like)][:3]
        return fit

    def _contradicted(self, model: blr.Model) -> bool:
        try:
            return bool(self._fit(model).contradictions)
        except blr.ModelError:  # The scenario's numbers are for other weights.
            return False

    def checked(self) -> "Analysis":
        """Refuse keys that do not fit the data or the model, before anything is drawn."""
        state, size, inputs = self.state, self.design.size, len(self.data.inputs)
        if state.probe is not None and len(state.probe) != size:
            raise InputError(f"probe needs {counted(size, 'number')}, and has {len(state.probe)}.")
        if "pair" in state.given and max(state.pair) >= size:
            raise InputError(f"pair needs weights from 0 to {size - 1}, and has {max(state.pair)}.")
        if state.effect >= inputs:
            raise InputError(f"effect needs an input from 0 to {inputs - 1}, not {state.effect}.")
        if state.versus is not None:
            self.case(state.versus, "versus")
        _ = self.design.to_data, self.prior, state.at and self.at, self.trouble
        return self

    # The fit, as views read it. Where there is no posterior, these raise `Undefined`.

    @cached_property
    def unbuilt(self) -> Note | None:
        """Why the parts of this model cannot go together, if they cannot."""
        try:
            _ = self.model.is_conjugate or self.fit.obstacle
        except blr.ModelError as refusal:
            return offers.when_unbuilt(self, refusal)
        return None

    @cached_property
    def trouble(self) -> Note | None:
        """Why there is no posterior, if there is none."""
        if self.unbuilt:
            return self.data.held or self.unbuilt
        obstacle = self.fit.obstacle
        if self.data.held or obstacle is None:
            return self.data.held
        if not self.model.is_conjugate:
            return offers.when_improper(self, obstacle)
        if isinstance(obstacle, blr.RoundingError):
            offer = "Standardise" if self.state.scale == "raw" else "Use a narrower prior"
            return Note(str(obstacle), offer, self.weak_prior)
        unfolded = {"unfold": list(dict.fromkeys((*self.state.unfold, "prior")))}
        answers = (("State a prior", unfolded),) * self.table_defaults
        return Note(str(obstacle), "Use a normal prior", self.weak_prior, answers)

    @property
    def fitted(self) -> blr.Fit:
        if self.trouble:
            raise Undefined(self.trouble.text, self.trouble.offer, **self.trouble.changes)
        return self.fit

    @property
    def x(self) -> Array:
        return self.fit.x

    @property
    def y(self) -> Array:
        return self.fit.y

    @property
    def summary(self) -> blr.Summary:
        return self.fit.summary

    @property
    def prior(self) -> Prior:
        return self.fit.prior

    @property
    def posterior(self) -> "blr.Belief | MixedPosterior":
        return self.fitted.posterior

    @property
    def weights(self) -> blr.Joint:
        return self.fitted.weights

    @property
    def noise_sd(self) -> float:
        return self.prior.noise_sd if self.unbuilt else self.fit.noise_sd

    @property
    def least_squares(self) -> Array | None:
        return self.fit.least_squares

    @cached_property
    def plotted_least_squares(self) -> Array | None:
        return self.fit.regression.rough_least_squares(self.n)

    @property
    def log_evidence(self) -> float | None:
        return None if self.data.held or self.unbuilt else self.fit.log_evidence

    def curve(self, x: Array) -> blr.Pointwise:
        return self.fitted.curve_at(x)

    def predict(self, x: Array) -> blr.Pointwise:
        return self.fitted.predict_at(x)

    # Priors on offer

    @property
    def weak_prior(self) -> dict[str, object]:
        """Changes that give a proper prior in place of a flat one, whatever the data's units."""
        changes: dict[str, object] = {"scale": "standard", "prior_mean": 0, "prior_sd": 10}
        if self.table_defaults or self.prior.belief.dof is None:
            return changes
        return changes | {"noise_sd": defaults.noise_guess(self.fit)}

    @property
    def wide_sd(self) -> float:
        """A prior SD that says little about any weight, in the units of the prior."""
        if self.state.scale == "standard":
            return 10.0
        usual = State({"scenario": self.state.scenario}).prior_sd
        if not (self.table_defaults or self.source.table or isinstance(usual, str)):
            return usual[0]
        return as_sd(100 * self.design.largest_weight, 1)

    # What is asked of the fit

    @cached_property
    def at(self) -> Array:
        """The inputs at which to predict, as the model holds them. Left out, a typical case."""
        at = self.state.at
        return self.fit.regression.typical if at is None else self.case(at, "at")

    def case(self, at: tuple[float, ...], key: str) -> Array:
        """Return a key's value for each input as the model holds it."""
        inputs = self.data.inputs
        if len(at) != len(inputs):
            raise InputError(f"{key} needs {counted(len(inputs), 'number')}, and has {len(at)}.")
        for variable, value in zip(inputs, at, strict=True):
            name, levels = quoted(variable.column), len(variable.levels)
            if levels and value not in range(-variable.grouping, levels):
                raise InputError(
                    f"{key} needs a level of {name}, a whole number from 0 to {levels - 1},"
                    f" and has {value:g}."
                )
            if variable.logged and value <= 0:
                raise KeyRefusal(
                    f"{key} needs a positive {name} for its log, and has {value:g}.",
                    f"{name} must be above 0, since the model takes its logarithm.",
                )
        row = np.array([np.log(x) if v.logged else x for v, x in zip(inputs, at, strict=True)])
        if not self.design.defined(row[None])[0]:
            raise InputError(
                "The model's terms are undefined or too large at these inputs. Try others."
            )
        return row

    @property
    def pair(self) -> tuple[int, ...]:
        """The weights on the surfaces' axes: two of them, unless there is only one."""
        size = self.design.size
        return self.state.pair if max(self.state.pair) < size else (0, 1)[:size]

    @cached_property
    def polynomial(self) -> bool:
        """Whether the curve is 1, x, x², … of one input."""
        blocks, inputs = self.design.blocks, self.data.inputs
        powers = all(b.powers and b.factor.source == inputs[0].expression for b in blocks)
        return powers and len(blocks) <= 1 and len(inputs) == 1

    @cached_property
    def straight(self) -> bool:
        """Whether the curve is a straight line along each input that is a number."""
        plain = {variable.expression for variable in self.data.inputs}
        sources = [block.factor.source for block in self.design.blocks]
        return len(set(sources)) == len(sources) and all(
            block.levels or (block.powers and len(block.names) == 1 and source in plain)
            for block, source in zip(self.design.blocks, sources, strict=True)
        )

    @cached_property
    def true_weights(self) -> Array | None:
        """The weights behind generated data, if this model can hold them."""
        truth, design = self.data.true_weights, self.design
        if truth is None or not (self.polynomial and design.intercept) or len(truth) > design.size:
            return None
        return np.pad(np.array(truth), (0, design.size - len(truth)))

    # What the reader should know

    @cached_property
    def notes(self) -> tuple[Note, ...]:
        state, fit = self.state, self.fit
        notes = [*self.data.notes, *Aside(state).notes(self.data.target.name), *self._on_the_prior]
        notes += [Note(str(fit.regression.redundant))] if fit.regression.redundant else []
        notes += [self.trouble] if self.trouble else self.prediction_notes
        if self.model.tails and not self.trouble:
            notes += [Note(str(p)) for p in fit.problems if isinstance(p, blr.Disagreement)]
        return tuple(notes)

    @property
    def _on_the_prior(self) -> list[Note]:
        state, prior, notes = self.state, self.prior, []
        if (
            self.table_defaults
            and not self.source.table
            and state.prior_auto
            and not state.defaults
        ):
            text = "These points are far from the scenario's, so the prior is flat and σ unknown."
            notes.append(Note(text, "Keep the scenario's prior", {"defaults": "scenario"}))
        if unused := self.fit.unused_priors:
            text = f"Your prior for {listed(unused)} is set aside. It returns when that term does."
            kept = [":".join(map(str, each)) for each in state.priors if each[0] not in unused]
            notes.append(Note(text, "Discard it", {"priors": kept or None}))
        if state.scale == "standard" and not state.intercept:
            notes.append(Note("With no intercept, standard units rescale but do not centre."))
        if best := prior.chosen:
            notes += [Note(best.boundary)] if best.boundary else []
        if best and (other := best.other):
            how = "higher" if other.log_evidence > best.log_evidence else "lower"
            sd = (
                f"prior SD {number(other.weight_sd / prior.unit, 3)} and "
                if other.weight_sd
                else ""
            )
            where = other.boundary or f"It is at {sd}noise SD {number(other.noise_sd, 3)}."
            notes.append(Note(f"The evidence has another, {how} maximum. {where}"))
        settled = self.summary.rank == self.design.size < self.n
        if prior.flat and self.model.noise == blr.BestNoise() and not settled:
            notes.append(Note("These points cannot choose the noise SD yet, so it stands at 1."))
        return notes

    @cached_property
    def prediction_notes(self) -> list[Note]:
        notes = [] if self.state.at is None else extrapolation.notes(self.fit, self.at)
        if self.data.target.logged:
            new = self.predict(self.at[None])
            notes.append(unlogged.note(self.data, self.at, new, self.state.level))
        return notes
