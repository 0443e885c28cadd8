"""The few edits made to library sources, each of which skips work without changing a result.

The build fails if a new version of a library no longer has the text that an edit replaces.
"""

SHORTCUTS = [
    # Signatures and docstrings that only help() shows.
    ("bokeh.model.model", "def __init_subclass__(cls):", "def _sign_and_document(cls):"),
    ("numpy._core", "    _add_newdocs,\n    _add_newdocs_scalars,\n", ""),
    ("param.parameterized", "docstring_signature = True", "docstring_signature = False"),
    # Looking up a version imports the whole email package.
    ("bokeh", "import importlib.metadata as importlib_metadata", "importlib_metadata = None"),
    ("bokeh", 'importlib_metadata.version("bokeh")', '"3.9.2"'),
    # A new document compiles the template of a page that is never written.
    ("bokeh.document.document", "self._template = FILE", "self._template = None"),
    # A plain array is not a masked one, and asking imports numpy.ma.
    (
        "bokeh.util.serialization",
        "if isinstance(array, np.ma.MaskedArray):",
        "if type(array) is not np.ndarray and isinstance(array, np.ma.MaskedArray):",
    ),
    (
        "numpy.lib._arraysetops_impl",
        "not np.ma.is_masked(ar)",
        "(type(ar) is np.ndarray or not np.ma.is_masked(ar))",
    ),
    (
        "numpy.lib._utils_impl",
        "if np.ma.isMaskedArray(n):",
        "if type(data) is not np.ndarray and np.ma.isMaskedArray(n):",
    ),
    # These bring in every kind of archive, for installing packages, which is never done.
    ("pyodide._package_loader", "import shutil\n", ""),
    ("pyodide._package_loader", "from tempfile import NamedTemporaryFile\n", ""),
    ("pyodide._package_loader", "from zipfile import ZipFile\n", ""),
    ("pyodide._package_loader", "if IN_PYODIDE:\n    shutil", "if False:\n    shutil"),
    ("pyodide.common", "import shutil\n", ""),
    # This runs for every property of every model, and always gives the same answer.
    (
        "bokeh.core.has_props",
        "    def _overridden_defaults(cls)",
        "    @lru_cache(None)\n    def _overridden_defaults(cls)",
    ),
]


def shortened(module: str, source: bytes) -> bytes:
    for name, old, new in SHORTCUTS:
        if name == module:
            if source.count(old.encode()) != 1:
                raise ValueError(f"{module} no longer holds {old!r} once. Update shortcuts.py.")
            source = source.replace(old.encode(), new.encode())
    return source
