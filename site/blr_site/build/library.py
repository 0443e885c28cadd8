"""The standard library and the pinned wheels: pruned, then compiled by Pyodide."""

import re
import zipfile
from importlib.util import find_spec
from pathlib import Path

from blr_site.build import tools
from blr_site.build.cache import cached
from blr_site.pyodide.archive import Files, pack
from blr_site.pyodide.paths import PACKAGES, STANDARD

# What no use of the app can reach. All other code is shipped, if only in a later bundle.
_UNREACHABLE = re.compile(
    r"""
    (.*/)?(tests?|testing|_pyinstaller|__main__\.py)(/|$) | .*(_tests|_simd)\.cpython | .*-linux-gnu
    | (_pyrepl|__phello__|multiprocessing|sqlite3|unittest|wsgiref|xmlrpc)/
    | (antigravity|bdb|doctest|ftplib|imaplib|mailbox|pdb|poplib|pydoc|smtplib|this)\.py
    | numpy/(f2py|random|fft|conftest)
    | bokeh/(application|client|command|plotting|sampledata|server|sphinxext)/
    | panel/(chat|command|dist|template|ui)/
    | narwhals/_(arrow|dask|duckdb|ibis|pandas_like|polars|spark_like|sql)/
    """,
    re.VERBOSE,
)
_WANTED = re.compile(
    r"""
    .*\.(py|so)$ | bokeh/core/_templates/ | panel/(package\.json|theme/css/)
    | pyviz_comms/(notebook\.js|labextension/package\.json)
    """,
    re.VERBOSE,
)


def _members(archive: Path, folder: str) -> Files:
    with zipfile.ZipFile(archive) as source:
        names = filter(_WANTED.match, source.namelist())
        return {folder + name: source.read(name) for name in names if not _UNREACHABLE.match(name)}


def package_files(name: str) -> Files:
    """One of our own packages, at its place in Pyodide's file system."""
    spec = find_spec(name)
    assert spec and spec.origin, f"{name} is not installed"
    folder = Path(spec.origin).parent
    files = {path.relative_to(folder).as_posix(): path for path in sorted(folder.rglob("*"))}
    return {
        f"{PACKAGES}{name.replace('.', '/')}/{relative}": path.read_bytes()
        for relative, path in files.items()
        if path.is_file() and not re.search(r"(^|/)(\.|__pycache__/)", relative)
    }


def helper_files() -> Files:
    return {f"{PACKAGES}blr_site/__init__.py": b""} | package_files("blr_site.pyodide")


def library() -> Path:
    """An archive of everything that Python needs in the browser, except the app."""
    standard = tools.node_modules() / "pyodide" / "python_stdlib.zip"
    wheels, helpers = tools.wheels(), helper_files()

    def make(folder: Path) -> None:
        print("Compiling Python's libraries for the browser (needed once) ...", flush=True)
        files = _members(standard, STANDARD) | helpers
        for wheel in wheels:
            files |= _members(wheel, PACKAGES)
        tools.run_step(
            "compiling.compile_library", "compile the libraries", folder, files, None, helpers
        )

    inputs: list[bytes | str] = [
        str(standard),
        str(wheels),
        pack(helpers),
        _UNREACHABLE.pattern,
        _WANTED.pattern,
    ]
    return cached("library", inputs, make) / "library"
