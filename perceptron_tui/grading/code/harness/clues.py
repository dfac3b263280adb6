"""What the part of a script that is not run shows about how its training is meant to be called."""

import ast
import re
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any

from .vocabulary import is_named_as_prediction, is_named_as_preparing_data, role_of_parameter

NOT_KNOWN = object()
USES_A_FILE = re.compile(r"load|save|dump|genfrom|recfrom|file|memmap|open|read|write", re.IGNORECASE)

_ONE = r"(?:1|1\.0)"
_JOINS_COLUMNS = {"hstack", "column_stack", "c_", "concatenate", "append"}
# Each of these matches a whole expression or assignment, as `ast.unparse` writes it.
_ADDS_A_ONE = re.compile(
    "|".join(
        [
            rf"\[{_ONE}\] \+ [a-zA-Z].*|[a-zA-Z][^=]* \+ \[{_ONE}\]",  # [1] + row
            rf"\[{_ONE}, (?:\*\w.*|[a-zA-Z][^,]*, [a-zA-Z].*)\]",  # [1, x1, x2]
            rf"\w+\['(?i:x_?0|bias|ones?|intercept|const\w*)'\] = (?:{_ONE}|\w+\.ones\(.*)",  # frame['x0'] = 1
            rf"\{{.*'(?i:x_?0|ones)': {_ONE}\b.*",
            rf"\w+\[:, (?:0|-1)\] = {_ONE}",
            rf".*\.insert\((?:.*, )?(?:values?=)?{_ONE}(?:, (?:axis=)?1)?\)",
            rf"'{_ONE}(?: |,|\\t)' \+ .*",  # It is put before each line of a file.
            r"(?:\w+\.)*(?:add_constant|add_dummy_feature)\(.*",
        ]
    )
)
_MIGHT_ADD_A_ONE = re.compile(r"ones|full|stack|concat|c_\[|insert|pad|augment|bias|intercept|append\(-?1(?:\.0)?\)")
_MAKES_LABELS = re.compile(
    r"where\(|\.map\(|\.replace\(|[=<>].*\)\.astype\(|fit_transform\(|\* 2 - 1|2 \* .* - 1| if .* else "
)


class Clues:
    """The statements are those of all of a student's files."""

    def __init__(self, statements: Iterable[ast.stmt] = ()) -> None:
        self._statements = list(statements)

    @cached_property
    def adds_ones(self) -> bool:
        """Whether it puts a column of ones beside some rows, which is the input of a bias."""
        return any(map(_joins_ones, self._nodes)) or self._fills_in_ones()

    def calls(self, function: str) -> bool:
        return function in self._calls

    def shows_rows_for(self, function: str) -> bool:
        """Whether it calls the function and reads no file, so that it makes the rows itself."""
        return self.calls(function) and not any(map(USES_A_FILE.search, self._calls))

    def passes_no_ones_to(self, function: str) -> bool:
        """Whether it makes the rows itself, with nothing that could be a column of ones."""
        return self.shows_rows_for(function) and not (self._might_add_ones or self.adds_ones)

    @cached_property
    def _might_add_ones(self) -> bool:
        in_a_statement = any(_MIGHT_ADD_A_ONE.search(ast.unparse(each)) for each in self._statements)
        return in_a_statement or any(map(_has_a_one_at_an_end, self._nodes))

    @cached_property
    def makes_labels(self) -> bool:
        """Whether it works out labels of its own from those of the data, as in `y = np.where(y == 0, -1, 1)`."""
        # The training has labels of its own too, such as a prediction that it calls y.
        outside = [
            each
            for each in self._statements
            if not isinstance(each, ast.ClassDef | ast.FunctionDef) or is_named_as_preparing_data(each.name)
        ]
        for node in (node for statement in outside for node in ast.walk(statement) if isinstance(node, ast.Assign)):
            name, _, index = ast.unparse(node.targets[0]).partition("[")
            is_relabelling = f"{name} ==" in index or _MAKES_LABELS.search(ast.unparse(node.value))
            if is_relabelling and role_of_parameter(name) == "labels" and not is_named_as_prediction(name):
                return True
        return False

    def calls_in_a_loop(self, function: str) -> bool:
        return function in self._called_in_loops

    def argument(self, function: str, place: int, name: str, variables: Mapping[str, Any], default: Any) -> Any:
        """What the script passes for a parameter, or `default` if it passes nothing.

        It is `NOT_KNOWN` unless it is written out, or is one of the `variables`.
        """
        for call in reversed(self._calls.get(function, [])):
            for node in [*call.args[place : place + 1], *(each.value for each in call.keywords if each.arg == name)]:
                try:
                    if isinstance(node, ast.Lambda):
                        return eval(ast.unparse(node), dict(variables))
                    return variables[node.id] if isinstance(node, ast.Name) else ast.literal_eval(node)
                except (KeyError, ValueError, TypeError):
                    default = NOT_KNOWN
        return default

    @cached_property
    def _nodes(self) -> list[ast.AST]:
        return [node for statement in self._statements for node in ast.walk(statement)]

    @cached_property
    def _calls(self) -> dict[str, list[ast.Call]]:
        calls: dict[str, list[ast.Call]] = {}
        for node in self._nodes:
            if isinstance(node, ast.Call):
                calls.setdefault(_called_name(node), []).append(node)
        return calls

    @cached_property
    def _called_in_loops(self) -> set[str]:
        loops = [node for node in self._nodes if isinstance(node, ast.For | ast.While)]
        return {_called_name(node) for loop in loops for node in ast.walk(loop) if isinstance(node, ast.Call)}

    def _fills_in_ones(self) -> bool:
        """Whether it makes a table of ones, and then writes the rows into all of its columns but one."""
        assignments = "\n".join(ast.unparse(node) for node in self._nodes if isinstance(node, ast.Assign))
        return bool(re.search(r"(?ms)^(\w+) = [\w.]*ones\(.*^\1\[:, (?:1:|0?:-?\w+)\] = ", assignments))


