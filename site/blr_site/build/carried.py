"""The built site that a wheel carries, so that its users need neither Node nor a download."""

from functools import cache
from pathlib import Path

from blr_site.pyodide.archive import Files

FOLDER = Path(__file__).parents[1] / "built"


@cache
def carried() -> Files:
    """The site's files by their paths. A checkout has none, and builds from its sources."""
    paths = filter(Path.is_file, sorted(FOLDER.rglob("*")))
    return {path.relative_to(FOLDER).as_posix(): path.read_bytes() for path in paths}
