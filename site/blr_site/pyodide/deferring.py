"""Rewrite a library module so that imports, classes and constants cost nothing until used.

This is PEP 810's lazy import, applied while compiling and extended to classes and CONSTANTS.
A top-level

    from .plots import Plot

moves into a function that the module's `__getattr__` runs on demand, and each use of `Plot`
becomes `__module_self__.Plot`. A name that two top-level statements bind is left alone.
"""

import ast
from collections import Counter
from collections.abc import Callable, Iterator
from importlib.util import resolve_name

Sources = Callable[[str], tuple[ast.Module, str]]
"""Gives a module's syntax tree, and the package that its relative imports start from."""

# Dataclasses look for ClassVar and the like straight in the module's dictionary.
_EAGER = {"__future__", "typing", "dataclasses"}
_Scope = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
_CHOICE_OF_IMPORTS = (ast.If, ast.Try, ast.Import, ast.ImportFrom, ast.Pass)
_PREAMBLE = "__defer__ = __import__('blr_site.pyodide.deferred', fromlist=['_']).prepare(__name__)"


def defer(name: str, sources: Sources) -> ast.Module:
    """Return the syntax tree of the module `name`, with its imports and classes deferred."""
    tree, package = sources(name)
    body = [part for node in tree.body for part in _one_name_each(node, package, sources)]
    futures = [i for i, node in enumerate(body) if getattr(node, "module", "") == "__future__"]
    start = futures[-1] + 1 if futures else int(ast.get_docstring(tree) is not None)
    hoisting = _Hoisting()
    body = [*map(hoisting.visit, body)]
    body[start:start] = hoisting.imports
    bindings = Counter(bound for node in body for bound in _bindings(node))
    bindings.update(
        n for node in ast.walk(tree) if isinstance(node, ast.Global) for n in node.names
    )
    if bindings["__getattr__"]:
        return sources(name)[0]  # It has ideas of its own about missing names.
    deferred = {
        node: names
        for node in body
        if (names := _deferrable(node)) and all(bindings[n] == names.count(n) for n in names)
    }
    uses = _Uses({name for names in deferred.values() for name in names})
    for index, node in enumerate(body):
        if _is_all(node) and any(isinstance(part, ast.Starred) for part in ast.walk(node)):
            body[index] = ast.parse(f"__all__ = {_exports(name, sources)}").body[0]
        elif node in deferred:
            body[index] = _wrapped(uses.visit(node), deferred[node])
        else:
            body[index] = uses.visit(node)
    body[start:start] = ast.parse(_PREAMBLE).body
    return ast.Module(body, [])


