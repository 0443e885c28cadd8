"""Which parts a state puts on screen: the whole explorer, or the views chosen for an embed."""

from dataclasses import dataclass

from blr_app.state import State
from blr_app.state.names import FOLDS, GROUPS, SURFACES, TABS

# These wait for the release, as the page around them does: a drag is quicker, and moves nothing.
STILL_UNDER_A_DRAG = ("scenario", "notes", "surface_key")


@dataclass(frozen=True)
class Plan:
    """`canvases` are the modules of `views` to draw, and `template` has a slot for each."""

    template: str
    canvases: tuple[str, ...]
    surfaces: tuple[str, ...]
    groups = GROUPS
    folds = FOLDS


def plan(state: State) -> Plan:
    rating = ("rating",) if state.probe else ()
    if state.views is not None:
        surfaces = tuple(name for name in SURFACES if name in state.views)
        keys = ("surface_key",) if surfaces else ()
        return Plan("embedded", ("notes", "controls", *state.views, *keys, *rating), surfaces)
    always = ("scenario", "sentence", "notes", "controls", "numbers", "data", "surface_key")
    folds = tuple(f"fold_{name}" for name in state.unfold)
    tab = (state.tab,) if state.tab in TABS else ()
    return Plan("explorer", (*always, *SURFACES, *rating, *folds, *tab), tuple(SURFACES))
