"""A dataclass writes its methods as text and compiles that, which is slow. The build does it."""

import dataclasses
import marshal
from pathlib import Path
from types import CodeType
from typing import Any

from blr_site.pyodide.paths import GENERATED

compiled: dict[str, CodeType] = {}


def reuse() -> None:
    """Have dataclasses take their methods from the file, and note any that it lacks."""
    if Path(GENERATED).exists():
        compiled.update(marshal.loads(Path(GENERATED).read_bytes()))
    vars(dataclasses)["exec"] = _run


def _run(text: str, *scopes: dict[str, Any]) -> None:
    if text not in compiled:
        compiled[text] = compile(text, "<string>", "exec")
    exec(compiled[text], *scopes)
