"""How time and memory grow with the size of a job: `python -m tests.benchmarks.scaling [WORD]`.

A job is a generator of (size, seed). It prepares, yields, does what is measured, yields, and clears
up. Each run has new data, so that it finds nothing kept by the one before.
"""

import contextlib
import io
import json
import sys
import tempfile
import time
import tracemalloc
from functools import cache, partial
from pathlib import Path

import numpy as np

import blr_core as blr
from blr_app.teaching.homework import assigned
from blr_app.teaching.working import Working
from blr_core.diagnostics.influence import influence
from blr_site.command import main
from blr_site.course.handed_in import FORMAT
from blr_site.course.marking import homework_in
from blr_site.course.pages import COURSE
from tests.app.uploads import Uploader, text_of

PLAIN = "y ~ age + dose + arm"
RICH = "y ~ spline(age, 5) * arm + log(dose) * region"
GROUPED = PLAIN + " + (1 | clinic)"
CASE = {"age": 50, "dose": 2, "arm": "new", "region": "east"}
STATED = {"priors": {"age": blr.Normal(0, 0.5)}, "noise": blr.HalfCauchy(5)}


def trial(n, seed, clinics=40):
    """Return a table with a skewed input, clinics of unequal sizes, and a few wild errors."""
    random = np.random.default_rng(seed)
    age, dose = random.uniform(18, 90, n), 0.01 + random.lognormal(0.5, 0.8, n)
    shares = random.gamma(2, size=clinics)
    clinic = random.choice(clinics, n, p=shares / shares.sum())
    arm, bar = random.choice(["new", "old"], n), random.uniform(0.5, 3, n)
    y = 100 + 0.2 * age + 3 * np.log(dose) + 2 * (arm == "new") + bar * random.standard_t(5, n)
    y += random.normal(0, 2, clinics)[clinic]
    numbers = {"y": y, "age": age, "dose": dose, "bar": bar}
    region = random.choice(["north", "east", "south", "west", "islands"], n)
    words = {"arm": arm, "region": region, "clinic": np.char.add("c", clinic.astype(str))}
    return {name: values.round(3) for name, values in numbers.items()} | words


def fitting(formula, n, seed, then=repr, clinics=40, **options):
    data = trial(n, seed, clinics)
    yield
    then(blr.fit(formula, data, **options))
    yield


def asking(fit):
    fit.contrast(CASE, CASE | {"arm": "old"}).interval()
    fit.predict(CASE).cdf(115)
    fit.invert(115, "dose", CASE).interval()


def pooling(fit):
    return repr(fit), fit.groups.pooling().partial.interval()


def with_levels(clinics, seed):
    return fitting(GROUPED, 50_000, seed, pooling, clinics)


def comparing(n, seed, terms=10):
    random = np.random.default_rng(seed)
    x = random.normal(size=(terms, n)) + random.normal(size=n)
    data = {f"x{j}": column for j, column in enumerate(x)}
    formula, data["y"] = "y ~ " + " + ".join(data), x[0] + x[1] / 3 + random.normal(0, 3, n)
    yield
    ranking = blr.compare(formula, data)
    repr(ranking), ranking.weights.interval(), ranking.models[0].elpd
    yield


def among_models(models, seed):
    return comparing(500, seed, models.bit_length() - 1)


def opened(content, formula):
    app = Uploader()
    app.load(content, formula=formula)
    app.finish()
    return app


def answering(formula, n, seed):
    content = text_of(**trial(n, seed))
    yield
    app = opened(content, formula)
    yield
    app.ask("close")


def exporting(formula, what, n, seed):
    app = opened(text_of(**trial(n, seed)), formula)
    yield
    for each in what:
        app.export(each, plot="data")
    yield
    app.ask("close")


def predicting(formula, n, seed):
    app = opened(text_of(**trial(1_000, seed)), formula)
    second = text_of(**trial(n, seed + 100)).encode()
    yield
    app.export("new_predictions", second)
    yield
    app.ask("close")


@cache
def practice_homework():
    return homework_in(COURSE, None)


