"""Which parts a state puts on screen: the whole explorer, or the views chosen for an embed."""

from dataclasses import dataclass

from blr_app.state import State
from blr_app.state.names import FOLDS, GROUPS, SURFACES, SURFACES_TAB, TABS

# These wait for the release, as the page around them does: a drag is quicker, and moves nothing.
STILL_UNDER_A_DRAG = ("scenario", "notes", "surface_key", "row")


@dataclass(frozen=True)
class Plan:
    """`canvases` are the modules of `views` to draw, and `template` has a slot for each."""

    template: str
    canvases: tuple[str, ...]
    surfaces: tuple[str, ...]

    @property
    def groups(self) -> dict[str, dict[str, str]]:
        if self.template != "answer":
            return GROUPS
        tabs = list(GROUPS.items())
        return dict([*tabs[:2], (SURFACES_TAB["surfaces"], SURFACES_TAB), *tabs[2:]])

    @property
    def folds(self) -> dict[str, str]:
        if self.template != "answer":
            return FOLDS
        return {"basis": "Terms"} | {name: FOLDS[name] for name in FOLDS if name != "basis"}


def has_sliders(state: State) -> bool:
    """Tell whether the three main sliders stand by themselves. If not, they are in their groups."""
    return state.lead != "answer" or state.tab in SURFACES_TAB or state.present or state.step


def plan(state: State) -> Plan:
    rating = ("rating",) if state.probe else ()
    row = ("row",) if state.row else ()
    if state.views is not None:
        surfaces = tuple(name for name in SURFACES if name in state.views)
        keys = ("surface_key",) if surfaces else ()
        return Plan("embedded", ("notes", "controls", *state.views, *keys, *rating, *row), surfaces)
    always = ("scenario", "sentence", "notes", "controls", "numbers", "data", "surface_key")
    folds = tuple(f"fold_{name}" for name in state.unfold)
    tab = (state.tab,) if state.tab in TABS else ()
    if state.lead == "answer":
        first = ("scenario", "headline", "notes", "data", "estimates", "row")
        surfaces = tuple(SURFACES) if state.tab in SURFACES_TAB else ()
        below = (*surfaces, "surface_key", *rating) if surfaces else tab
        folds = tuple(dict.fromkeys(("fold_basis", *folds)))
        sliders = ("controls",) if has_sliders(state) else ()
        return Plan("answer", (*first, *sliders, *folds, *below), surfaces)
    return Plan("explorer", (*always, *SURFACES, *rating, *row, *folds, *tab), tuple(SURFACES))
