"""A folder of lessons, and the files in it that they use. No other file is published."""

import os
import re
from pathlib import Path
from urllib.parse import unquote, urlsplit

from blr_app.errors import InputError
from blr_site.errors import BuildError
from blr_site.pyodide.archive import Files
from blr_tables.limits import MAX_BYTES


class Folder:
    """`pages` names each lesson's page, in the course's order, and `used` grows as they ask."""

    def __init__(self, root: Path) -> None:
        if not root.is_dir():
            raise BuildError(f"{root} is not a folder. Give --lessons a folder of .md files.")
        self.root = root
        self.used: Files = {}
        self.pages: dict[Path, str] = {}
        for path in sorted(root.glob("*.md"), key=_order):
            if path.name.startswith((".", "_")) or path.name.lower() == "readme.md":
                continue
            page = re.sub(r"^\d+[-_ ]+(?=.)", "", path.stem) + ".html"
            if page.lower() in map(str.lower, self.pages.values()):
                raise BuildError(f"{path} and an earlier lesson would both be {page}. Rename one.")
            self.pages[path] = page
        if not set(self.pages.values()) - {"index.html"}:
            raise BuildError(f"{root} holds no lesson. Put a .md file in it.")

    def fetch(self, name: str) -> tuple[str, bytes]:
        """Return a file's path within the folder, and its contents, which will be published."""
        root = self.root.resolve()
        path = (root / name.replace("\0", "")).resolve()
        if not path.is_relative_to(root):
            raise InputError(f'"{name}" lies outside the folder of lessons. Copy it in.')
        if not os.path.isfile(path):  # noqa: PTH113 - Path.is_file raises for a very long name.
            raise InputError(f'There is no file "{name}" in {self.root}.')
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f'"{name}" is over the limit of {MAX_BYTES / 1e6:g} MB.')
        relative = path.relative_to(root).as_posix()
        if relative in self.pages.values():
            raise InputError(f'"{name}" has the name of a lesson\'s page. Rename it.')
        if relative not in self.used:
            self.used[relative] = path.read_bytes()
        return relative, self.used[relative]

    def target(self, address: str) -> tuple[str, str] | None:
        """Return the path and the #part that a link leads to, if it stays within the folder."""
        try:
            parts = urlsplit(address)
        except ValueError:
            raise InputError(f'"{address}" is not an address.') from None
        name = unquote(parts.path)
        if parts.scheme or parts.netloc or not name or name.startswith(("/", "../")):
            return None
        page = name if name in ("index.html", *self.pages.values()) else None
        return page or self.pages.get(self.root / name) or self.fetch(name)[0], parts.fragment


def _order(path: Path) -> list[str]:
    """Put 2-priors before 10-kernels."""
    return [part.zfill(20) if part.isdigit() else part for part in re.split(r"(\d+)", path.stem)]
