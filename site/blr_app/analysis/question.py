"""The question that a state asks of its fit, and the answer as a density with a shaded part."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

import blr_core as blr
from blr_app.analysis.analysis import Analysis
from blr_app.analysis.axis_ranges import around
from blr_app.data.dataset import Array
from blr_app.notes import Undefined
from blr_core.inference.questions import Calibration, numeric_input, slope_at


@dataclass(frozen=True, eq=False)
class Answer:
    """`probability` is that of `threshold` or more; without one, the interval is what is shaded."""

    estimate: float
    interval: tuple[float, float]
    threshold: float | None
    probability: float | None
    x: Array
    density: Array


class Question:
    """What the keys leave out is filled in, so that the first look is a sensible question."""

    def __init__(self, analysis: Analysis) -> None:
        self.analysis, self.state, self.data = analysis, analysis.state, analysis.data

    @cached_property
    def along(self) -> int:
        """The input of a slope or a calibration: the one named, or else the first that suits."""
        inputs, discrete = self.data.inputs, self.data.discrete
        names = [v.column for v in inputs if not v.levels]
        smooth = [v.column for v, few in zip(inputs, discrete, strict=True) if not few]
        name = self.state.about if self.state.about in names else next(iter(smooth or names), None)
        return numeric_input(self.analysis.fit, name)

    @cached_property
    def versus(self) -> Array:
        """The case to compare with: another level of a group, or else one unit less of an input."""
        if self.state.versus is not None:
            return self.analysis.case(self.state.versus, "versus")
        case, data = self.analysis.at.copy(), self.data
        j = next((j for j, few in enumerate(data.discrete) if few), self.state.effect)
        low, high = data.ranges[j]
        if data.discrete[j]:
            case[j] = high if case[j] == low else low
        else:
            case[j] -= (
                math.log(2)
                if data.inputs[j].logged
                else 10.0 ** math.floor(math.log10(data.sds[j]))
            )
        return case

    @property
    def reading(self) -> float:
        """The observed y of a calibration, in its column's own units."""
        return self._usual_y if self.state.reading is None else self.state.reading

    @property
    def threshold(self) -> float | None:
        usual = {"above": self._usual_y, "input": None}.get(self.state.ask, 0.0)
        return usual if self.state.threshold is None else self.state.threshold

    @cached_property
    def answer(self) -> Answer:
        fit, at, kind = self.analysis.fitted, self.analysis.at[None], self.state.ask
        try:
            if kind == "input":
                return self._calibrated(Calibration(fit, self._y(self.reading), self.along, at[0]))
            cases = np.vstack([at, self.versus]) if kind == "difference" else at
            fit.regression.refuse_unsupported(cases)
            if kind == "difference":
                return self._of(fit.contrast_at(at, self.versus[None]))
            if kind == "slope":
                return self._of(slope_at(fit, at, self.along))
            return self._of(fit.predict_at(at), self.data.target.logged)
        except blr.ModelError as error:
            raise Undefined(str(error)) from None

    @property
    def _usual_y(self) -> float:
        return float(f"{self.data.target.from_model(self.data.centres[-1]):.3g}")

    def _y(self, value: float) -> float:
        if self.data.target.logged and value <= 0:
            raise Undefined(f"{self.data.target.column} is logged, so this value must be above 0.")
        return math.log(value) if self.data.target.logged else value

    def _of(self, found: blr.Pointwise, logged: bool = False) -> Answer:
        low, high = (float(end[0]) for end in found.interval(0.9))
        if not high > low:
            raise Undefined("Under this model the answer is exactly 0: the two cases are alike.")
        threshold = self.threshold or 0.0
        cut = self._y(threshold) if logged else threshold
        ends = np.ravel(found.interval(self.state.level))
        reach = 0.7 * (high - low)
        x = _places(around(low - reach, high + reach, ends, margin=0), cut)
        density = np.exp(found.logpdf(x[:, None])).ravel()
        probability, estimate = 1 - float(found.cdf(cut)[0]), float(found.mean[0])
        if logged:  # Quantiles carry over to the column's own units, and the mean does not.
            x, density, ends = np.exp(x), density / np.exp(x), np.exp(ends)
            estimate = math.exp(float(np.mean(found.interval(1e-6))))
        return Answer(estimate, (ends[0], ends[1]), threshold, probability, x, density)

    def _calibrated(self, found: Calibration) -> Answer:
        estimate, ends, threshold = found.estimate, found.interval(self.state.level), self.threshold
        variable, (least, most) = self.data.inputs[self.along], self.data.ranges[self.along]
        near = [end for end in (estimate, *ends) if math.isfinite(end)]
        seen = [] if len(near) == 3 else [variable.from_model(least), variable.from_model(most)]
        low, high = around(near, seen, margin=0.4)
        x = _places((max(low, min(near) / 4) if variable.logged else low, high), *ends, threshold)
        x = x[found.defined(x)]
        density = np.maximum(np.gradient(found.cdf(x), x), 0)
        probability = None if threshold is None else 1 - float(found.cdf(threshold)[0])
        return Answer(estimate, ends, threshold, probability, x, density)


def _places(span: tuple[float, float], *cuts: float | None) -> Array:
    """Return places to draw a density at, among them those where its shading starts or ends."""
    x = np.linspace(*span, 121)
    for cut in (cut for cut in cuts if cut is not None and span[0] < cut < span[1]):
        x[np.abs(x - cut).argmin()] = cut
    return x
