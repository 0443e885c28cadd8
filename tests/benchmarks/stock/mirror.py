"""Build the stock baseline: the output of `panel convert`, mirrored locally.

The page and the worker are what Panel generates, with only their URLs and install list changed.
Every difference from a deployed stock app makes this one lighter: micropip is given a finished
list instead of resolving dependencies, and pillow, nh3 and panel-material-ui, which a stock app
installs but this one never imports, are left out.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Callable
from pathlib import Path

from blr_site.build import tools
from blr_site.build.cache import cached
from blr_site.errors import BuildError

PANEL, BOKEH = "1.12.0", "3.10.2"
WASM = ["--platform", "pyemscripten_2026_0_wasm32", "--python-version", "3.14"]
PINS = f"""
    panel=={PANEL} bokeh=={BOKEH} param==2.6.0 numpy==2.6.0 micropip==0.11.1
    certifi==2026.10.19.post1 charset_normalizer==3.5.3 idna==3.22 jinja2==3.1.6
    linkify_it_py==2.0.3 markdown==3.11.5 markdown_it_py==4.4.0 mdit_py_plugins==0.8.0
    mdurl==0.1.2 narwhals==2.31.0 packaging==26.4 pyviz_comms==3.0.6 requests==2.34.2
    tqdm==4.70.2 typing_extensions==4.16.0 uc_micro_py==1.0.3 urllib3==2.8.1 xyzservices==2026.9.1
""".split()
# These two have no WebAssembly wheel, but run as pure Python once the extension is dropped.
NATIVE = ["--platform", "manylinux2014_x86_64", "--python-version", "3.14"]
NATIVE += ["--platform", "manylinux_2_28_x86_64"]
NATIVE_PINS = ["markupsafe==3.0.4", "pyyaml==6.0.5"]
TRIMMED = re.compile(
    r"bokeh/server/static/|panel/tests/|panel/dist/(?!css/|assets/|bundled/theme/)|.*\.(ts|so)$"
)
APP = Path(__file__).with_name("app.py")


def newer_python() -> str:
    """A Python 3.12 or later, which this Panel needs."""
    pyenv = Path(os.environ.get("PYENV_ROOT") or Path.home() / ".pyenv")
    on_path = (shutil.which(f"python3.{minor}") for minor in range(12, 16))
    choices = [os.environ.get("BLR_STOCK_PYTHON"), sys.executable, *on_path]
    choices += sorted(pyenv.glob("versions/3.*/bin/python"))
    check = "import sys; sys.exit(sys.version_info < (3, 12))"
    for python in filter(None, choices):
        if not subprocess.run([python, "-c", check], capture_output=True).returncode:
            return str(python)
    raise BuildError("The stock app needs Python 3.12 or later. Name one in BLR_STOCK_PYTHON.")


def download(pins: list[str], platform: list[str], folder: Path) -> dict[str, Path]:
    pip = [sys.executable, "-m", "pip", "download", "--no-deps", "--only-binary=:all:"]
    tools.run("download the stock app's wheels", *pip, *platform, "--dest", folder, *pins)
    return {path.name.split("-")[0].lower(): path for path in folder.iterdir()}


def repack(source: Path, folder: Path) -> None:
    """Copy a wheel as pure Python, without tests, JS bundles or native extensions."""
    name = "-".join(source.name.split("-")[:2]) + "-py3-none-any.whl"
    with zipfile.ZipFile(source) as old, zipfile.ZipFile(folder / name, "w") as new:
        for item in old.infolist():
            if not TRIMMED.match(item.filename):
                new.writestr(item, old.read(item), zipfile.ZIP_DEFLATED)


def substitute(text: str, pattern: str, new: str | Callable[[re.Match[str]], str]) -> str:
    """`re.sub` that fails if Panel's output no longer has the expected shape."""
    text, count = re.subn(pattern, new, text, flags=re.DOTALL)
    if not count:
        raise RuntimeError(f"not found in the converted app: {pattern}")
    return text


def convert(work: Path) -> tuple[str, str]:
    """Install Panel into work/lib, and return the page and the worker that it generates."""
    python = newer_python()
    pip = [sys.executable, "-m", "pip", "--python", python, "install", "--no-compile"]
    tools.run("install the stock Panel", *pip, "--target", work / "lib", *PINS[:3])
    command = [python, "-m", "panel", "convert", APP, "--to", "pyodide-worker", "--out", work]
    tools.run("convert the stock app", *command, cwd=work, PYTHONPATH=str(work / "lib"))
    return (work / "app.html").read_text("utf-8"), (work / "app.js").read_text("utf-8")


def build(out: Path, work: Path) -> None:
    wheels = out / "wheels"
    wheels.mkdir()
    sources = download(PINS, WASM, work / "wasm")
    for name, path in sources.items():
        (repack if name in ("panel", "bokeh") else shutil.copy)(path, wheels)
    for path in download(NATIVE_PINS, NATIVE, work / "native").values():
        repack(path, wheels)

    html, worker = convert(work)
    shutil.copytree(tools.node_modules() / "pyodide", out / "pyodide")
    for part in ("css", "assets", "images", "bundled/theme", "bundled/reactiveesm"):
        shutil.copytree(work / f"lib/panel/dist/{part}", out / f"panel/{PANEL}/dist/{part}")
    shutil.copy(work / "lib/panel/dist/panel.min.js", out / f"panel/{PANEL}/dist")

    def mirror_bokeh(match: re.Match[str]) -> str:
        shutil.copy(work / f"lib/bokeh/server/static/js/{match[1]}.min.js", out)
        return f"/{match[1]}.min.js"

    html = substitute(html, rf"https://[\w./]+/(bokeh[\w-]*)-{BOKEH}\.min\.js", mirror_bokeh)
    html = substitute(html, r"https://[\w.]+/panel/", "/panel/")

    micropip = sources["micropip"].name
    names = sorted(path.name for path in wheels.iterdir() if path.name != micropip)
    install = f"""await self.pyodide.runPythonAsync(`
      import os, micropip
      os.environ['PANEL_CDN_ROOT'] = '${{location.origin}}/panel/'
      await micropip.install(['${{location.origin}}/wheels/' + n for n in {names}], deps=False)
    `)"""
    worker = substitute(worker, r"https://[^\"]+/pyodide\.mjs", "/pyodide/pyodide.mjs")
    worker = substitute(worker, r'"micropip"', f'location.origin + "/wheels/{micropip}"')
    worker = substitute(worker, r"await \S+runPythonAsync\(`\s+import micropip.*?`\)", install)
    (out / "index.html").write_text(html, "utf-8")
    (out / "app.js").write_text(worker, "utf-8")


def site() -> Path:
    """The stock app's folder, to be served at the root of an origin."""

    def make(out: Path) -> None:
        print("Building the stock app (needed once) ...", file=sys.stderr)
        with tempfile.TemporaryDirectory() as work:
            build(out, Path(work))

    inputs = [Path(__file__).read_bytes(), APP.read_bytes(), str(tools.node_modules())]
    return cached("stock", inputs, make)
