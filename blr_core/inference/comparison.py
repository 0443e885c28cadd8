"""Which terms matter: every subset of them, ranked by its posterior probability."""

from __future__ import annotations

import math
from collections.abc import Generator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, overload

import numpy as np
from numpy.typing import ArrayLike

from blr_core.arguments import Array, number, numbers, whole
from blr_core.errors import ModelError, counted
from blr_core.fitting import fit as fitted
from blr_core.inference.averaging import Average, representatives
from blr_core.inference.distributions import Joint, Pointwise
from blr_core.inference.fit import Fit
from blr_core.inference.regression import UNTRUSTED
from blr_core.inference.subsets import Candidate, log_bayes_factors, subsets
from blr_core.model.columns import Data
from blr_core.model.formula import Formula
from blr_core.model.noise import UnknownNoise
from blr_core.model.terms import Term
from blr_core.numerics.quadrature import Indices, log_sum

MOST_TERMS = 20
MEDIUM = math.sqrt(2) / 4
ModelPrior = Literal["size", "uniform"]


@dataclass(frozen=True, eq=False)
class RankedModel:
    """The Bayes factor is against the intercept alone, and `r_squared` is that of least squares."""

    terms: tuple[str, ...]
    probability: float
    log_bayes_factor: float
    prior_probability: float
    r_squared: float
    formula: Formula = field(repr=False)
    _whole: Fit = field(repr=False)
    _shape: tuple[float, int] = field(repr=False)  # 1 − R², and the number of slopes.

    @cached_property
    def fit(self) -> Fit:
        """This model by itself, with flat priors, on the same rows."""
        return self._whole.changed(formula=self.formula)

    @property
    def elpd(self) -> float:
        """The leave-one-out score of `fit`."""
        return self.fit.elpd

    def log_bayes_factors(self, scales: ArrayLike) -> Array:
        """Return the log Bayes factor under each of these scales r of the prior."""
        values, (unexplained, width) = numbers("scales", scales), self._shape
        one = np.array([unexplained]), np.array([width]), self._whole.n
        logs = [log_bayes_factors(*one, _checked_scale(r))[0] for r in values.ravel().tolist()]
        return np.reshape(logs, values.shape)


