"""The build command on a copy of the packages: first with only downloads cached, then edited."""

import shutil
import statistics
import sys
import tempfile
import time
from importlib.util import find_spec
from pathlib import Path

from blr_site.build import manual, tools

RUNS = 3


def builds(work):
    """Seconds for the first build, and for one after an edit to a view, then to a lesson."""
    for package in ("blr_core", "blr_tables", "blr_app", "blr_site"):
        shutil.copytree(Path(find_spec(package).origin).parent, work / package)
    for folder in ("docs", "examples"):
        shutil.copytree(manual.ROOT / folder, work / "blr_site" / "manual" / folder)
    for download in (tools.node_modules().parent, tools.wheels()[0].parent):
        shutil.copytree(download, work / "cache" / Path(*download.parts[-3:]), symlinks=True)

    def build():
        start = time.perf_counter()
        command = [sys.executable, "-m", "blr_site", "build"]
        tools.run("build", *command, cwd=work, BLR_CACHE=str(work / "cache"))
        return time.perf_counter() - start

    first = build()
    with (work / "blr_app" / "views" / "data.py").open("a", encoding="utf-8") as view:
        view.write("EDITED = True\n")
    after_view = build()
    with (work / "blr_site" / "lessons" / "3-posterior.md").open("a", encoding="utf-8") as lesson:
        lesson.write("\nOne more sentence, with $x^2$ in it.\n")
    return first, after_view, build()


def rows():
    times = []
    for _ in range(RUNS):
        with tempfile.TemporaryDirectory() as work:
            times.append(builds(Path(work)))
    first, *later = map(statistics.median, zip(*times, strict=True))
    for edited, again in zip(("a view", "a lesson"), later, strict=True):
        yield (
            f"a rebuild after editing {edited}",
            f"{again:.1f} s",
            f"first build {first:.1f} s",
            f"{first / again:.1f}× faster (target 5×)",
        )
