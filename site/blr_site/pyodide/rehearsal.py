"""Run the app at build time: for its bytecode, its first picture and the modules that it uses."""

import json
import marshal
import sys
from pathlib import Path

from blr_site.pyodide import entry, generated
from blr_site.pyodide.archive import Files, pack, unpack
from blr_site.pyodide.compiling import compiled
from blr_site.pyodide.paths import GENERATED, PACKAGES

FIRST_REQUEST = json.dumps({"figure": 1, "action": "open", "state": ""})


def _install(folder: str) -> Files:
    files = compiled(unpack(Path(folder, "sources").read_bytes()), optimize=0)
    for path, data in files.items():
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        Path(path).write_bytes(data)
    return files


def first_picture(folder: str) -> None:
    """Compile the app, then answer the request that the worker will be sent first."""
    files = _install(folder)
    reply = entry.answer(FIRST_REQUEST, None, lambda label, fraction: None)
    if error := json.loads(reply).get("error"):
        raise ValueError(f"The default figure does not open: {error}")
    Path(folder, "app").write_bytes(pack(files | {GENERATED: marshal.dumps(generated.compiled)}))
    Path(folder, "picture").write_text(reply, "utf-8")
    Path(folder, "modules.json").write_text(json.dumps(sorted(sys.modules)))


def tour(folder: str) -> None:
    """Record the modules that the app's tour imports, and the files and templates that it uses."""
    _install(folder)
    opened: set[str] = set()
    sys.addaudithook(lambda event, given: opened.add(str(given[0])) if event == "open" else None)
    from blr_app.runtime import tour

    tour.start()
    modules = {"start": sorted(sys.modules)}
    tour.everyday()
    modules |= {"everyday": sorted(sys.modules), "everyday files": sorted(opened)}
    tour.everything()
    modules["everything"] = sorted(sys.modules)
    Path(folder, "modules.json").write_text(json.dumps(modules))
    caches = Path(PACKAGES, "blr_app").glob("**/__pycache__/*.cache")
    Path(folder, "templates").write_bytes(pack({str(path): path.read_bytes() for path in caches}))
