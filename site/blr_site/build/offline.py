"""What lets the site work with no network, and be installed as an app."""

import hashlib
import json

from blr_site.build import tools
from blr_site.build.cache import digest
from blr_site.build.carried import carried
from blr_site.pyodide.archive import Files

WORKER = "sw.js"
_WEB = tools.HERE / "web" / "offline"
_APP = ("manifest.json", "icon-192.png", "icon-512.png")


def with_offline(files: Files) -> Files:
    """Add the app's manifest and, last so that it is written last, the worker that lists it all."""
    site = {name: content for name, content in files.items() if name != WORKER}
    site |= {name: (_WEB / name).read_bytes() for name in _APP}
    hashes = {name: hashlib.sha256(site[name]).hexdigest() for name in sorted(site)}
    build = {"version": digest(json.dumps(hashes)), "files": hashes}
    return site | {WORKER: f"const BLR_BUILD={json.dumps(build)};\n".encode() + _script()}


def _script() -> bytes:
    """The worker without its first line, which is the list of files."""
    if carried():
        return carried()[WORKER].partition(b"\n")[2]
    return tools.esbuild(_WEB / WORKER, format="iife")
