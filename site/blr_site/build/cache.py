"""Results of slow steps, kept under a hash of their inputs and shared between builds."""

import hashlib
import os
import shutil
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

KEPT = 24
"""How many results of each step stay; the least recently used go."""


def root() -> Path:
    return Path(os.environ.get("BLR_CACHE") or user_cache_path("blr-explorer")).resolve()


def digest(*inputs: bytes | str) -> str:
    total = hashlib.sha256()
    for part in inputs:
        total.update(hashlib.sha256(part.encode() if isinstance(part, str) else part).digest())
    return total.hexdigest()[:16]


def lock(name: str) -> FileLock:
    """A lock that all builds on this machine share."""
    root().mkdir(parents=True, exist_ok=True)
    return FileLock(root() / f"{name}.lock")


def cached(step: str, inputs: list[bytes | str], make: Callable[[Path], object]) -> Path:
    """The folder that `make` fills for these inputs. It appears whole or not at all."""
    folder = root() / "steps" / step / digest(*inputs)
    if not folder.exists():
        with lock(step):
            if not folder.exists():
                _fill(folder, make)
    os.utime(folder)
    return folder


def _fill(folder: Path, make: Callable[[Path], object]) -> None:
    draft = folder.with_name("draft")
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir(parents=True)
    make(draft)
    draft.rename(folder)
    by_age = sorted(folder.parent.iterdir(), key=lambda path: path.stat().st_mtime)
    for old in by_age[:-KEPT]:
        shutil.rmtree(old.rename(draft))
