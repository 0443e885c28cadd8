"""The run-time half of `deferring`: a module that runs a statement when its name is first used."""

import sys
from collections.abc import Callable
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType

Statement = Callable[[], None]


class _Package(ModuleType):
    def __setattr__(self, name: str, value: object) -> None:
        # Importing a submodule binds its name here, which must not hide `from .state import state`.
        if not (isinstance(value, ModuleType) and name in self.__waiting__):
            super().__setattr__(name, value)


def prepare(module_name: str) -> Callable[[list[str]], Callable[[Statement], None]]:
    """Give a module `__getattr__` and `__module_self__`; return its decorator for statements."""
    module = sys.modules[module_name]
    namespace = vars(module)
    is_package = "__path__" in namespace
    waiting: dict[str, Statement] = {}

    def resolve(name: str) -> object:
        if name not in waiting:
            # A submodule may be used on the strength of an import that has now been put off.
            if is_package and find_spec(f"{module_name}.{name}"):
                return import_module(f"{module_name}.{name}")
            raise AttributeError(f"module {module_name!r} has no attribute {name!r}")
        statement = waiting.pop(name)
        try:
            statement()
        except BaseException:
            waiting[name] = statement
            raise
        return getattr(module, name)

    namespace.update(__getattr__=resolve, __module_self__=module, __waiting__=waiting)
    if is_package:
        module.__class__ = _Package
    return lambda names: lambda statement: waiting.update(dict.fromkeys(names, statement))
