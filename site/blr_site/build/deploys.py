"""Keeps a reader's caches from mixing two builds. web/runtime/deploys.js is the page's side."""

import re
from pathlib import Path

from blr_site.build.cache import digest
from blr_site.build.output import recorded
from blr_site.pyodide.archive import Files


def with_versions(site: Files) -> Files:
    """Make each page ask for our scripts and styles by their content, as in blr.js?v=….

    A reload fetches a page again, but may take all that the page names from a cache.
    """

    def versioned(page: str) -> bytes:
        def address(found: re.Match[bytes]) -> bytes:
            content = site.get(found[2].decode())
            return found[0] if content is None else found[1] + f'?v={digest(content)}"'.encode()

        root = rb"\.\./" * page.count("/")
        pattern = rb'( (?:src|href)="' + root + rb'(\w+\.(?:js|css)))(?:\?v=\w+)?"'
        return re.sub(pattern, address, site[page])

    return site | {name: versioned(name) for name in site if name.endswith(".html")}


def previous_assets(site: Files, out: Path) -> Files:
    """The assets of the build before this one, which a reader's page may still ask for."""
    there = {name for name in recorded(out) if (out / name).is_file()}
    script = (out / "blr.js").read_bytes() if "blr.js" in there else b""
    rebuilt = script == site["blr.js"]  # The folder holds this build, and what it kept.
    kept = (p for p in there if p.startswith("assets/") and (rebuilt or p.encode() in script))
    return {path: (out / path).read_bytes() for path in kept}