def _one_name_each(node: ast.stmt, package: str, sources: Sources) -> Iterator[ast.stmt]:
    """Split an import into one statement for each name, and drop what only type checkers read."""
    if isinstance(node, ast.If) and _is_named(node.test, "TYPE_CHECKING"):
        yield from node.orelse
    elif isinstance(node, ast.Import):
        yield from (ast.copy_location(ast.Import([alias]), node) for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        aliases = node.names
        if aliases[0].name == "*":
            exports = _exports(_origin(node, package), sources)
            aliases = [ast.copy_location(ast.alias(name), node) for name in exports]
        for alias in aliases:
            yield ast.copy_location(ast.ImportFrom(node.module, [alias], node.level), node)
    else:
        yield node


def _is_named(node: ast.expr, name: str) -> bool:
    return name in (getattr(node, "id", None), getattr(node, "attr", None))


def _origin(node: ast.ImportFrom, package: str) -> str:
    return resolve_name("." * node.level + (node.module or ""), package)


def _is_all(node: ast.stmt) -> bool:
    return isinstance(node, ast.Assign) and _is_named(node.targets[0], "__all__")


def _exports(name: str, sources: Sources) -> list[str]:
    """A module's `__all__`, which may hold `*submodule.__all__`, found without running it."""
    tree, _ = sources(name)
    declaration = next(filter(_is_all, tree.body), None)
    if declaration is None:
        raise ValueError(f"Cannot defer `from {name} import *`: it has no __all__.")
    exports = []
    for node in ast.walk(declaration):
        match node:
            case ast.Constant(value=str(export)):
                exports.append(export)
            case ast.Attribute(value=ast.Name(id=submodule), attr="__all__"):
                exports += _exports(f"{name}.{submodule}", sources)
    return list(dict.fromkeys(exports))


def _same_scope(statement: ast.stmt) -> Iterator[ast.AST]:
    """Like `ast.walk`, but not into the bodies of functions and classes."""
    nodes: list[ast.AST] = [statement]
    for node in nodes:
        yield node
        if isinstance(node, _Scope):
            nodes += [
                child for child in ast.iter_child_nodes(node) if not isinstance(child, ast.stmt)
            ]
        else:
            nodes += ast.iter_child_nodes(node)


def _bindings(statement: ast.stmt) -> Iterator[str]:
    """The names that a statement binds or deletes, its lambdas' and comprehensions' too."""
    for node in _same_scope(statement):
        if isinstance(node, ast.Name):
            if not isinstance(node.ctx, ast.Load):
                yield node.id
        elif isinstance(node, ast.alias):
            yield node.asname or node.name.partition(".")[0]
        elif isinstance(node, ast.Lambda):
            yield from _parameters(node)
        elif name := getattr(node, "name", None) or getattr(node, "rest", None):
            yield name


def _parameters(node: ast.Lambda | ast.FunctionDef | ast.AsyncFunctionDef) -> set[str]:
    return {child.arg for child in ast.iter_child_nodes(node.args) if isinstance(child, ast.arg)}


def _deferrable(node: ast.stmt) -> list[str]:
    """The names that a statement exists only to bind; none for what must run at once."""
    match node:
        case ast.ImportFrom(module=module) | ast.Import(names=[ast.alias(name=module)]):
            return [] if module in _EAGER else list(_bindings(node))
        case ast.ClassDef(name=name):
            return [name]
        case ast.Assign(targets=[ast.Name(id=name)], value=ast.Call()) if name.isupper():
            return [name]
        case ast.If() | ast.Try():
            inside = [part for part in ast.walk(node) if isinstance(part, ast.stmt)]
            if all(isinstance(part, _CHOICE_OF_IMPORTS) for part in inside):
                return list(_bindings(node))
    return []


def _wrapped(statement: ast.stmt, names: list[str]) -> ast.stmt:
    text = f"@__defer__({names})\ndef __deferred__(): global {', '.join(names)}"
    (function,) = ast.parse(text).body
    assert isinstance(function, ast.FunctionDef)
    function.body.append(statement)
    return function


class _Hoisting(ast.NodeTransformer):
    """Move `from a import b` out of functions, where it costs a search on every call."""

    def __init__(self) -> None:
        self.imports: list[ast.stmt] = []

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.stmt:
        node.body = [part for statement in node.body for part in self._lookups(statement)]
        return node

    def _lookups(self, node: ast.stmt) -> Iterator[ast.stmt]:
        if not isinstance(node, ast.ImportFrom) or node.module in _EAGER:
            yield node
            return
        for alias in node.names:
            local, alias.asname = alias.asname or alias.name, f"_hoisted_{len(self.imports)}"
            self.imports.append(
                ast.copy_location(ast.ImportFrom(node.module, [alias], node.level), node)
            )
            yield ast.increment_lineno(
                ast.parse(f"{local} = {alias.asname}").body[0], node.lineno - 1
            )


class _Uses(ast.NodeTransformer):
    def __init__(self, names: set[str]) -> None:
        self.names = names

    def visit_Name(self, node: ast.Name) -> ast.expr:
        if node.id not in self.names or not isinstance(node.ctx, ast.Load):
            return node
        module = ast.copy_location(ast.Name("__module_self__", ast.Load()), node)
        return ast.copy_location(ast.Attribute(module, node.id, ast.Load()), node)

    def visit_FunctionDef(self, node: _Scope) -> ast.stmt:
        if any(_is_named(decorator, "overload") for decorator in node.decorator_list):
            return ast.Pass(lineno=node.lineno, col_offset=0)
        body, node.body = node.body, []
        self.generic_visit(node)  # Decorators, defaults and bases belong to the scope outside.
        is_class = isinstance(node, ast.ClassDef)
        names = self.names if isinstance(node, ast.ClassDef) else self.names - _parameters(node)
        # A name that is both bound and read here may mean either thing. It is resolved on entry,
        # and then left to Python's own rules.
        unclear = names.intersection(name for statement in body for name in _bindings(statement))
        if unclear:
            parts = (
                p for statement in body for p in (_same_scope if is_class else ast.walk)(statement)
            )
            unclear &= {
                p.id for p in parts if isinstance(p, ast.Name) and isinstance(p.ctx, ast.Load)
            }
        inner = _Uses(names - unclear if unclear else names)
        node.body = [ast.parse(f"__module_self__.{name}").body[0] for name in sorted(unclear)]
        node.body += map(inner.visit, body)
        return node

    visit_AsyncFunctionDef = visit_ClassDef = visit_FunctionDef
