"""The large files that the page fetches: gzipped ahead of time, and named by their content."""

import gzip
import re
import zipfile
from dataclasses import dataclass
from pathlib import Path

from blr_site.build import tools
from blr_site.build.bundles import bundles
from blr_site.build.cache import cached, digest
from blr_site.pyodide.archive import Files

RUNTIME = tools.HERE / "web" / "runtime"


@dataclass(frozen=True)
class Asset:
    path: str
    """Relative to the site's root. The extension gives servers nothing to compress or mislabel."""
    content: bytes


def asset(name: str, data: bytes) -> Asset:
    def compress(folder: Path) -> None:
        (folder / name).write_bytes(gzip.compress(data, 9, mtime=0))

    content = (cached(f"gzip-{name}", [data], compress) / name).read_bytes()
    return Asset(f"assets/{name}-{digest(content)}.bin", content)


def assets_in(site: Files) -> dict[str, Asset]:
    """The assets of a site that is already built, by name."""
    found = filter(None, (re.fullmatch(r"assets/(.+)-\w+\.bin", path) for path in site))
    return {path[1]: Asset(path[0], site[path[0]]) for path in found}


def _worker() -> bytes:
    """Our worker and Pyodide's JavaScript, as one script that imports nothing."""

    def make(folder: Path) -> None:
        define = {"import.meta.url": '"blr:/"'}  # A script has no address, and needs none.
        script = tools.esbuild(
            RUNTIME / "worker.js", format="iife", define=define, external=["node:*", "ws"]
        )
        (folder / "worker").write_bytes(script)

    sources = [path.read_bytes() for path in sorted(RUNTIME.glob("*js"))]
    return (cached("worker", [str(tools.node_modules()), *sources], make) / "worker").read_bytes()


def _bokeh() -> bytes:
    (wheel,) = (path for path in tools.wheels() if path.name.startswith("bokeh-"))
    with zipfile.ZipFile(wheel) as source:
        return source.read("bokeh/server/static/js/bokeh.min.js")


def assets() -> dict[str, Asset]:
    """Every asset, by the name that web/runtime/assets.js asks for."""
    wasm = (tools.node_modules() / "pyodide" / "pyodide.asm.wasm").read_bytes()
    contents = bundles() | {"bokeh": _bokeh(), "worker": _worker(), "wasm": wasm}
    return {name: asset(name, data) for name, data in contents.items()}
