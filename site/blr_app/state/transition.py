"""From one state to the next, with the rules that need to know the data and the model.

What the user chose stays with the target and the terms that it was chosen for.
"""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from blr_app.analysis import Analysis
from blr_app.data.store import READING_KEYS, has_table, is_own_table
from blr_app.errors import InputError, KeyRefusal
from blr_app.state import columns, references
from blr_app.state.aside import TERMS, WEIGHT, Aside
from blr_app.state.keys import KEYS, as_sd
from blr_app.state.state import NOISE_KEYS, PRIOR_KEYS, SPREADS, State, source_of
from blr_core.errors import ModelError

Changes = Mapping[str, object]

_PER_WEIGHT = ("prior_mean", "prior_sd", "prior_cov")
_OF_THE_INPUTS = ("at", "versus", "effect", "x_range", "y_range", "weight_range")
# What release 0.1.0 wrote into a link, beside prior_auto=1, when it chose the prior itself.
_ONCE_CHOSEN: tuple[dict[str, object], ...] = (
    {"prior_sd": "flat", "noise": "unknown"},
    {
        "scale": "standard",
        "prior_mean": (0,),
        "prior_sd": (10,),
        "noise": "unknown",
        "noise_dof": 1,
    },
)


def arrive(state: State, previous: Analysis | None) -> Analysis:
    """Take a whole state, as a link gives it."""
    stated = state.given.keys() & {*PRIOR_KEYS, *NOISE_KEYS}
    chosen = any(all(state.values.get(k) == v for k, v in each.items()) for each in _ONCE_CHOSEN)
    if "prior_auto" in state.given:
        state = _without_auto(state, bool(state.given["prior_auto"] and (chosen or not stated)))
    return _with_reference_weight(Analysis(columns.with_columns(state), previous)).checked()


class Typed(dict[str, object]):
    """Changes that were typed into a control. Whoever did so knows its label, and not its key."""


def advance(now: Analysis, changes: Changes) -> Analysis:
    """Change some keys."""
    try:
        return _advanced(now, changes)
    except KeyRefusal as refusal:
        raise (InputError(refusal.on_the_page) if isinstance(changes, Typed) else refusal) from None
    except ModelError as refusal:
        if not (isinstance(changes, Typed) and "prior_cov" in changes):
            raise
        # The library checks the matrix, and calls it by the name that its key has.
        raise InputError(str(refusal).replace("prior_cov", KEYS["prior_cov"].label)) from None


def _advanced(now: Analysis, changes: Changes) -> Analysis:
    state = now.state.changed(changes)
    if "prior_auto" in state.given:
        state = _without_auto(state, state.prior_auto)
    if "scenario" in changes:
        return Analysis(columns.with_columns(state), now).checked()
    state = columns.with_columns(columns.mended(state, now.state, now.model.formula, changes))
    if now.table_defaults and any(changes.get(k) is not None for k in (*PRIOR_KEYS, *NOISE_KEYS)):
        state = state.put({"defaults": state.defaults or "table"})
    after = Analysis(state, now)
    if (after.model.formula, after.data) != (now.model.formula, now.data):
        after = _carried_over(after, now, changes)
    return after.checked()


def _without_auto(state: State, to_defaults: bool) -> State:
    if not to_defaults:
        return state.put({"prior_auto": None})
    blank = dict.fromkeys((*PRIOR_KEYS, *NOISE_KEYS, "prior_auto"))
    return state.put(blank | {"defaults": None if is_own_table(state) else "table"})


def _carried_over(after: Analysis, now: Analysis, changes: Changes) -> Analysis:
    """Follow a change of rows or terms. Keys that the change itself gives are left as they are."""
    state, aside = after.state, Aside(after.state)
    new: dict[str, object] = {}
    renamed = not has_table(state) and not changes.keys().isdisjoint({"target", "inputs"})
    same_table = not any(map(source_of, changes))
    if same_table and not renamed and after.data.inputs != now.data.inputs:
        new |= dict.fromkeys(_OF_THE_INPUTS)
    placed = now.state.at or now.state.versus or "effect" in now.state.given
    if placed and same_table and not renamed and changes.keys().isdisjoint(READING_KEYS):
        from blr_app.state.following import followed  # A first visit has no need of it.

        moves = followed(now, after).items()
        new |= {key: value for key, value in moves if key in new or value != getattr(state, key)}
    if now.state.before and str(after.model.formula) != str(now.model.formula):
        new["before"] = None  # Taking the remedy back would undo this change too, or do nothing.
    if same_table and not renamed and (named := state.given.get("priors")):
        kept = references.renamed(named, now.design, after.design)
        new |= {"priors": kept} if kept != named else {}
    lists = _lists(now)
    terms: Sequence[str] | None = _weights_named(now) if lists else None
    if same_table and not renamed:
        owners = zip((PRIOR_KEYS, NOISE_KEYS), _owners(now), _owners(after), strict=True)
        for keys, old, owner in (each for each in owners if each[1] != each[2]):
            new |= dict.fromkeys(keys) | aside.take(owner, keys)
            for key in (key for key in keys if key in now.state.given):
                aside.put(old, key, now.state.given[key])
            if keys is PRIOR_KEYS:
                if terms and now.state.given.keys() & _PER_WEIGHT:
                    aside.put(old, TERMS, tuple(terms))
                terms = aside.take_terms(owner)
                lists = [key for key in _PER_WEIGHT if _is_list(key, new[key])]
                new |= dict.fromkeys(_outdated(now, after))
    new = {key: new[key] for key in _not_replaced(new, changes)}
    moved = Analysis(state.put(new), after) if new else after
    if after.design.terms != now.design.terms and not renamed:
        new["probe"] = None
        new |= {"pair": None} if max(state.pair) >= moved.design.size else {}
    if terms:
        wanted = _weights_named(moved)
        if terms != wanted and not (renamed and len(terms) == len(wanted)):
            same = _owners(now)[0] == _owners(after)[0]
            filler = now.wide_sd if same else moved.wide_sd
            new |= _by_name(moved, terms, wanted, aside, _not_replaced(lists, changes), filler)
    new = {key: new[key] for key in _not_replaced(new, changes)}
    carried = state.put(new | {"aside": aside.value})
    return after if carried == state else Analysis(carried, moved)


