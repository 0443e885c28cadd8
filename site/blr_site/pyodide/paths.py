"""Where things are in Pyodide's file system."""

STANDARD = "/lib/python3.14/"
PACKAGES = STANDARD + "site-packages/"
LATER = STANDARD + "later.txt"
"""The names of the modules that are not in the start bundle, one a line."""


def module_name(path: str) -> str:
    """The module that a file holds; empty for a data file."""
    if not path.endswith((".py", ".pyc", ".so")):
        return ""
    stem = path.removeprefix(PACKAGES).removeprefix(STANDARD).partition(".")[0]
    return stem.removesuffix("/__init__").replace("/", ".")
