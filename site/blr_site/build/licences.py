"""The licence notices of everything that the site bundles."""

import json
import re
import zipfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from blr_site.build import tools
from blr_site.build.library import package_files

_NOTICES = tools.HERE / "notices"
_LICENCE_FILE = re.compile(r"[^/]+\.dist-info/(licenses/.*[^/]|(LICEN[CS]E|COPYING)[^/]*)")


@dataclass(frozen=True)
class Notice:
    title: str
    text: str


def _components(bill: dict[str, Any]) -> str:
    """What a wheel's bill of materials says was compiled into it."""
    lines = (
        f"{part['name']} {part['version']} ({part['licenses'][0]['expression']}) "
        + part.get("author", "")
        for part in bill["components"]
    )
    return "\n".join(["It is built with:", *lines])


def _of_wheel(wheel: Path) -> Notice:
    with zipfile.ZipFile(wheel) as source:
        names = sorted(filter(_LICENCE_FILE.fullmatch, source.namelist()))
        texts = [*dict.fromkeys(source.read(name).decode() for name in names)]
        bills = (name for name in source.namelist() if name.endswith(".cyclonedx.json"))
        texts += (_components(json.loads(source.read(name))) for name in bills)
    return Notice(" ".join(wheel.name.split("-")[:2]), "\n\n".join(texts))


def _of_data() -> Notice:
    """The credits of the scenarios' data, from the table that stands beside the files."""
    (text,) = (v for path, v in package_files("blr_app").items() if path.endswith("/SOURCES.md"))
    lines = (line for line in re.sub(r"[`*]", "", text.decode()).splitlines() if line[:1] == "|")
    heads, _, *rows = ([cell.strip() for cell in line.strip("|").split("|")] for line in lines)
    credits = ("\n".join(map(": ".join, zip(heads, row, strict=True))) for row in rows)
    return Notice("Data in the scenarios", "\n\n".join(credits))


def notices() -> list[Notice]:
    """Those that come with a download, and those in notices/ for what comes with none."""
    morphdom = tools.node_modules() / "morphdom"
    version = json.loads((morphdom / "package.json").read_bytes())["version"]
    return [
        *(Notice(path.stem, path.read_text("utf-8")) for path in sorted(_NOTICES.glob("*.txt"))),
        *map(_of_wheel, tools.wheels()),
        Notice(f"morphdom {version}", (morphdom / "LICENSE").read_text("utf-8")),
        _of_data(),
    ]
