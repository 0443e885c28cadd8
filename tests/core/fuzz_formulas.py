"""Feeds random and outsized formulas and conditions to the core. test_formulas.py runs it.

It is a process of its own, so that the system can cap its time and memory, and an audit hook can
see that no text is ever compiled or run.
"""

import os
import random
import resource
import sys
import warnings
from contextlib import suppress

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import blr_core as blr

PICK = random.Random(15)
NAMES = [f"v{i}" for i in range(40)]
DATA = {name: [PICK.gauss(0, 1) for _ in range(30)] for name in ["y", *NAMES]}
DATA |= {"g": list("pqr") * 10, "id": [f"n{i}" for i in range(30)]}
ATOMS = ["v0", "v1", "g", "y", "id", "0", "1", "2", "1e999", "'p'", "`v2`", ".", "__import__"]
SIGNS = [*"+-*/:^~|&,<>=", " and ", " or ", " in ", "=="]
CALLS = ["", "log", "sqrt", "exp", "I", "C", "scale", "poly", "spline", "bumps", "fourier", "eval"]
OUTSIZED = [
    "(" * 4000 + "v0" + ")" * 4000,
    "-" * 9000 + "v0",
    "v0+" * 3000 + "v0",
    "v0^" * 3000 + "2",
    "*".join(NAMES),
    f"({'+'.join(NAMES)})^30",
    ":".join(f"bumps({name}, 250)" for name in NAMES),
    "I(9^9^9^9 * v0)",
    "v0 " * 1_000_000,
    "`" + "``" * 4000,
]


def text(depth):
    kind = PICK.random()
    if depth == 0 or kind < 0.3:
        return PICK.choice(ATOMS[:3] if PICK.random() < 0.6 else ATOMS)
    if kind < 0.5:
        return f"{PICK.choice(CALLS)}({text(depth - 1)}{PICK.choice(['', '', ', 2', ', g=1'])})"
    if kind < 0.97:
        return text(depth - 1) + PICK.choice(SIGNS[:5] if kind < 0.8 else SIGNS) + text(depth - 1)
    return PICK.choice(["not ", "-", "`", "'", "\0", "é", ")", "lambda:", ";"]) + text(depth - 1)


def fits(formula, where=None):
    with suppress(blr.ModelError):
        return bool(repr(blr.fit(formula, DATA, where=where)))
    return False


def watch(event, arguments):
    if event in ("compile", "exec"):
        assert "blr_core" not in sys._getframe(1).f_code.co_filename, (event, arguments)


if __name__ == "__main__":
    resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
    resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))
    warnings.simplefilter("error")
    sys.addaudithook(watch)
    assert not any(fits(f"y ~ {each}") or fits("y ~ v0", each) for each in OUTSIZED)
    outcomes = []
    for _ in range(1500):
        for formula, where in ((f"y ~ {text(3)}", None), ("y ~ v0", f"{text(2)} > {text(1)}")):
            try:
                outcomes.append(fits(formula, where))
            except Exception as error:
                error.add_note(f"{formula!r}, where {where!r}")
                raise
    print(sum(outcomes), outcomes.count(False))
