"""Split Python's files into what a visit starts with, and what waits until it is used."""

import json
import re
from pathlib import Path

from blr_site.build import tools
from blr_site.build.cache import cached
from blr_site.build.library import library, package_files
from blr_site.pyodide.archive import Files, pack, unpack
from blr_site.pyodide.paths import EXTRAS, LATER, PACKAGES, STANDARD, WITH_EXTRAS, module_name

ON_DEMAND = ("charset_normalizer", "encodings", "python_calamine")
"""Packages that wait for the bundle `later` although the tour uses them, unless its start does."""

_FOR_EXTRAS = re.compile(r"numpy\.ma\b|jinja2\.(lexer|parser)$|shutil$|tempfile$")
"""Library modules that only ContourPy, or the compiling of a template, uses."""

_IMPORT = re.compile(rb"^\s*(?:from \S+ )?import (?:\([^)]*\)|.*)", re.MULTILINE)


def app_sources() -> Files:
    return package_files("blr_core") | package_files("blr_tables") | package_files("blr_app")


def _tour(sources: Files) -> Path:
    """The tour's record. It is slow, so an edit that changes no import or template skips it."""
    outline = {
        path: b"".join(_IMPORT.findall(data)) if re.search(r"(?<!/tour)\.py$", path) else data
        for path, data in sources.items()
    }

    def make(folder: Path) -> None:
        print("Touring the app, to see what it imports ...", flush=True)
        tools.run_step("rehearsal.tour", "run the app's tour", folder, sources, library(), {})

    return cached("tour", [str(library()), pack(outline)], make)


def _app(sources: Files) -> Path:
    def make(folder: Path) -> None:
        tools.run_step(
            "rehearsal.first_picture", "open the default figure", folder, sources, library(), {}
        )

    return cached("app", [str(library()), pack(sources)], make)


def _is_extra(path: str, everyday: set[str]) -> bool:
    """`everyday` holds the modules that such use imports, and the other files that it opens."""
    package = re.split("[/.]", path.removeprefix(PACKAGES).removeprefix(STANDARD))[0]
    return package in WITH_EXTRAS and (module_name(path) or path) not in everyday


def _split(files: Files, wanted: set[str]) -> dict[str, bytes]:
    wanted = wanted | {""}  # Data files have no module name, and no import would ask for them.
    later = {path: data for path, data in files.items() if module_name(path) not in wanted}
    start = {path: data for path, data in files.items() if path not in later}
    standard = {path: start.pop(path) for path in list(start) if not path.startswith(PACKAGES)}
    standard[LATER] = "\n".join(map(module_name, later)).encode()
    return {"standard": pack(standard), "packages": pack(start), "later": pack(later)}


def bundles() -> dict[str, bytes]:
    """The archives `standard`, `packages`, `app`, `extras` and `later`, and the `picture`."""
    sources = app_sources()
    tour = _tour(sources)
    app = _app(sources | unpack((tour / "templates").read_bytes()))
    toured = json.loads((tour / "modules.json").read_bytes())
    wanted = {name for name in toured["everything"] if name.partition(".")[0] not in ON_DEMAND}
    opening = set(json.loads((app / "modules.json").read_bytes()))
    first = {*toured["start"], *opening}
    everyday = {*first, *toured["everyday"], *toured["everyday files"]}
    ours, others = unpack((app / "app").read_bytes()), unpack(library().read_bytes())
    extras = {path: data for path, data in (ours | others).items() if _is_extra(path, everyday)}
    ours, others = (
        {p: data for p, data in each.items() if p not in extras} for each in (ours, others)
    )
    # These come with `extras`. They are in `later` too, for any other use that the tour missed.
    rare = set(filter(_FOR_EXTRAS.match, wanted)) - opening
    extras |= {path: data for path, data in others.items() if module_name(path) in rare}
    return _split(others, (wanted | first) - rare) | {
        "app": pack(ours),
        "extras": pack(extras | {EXTRAS: b""}),
        "picture": (app / "picture").read_bytes(),
    }
