"""Running a script that was written for Python 2. Division and the like may differ, so this can never fail the work."""

import ast
import re
from functools import reduce
from typing import Any

_OWN_NAMES = {"xrange": range, "raw_input": input, "unicode": str, "long": int}
# A print statement becomes an assignment, since that is valid however its values go on over further lines.
_REWRITES = {
    r"(?m)(^|[:;])([ \t]*)print\b(?![ \t]*(?:[(=.]|$))[ \t]*(?:>>)?": r"\1\2_ = ",
    r"(?m)^([ \t]*except [\w.]+) *, *(\w+) *:": r"\1 as \2:",
    r"(?m)^([ \t]*raise \w+) *, *(.+)$": r"\1(\2)",
    r"<>": "!=",
}
_ONLY_IN_PYTHON_3 = (ast.JoinedStr, ast.MatMult, ast.AnnAssign, ast.NamedExpr, ast.Nonlocal)


def parsed_as_python_2(source: str) -> ast.Module | None:
    """None where it is no Python 2. A print statement beside an f-string is only a mistake."""
    for pattern, replacement in _REWRITES.items():
        source = re.sub(pattern, replacement, source)
    try:
        tree = ast.parse(source.expandtabs())
    except SyntaxError:
        return None
    return None if _needs_python_3(tree) else tree


def uses_names_of_python_2(tree: ast.Module) -> bool:
    names = [node for node in ast.walk(tree) if isinstance(node, ast.Name) and node.id in ("xrange", "raw_input")]
    return bool(names) and all(isinstance(each.ctx, ast.Load) for each in names) and not _needs_python_3(tree)


def builtins_of_python_2() -> dict[str, Any]:
    def giving_a_list(function: Any) -> Any:
        return lambda *arguments: list(function(*arguments))

    return _OWN_NAMES | {"reduce": reduce} | {each.__name__: giving_a_list(each) for each in (range, zip, map, filter)}


def _needs_python_3(tree: ast.Module) -> bool:
    return any(isinstance(node, _ONLY_IN_PYTHON_3) for node in ast.walk(tree))
