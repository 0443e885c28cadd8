"""Set up what is missing, then run a command: python build.py [serve|test|bench|export] ..."""

import hashlib
import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = str(VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python"))
OLDEST_PYTHON = (3, 11)


def run(*command: str, cwd: Path = ROOT) -> None:
    """Run a command, and stop with its exit status if it fails."""
    if status := subprocess.call(command, cwd=cwd):
        sys.exit(status)


def install(folder: Path, pins: "list[str]", *commands: "list[str]") -> None:
    """Run the commands that fill a folder, unless they have already run for these pins."""
    stamp = folder / ".installed"
    state = bytes(ROOT) + b"".join((ROOT / name).read_bytes() for name in pins)
    digest = hashlib.sha256(state).hexdigest()
    if stamp.exists() and stamp.read_text() == digest:
        return
    print(f"Installing {pins[0]} into {folder.name} ...", flush=True)
    for command in commands:
        if subprocess.call(command, cwd=ROOT):
            sys.exit(f"Could not install {pins[0]}. Check the network, then run this again.")
    stamp.write_text(digest)


def program(name: str) -> str:
    return shutil.which(name) or sys.exit(
        f"{name} was not found. Install Node.js 20 or later, from https://nodejs.org."
    )


def set_up_python() -> None:
    if not Path(PYTHON).exists():
        try:
            venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
        except (subprocess.CalledProcessError, SystemExit):
            shutil.rmtree(VENV)
            sys.exit("Could not make .venv. On Debian or Ubuntu, install python3-venv first.")
    pip = [PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--no-deps"]
    install(
        VENV,
        ["requirements.txt", "pyproject.toml"],
        [*pip, "--require-hashes", "--no-compile", "--requirement", "requirements.txt"],
        [*pip, "--no-build-isolation", "--editable", "."],
    )


def test(pytest_arguments: "list[str]") -> None:
    npm_ci = [program("npm"), "ci", "--ignore-scripts", "--no-audit", "--no-fund"]
    install(ROOT / "node_modules", ["package-lock.json"], npm_ci)
    run(PYTHON, "-m", "tests.browser.chromium")
    run(PYTHON, "-m", "tests.browser.firefox")
    run(PYTHON, "-m", "tests.browser.webkit")
    run(PYTHON, "-m", "ruff", "check")
    run(PYTHON, "-m", "ruff", "format", "--check")
    run(program("node"), "node_modules/@biomejs/biome/bin/biome", "ci")
    run(PYTHON, "-m", "mypy")
    run(program("node"), "node_modules/typescript/bin/tsc")
    in_parallel = ["--numprocesses=auto", "--maxprocesses=4", "--dist=worksteal"]
    run(PYTHON, "-m", "pytest", *in_parallel, *pytest_arguments)


def main(arguments: "list[str]") -> None:
    if sys.version_info < OLDEST_PYTHON:
        sys.exit(f"BLR Explorer needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    program("node")
    set_up_python()
    if not arguments or arguments[0] in ("--out", "--lessons"):
        arguments = ["build", *arguments]
    if arguments[0] == "test":
        test(arguments[1:])
    elif arguments[0] == "bench":
        run(PYTHON, "-m", "tests.benchmarks", *arguments[1:])
    else:
        run(PYTHON, "-m", "blr_site", *arguments, cwd=Path.cwd())


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
