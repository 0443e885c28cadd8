"""What the user chose for a target or a weight that has left the model. It returns with them.

Each item of the key `aside` is owner:key:value. The owner is a target, with its error bars if the
key is about the noise. Under the key `weight`, the value is one weight's name, mean and SD.
"""

from collections.abc import Mapping, Sequence
from urllib.parse import quote, unquote

from blr_app.notes import Note
from blr_app.state.kinds import write
from blr_app.state.state import NOISE_KEYS, PRIOR_KEYS, State, read
from blr_core.errors import listed

WEIGHT, TERMS = "weight", "terms"


class Aside:
    def __init__(self, state: State) -> None:
        parts = (item.split(":", 2) for item in state.aside)
        self._items = [(unquote(owner), key, value) for owner, key, value in parts]

    def put(self, owner: str, key: str, value: object) -> None:
        self._items.append((owner, key, write(value)))

    def take(self, owner: str, keys: Sequence[str]) -> dict[str, object]:
        """Remove and return what was set aside under some of a state's keys."""
        return {key: read(key, items) for key in keys for items in self._take(owner, key)}

    def take_terms(self, owner: str) -> tuple[str, ...] | None:
        """Remove and return the names of the weights that an owner's lists of numbers were for."""
        return next((tuple(items) for items in self._take(owner, TERMS)), None)

    def take_weights(self, owner: str, names: Sequence[str]) -> Mapping[str, tuple[float, float]]:
        """Remove and return the prior mean and SD of any of these weights."""
        found = {}
        for name, *numbers in filter(None, self._take(owner, WEIGHT)):
            found[name] = (read("prior_mean", numbers[:1])[0], read("prior_sd", numbers[1:])[0])
        for name in [name for name in found if name not in names]:
            self.put(owner, WEIGHT, (name, *found.pop(name)))
        return found

    def _take(self, owner: str, key: str) -> list[list[str]]:
        found = [value for o, k, value in self._items if (o, k) == (owner, key)]
        self._items = [item for item in self._items if item[:2] != (owner, key)]
        return [[unquote(item) for item in value.split(",")] if value else [] for value in found]

    @property
    def value(self) -> tuple[str, ...] | None:
        items = (f"{quote(owner, safe='')}:{key}:{value}" for owner, key, value in self._items)
        return tuple(dict.fromkeys(items)) or None

    def notes(self, target: str) -> list[Note]:
        """Say what is set aside, for as long as it is."""
        owners = dict.fromkeys(o for o, key, _ in self._items if key in (*PRIOR_KEYS, *NOISE_KEYS))
        weights = [
            unquote(v.split(",")[0]) for o, k, v in self._items if (o, k) == (target, WEIGHT)
        ]
        texts = []
        if owners:
            texts.append(f"The prior or noise that you set for {listed(owners)} is set aside.")
        if weights:
            texts.append(f"Your prior for {listed(weights)} is set aside.")
        text = " ".join([*texts, "It returns when that does."])
        return [Note(text, "Discard it", {"aside": None})] if texts else []
