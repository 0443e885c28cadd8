"""Turn sources into bytecode for the Python that is running."""

import ast
import marshal
import re
from importlib.util import MAGIC_NUMBER
from pathlib import Path

from blr_site.pyodide.archive import Files, pack, unpack
from blr_site.pyodide.deferring import defer
from blr_site.pyodide.paths import PACKAGES, module_name
from blr_site.pyodide.shortcuts import shortened

# jinja2.nodes forbids new subclasses once it has run.
DEFERRED = re.compile(r"(?!jinja2\.nodes$)(bokeh|jinja2|panel|param|pyviz_comms)\b")


def compiled(files: Files, optimize: int) -> Files:
    """The files, with each source replaced by a .pyc file that stands without it."""
    paths = {module_name(path): path for path in files if path.endswith(".py")}
    sources = {name: shortened(name, files[path]) for name, path in paths.items()}

    def parse(name: str) -> tuple[ast.Module, str]:
        is_package = paths[name].endswith("/__init__.py")
        return ast.parse(sources[name]), name if is_package else name.rpartition(".")[0]

    result = {path: data for path, data in files.items() if not path.endswith(".py")}
    for name, path in paths.items():
        source = defer(name, parse) if DEFERRED.match(name) else sources[name]
        code = compile(source, path.removeprefix(PACKAGES), "exec", 0, True, optimize)
        result[path + "c"] = MAGIC_NUMBER + bytes(12) + marshal.dumps(code)
    return result


def compile_library(folder: str) -> None:
    """Compile the libraries, without their docstrings and assertions."""
    sources = unpack(Path(folder, "sources").read_bytes())
    Path(folder, "library").write_bytes(pack(compiled(sources, optimize=2)))
