"""Write a site into a folder, touching only what an earlier build wrote there."""

import json
from pathlib import Path

from blr_site.build.cache import digest, lock
from blr_site.errors import BuildError
from blr_site.pyodide.archive import Files

RECORD = ".blr-files.json"


def write(files: Files, out: Path) -> None:
    out = out.resolve()
    with lock(f"out-{digest(str(out))}"):
        ours = recorded(out)
        changed = {name: data for name, data in files.items() if not _holds(out / name, data)}
        if foreign := [name for name in changed if name not in ours and (out / name).exists()]:
            raise BuildError(
                f"{out / foreign[0]} was not written by this command, and would be replaced. "
                "Move it, or choose another folder with --out."
            )
        # Recorded first, so that a build that is cut short still knows its own files.
        _replace(out / RECORD, json.dumps(sorted(ours | set(files))).encode())
        for name, data in changed.items():
            _replace(out / name, data)
        for name in ours - set(files):
            (out / name).unlink(missing_ok=True)
        _replace(out / RECORD, json.dumps(sorted(files)).encode())


def recorded(out: Path) -> set[str]:
    """The files that an earlier build wrote here."""
    record = out / RECORD
    try:
        names = json.loads(record.read_bytes()) if record.exists() else []
    except ValueError:
        raise BuildError(f"{record} is damaged. Choose an empty folder with --out.") from None
    return {name for name in names if (out / name).resolve().is_relative_to(out.resolve())}


def _holds(path: Path, data: bytes) -> bool:
    return path.is_file() and path.read_bytes() == data


def _replace(path: Path, data: bytes) -> None:
    """Swap a file whole, since a server may be reading it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.blr-draft")
    draft.write_bytes(data)
    draft.replace(path)
