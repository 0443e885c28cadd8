"""The one table of state keys. Each key's control, link text and row in the docs come from here."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar, cast

from blr_app.data.scenarios import SCENARIOS
from blr_app.state.bases import BASES
from blr_app.state.kinds import (
    SWITCH,
    Kind,
    choice,
    line,
    named,
    number,
    or_word,
    several,
    some_of,
    spans,
    such_that,
    whole,
    words,
)
from blr_app.state.names import (
    ASSUMPTIONS,
    FOLDS,
    LAYERS,
    QUESTIONS,
    STEPS,
    SURFACES_TAB,
    TABS,
    VIEWS,
)
from blr_app.state.plots import PLOTS
from blr_app.state.scale_priors import NO_PRIOR, SCALE_PRIOR

T = TypeVar("T")
Numbers = tuple[float, ...]
Names = tuple[str, ...]

VERSION = 1
MOST_POINTS = 10_000
MOST_WEIGHTS = 250

TYPED_ERRORS = "y_sd"

_SDS = (1e-30, 1e30)
SD = number(*_SDS)
POINTS = several(number(), 0, MOST_POINTS)
PLACED = such_that(
    several(number(), 0, 3 * MOST_POINTS),
    "three numbers for each point, as row,x,y",
    lambda numbers: len(numbers) % 3 == 0,
)
PER_WEIGHT = several(number(), 1, MOST_WEIGHTS)
NAME = words("a name")
ANSWER = line("an answer", 2000)
CONTROLS: dict[str, str] = {}  # Filled from the table below.


def as_sd(value: float, digits: int = 12) -> float:
    """Round a number, and bring it within what a key for an SD can hold."""
    return float(f"{min(max(value, _SDS[0]), _SDS[1]):.{digits}g}")


@dataclass(eq=False)
class Key(Generic[T]):
    """One row of the table. Read on a state, it gives the value there."""

    kind: Kind[T]
    default: T
    label: str
    help: str
    symbol: str = ""
    name: str = field(init=False)

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, state: "Keys", owner: type) -> T:
        return cast(T, state.values.get(self.name, self.default))


class Keys:
    """Released defaults never change: a link that leaves a key out relies on them."""

    values: Mapping[str, Any]

    v = Key(whole(1, VERSION), 1, "Version", "The version of this format.")
    scenario = Key(
        choice({name: scenario.title for name, scenario in SCENARIOS.items()}),
        "line",
        "Scenario",
        "The starting point, which gives a value to each key that is left out.",
    )

    # The data
    x = Key[Numbers | None](POINTS, None, "x", "Typed inputs. Further inputs are x2, x3, …")
    y = Key[Numbers | None](POINTS, None, "y", "Typed targets, one for each x.")
    y_sd = Key[Numbers | None](POINTS, None, "Error bars", "Typed error bars, one for each y.")
    levels = Key[Names](
        some_of(words("input:level", r"(?s)\d{1,3}:.{0,500}"), most=MOST_POINTS),
        (),
        "Levels",
        "Makes a typed input a group, whose values count its levels. Both count from 0.",
    )
    data = Key[str | None](
        words("the address of a table inside this site", r"(?!.*\.\.)\w[\w .,+()/-]{0,300}"),
        None,
        "Table address",
        "A table under the site's root, in place of the scenario's data.",
    )
    file = Key[str | None](
        words("name:hash", r"(?s).{1,300}:[0-9a-f]{8,64}"),
        None,
        "File",
        "A table that the user loaded, as name:hash. Its rows stay out of the text.",
    )
    sheet = Key[str | None](NAME, None, "Sheet", "Which sheet of a workbook to read.")
    encoding = Key[str | None](NAME, None, "Encoding", "How a text file's bytes become letters.")
    separator = Key[str | None](NAME, None, "Separator", "What stands between a row's cells.")
    header = Key[int | None](
        whole(0, 10_000), None, "Header row", "The row that holds the names; 0 for none."
    )
    turn = Key[bool | None](SWITCH, None, "Turn", "Whether each row of the file is a column.")
    formats = Key[Names](
        some_of(words("column:format", r"(?s).{1,500}:\w+"), most=2000),
        (),
        "Column formats",
        "How to read columns, each as column:format.",
    )
    target = Key[str | None](NAME, None, "Target", "The column to predict, or the name of y.")
    inputs = Key[Names | None](
        some_of(NAME, 1, MOST_WEIGHTS), None, "Inputs", "The columns to predict from, or x's names."
    )
    logs = Key[Names](some_of(NAME), (), "Logarithms", "Columns replaced by their natural log.")
    where = Key[str | None](
        line("a condition"), None, "Rows", "Only the rows that meet this condition count."
    )
    without = Key[tuple[int, ...]](
        several(whole(1, 10**9), 0, MOST_POINTS),
        (),
        "Rows left out",
        "Rows to leave out, counted from 1 under the names.",
    )
    errors = Key[str | None](
        line("a name", 500), None, "Error bars", "The column that holds each row's noise SD."
    )
    n = Key[int | None](
        whole(0, 10**9), None, "Points seen", "Only the first n rows count; 0 shows the prior.", "N"
    )
    seed = Key(whole(0, 10**9), 0, "Seed", "Fixes generated data and sampled curves.")
    placed = Key[Numbers](
        PLACED,
        (),
        "Points placed",
        "Points put by hand among generated ones. Rows count from 1.",
    )
    removed = Key[tuple[int, ...]](
        several(whole(1, MOST_POINTS), 0, MOST_POINTS),
        (),
        "Points removed",
        "Generated points that were deleted or moved, counted from 1.",
    )
    truth = Key(
        SWITCH, False, "Truth known", "Whether typed points came from the scenario's curve."
    )

    # Dials that break an assumption in generated data
    bend = Key(number(0, 1), 0.0, "Bend", "Adds a curve to the truth behind generated data.")
    correlation = Key(
        number(0, 0.99), 0.0, "Correlation", "How much each generated error follows the last one."
    )
    tails = Key(number(0, 1), 0.0, "Heavy tails", "Makes large generated errors more common.")
    spread = Key(number(0, 1), 0.0, "Unequal spread", "Makes generated errors grow with x.")

    # The model
    formula = Key[str | None](
        line("a formula"),
        None,
        "Formula",
        "The target and the terms, in place of target, inputs, logs and the basis.",
    )
    basis = Key[Names](
        some_of(choice({name: family.label for name, family in BASES.items()}), 1),
        ("linear",),
        "Basis",
        "Which terms make ψ.",
        "ψ",
    )
    degree = Key(whole(0, 15), 3, "Degree", "The highest power in the polynomial basis.")
    count = Key(whole(1, 50), 9, "Count", "How many bumps, steps or Fourier harmonics.")
    width = Key[float | None](
        SD, None, "Width", "Of each bump or step. Left out, the distance between centres."
    )
    period = Key[float | None](
        SD, None, "Period", "Of the first Fourier harmonic. Left out, the domain's length."
    )
    domain = Key[Numbers | None](
        spans(1), None, "Domain", "Where the centres lie. Left out, the range of the input."
    )
    intercept = Key(SWITCH, True, "Intercept", "Whether ψ starts with a constant.")
    scale = Key(
        choice({"raw": "The data's own", "standard": "Standard units"}),
        "raw",
        "Prior's units",
        "With standard, the prior applies to inputs and y centred and divided by their SDs.",
    )
    prior_mean = Key[Numbers](
        PER_WEIGHT, (0.0,), "Prior mean", "One number, or one for each weight.", "m"
    )
    prior_sd = Key[Numbers | str](
        or_word(several(SD, 1, MOST_WEIGHTS), "evidence", "flat"),
        (1.0,),
        "Prior SD",
        "One number, one for each weight, evidence (the best one) or flat.",
        "√η",
    )
    prior_cov = Key[Numbers | None](
        several(number(), 1, MOST_WEIGHTS**2),
        None,
        "Prior covariance",
        "The whole matrix, row by row, in place of prior_sd.",
        "S",
    )
    priors = Key[tuple[tuple[str, float, float], ...]](
        several(named("term:mean:sd", number(), SD), 0, 2 * MOST_WEIGHTS),
        (),
        "Priors",
        "Normal priors by name, whatever σ is, in place of prior_sd. Other terms are flat.",
    )
    prior_off = Key(SWITCH, False, "Flat for now", "Uses a flat prior, and keeps the stated one.")
    prior_auto = Key(
        SWITCH, False, "Default prior", "Drops the prior and noise, for the defaults of a table."
    )
    defaults = Key[str | None](
        choice({"scenario": "The scenario's", "table": "A table's"}),
        None,
        "Defaults",
        "Whose prior and noise fill in what is left out. Left out, the app decides.",
    )
    aside = Key[Names](
        some_of(words("owner:key:value", r"(?s)[^:]*:\w+:.*"), most=2000),
        (),
        "Set aside",
        "What the user chose for a target or a weight that is not in the model now.",
    )
    noise = Key(
        choice({"known": "Known", "unknown": "Unknown"}),
        "known",
        "Noise level",
        "Whether σ is fixed, or integrated out.",
    )
    noise_sd = Key[float | str](
        or_word(SD, "evidence"), 1.0, "Noise SD", "σ, or the guess at an unknown σ.", "σ"
    )
    noise_dof = Key(
        number(0.1, 1e9),
        3.0,
        "Weight of the guess",
        "How many points the guess at σ is worth.",
        "ν",
    )
    noise_prior = Key(
        SCALE_PRIOR,
        NO_PRIOR,
        "Prior on σ",
        "A prior on an unknown σ, in place of the guess. The weights' prior then ignores σ.",
    )
    noise_tails = Key[float | str](
        or_word(number(1, 1000), "normal"),
        "normal",
        "Degrees of freedom",
        "Gives the noise a Student-t's heavy tails, with σ as its scale. Fewer are heavier.",
    )
    group_prior = Key(
        SCALE_PRIOR,
        NO_PRIOR,
        "Prior on the group SD",
        "For a formula with a group effect. The default is half_t with 3 and the SD of y.",
    )
    group_sd = Key[float | str](
        or_word(number(0, _SDS[1]), "estimated"),
        "estimated",
        "Group SD",
        "Fixes how much the groups differ. At 0 they are pooled completely.",
        "τ",
    )

    # Questions put to the model
    level = Key(
        such_that(
            number(), "a probability between 0 and 1, such as 0.95", lambda p: 1e-9 < p < 1 - 1e-9
        ),
        0.95,
        "Interval level",
        "The probability that each interval holds.",
    )
    at = Key[Numbers | None](
        PER_WEIGHT, None, "Predict at", "One number for each input; for text, its level from 0."
    )
    ask = Key(choice(QUESTIONS), "difference", "Question", "What is asked about the case `at`.")
    versus = Key[Numbers | None](
        PER_WEIGHT, None, "Compared with", "The second case of a difference, given as `at` is."
    )
    about = Key[str | None](NAME, None, "Along", "The input of a slope or a calibration.")
    reading = Key[float | None](number(), None, "Reading", "The observed y of a calibration.")
    threshold = Key[float | None](
        number(), None, "Shade above", "The value above which the answer's probability is given."
    )
    probe = Key[Numbers | None](PER_WEIGHT, None, "Probe", "Weights to try, one number for each.")
    pair = Key[tuple[int, ...]](
        such_that(
            several(whole(0, MOST_WEIGHTS), 2, 2), "two different weights", lambda p: p[0] != p[1]
        ),
        (0, 1),
        "Weights shown",
        "The two weights on the surfaces' axes, counted from 0.",
    )
    step = Key(
        SWITCH, False, "One point at a time", "Shows the last posterior as the next point's prior."
    )
    effect = Key(whole(0, MOST_WEIGHTS), 0, "Input shown", "The input on the x axis, from 0.")
    focus = Key[str | None](
        NAME,
        None,
        "Effect of",
        "The input whose effect the headline gives. Left out, the app picks.",
    )
    standardised = Key(
        SWITCH, False, "Standardised", "Gives estimates in SDs of y, for one SD of each term."
    )
    row = Key[int | None](
        whole(1, 10**9), None, "Row", "The row that is pointed at, counted from 1 under the names."
    )
    draws = Key(whole(0, 5000), 0, "Draws", "How many simulated observations to pile up.")
    assumption = Key(
        choice(ASSUMPTIONS),
        "linearity",
        "Assumption",
        "The assumption under examination.",
    )
    repeats = Key(whole(50, 10_000), 1000, "Repeats", "How often the experiment is repeated.")
    compare = Key(
        choice({"degree": "Degrees", "count": "Counts"}),
        "degree",
        "Compare",
        "What the Evidence view varies, if the bases have both a degree and a count.",
    )
    watch = Key[str | None](
        line("a name", 2000), None, "Weight watched", "The weight that the Priors view follows."
    )
    candidates = Key[str | None](
        line("a formula"),
        None,
        "Candidates",
        "The formula whose terms are compared, once one of its models has been adopted.",
    )
    effect_scale = Key(
        number(0.001, 1000),
        2**0.5 / 4,
        "Prior's scale",
        "The size of effect that Bayes factors expect, in the Zellner–Siow prior.",
        "r",
    )
    model_prior = Key(
        choice({"size": "Each size", "uniform": "Each model"}),
        "size",
        "Equally probable",
        "What has the same prior probability when terms are compared.",
    )
    ranking = Key(SWITCH, True, "Comparing", "Off, a long comparison of terms is stopped.")
    before = Key[Names](
        some_of(words("key:value", r"(?s)\w{1,30}:.{0,40000}"), most=30),
        (),
        "Before the remedy",
        "What a remedy replaced, each as key:value, so that the Remedy view can show both fits.",
    )
    notation = Key(
        choice({"sd": "σ and η", "bishop": "Bishop's β and α"}),
        "sd",
        "Notation",
        "The symbols used in the working.",
    )
    question = Key(choice(STEPS), "mean", "Step", "The step of the working to check.")
    answer = Key[str | None](ANSWER, None, "Your answer", "A typed answer to that step.")
    earlier = Key[Names](
        some_of(words("step:answer", r"(?s)\w{1,30}:.{1,2000}"), most=30),
        (),
        "Earlier answers",
        "Typed answers to the steps before it, each as step:answer.",
    )
    homework = Key(SWITCH, False, "Homework", "An exercise offers no working or fresh numbers.")
    worked = Key(SWITCH, False, "Working shown", "Whether an exercise shows its working.")

    # The picture
    lead = Key[str | None](
        choice({"answer": "The answer", "picture": "Bayes' rule"}),
        None,
        "Lead with",
        "What the page opens on. Left out, the answer for a table of your own.",
    )
    adjusted = Key(
        SWITCH,
        True,
        "Adjusted points",
        "Draws each point as if its other inputs were those under Predict. Off for the answer.",
    )
    colour = Key[str | None](NAME, None, "Colour by", "The group that colours unadjusted rows.")
    x_range = Key[Numbers | None](spans(1), None, "x axis", "The data plot's x axis.")
    y_range = Key[Numbers | None](spans(1), None, "y axis", "The data plot's y axis.")
    weight_range = Key[Numbers | None](
        spans(2), None, "Weight axes", "The surfaces' two axes, while the posterior shows on them."
    )
    zoom = Key(
        choice({"auto": "Automatic", "prior": "Whole prior", "posterior": "Posterior"}),
        "auto",
        "Zoom",
        "What the surfaces' axes take in.",
    )
    hide = Key[Names](
        some_of(choice(LAYERS)), ("least_squares", "plug_in"), "Layers", "The layers left undrawn."
    )
    tab = Key(
        choice({"none": "None", **TABS, **SURFACES_TAB}),
        "none",
        "Tab",
        "The view open under the plots.",
    )
    unfold = Key[Names](
        some_of(choice(FOLDS)), (), "Open groups", "The controls that are unfolded."
    )
    page = Key(whole(1, 10**9), 1, "Page", "Which page of the table of points is open.")
    tabulate = Key[str | None](NAME, None, "Numbers", "The plot that is shown as numbers.")
    present = Key(SWITCH, False, "Present", "Large type, for a projector.")
    views = Key[Names | None](
        some_of(choice(VIEWS), 1), None, "Views", "What an embedded figure shows."
    )
    only = Key[Names](
        some_of(choice({name: plot.title for name, plot in PLOTS.items()})),
        (),
        "Plots kept",
        "Cuts an embedded view that has several plots down to these plots.",
    )
    controls = Key[Names | None](
        some_of(Kind("the key of a control", choice(CONTROLS).read, CONTROLS)),
        None,
        "Controls",
        "Which controls an embedded figure has, each named by its key.",
    )


KEYS: dict[str, Key[Any]] = {name: key for name, key in vars(Keys).items() if isinstance(key, Key)}

_NO_CONTROL = "v x y data file sheet encoding separator header turn formats logs truth prior_auto"
_NO_CONTROL += " placed removed lead row y_sd levels without prior_off defaults aside"
_NO_CONTROL += " candidates ranking before"
_NO_CONTROL += (
    " question answer earlier homework worked page tabulate tab unfold views only controls"
)
CONTROLS.update({name: key.label for name, key in KEYS.items() if name not in _NO_CONTROL.split()})
