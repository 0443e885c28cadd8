"""Through any run of changes, the app's choices are a fresh start's and the user's stay put."""

import random
from pathlib import Path

import pytest

from blr_app.analysis.results import results
from blr_app.data import store
from blr_app.state import State
from blr_app.state.history import History
from blr_app.state.state import NOISE_KEYS, PRIOR_KEYS
from blr_app.state.transition import advance, arrive

HOUSES = (Path(__file__).parents[1] / "data" / "houses.csv").read_bytes()
NUMBERS = ["area", "rooms", "price", "age"]


@pytest.fixture(autouse=True)
def houses():
    with store.supplied("houses.csv", HOUSES):
        yield
    store.keep_only([])


def change_of_model(pick, state):
    others = [name for name in [*NUMBERS, "district"] if name != state.target]
    return pick.choice(
        [
            {"target": pick.choice(["price", "age"])},
            {"inputs": pick.sample(others, pick.randint(1, 3))},
            {"logs": pick.sample(NUMBERS[:3], pick.randint(0, 2))},
            {"basis": pick.choice(["linear", "polynomial"]), "degree": 2},
        ]
    )


def numbers(analysis):
    return {key: value for key, value in results(analysis).items() if key != "notes"}


def priors_in_force(analysis, form):
    terms, state = analysis.design.terms, analysis.state
    if form == "named":
        return {terms[j]: (p.mean, p.sd) for j, p in analysis.fit.stated.items()}
    if state.flat:
        return {}
    pairs = zip(terms, zip(state.prior_mean, state.prior_sd, strict=True), strict=True)
    return {term: pair for term, pair in pairs if pair[0]}


@pytest.mark.parametrize("form", ["named", "weight by weight"])
@pytest.mark.parametrize("seed", range(4))
def test_a_walk_through_models(seed, form):
    pick, priors, noises = random.Random(seed), {}, {}
    now = arrive(State.parse("data=houses.csv&target=price&inputs=area"), None)
    for _ in range(60):
        target, terms, kind = now.data.target.name, now.design.terms, pick.random()
        mine = priors.setdefault(target, {})
        if kind < 0.15:
            mine[pick.choice(terms)] = (pick.randint(1, 9), pick.randint(1, 9))
            means, sds = zip(*(mine.get(term, (0, now.wide_sd)) for term in terms), strict=True)
            named = {"priors": [(term, *pair) for term, pair in mine.items()]}
            changes = named if form == "named" else {"prior_mean": means, "prior_sd": sds}
        elif kind < 0.25:
            noises[target] = {"noise": "known", "noise_sd": pick.choice([None, 7])}
            changes = noises[target]
        else:
            changes = change_of_model(pick, now.state)
        before, now = now, advance(now, changes)
        target, terms = now.data.target.name, now.design.terms
        mine = priors.get(target, {})

        # The user's choices hold exactly where they were made, and any others are spoken of.
        assert priors_in_force(now, form) == {t: pair for t, pair in mine.items() if t in terms}
        noise = {key: now.state.given.get(key) for key in ("noise", "noise_sd")}
        assert noise == noises.get(target, dict.fromkeys(noise))
        away = any(other != target and (priors.get(other) or other in noises) for other in priors)
        if away or mine.keys() - terms:
            assert any("set aside" in note.text for note in now.notes)

        # All the rest is what a first visit with those choices would get.
        kept = ("data", "target", "inputs", "logs", "basis", "degree", *PRIOR_KEYS, *NOISE_KEYS)
        fresh = {key: value for key, value in now.state.given.items() if key in kept}
        assert numbers(now) == numbers(arrive(State(fresh | {"defaults": "table"}), None))
        if not mine and target not in noises:
            assert not now.state.given.keys() & {*PRIOR_KEYS, *NOISE_KEYS}

        _, undone = History().after(before.state, now.state, None).undo(now.state)
        assert numbers(arrive(undone, now)) == numbers(before)


def test_a_covariance_for_one_weight_stays_with_it_and_blocks_no_new_term():
    now = arrive(State.parse("data=houses.csv&formula=price ~ 1&prior_cov=49"), None)
    wider = advance(now, {"formula": "price ~ area"})
    assert wider.state.prior_cov[:3] == (49, 0, 0)
    away = advance(advance(now, {"formula": "age ~ 1"}), {"formula": "price ~ area"})
    assert away.state.prior_cov[:3] == (49, 0, 0)
