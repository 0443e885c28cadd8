"""The pinned downloads, and the programs that fetch and run them."""

import functools
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from blr_site.build.cache import cached
from blr_site.errors import BuildError
from blr_site.pyodide.archive import Files, pack

HERE = Path(__file__).parents[1]
OLDEST_NODE = 20
_INSTALL_NODE = f"Install Node.js {OLDEST_NODE} or later, from https://nodejs.org."
_PLATFORMS = ["pyemscripten_2026_0_wasm32", "manylinux_2_28_x86_64"]


def run(purpose: str, *command: str | Path, cwd: Path | None = None, **env: str) -> str:
    """Run a program and return what it printed."""
    done = subprocess.run(
        command,
        cwd=cwd,
        env=os.environ | env,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )
    if done.returncode:
        raise BuildError(f"Could not {purpose}:\n{(done.stderr or done.stdout).strip()}")
    return done.stdout


def _program(name: str) -> str:
    if path := shutil.which(name):
        return path
    raise BuildError(f"{name} was not found. {_INSTALL_NODE}")


@functools.cache
def node() -> str:
    version = run("start Node.js", _program("node"), "--version").strip()
    if int(version.lstrip("v").partition(".")[0]) < OLDEST_NODE:
        raise BuildError(f"Node.js {version} is too old. {_INSTALL_NODE}")
    return _program("node")


def node_modules() -> Path:
    """Pyodide, esbuild and the page's libraries, as node/package-lock.json pins them."""
    node()
    manifests = [HERE / "node" / name for name in ("package.json", "package-lock.json")]

    def install(folder: Path) -> None:
        print("Downloading Pyodide and esbuild ...", flush=True)
        for manifest in manifests:
            shutil.copyfile(manifest, folder / manifest.name)
        command = [_program("npm"), "ci", "--ignore-scripts", "--no-audit", "--no-fund"]
        run("download Pyodide; check the network and try again", *command, cwd=folder)

    return cached("npm", [path.read_bytes() for path in manifests], install) / "node_modules"


def wheels() -> list[Path]:
    """The wheels that wheels.txt pins."""
    pins = HERE / "wheels.txt"

    def download(folder: Path) -> None:
        print("Downloading the browser's Python packages ...", flush=True)
        command = [sys.executable, "-m", "pip", "download", "--no-deps", "--require-hashes"]
        command += ["--only-binary=:all:", "--python-version=3.14"]
        command += [f"--platform={platform}" for platform in _PLATFORMS]
        command += ["--requirement", str(pins), "--dest", str(folder)]
        run("download the browser's packages; check the network and try again", *command)

    return sorted(cached("wheels", [pins.read_bytes()], download).glob("*.whl"))


def run_python(
    purpose: str, code: str, folder: Path, library: Path | None, files: Files, **env: str
) -> str:
    """Run code in a fresh Pyodide that holds `files` and sees `folder` as /work.

    Without a compiled `library` it has only Pyodide's own standard library.
    """
    with tempfile.TemporaryDirectory() as scratch:
        archive = Path(scratch, "files")
        archive.write_bytes(pack(files))
        job = {
            "pyodide": node_modules() / "pyodide",
            "archives": [library, archive] if library else [archive],
            "stock": library is None,
            "scratch": scratch,
            "folder": folder,
            "code": code,
            "env": env,
        }
        return run(purpose, node(), HERE / "node" / "run.mjs", json.dumps(job, default=str))


def run_step(
    name: str, purpose: str, folder: Path, sources: Files, library: Path | None, files: Files
) -> None:
    """Call module.function of `blr_site.pyodide` on a folder that holds `sources`."""
    module, function = name.split(".")
    (folder / "sources").write_bytes(pack(sources))
    code = f"from blr_site.pyodide.{module} import {function}\n{function}('/work')"
    # Bytecode is much smaller without columns, and tracebacks keep their line numbers.
    run_python(purpose, code, folder, library, files, PYTHONNODEBUGRANGES="1")
    (folder / "sources").unlink()


def esbuild(entry: Path, **options: object) -> bytes:
    """Bundle and minify a JavaScript module with all that it imports."""
    settings = json.dumps({"entryPoints": [str(entry)], **options})
    script = HERE / "node" / "bundle.mjs"
    return run(f"bundle {entry.name}", node(), script, node_modules(), settings).encode()
