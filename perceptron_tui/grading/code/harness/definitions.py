"""Running only the imports, functions, classes and constants of a script or notebook."""

import __future__

import ast
import json
import linecache
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from copy import copy
from functools import cached_property
from pathlib import Path
from types import ModuleType, SimpleNamespace
from typing import Any

from .clues import USES_A_FILE
from .messages import UnclearError
from .python2 import builtins_of_python_2, parsed_as_python_2, uses_names_of_python_2
from .stand_ins import LateImport, Missing, stand_in_for
from .vocabulary import is_named_as_drawing

_MAGIC = re.compile(r"^([ \t]*)(?:[%!]\w.*|\w+ *= *[%!].*|\?.*|[\w.]+\?\??|(?:pip3?|conda) install .*)$", re.MULTILINE)
# A constant may call these, unless the call reads or writes a file.
_PURE_PACKAGES = {"numpy", "math", "random", "collections", "fractions", "decimal", "typing", "functools", "logging"}
_PURE_BUILTINS = {"abs", "bool", "dict", "float", "int", "len", "list", "max", "min", "range", "round", "set", "str"}
_PURE_BUILTINS |= {"enumerate", "object", "sorted", "sum", "tuple", "zip"}


class Script:
    """A Python file or a notebook. A cell that is not Python is left out, as it would be in Jupyter."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.statements: list[ast.stmt] = []
        self.syntax_error: SyntaxError | None = None
        self.skipped_names: set[str] = set()  # Those that only a statement that is not run would define.
        self.is_python_2 = False
        lines: list[str] = []
        for cell in _cells_of(path):
            self.statements += ast.increment_lineno(self._parsed(cell), len(lines)).body
            lines += [f"{line}\n" for line in cell.split("\n")]
        self.is_python_2 |= uses_names_of_python_2(ast.Module(self.statements, []))
        _empty_drawing_functions(self.statements)
        # With this, `inspect` finds the source of a notebook's functions too.
        linecache.cache[str(path)] = (0, None, lines, str(path))

    def load(self) -> ModuleType:
        """A new module each time, so that nothing is left over from an earlier call."""
        module = ModuleType(self.path.stem if self.path.stem not in sys.stdlib_module_names else "work")
        module.__file__ = str(self.path)
        sys.modules[module.__name__] = module
        names, pure = vars(module), set(_PURE_BUILTINS)
        if self.is_python_2:
            names |= builtins_of_python_2()
        for statement in _top_level(self.statements):
            if isinstance(statement, ast.Import | ast.ImportFrom):
                self._import(statement, names, pure)
            elif isinstance(statement, ast.FunctionDef | ast.ClassDef):
                pure.discard(statement.name)
                if error := self._run(statement, names):
                    names[statement.name] = Missing(error, is_definition=True)
            elif _is_constant(statement, pure) and not self._run(statement, names):
                pure |= _names_in(statement, ast.Store)
            elif isinstance(statement, ast.Try):
                self._run(statement, names)
            else:
                self.skipped_names |= _names_in(statement, ast.Store)
        return module

    def _parsed(self, cell: str) -> ast.Module:
        with suppress(SyntaxError):
            return ast.parse(cell)
        cell = _MAGIC.sub(r"\1pass", re.sub(r"(?m)^%%", "%", cell))
        try:
            return ast.parse(cell, str(self.path))
        except SyntaxError as error:
            if tree := parsed_as_python_2(cell):
                self.is_python_2 = True
                return tree
            self.syntax_error = self.syntax_error or error
            return ast.Module([], [])

    def _run(self, statement: ast.stmt, names: dict[str, Any]) -> Exception | None:
        """Annotations are not evaluated, since they may name what is missing."""
        try:
            exec(compile(ast.Module([statement], []), self.path, "exec", __future__.annotations.compiler_flag), names)
        except Exception as error:
            return error
        return None

    def _import(self, statement: ast.Import | ast.ImportFrom, names: dict[str, Any], pure: set[str]) -> None:
        for alias in statement.names:
            module = alias.name if isinstance(statement, ast.Import) else statement.module or ""
            package = module.partition(".")[0]
            name, before = alias.asname or alias.name.partition(".")[0], set(names)
            if getattr(names.get(name), "__dict__", {}).get("__module__") == names["__name__"]:
                continue  # scikit-learn's Perceptron, imported for a comparison, must not replace the student's.
            if (own := self._from_own_files(statement, alias)) is not None:
                names |= own
            elif stand_in := stand_in_for(package, alias.name):
                names[name] = stand_in
            elif isinstance(statement, ast.Import) and package not in _PURE_PACKAGES:
                names[name] = LateImport(module, module if alias.asname else package)
            elif name == "*" or package in _PURE_PACKAGES or name in self._used_names:
                single = copy(statement)
                single.names = [alias]
                if error := self._run(single, names):
                    names[name] = Missing(error)
                    self.skipped_names.add(name)
            if package in _PURE_PACKAGES or package == "pylab":
                pure |= {name} | (set(names) - before)

    def _from_own_files(self, statement: ast.Import | ast.ImportFrom, alias: ast.alias) -> dict[str, Any] | None:
        """The names that an import of one of the student's files defines. An ordinary import would run all of it."""
        name, source = alias.asname or alias.name, getattr(statement, "module", None)
        if source and (module := self._own_module(source)):
            wanted = {each: each for each in vars(module) if each[0] != "_"} if name == "*" else {name: alias.name}
            missing = Missing(ImportError(f"{source} has no {alias.name} among its definitions and constants"))
            return {bound: getattr(module, each, missing) for bound, each in wanted.items()}
        value: Any = self._own_module(f"{source}.{alias.name}" if source else alias.name)
        if not value:
            return None
        first, *rest = name.split(".")
        for part in reversed(rest):
            value = SimpleNamespace(**{part: value})
        return {first: value}

    def _own_module(self, name: str) -> ModuleType | None:
        """It lies beside this file, in a folder there, or in the package that this file is in."""
        relative = f"{name.replace('.', '/')}.py"
        for folder in [self.path.parent, self.path.parent.parent] if "." in name else [self.path.parent]:
            path = folder / relative
            if path != self.path and path.is_file():
                loaded = sys.modules.get(path.stem)
                if getattr(loaded, "__file__", None) == str(path):
                    return loaded
                script = Script(path)
                return None if script.syntax_error else script.load()
        return None

    @cached_property
    def _used_names(self) -> set[str]:
        """A package such as scikit-learn takes a second to import, and mostly serves the part that is not run."""
        kept = (ast.FunctionDef, ast.ClassDef)
        used = [_names_in(each, ast.Load) for each in _top_level(self.statements) if isinstance(each, kept)]
        return set().union(*used)