class Ranking:
    """Make one with `compare`. `terms` names the averaged weights, as a fit's does."""

    def __init__(
        self, fit: Fit, scale: float, model_prior: ModelPrior, found: tuple[Indices, Array, Array]
    ) -> None:
        self.fit, self.scale, self.n, self.terms = fit, scale, fit.n, fit.terms
        self._candidates, (chosen, unexplained, logs) = _candidates(fit), found
        sizes = np.bitwise_count(chosen)
        counts = np.bincount(sizes)
        by_size = 1 / (len(counts) * counts[sizes])
        priors = by_size if model_prior == "size" else np.full(len(chosen), 1 / len(chosen))
        scores = logs + np.log(priors)
        order = np.argsort(-scores, kind="stable")
        self._chosen, self._unexplained = chosen[order], unexplained[order]
        self._logs, self._priors = logs[order], priors[order]
        self._scores = scores[order] - log_sum(scores)
        self._probabilities = np.exp(self._scores)
        self.models: Sequence[RankedModel] = _Models(self)

    def _by_term(self, values: Array) -> dict[str, float]:
        return {
            str(term): min(float(values @ (self._chosen & each.bit > 0)), 1.0)
            for term, each in self._candidates.items()
        }

    @cached_property
    def inclusion(self) -> dict[str, float]:
        """The probability that each term is in the model."""
        return self._by_term(self._probabilities)

    @cached_property
    def prior_inclusion(self) -> dict[str, float]:
        return self._by_term(self._priors)

    @cached_property
    def log_inclusion_factors(self) -> dict[str, float]:
        """The log of the factor by which the data multiply the odds that each term is in."""
        found = {}
        for term, each in self._candidates.items():
            within, prior = self._chosen & each.bit > 0, self.prior_inclusion[str(term)]
            odds = float(log_sum(self._scores[within]) - log_sum(self._scores[~within]))
            found[str(term)] = odds - math.log(prior / (1 - prior))
        return found

    def _model(self, place: int) -> RankedModel:
        kept = {t: each for t, each in self._candidates.items() if self._chosen[place] & each.bit}
        full = self.fit.model.formula
        # The inputs that it leaves out are still read, so that it keeps the same rows.
        columns = tuple(dict.fromkeys((*full.columns, *full.factors)))
        unexplained = float(self._unexplained[place])
        return RankedModel(
            tuple(map(str, kept)),
            float(self._probabilities[place]),
            float(self._logs[place]),
            float(self._priors[place]),
            1 - unexplained,
            replace(full, terms=tuple(kept), columns=columns),
            self.fit,
            (unexplained, sum(len(each.columns) for each in kept.values())),
        )

    def averaged(self, most: int) -> Average:
        """Return the average over at most this many models. A few hundred suit a moving plot."""
        places, shares, exact = representatives(self._probabilities, whole("most", most, least=1))
        included = np.zeros((len(places), len(self.terms) - 1), np.bool_)
        for each in self._candidates.values():
            included[:, each.columns] = (self._chosen[places] & each.bit > 0)[:, None]
        return Average(self.fit.summary, included, shares, exact, self.scale)

    @cached_property
    def average(self) -> Average:
        """The average behind `weights` and `predict`, of up to 4,096 models."""
        return self.averaged(min(max(4_000_000 // len(self.terms) ** 2, 16), 4096))

    @cached_property
    def weights(self) -> Joint:
        """The weights averaged over the models, in which a term that is left out counts as zero."""
        return self.fit.in_data_units(self.average.weights)

    def curve(self, new: Data) -> Pointwise:
        """Return the averaged distribution of the mean of y, for each new case."""
        return self.average.curve(self.fit.design.features(self.fit.cases(new)))

    def predict(self, new: Data) -> Pointwise:
        """Return the averaged distribution of a new y, for each new case."""
        psi, errors = self.fit.design.features(self.fit.cases(new)), self.fit.errors_of(new)
        return self.average.predict(psi, self.fit.rows.typical_error if errors is None else errors)

    def __repr__(self) -> str:
        from blr_core.printing import ranking_text

        return ranking_text(self)


class _Models(Sequence[RankedModel]):
    """There may be a million, so each is made when it is first asked for."""

    def __init__(self, ranking: Ranking) -> None:
        self._ranking, self._made = ranking, dict[int, RankedModel]()

    def __len__(self) -> int:
        return len(self._ranking._chosen)

    @overload
    def __getitem__(self, place: int) -> RankedModel: ...
    @overload
    def __getitem__(self, place: slice) -> list[RankedModel]: ...
    def __getitem__(self, place: int | slice) -> RankedModel | list[RankedModel]:
        found = range(len(self))[place]
        if isinstance(found, range):
            return [self[each] for each in found]
        if found >= 100:  # Only the best are asked for again, and keep their scores.
            return self._ranking._model(found)
        return self._made.get(found) or self._made.setdefault(found, self._ranking._model(found))


def _candidates(fit: Fit) -> dict[Term, Candidate]:
    owners = fit.design.owners[1:]
    bits = {term: 1 << place for place, term in enumerate(dict.fromkeys(owners)) if term}
    return {
        term: Candidate(
            bit,
            sum(bits[part] for part in bits if set(part.factors) < set(term.factors)),
            np.flatnonzero([owner == term for owner in owners]),
        )
        for term, bit in bits.items()
    }


def _checked_scale(scale: float) -> float:
    if not 1e-4 <= (r := number("scale", scale)) <= 1e4:
        raise ModelError(f"The prior's scale must be from 0.0001 to 10,000, and is {r:g}.")
    return r


def _refuse_unbuilt(fit: Fit) -> None:
    model, count = fit.model, len(fit.model.formula.terms)
    if count > MOST_TERMS:
        raise ModelError(
            f"{count:,} terms make too many models to list: each term doubles them, and the limit"
            f" is {MOST_TERMS}. Leave some terms out."
        )
    stated = model.priors or not model.conjugate.flat
    unbuilt = {
        "group effects": model.formula.group,
        "heavy tails": model.tails is not None,
        "stated priors": stated,
    }
    for name in (name for name, asked in unbuilt.items() if asked):
        raise ModelError(
            f"Bayes factors with {name} are not built. Compare without them, or fit the models one"
            " by one and compare their elpd."
        )
    if not isinstance(model.noise, UnknownNoise):
        way = "Take the error bars as known up to a factor" if model.errors else "Leave σ unknown"
        raise ModelError(
            f"Bayes factors are built only for an unknown σ with p(σ) ∝ 1/σ. {way}, with"
            " noise=UnknownNoise(), or fit the models one by one and compare their elpd."
        )
    if not model.formula.intercept or fit.design.size < 2:
        raise ModelError("A comparison needs an intercept, and at least one term besides.")
    if fit.n <= fit.design.size:
        raise ModelError(
            f"A comparison needs more rows than the largest model's {fit.design.size:,} weights,"
            f" and has {counted(fit.n, 'row')}. Leave some terms out."
        )
    if fit.summary.condition_number > UNTRUSTED:
        raise ModelError("These terms are too nearly alike to be told apart. Leave some out.")
    if fit.summary.exact:
        raise ModelError("The terms fit every row exactly, so the Bayes factors are infinite.")


def ranking_steps(
    fit: Fit, scale: float = MEDIUM, model_prior: ModelPrior = "size"
) -> Generator[float, None, Ranking]:
    """Rank the subsets of a fit's terms, yielding the share done every few milliseconds."""
    if model_prior not in ("size", "uniform"):
        raise ModelError(f'model_prior must be "size" or "uniform", and is {model_prior!r}.')
    scale, done, batches = _checked_scale(scale), 0.0, []
    _refuse_unbuilt(fit)
    candidates = list(_candidates(fit).values())
    for share, chosen, unexplained in subsets(fit.summary.factor[1:, 1:], candidates):
        widths = np.zeros(len(chosen), np.intp)
        for each in candidates:
            widths += len(each.columns) * (chosen & each.bit > 0)
        batches.append((chosen, unexplained, log_bayes_factors(unexplained, widths, fit.n, scale)))
        yield (done := done + share)
    chosen, unexplained, logs = map(np.concatenate, zip(*batches, strict=True))
    return Ranking(fit, scale, model_prior, (chosen, unexplained, logs))


def compare(
    formula: str,
    data: Data,
    *,
    scale: float = MEDIUM,
    model_prior: ModelPrior = "size",
    **choices: Any,
) -> Ranking:
    """Rank every subset of the formula's terms, under the Zellner–Siow prior with this scale r.

    Each size of model has the same prior probability, or with "uniform", each model has. The other
    arguments are those of `fit`: `where`, and `errors` together with `noise=UnknownNoise()`.
    """
    steps = ranking_steps(fitted(formula, data, **choices), scale, model_prior)
    while True:
        try:
            next(steps)
        except StopIteration as end:
            ranking: Ranking = end.value
            return ranking
