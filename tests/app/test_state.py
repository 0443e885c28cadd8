"""The state's text, and the rules by which one state follows another."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from blr_app.errors import InputError
from blr_app.state import KEYS, State
from blr_app.state.kinds import plain
from blr_app.state.state import read
from blr_app.ui.typed import read_number
from blr_app.ui.wording import boxed
from tests.app.driver import Driver, RefusedError

quick = settings(derandomize=True, max_examples=150, deadline=None, database=None)
numbers = st.floats(-1e50, 1e50) | st.floats(0, 1) | st.integers(0, 15)
names = st.text(st.characters(codec="utf-8"), min_size=1, max_size=8) | st.sampled_from(
    ["a&b=c", "100%", "1,5", "x+y", "#", " ", "flat", "evidence", "a.csv:0123abcd", "a:text"]
)


def fits(name, items):
    try:
        return read(name, [plain(item) for item in items]) is not None
    except InputError:
        return False


@st.composite
def states(draw):
    """Any keys, each with any value that it accepts."""
    given = {}
    for name in draw(
        st.lists(st.sampled_from(sorted(set(KEYS) - {"x", "y", "y_sd"})), max_size=12)
    ):
        choices = list(KEYS[name].kind.choices)
        items = st.sampled_from(choices) if choices else numbers | names | st.sampled_from([0, 1])
        value = draw(st.lists(items, min_size=1, max_size=draw(st.sampled_from([1, 1, 2, 4]))))
        if fits(name, value):
            given[name] = read(name, [plain(item) for item in value])
    if "prior_sd" in given:
        given.pop("prior_cov", None)
    if "file" in given:
        given.pop("data", None)
    elif "data" not in given:
        rows = draw(st.integers(0, 3))
        for name in draw(st.sampled_from([(), ("x", "y"), ("x", "x2", "x3", "y", "y_sd")])):
            given[name] = tuple(map(float, draw(st.lists(numbers, min_size=rows, max_size=rows))))
    return State(given)


@quick
@given(states())
def test_any_state_survives_text_and_back(state):
    assert State.parse(state.text).given == state.given
    assert not set(state.text) & set(" \"'<>#`") and state.text.isascii()


pieces = st.sampled_from([*KEYS, "x2", "=", "=", "&", ",", "1", "-1e999", "%", "%ff", "flat", "²"])


@quick
@given(st.lists(pieces | st.text(max_size=3), max_size=10).map("".join))
def test_any_text_gives_a_state_or_a_message(text):
    try:
        assert State.parse(State.parse(text).text) == State.parse(text)
    except InputError as error:
        assert str(error).endswith((".", "?"))


def test_plus_is_literal_and_items_are_decoded_after_splitting():
    state = State.parse("x=1e+16,%32&y=1,2&inputs=a%2Cb%26c+d")
    assert (state.x, state.inputs) == ((1e16, 2), ("a,b&c+d",))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("prior_sdd=1", '"prior_sdd" is not a known key. Did you mean prior_sd?'),
        ("noise_sd=0", "noise_sd needs a number from 1e-30"),
        ("noise_sd=nan", 'and has "nan"'),
        ("x=1,2,3&y=1,2", "x has 3 numbers and y has 2"),
        ("x=1,2&y=1,", "y needs"),
        ("x=1", "y is missing"),
        ("x=1&x3=1&y=1", "x2 is missing"),
        ("n=3&noise", '"noise" has no value'),
        ("n=3&n=4", "n is given twice"),
        ("v=2&novelty=1", "This link has v=2"),
        ("n=101", "n is 101, and the data have 100 rows"),
        ("basis=polynomial&degree=2&prior_cov=1,0,0,1", "prior_cov needs 9 numbers for 3 weights"),
        ("prior_cov=1,2,2,1", "prior_cov must be positive definite"),
        ("prior_cov=1,0,0,1&prior_sd=1", "prior_sd and prior_cov both"),
        ("prior_mean=1,2,3", "prior_mean needs one number, or one for each of 2 weights"),
        ("probe=1", "probe needs 2 numbers"),
        ("at=1,2", "at needs 1 number"),
        ("scenario=penguins&at=200,3", 'at needs a level of "species"'),
        ("pair=0,2", "pair needs weights from 0 to 1"),
        ("level=1", "level needs a probability"),
        ("views=data,plot", '"plot"'),
        ("data=../secret.csv", "data needs the address of a table inside this site"),
        ("data=https://example.org/a.csv", "data needs the address of a table inside this site"),
        ("basis=polynomial&degree=0&intercept=0", "leaves no weights"),
    ],
)
def test_a_wrong_link_is_refused_by_name(text, message):
    with pytest.raises(RefusedError) as refusal:
        Driver(text)
    assert message in str(refusal.value)


@pytest.mark.parametrize(
    ("before", "changes", "after"),
    [
        ("n=3&noise_sd=2", {"n": None, "level": 0.5}, "noise_sd=2&level=0.5"),
        ("n=3&views=data&controls=n", {"scenario": "sine"}, "scenario=sine&views=data&controls=n"),
        ("n=3&at=1&probe=0,0&noise_sd=2", {"x": [1], "y": [2]}, "x=1&y=2&noise_sd=2"),
        ("n=3&at=1", {"x": [1], "y": [2], "at": 5}, "x=1&y=2&at=5"),
        ("probe=0,0", {"basis": "polynomial"}, "basis=polynomial"),
        ("prior_mean=1&prior_sd=3", {"intercept": 0}, "intercept=0&prior_mean=1&prior_sd=3"),
        ("prior_sd=3", {"prior_cov": [[2, 1], [1, 2]]}, "prior_cov=2,1,1,2"),
        ("prior_cov=2,1,1,2", {"prior_sd": "flat"}, "prior_sd=flat"),
        ("prior_sd=3&prior_off=1", {"prior_sd": 2}, "prior_sd=2"),
    ],
)
def test_a_change_drops_the_keys_that_it_makes_meaningless(before, changes, after):
    assert Driver(before).set(**changes) == after


def test_a_refused_change_leaves_the_state_and_the_history_as_they_were():
    driver = Driver("n=3")
    driver.set(n=4)
    with pytest.raises(RefusedError, match="probe needs 2"):
        driver.set(n=5, probe=[1, 2, 3])
    assert (driver.state.text, driver.ask("undo")["state"]) == ("n=4", "n=3")


def test_a_drag_is_one_step_and_opening_a_tab_is_none():
    driver = Driver()
    for value in ("3", "4", "5"):
        driver.ask("slide", key="n", value=value, gesture=1)
    driver.set(tab="weights")
    assert driver.ask("undo")["state"] == "tab=weights"
    assert driver.ask("redo")["state"] == "n=5&tab=weights"


@pytest.mark.parametrize(
    ("text", "value"), [(" 0,5 ", 0.5), ("−1/4", -0.25), (".5e1", 5), ("0,125", 0.125), ("3.", 3)]
)
def test_a_typed_number_is_read_as_people_write_it(text, value):
    assert read_number(text) == value


@pytest.mark.parametrize(
    ("text", "message"), [("1,250", "1.250 or 1250"), ("1/0", "zero"), ("1e999", "too large")]
)
def test_a_doubtful_number_is_not_guessed(text, message):
    with pytest.raises(InputError, match=message):
        read_number(text)


def test_a_box_shortens_a_long_number_without_changing_it():
    values = (0.7071, 1e6, 8.32e7, 0.0001234, 20240131.0, -2e-9)
    texts = ["0.7071", "1000000", "8.32e7", "1.234e-4", "20240131", "-2e-09"]
    assert list(map(boxed, values)) == texts
    assert tuple(map(read_number, texts)) == values
