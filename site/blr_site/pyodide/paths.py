"""Where things are in Pyodide's file system."""

STANDARD = "/lib/python3.14/"
PACKAGES = STANDARD + "site-packages/"
LATER = STANDARD + "later.txt"
"""The names of the modules in the bundle `later`, one a line."""
EXTRAS = STANDARD + "extras.txt"
"""An empty file that comes with the bundle `extras`, and so tells that it is here."""
GENERATED = STANDARD + "generated.marshal"
"""The compiled methods of the dataclasses that the first figure defines."""
WITH_EXTRAS = ("blr_app", "blr_core", "blr_tables", "contourpy", "html", "xml", "_markupbase")
"""Whatever these packages do not have at the start is in `extras`."""


def module_name(path: str) -> str:
    """The module that a file holds; empty for a data file."""
    if not path.endswith((".py", ".pyc", ".so")):
        return ""
    stem = path.removeprefix(PACKAGES).removeprefix(STANDARD).partition(".")[0]
    return stem.removesuffix("/__init__").replace("/", ".")