def _called_name(call: ast.Call) -> str:
    return ast.unparse(call.func).rpartition(".")[2]


def _joins_ones(node: ast.AST) -> bool:
    if isinstance(node, ast.List) and _has_column_of_ones(node):
        return True
    if not isinstance(node, ast.Call | ast.Subscript | ast.BinOp | ast.List | ast.Dict | ast.Assign):
        return False
    text = ast.unparse(node)
    if _ADDS_A_ONE.fullmatch(text):
        return True
    name = re.split(r"[(\[]", text)[0].rpartition(".")[2]
    # Labels are often made by joining ones with zeros, or with more ones.
    is_by_column = name in ("hstack", "column_stack", "c_") or text.endswith(("axis=1)", "axis=-1)", ", 1)"))
    return name in _JOINS_COLUMNS and is_by_column and re.findall(r"\b(ones|zeros|full)\(", text) == ["ones"]


def _has_a_one_at_an_end(node: ast.AST) -> bool:
    """Whether the node is like `(x1, x2, 1)` or `[-1, *row]`. A pair is a row and its label."""
    if not isinstance(node, ast.List | ast.Tuple) or not any(isinstance(each, ast.Name) for each in ast.walk(node)):
        return False
    is_row = len(node.elts) > 2 or any(isinstance(each, ast.Starred) for each in node.elts)
    return is_row and any(re.fullmatch(f"-?{_ONE}", ast.unparse(node.elts[end])) for end in (0, -1))


def _has_column_of_ones(table: ast.List) -> bool:
    """Whether the list is like `[[1, 2, 3], [1, 0, 4], [1, 5, 5]]`."""
    # In a pair of a row and its label, the row is first.
    items = [
        each.elts[0] if isinstance(each, ast.Tuple | ast.List) and len(each.elts) == 2 else each for each in table.elts
    ]
    items = [each.args[0] if isinstance(each, ast.Call) and each.args else each for each in items]  # array([1, 2, 3])
    rows = [each.elts for each in items if isinstance(each, ast.List | ast.Tuple) and len(each.elts) > 2]
    ends = ({ast.unparse(row[end]) for row in rows} for end in (0, -1))
    return len(rows) == len(items) > 2 and any(column in ({"1"}, {"1.0"}, {"-1"}) for column in ends)