def _cells_of(path: Path) -> list[str]:
    """The encoding matters only to comments and messages, so a wrong byte is replaced."""
    text = path.read_text(encoding="utf-8-sig", errors="replace")
    if "\0" in text:
        raise UnclearError(f"{path.name} is not UTF-8 text")
    if path.suffix.lower() != ".ipynb":
        return [text]
    try:
        cells = ["".join(cell["source"]) for cell in json.loads(text)["cells"] if cell["cell_type"] == "code"]
    except (ValueError, LookupError, TypeError):
        raise UnclearError(f"{path.name} cannot be read as a notebook. Save it again from Jupyter") from None
    return [cell for cell in cells if not re.match(r"\s*%%(?!time|capture|writefile)", cell)]


def _empty_drawing_functions(statements: list[ast.stmt]) -> None:
    """A function that only plots would compute with what the stand-in for matplotlib returns, and fail."""
    for node in ast.walk(ast.Module(statements, [])):
        if isinstance(node, ast.FunctionDef) and is_named_as_drawing(node.name):
            returns = any(isinstance(each, ast.Return | ast.Yield) and each.value for each in ast.walk(node))
            if not returns and _names_in(node, ast.Load) & {"plt", "ax", "pylab", "pyplot", "sns"}:
                node.body = [ast.copy_location(ast.Pass(), node.body[0])]


def _top_level(statements: list[ast.stmt]) -> Iterator[ast.stmt]:
    """The statements, and those under `if __name__ == "__main__"`, where constants often stand."""
    for statement in statements:
        is_main = isinstance(statement, ast.If) and "__name__" in _names_in(statement.test, ast.Load)
        if isinstance(statement, ast.If | ast.Try) and (is_main or _is_ordinary_try(statement)):
            yield from _top_level(statement.body)
        else:
            yield statement


def _is_ordinary_try(statement: ast.stmt) -> bool:
    """The other kind of `try` only chooses between imports, and is run whole."""
    nodes = list(ast.walk(statement))
    has_import = any(isinstance(node, ast.Import | ast.ImportFrom) for node in nodes)
    does_more = any(isinstance(node, ast.Call | ast.While) for node in nodes)
    return isinstance(statement, ast.Try) and (does_more or not has_import)


def _is_constant(statement: ast.stmt, pure: set[str]) -> bool:
    """Whether it is an assignment whose calls only compute a value."""
    if not isinstance(statement, ast.Assign | ast.AnnAssign):
        return False
    if isinstance(statement.value, ast.Lambda):
        return True
    called = [ast.unparse(node.func) for node in ast.walk(statement) if isinstance(node, ast.Call)]
    return all(re.split(r"\W", name)[0] in pure and not USES_A_FILE.search(name) for name in called)


def _names_in(tree: ast.AST, context: type[ast.expr_context]) -> set[str]:
    return {node.id for node in ast.walk(tree) if isinstance(node, ast.Name) and isinstance(node.ctx, context)}
