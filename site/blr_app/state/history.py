"""Undo and redo. Each step is a whole state."""

from dataclasses import dataclass

from blr_app.state import State

_STEPS = 200
# Opening a tab or a group is no step, and undoing leaves them as they are.
_FURNITURE = ("tab", "unfold", "page", "tabulate", "present")


@dataclass(frozen=True)
class History:
    past: tuple[State, ...] = ()
    future: tuple[State, ...] = ()
    gesture: int | None = None
    forgotten: int = 0
    """How many steps have dropped off the start."""

    @property
    def numbers(self) -> tuple[int, int, int]:
        """The numbers of the first step, the present one and the last, for the page's copy."""
        now = self.forgotten + len(self.past)
        return self.forgotten, now, now + len(self.future)

    def after(self, old: State, new: State, gesture: int | None) -> "History":
        """Remember a change. The changes of one gesture, such as a drag, make one step."""
        if (gesture is not None and gesture == self.gesture) or _bare(old) == _bare(new):
            return self
        forgotten = self.forgotten + (len(self.past) == _STEPS)
        return History((*self.past[1 - _STEPS :], old), (), gesture, forgotten)

    def undo(self, now: State) -> tuple["History", State]:
        if not self.past:
            return self, now
        history = History(self.past[:-1], (*self.future, now), None, self.forgotten)
        return history, _furnished(self.past[-1], now)

    def redo(self, now: State) -> tuple["History", State]:
        if not self.future:
            return self, now
        history = History((*self.past, now), self.future[:-1], None, self.forgotten)
        return history, _furnished(self.future[-1], now)


def _bare(state: State) -> dict[str, object]:
    return {name: value for name, value in state.given.items() if name not in _FURNITURE}


def _furnished(state: State, like: State) -> State:
    """Return `state` with the tab and groups that are open in `like`."""
    return State(_bare(state) | {k: v for k, v in like.given.items() if k in _FURNITURE})
