"""The HTML templates. Everything put into one is escaped, so users' text stays text."""

import sys
from pathlib import Path

from jinja2 import Environment, FileSystemBytecodeCache, FileSystemLoader, StrictUndefined

from blr_app.ui import wording

_FOLDER = Path(__file__).parents[1] / "templates"


def _cache() -> FileSystemBytecodeCache | None:
    """Compiling is slow in a browser, so the build's Pyodide fills a cache, which is shipped."""
    if sys.platform != "emscripten":
        return None
    (folder := _FOLDER / "__pycache__").mkdir(exist_ok=True)
    return FileSystemBytecodeCache(str(folder))


_environment = Environment(
    loader=FileSystemLoader(_FOLDER),
    bytecode_cache=_cache(),
    autoescape=True,
    auto_reload=False,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_environment.filters |= {
    "number": wording.number,
    "boxed": wording.boxed,
    "elided": wording.elided,
    "percent": wording.percent,
    "chance": wording.chance,
    "counted": wording.counted,
    "subscript": wording.subscript,
}


def render(name: str, **context: object) -> str:
    return _environment.get_template(f"{name}.html").render(context)
