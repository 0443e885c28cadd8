"""The explorer as one HTML file. web/export/page.js fills in the same template in the browser."""

import gzip
import json
import math
import re
from base64 import b64encode
from pathlib import Path
from urllib.parse import unquote

from blr_app.data import store
from blr_app.errors import REFUSALS, InputError
from blr_app.state import State
from blr_app.state.transition import arrive
from blr_site.build.contents import EXPORT_FORMAT, site_assets
from blr_site.errors import BuildError
from blr_tables.limits import check_bytes

_BEFORE_THE_STATE = re.compile(r"\s*(\w+://[^#]*#?|[^#=?]*(\?[^#]*)?#)")
_THIS_FOLDER = re.compile(r"(?<=\bdata=)(\.[/\\])+")


def exported_page(link: str, folders: list[Path]) -> bytes:
    """The file for a state or a whole link. Its `data` comes from the first folder that has it."""
    try:
        text, theme = _read(link)
        state = State.parse(text)
        if state.file:
            raise InputError(
                f"This link needs the file {store.table_name(state)}, and does not hold its rows. "
                "Put data=NAME in place of file=…, or download the file from Share in the explorer."
            )
        content = _table(state.data, folders) if state.data else b""
        with store.supplied(state.data, content):
            arrive(state, None)
    except REFUSALS as error:
        raise BuildError(str(error)) from None
    finally:
        store.keep_only([])
    packed = _base64(gzip.compress(content, 6, mtime=0))
    table = {"source": state.data, "bytes": packed} if state.data else None
    return _filled(state.text, theme, table)


def _read(link: str) -> tuple[str, str]:
    """The state and theme in a link, which may be copied from HTML or name a file as shells do."""
    link = link.replace("&amp;", "&")
    before = found[0] if (found := _BEFORE_THE_STATE.match(link)) else ""
    theme = re.search(r"[?&]theme=(light|dark)\b", before)
    return _THIS_FOLDER.sub("", link.removeprefix(before)), theme[1] if theme else ""


def _table(address: str, folders: list[Path]) -> bytes:
    for folder in folders:
        if (path := folder / unquote(address)).is_file():
            check_bytes(path.stat().st_size)
            print(f"Packing in {path}.")
            return path.read_bytes()
    places = " or ".join(str(folder.resolve()) for folder in folders)
    raise InputError(f'data names "{address}", which is not in {places}. Give --site its folder.')


def _filled(state: str, theme: str, table: dict[str, str] | None) -> bytes:
    assets = site_assets()
    packed = {name: _base64(asset.content) for name, asset in assets.items()}
    contents = {"state": state, "theme": theme, "table": table, "assets": packed}
    # With no "<" in it, no text can end the script element that holds it.
    text = json.dumps(contents, separators=(",", ":")).replace("<", "\\u003c")
    template = gzip.decompress(assets["template"].content).decode()
    page = template.replace(EXPORT_FORMAT["slot"], text, 1).encode()
    if len(page) > EXPORT_FORMAT["most_bytes"]:
        raise BuildError(EXPORT_FORMAT["too_large"].format(size=math.ceil(len(page) / 1e5) / 10))
    return page


def _base64(content: bytes) -> str:
    return b64encode(content).decode()
