"""On the page, with 10,000 rows: a change of formula, and the comparison of 32,768 models."""

import tempfile
from pathlib import Path
from statistics import median

import numpy as np

from tests.benchmarks.tables import load_file
from tests.benchmarks.visits import ours

ROWS, TERMS = 10_000, 15
FORMULAS = (
    "y ~ x1",
    "y ~ x1 + x2 + x3",
    "y ~ x1 * kind",
    "y ~ x1 * x2 + kind",
    "y ~ poly(x1, 3) + x2",
    "y ~ spline(x1, 6) + kind",
    "y ~ log(abs(x1)) + x2 * kind",
)
_SET = """async (changes) => {
  const figure = document.querySelector("blr-figure");
  const start = performance.now();
  await figure.set(changes);
  await until(() => figure.shadowRoot.querySelector(".stage").ariaBusy !== "true");
  return performance.now() - start;
}"""


def write_table(path):
    generator = np.random.default_rng(1)
    x = generator.normal(size=(ROWS, TERMS)) + generator.normal(size=(ROWS, 1))
    y = x @ (generator.normal(size=TERMS) / 30) + generator.normal(size=ROWS)
    kinds = generator.choice(list("abcd"), ROWS)
    cells = np.column_stack([kinds, x.round(5).astype(str), y.round(5).astype(str)])
    header = ",".join(["kind", *(f"x{i + 1}" for i in range(TERMS)), "y"])
    np.savetxt(path, cells, "%s", ",", header=header, comments="")


def rows():
    with tempfile.TemporaryDirectory() as folder, ours() as app, app.visit() as page:
        write_table(path := Path(folder, "table.csv"))
        cold = page.evaluate("probe.start()")["live"]
        step = median(page.evaluate(_SET, {"noise_sd": 1 + i / 50}) for i in range(40))
        load_file(page, path)
        rounds = [[page.evaluate(_SET, {"formula": each}) for each in FORMULAS] for _ in range(5)]
        changes = dict(zip(FORMULAS, np.median(rounds, axis=0), strict=True))
        page.evaluate(_SET, {"formula": "y ~ " + " + ".join(f"x{i + 1}" for i in range(TERMS))})
        ranking = page.evaluate(_SET, {"tab": "models"})
        assert page.get_by_text(f"{2**TERMS:,} models").count()
    slowest = max(changes, key=changes.get)
    for what, time in (("median", median(changes.values())), (slowest, changes[slowest])):
        yield (
            f"a change of formula to a drawn answer, {ROWS:,} rows: {what}",
            f"{time:.0f} ms",
            f"a slider step {step:.0f} ms",
            f"{time / step:.1f}× as long (target 5×)",
        )
    yield (
        f"all {2**TERMS:,} models of {TERMS} terms, on first opening the view",
        f"{ranking / 1000:.2f} s",
        f"our cold start, {cold / 1000:.2f} s",
        f"{ranking / cold:.2f}× as long (target 1×)",
    )
