"""Print the benchmark table: python build.py bench [GROUP ...]."""

import argparse
import os
import platform
import sys
from importlib import import_module

from blr_site.errors import BuildError

GROUPS = (
    "startup",
    "revisit",
    "slider",
    "views",
    "mixtures",
    "memory",
    "tables",
    "formulas",
    "interfaces",
    "lessons",
    "core",
    "peers",
    "scaling",
    "rebuild",
)
"""Modules here, each with `rows()`, which yields (what, ours, compared with, ratio and target)."""


def main():
    parser = argparse.ArgumentParser(prog="python build.py bench")
    parser.add_argument("groups", nargs="*", metavar="GROUP", help=", ".join(GROUPS))
    groups = parser.parse_args().groups or GROUPS
    if unknown := [name for name in groups if name not in GROUPS]:
        parser.error(f"there is no group {unknown[0]}; choose from {', '.join(GROUPS)}")
    table = [("what", "ours", "compared with", "ratio"), ("---",) * 4]
    for name in groups:
        print(f"Measuring {name} ...", file=sys.stderr)
        table += import_module(f"tests.benchmarks.{name}").rows()
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    print(f"{platform.system()} on {platform.machine()}, {os.cpu_count()} cores\n")
    for row in table:
        print("|", " | ".join(map(str.ljust, row, widths)), "|")


try:
    main()
except BuildError as error:
    sys.exit(str(error))