def _outdated(now: Analysis, after: Analysis) -> list[str]:
    """Return the keys in the old target's units. Fewer are lost if it only gains or loses a log."""
    keys = ["y_range", "weight_range", "probe"]
    if after.data.target.column != now.data.target.column:
        return [*keys, "threshold", "reading", "candidates"]
    return keys if after.state.ask in ("above", "input") else [*keys, "threshold"]


def _owners(analysis: Analysis) -> tuple[str, str]:
    """Name what gives the prior its units, and what gives the noise its units."""
    target, errors = analysis.data.target.name, analysis.model.errors
    return target, f"{target} with error bars {errors}" if errors else target


def _lists(analysis: Analysis) -> list[str]:
    """Return the keys that give a number for each weight, or did before all but one left."""
    state = analysis.state
    values = state.put({"prior_off": None}).values if state.prior_off else state.values
    alone = state.given if analysis.design.size == 1 and state.aside else {}
    numbers = {key: value for key in _PER_WEIGHT if isinstance(value := values.get(key), tuple)}
    return [key for key, value in numbers.items() if _is_list(key, value) or key in alone]


def _is_list(key: str, value: object) -> bool:
    """One mean or SD serves any number of weights, but a matrix of one number does not."""
    return isinstance(value, tuple) and (len(value) > 1 or key == "prior_cov")


def _not_replaced(keys: Iterable[str], changes: Changes) -> list[str]:
    """Return the keys that a change leaves open. Any of the spreads replaces the others."""
    spread = not changes.keys().isdisjoint(SPREADS)
    return [key for key in keys if key not in changes and not (spread and key in SPREADS)]


def _weights_named(analysis: Analysis) -> tuple[str, ...]:
    """Return the weights that a conjugate prior is on, among which none is ever set aside."""
    if analysis.state.flat:
        analysis = Analysis(analysis.state.changed({"prior_sd": 1}), analysis)
    return tuple(references.meanings(analysis.design).values())


def _by_name(
    analysis: Analysis,
    old: Sequence[str],
    new: Sequence[str],
    aside: Aside,
    lists: list[str],
    filler: float,
) -> dict[str, object]:
    """Give each weight its own numbers again. One that is new gets a mean of 0 and a wide SD.

    `filler` is the wide SD of the old model. The app chose that, and so chooses it again.
    """
    state, owner = analysis.state.put({"prior_off": None}), analysis.data.target.name
    sizes = {key: len(old) ** (2 if key == "prior_cov" else 1) for key in lists}
    if any(len(getattr(state, key) or ()) != size for key, size in sizes.items()):
        raise InputError("The prior that was set aside does not match its terms. Discard it first.")
    means = state.prior_mean if "prior_mean" in lists else (0.0,) * len(old)
    cov = np.reshape(state.prior_cov or (), (len(old), -1)) if "prior_cov" in lists else None
    sds = tuple(np.sqrt(cov.diagonal()).tolist()) if cov is not None else state.prior_sd
    wide = analysis.wide_sd
    sds = sds if cov is not None or "prior_sd" in lists else (filler,) * len(old)
    known = dict(zip(old, zip(means, map(float, sds), strict=True), strict=True))
    known = {name: pair for name, pair in known.items() if pair != (0, filler)}
    for name in (name for name in known if name not in new):
        aside.put(owner, WEIGHT, (name, *known[name]))
    known |= aside.take_weights(owner, new)
    means, sds = zip(*(known.get(name, (0.0, wide)) for name in new), strict=True)
    matrix = np.diag(np.square(sds))
    if cov is not None:
        both = [name for name in dict.fromkeys(new) if name in old]
        here, there = ([names.index(name) for name in both] for names in (new, old))
        matrix[np.ix_(here, here)] = cov[np.ix_(there, there)]
    values = {"prior_mean": means, "prior_sd": sds, "prior_cov": tuple(matrix.ravel().tolist())}
    return {key: values[key] for key in lists}


def _with_reference_weight(analysis: Analysis) -> Analysis:
    """Open a link from release 0.1.0 with groups, no intercept and a number for each weight.

    Its first level had no weight then, which is the same as a weight held at 0.
    """
    state, design = analysis.state, analysis.design
    firsts = [block.names[0] for block in design.blocks if block.levels]
    if state.formula or not firsts or firsts[0] not in design.terms:
        return analysis
    place, size, new = design.terms.index(firsts[0]), design.size - 1, dict[str, object]()
    for key, filler in (("prior_mean", 0.0), ("prior_sd", as_sd(0)), ("probe", 0.0)):
        if isinstance(given := state.given.get(key), tuple) and len(given) == size > 1:
            new[key] = (*given[:place], filler, *given[place:])
    if state.prior_cov and len(state.prior_cov) == size**2:
        cov = np.insert(
            np.insert(np.reshape(state.prior_cov, (size, size)), place, 0, 0), place, 0, 1
        )
        cov[place, place] = 1e-58
        new["prior_cov"] = tuple(cov.ravel().tolist())
    return Analysis(state.put(new), analysis) if new else analysis
