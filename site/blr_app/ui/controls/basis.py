"""The controls that shape a basis."""

from collections.abc import Callable

from blr_app.analysis import Analysis
from blr_app.ui.controls.forms import Control, Maker, decade, ends, logarithmic, of_boxes
from blr_app.ui.wording import boxed
from blr_core.model.terms import domain


def _domain(analysis: Analysis) -> tuple[float, float]:
    return domain(analysis.data.x[:, analysis.state.effect], *analysis.state.domain or ())


def _length(name: str, parts: Callable[[int], int]) -> Maker:
    """A length along x which, left out, is the domain cut into so many parts."""

    def make(analysis: Analysis) -> Control:
        state = analysis.state
        low, high = _domain(analysis)
        value = getattr(state, name) or (high - low) / parts(state.count)
        size = decade(high - low)
        return logarithmic(name, boxed(value, 4), value, size - 2, size + 1)

    return make


CONTROLS: dict[str, Maker] = {
    "width": _length("width", lambda count: max(count - 1, 1)),
    "period": _length("period", lambda count: 1),
    "domain": of_boxes("domain", lambda a: ends(_domain(a))),
}
