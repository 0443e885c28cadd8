"""Whatever is typed as an answer, or opened as saved work, gives a result or a message."""

from hypothesis import example, given, settings
from hypothesis import strategies as st

from blr_app.analysis import Analysis
from blr_app.data import saved
from blr_app.errors import InputError
from blr_app.state import State
from blr_app.teaching.checker import check
from tests.app.uploads import SMALL

quick = settings(derandomize=True, max_examples=200, deadline=None, database=None)
CASE = Analysis(State.parse("x=0,1,2&y=1,3,4&prior_sd=2&noise_sd=0.5&at=3"))

numbers = st.sampled_from(
    ["0", "1", "-2.5", "3,05", "1,234", ".5", "1/3", "1/0", "1e308", "1e-320", "0e99999", "٣"]
)
marks = st.sampled_from([*"()[]/*×;,.-−eᵀ \n", "^T", "nan"]) | st.text(max_size=2)
answers = st.one_of(
    st.lists(numbers | marks, max_size=9).map("".join),
    st.builds("{}({} {})/{}".format, numbers, numbers, numbers, numbers),
    st.lists(numbers, min_size=1, max_size=4).map(" ".join),
)


@quick
@given(st.sampled_from(["predictive_variance", "mean", "precision"]), answers)
@example("mean", "1e308(0 0)")
@example("mean", "1e308(1e308 1e308)")
def test_any_answer_is_marked_or_refused(step, text):
    verdict = check(CASE, step, text)
    assert verdict.kind != "right"  # None of these numbers is near an answer.
    assert verdict.text.endswith(".")


TABLE = SMALL.encode()
STATE = State({"file": f"small.csv:{saved.fingerprint(TABLE)}", "prior_sd": (2.0,)})
WORK = saved.head(STATE, len(TABLE)).encode() + TABLE
damage = st.binary(max_size=3) | st.sampled_from([b"\n", b"\r\n", b"&", b"=", b"%", b"9" * 20])


@quick
@given(st.integers(0, len(WORK) - 1), st.integers(0, 4), damage)
def test_damaged_work_is_refused_or_still_has_its_own_table(place, lost, put):
    work = WORK[:place] + put + WORK[place + lost :]
    try:
        found = saved.identify("work.blr", work, "")
    except InputError as error:
        assert str(error).endswith((".", "?"))
        return
    if found["start"]:  # With its first line spoilt, it goes to the reader of tables.
        assert work[found["start"] :] == TABLE
        assert State.parse(found["state"]).file.endswith(saved.fingerprint(TABLE))
