"""The numbers that a report and its tables give, each worked out when a template asks for it."""

import math
from functools import cached_property

import numpy as np

import blr_core as blr
from blr_app.analysis import Analysis, Note, answer, groups, ranking
from blr_app.analysis.answer import Summaries
from blr_app.analysis.cases import dates, settings
from blr_app.analysis.estimates import Estimates
from blr_app.analysis.ranking import Ranked
from blr_app.data.dataset import Array, Variable
from blr_app.state.names import ASSUMPTIONS
from blr_app.state.page import compares_terms
from blr_app.state.scale_priors import FAMILIES, parts, text_of
from blr_app.ui import screen
from blr_core.diagnostics.residuals import Examination, Outcome, examine
from blr_core.inference import effects, gibbs
from blr_core.inference.sensitivity import Widened, sensitivity
from blr_core.model.scale_priors import ScalePrior

_QUESTION_KEYS = {"ask", "versus", "about", "reading", "threshold"}


class Findings:
    """It raises `Undefined` at once if there is no posterior."""

    assumptions = ASSUMPTIONS

    def __init__(self, analysis: Analysis) -> None:
        self.analysis, self.fit, self.state = analysis, analysis.fitted, analysis.state
        self.data, self.model, self.level = analysis.data, self.fit.model, self.state.level
        self.on_screen = screen.plan(self.state).canvases
        self.bars, self.group = self.data.errors is not None, self.model.formula.group
        self.asked = "ask" in self.on_screen or bool(_QUESTION_KEYS & self.state.values.keys())

    # The data

    @cached_property
    def columns(self) -> list[tuple[Variable, Array]]:
        """The target, the inputs and any error bars, each with its values in the rows fitted."""
        data, named = self.data, self.model.selection.columns
        found = [(data.target, data.y), *zip(data.inputs, data.x.T, strict=True)]
        if self.model.errors and data.errors is not None:
            found.append((Variable(self.model.errors), data.errors))
        return [(v, values[: self.fit.n]) for v, values in found if v.column in named]

    @staticmethod
    def counts(variable: Variable, codes: Array) -> dict[str, int]:
        counts = np.bincount(codes.astype(np.intp), minlength=len(variable.levels))
        return dict(zip(variable.levels, counts.tolist(), strict=True))

    @property
    def dates(self) -> list[str]:
        return dates(self.analysis)

    @property
    def rows_left_out(self) -> list[int]:
        """The numbers of the rows that are not used, but for those that fail the condition."""
        lost = [each.rows for each in self.data.left_out if each.reason != "condition"]
        return (np.sort(np.concatenate(lost)) + 1).tolist() if lost else []

    @property
    def other_notes(self) -> list[Note]:
        return [note for note in self.analysis.notes if note not in self.data.notes]

    # The model

    @property
    def references(self) -> dict[str, str]:
        return answer.references(self.analysis)

    @property
    def conjugate_prior(self) -> blr.Joint:
        return self.fit.in_data_units(self.fit.prior.belief.weights)

    @property
    def noise_prior(self) -> ScalePrior | None:
        return self.model.noise if isinstance(self.model.noise, ScalePrior) else None

    @staticmethod
    def family_of(prior: ScalePrior) -> tuple[str, dict[str, float]]:
        """Return a prior's name and its numbers, labelled as on the page."""
        name, numbers = parts(text_of(prior))
        return FAMILIES[name].label, dict(zip(FAMILIES[name].numbers, numbers, strict=True))

    @property
    def noise_kind(self) -> str:
        """How σ is treated: "stated", "known", "reference" for p(σ) ∝ 1/σ, or "conjugate"."""
        if self.noise_prior:
            return "stated"
        if self.model.noise_dof is None:
            return "known"
        return "reference" if self.model.conjugate.flat else "conjugate"

    @property
    def by_evidence(self) -> tuple[bool, bool]:
        """Whether the evidence chose the weights' prior SD, and whether it chose σ or its guess."""
        given, best = self.model.conjugate, isinstance(self.model.noise, blr.BestNoise)
        return given.sd == "evidence" and given.cov is None, best and self.noise_kind != "reference"

    @property
    def chains(self) -> dict[str, float]:
        """How the draws for heavy tails were made, and their largest error in posterior scales."""
        errors, tails = self.fit.monte_carlo_error, self.model.tails
        assert errors is not None and tails is not None
        return {
            "count": math.ceil(self.model.draws / gibbs.KEPT),
            "kept": gibbs.KEPT,
            "warm_up": gibbs.WARM_UP,
            "error": float((errors / self.fit.weights.scale).max()),
            "agree": not any(isinstance(each, blr.Disagreement) for each in self.fit.problems),
        }

    # The results

    @cached_property
    def weights(self) -> Summaries:
        return Summaries.of(self.fit.weights.pointwise(np.eye(len(self.fit.terms))), self.level)

    @property
    def standardised(self) -> Summaries:
        return Summaries.of(effects.standardised(self.fit), self.level)

    @property
    def noise(self) -> tuple[float, float, float]:
        return answer.noise(self.analysis)

    @property
    def group_sd(self) -> tuple[float, float, float]:
        return answer.group_sd(self.analysis)

    @cached_property
    def poolings(self) -> tuple[list[int], dict[str, Estimates]]:
        """The codes of the groups that the page shows, and their means under each pooling."""
        codes = groups.shown(self.analysis)
        return codes, groups.poolings(self.analysis, codes)

    @property
    def held_for_groups(self) -> list[str]:
        return settings(self.analysis, but=groups.place(self.analysis))

    @cached_property
    def widened(self) -> list[Widened]:
        """The fits with stated priors half and twice as wide, if there are any."""
        stated = self.fit.n and self.model.widened(2) != self.model
        return list(sensitivity(self.fit, (0.5, 2), self.level)) if stated else []

    @cached_property
    def ranked(self) -> Ranked | None:
        return ranking.at_once(self.analysis) if compares_terms(self.state) else None

    @property
    def adopted(self) -> bool:
        return ranking.candidates(self.analysis).terms != self.model.formula.terms

    @cached_property
    def examination(self) -> Examination | None:
        return list(examine(self.fit))[-1] if self.fit.n else None

    def judged(self, outcome: Outcome) -> list[str]:
        """Return the assumptions whose checks had this outcome."""
        findings = self.examination.findings if self.examination else {}
        return [ASSUMPTIONS[k].lower() for k, each in findings.items() if each.outcome == outcome]

    @property
    def untested(self) -> dict[str, list[str]]:
        """The assumptions that could not be tested, under each reason."""
        found: dict[str, list[str]] = {}
        for name, each in self.examination.findings.items() if self.examination else ():
            if each.check.reason:
                found.setdefault(each.check.reason, []).append(ASSUMPTIONS[name].lower())
        return found

    @property
    def warnings(self) -> list[str]:
        """What casts doubt on every number."""
        kinds = blr.Contradiction | blr.Disagreement
        return [str(each) for each in self.fit.problems if isinstance(each, kinds)]
