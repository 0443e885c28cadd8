"""The rewrite that makes libraries lazy, on small packages whose modules log when they run."""

import ast
import importlib
import marshal
import sys
from importlib.util import MAGIC_NUMBER
from textwrap import dedent

import pytest

from blr_site.pyodide.deferring import defer
from blr_site.pyodide.shortcuts import shortened


@pytest.fixture
def load(tmp_path, monkeypatch):
    """Install modules of the package `lib`, deferred, and import it."""
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "lib").mkdir()

    def install(**modules):
        def parse(name):
            return ast.parse(dedent(modules[name.partition(".")[2] or "__init__"])), "lib"

        for stem in modules:
            code = compile(defer(f"lib.{stem}".removesuffix(".__init__"), parse), stem, "exec")
            pyc = MAGIC_NUMBER + bytes(12) + marshal.dumps(code)
            (tmp_path / "lib" / f"{stem}.pyc").write_bytes(pyc)
        importlib.invalidate_caches()
        return importlib.import_module("lib")

    yield install
    for name in [name for name in sys.modules if name.partition(".")[0] == "lib"]:
        del sys.modules[name]


def test_an_import_runs_when_its_name_is_first_used(load):
    lib = load(__init__="from .heavy import value\ndef use(): return value", heavy="value = 7")
    assert "lib.heavy" not in sys.modules
    assert lib.use() == 7


def test_a_star_import_loads_only_the_module_that_is_needed(load):
    lib = load(
        __init__="""
            from . import a, b
            from .a import *
            from .b import *
            __all__ = ("own", *a.__all__, *b.__all__)
        """,
        a="__all__ = ('A',)\nclass A: pass",
        b="__all__ = ('B',)\nclass B: pass",
    )
    assert (lib.A.__module__, lib.A.__qualname__) == ("lib.a", "A")
    assert sorted(lib.__all__) == ["A", "B", "own"]
    assert "lib.b" not in sys.modules


def test_classes_and_constants_are_made_once_and_only_on_demand(load):
    lib = load(
        __init__="""
            made = []
            class Base:
                made.append("Base")
            class Child(Base):
                made.append("Child")
            class Unused(Base):
                made.append("Unused")
            TABLE = made.append("TABLE")
        """
    )
    assert lib.made == []
    assert issubclass(lib.Child, lib.Base)
    assert lib.made == ["Base", "Child"]


def test_a_name_wins_over_the_submodule_that_shares_it(load):
    lib = load(__init__="from .state import state", state="state = 'the object'")
    importlib.import_module("lib.state")
    assert lib.state == "the object"


def test_local_names_keep_their_meaning(load):
    lib = load(
        __init__="""
            from .heavy import value
            def parameter(value=value): return value
            def local():
                value = "local"
                return (lambda: value)()
            def both(): return [value for value in [1]], value
            class Holder:
                value = value
                def read(self): return value
            def imported():
                from .heavy import other as value
                return value
        """,
        heavy="value, other = 7, 8",
    )
    assert (lib.parameter(), lib.parameter(1), lib.local()) == (7, 1, "local")
    assert lib.both() == ([1], 7)
    assert (lib.Holder.value, lib.Holder().read(), lib.imported(), lib.value) == (7, 7, 8, 7)


def test_a_failed_import_is_tried_again(load, tmp_path):
    lib = load(__init__="from .late import value\ndef use(): return value")
    with pytest.raises(ModuleNotFoundError):
        lib.use()
    (tmp_path / "lib" / "late.py").write_text("value = 7")
    importlib.invalidate_caches()
    assert lib.use() == 7


def test_a_choice_of_imports_and_an_unknown_name(load):
    lib = load(
        __init__="""
            try:
                from .absent import value
            except ImportError:
                from .heavy import value
        """,
        heavy="value = 7",
    )
    assert "lib.heavy" not in sys.modules
    assert lib.value == 7
    assert not hasattr(lib, "nothing")


def test_a_shortcut_that_no_longer_applies_fails_the_build():
    with pytest.raises(ValueError, match=r"bokeh\.model\.model no longer holds"):
        shortened("bokeh.model.model", b"class Model: ...")