def marking(students, seed):
    homework = practice_homework()
    with tempfile.TemporaryDirectory() as name, contextlib.redirect_stdout(io.StringIO()):
        for number in range(students):
            paper = handed_in(homework, f"{seed}-{number}", slipped=number % 3 == 0)
            Path(name, f"{number}.json").write_text(json.dumps(paper))
        yield
        main(["mark", name, f"--out={name}/grades.csv", f"--key={name}/key.csv"])
        yield


def handed_in(homework, student, slipped):
    """Return a paper. A slip that no known mistake explains takes the checker's longest search."""
    answers = []
    for each in homework.exercises:
        if "options" in each:
            answers.append({"keys": each["keys"], "option": each["options"][0]["key"]})
            continue
        analysis = assigned(each["analysis"], student, " ".join(each["keys"]))
        step = analysis.state.question
        values = Working(analysis).value(step) + 0.4321 * (slipped and step == "mean")
        state = analysis.state.changed({"answer": ", ".join(f"{v:.5g}" for v in values.flat)})
        answers.append({"keys": each["keys"], "state": state.text})
    name = homework.page.removesuffix(".html")
    return {"format": FORMAT, "homework": name, "student": student, "answers": answers}


# What is done, the job, its usual size, and the unit of that size.
JOBS = [
    ("interactions and splines", partial(fitting, RICH), 10_000, "rows"),
    ("a condition", partial(fitting, PLAIN, where='age > 30 and arm == "new"'), 10_000, "rows"),
    ("error bars", partial(fitting, PLAIN, errors="bar"), 10_000, "rows"),
    ("difference, P(y > c), calibration", partial(fitting, RICH, then=asking), 10_000, "rows"),
    ("influence", partial(fitting, RICH, then=influence), 10_000, "rows"),
    ("stated priors", partial(fitting, PLAIN, **STATED), 10_000, "rows"),
    ("comparing 1,024 models", comparing, 10_000, "rows"),
    ("comparing on 500 rows", among_models, 4_096, "models"),
    ("40 group effects", partial(fitting, GROUPED, then=pooling), 10_000, "rows"),
    ("group effects in 50,000 rows", with_levels, 500, "levels"),
    ("heavy tails", partial(fitting, PLAIN, tails=4), 1_000, "rows"),
    ("the answer page, from a CSV file", partial(answering, RICH), 5_000, "rows"),
    ("the answer page with groups", partial(answering, GROUPED), 5_000, "rows"),
    ("the report", partial(exporting, RICH, ["report"]), 5_000, "rows"),
    ("the report with groups", partial(exporting, GROUPED, ["report"]), 5_000, "rows"),
    ("SVG and LaTeX", partial(exporting, RICH, ["svg", "latex_tables"]), 5_000, "rows"),
    ("predicting a second table", partial(predicting, RICH), 2_000, "rows"),
    ("predicting a second table with groups", partial(predicting, GROUPED), 500, "rows"),
    ("blr-explorer mark", marking, 3, "files"),
]


def seconds(job):
    next(job)
    start = time.process_time()
    next(job)
    taken = time.process_time() - start
    next(job, None)
    return taken


def peak_bytes(job):
    next(job)
    tracemalloc.start()
    next(job)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    next(job, None)
    return peak


def rows(word=""):
    """Yield each job's least processor time of three, and the most memory that it held at once."""
    for what, job, usual, unit in (each for each in JOBS if word in each[0]):
        sizes = usual, usual * (8 if unit == "models" else 10)
        runs = [[seconds(job(size, seed)) for size in sizes] for seed in range(3)]
        times, peaks = np.min(runs, axis=0), [peak_bytes(job(size, 3)) for size in sizes]
        small, large = (
            f"{size:,} {unit}: {1000 * taken:,.0f} ms, {peak / 1e6:.1f} MB"
            for size, taken, peak in zip(sizes, times, peaks, strict=True)
        )
        growth = f"{times[1] / times[0]:.1f}× the time, {peaks[1] / peaks[0]:.1f}× the memory"
        yield what, large, small, f"{growth} (target at most {sizes[1] // usual}×)"


if __name__ == "__main__":
    for row in rows(*sys.argv[1:]):
        print(" | ".join(row), flush=True)
