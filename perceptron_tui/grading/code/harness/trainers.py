"""Which of a student's functions and classes trains, and what each of its parameters is for."""

import inspect
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from dis import Instruction, get_instructions, hasjabs, hasjrel
from functools import cached_property
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any, NamedTuple

from .messages import UnclearError
from .stand_ins import Missing
from .vocabulary import (
    is_for_testing,
    is_named_as_helper,
    is_named_as_table,
    is_named_as_trainer,
    kind_of_value,
    role_of_parameter,
    variants_in,
)

_JUMPS = {*hasjabs, *hasjrel}
Variants = Sequence[str] | None  # See `Exercise.variants`.
_CHANGES_AN_ATTRIBUTE = re.compile(r"self\.(\w+)(?:\[.*\])? *(?:[-+]=|=.*self\.\1\b)")
_READS_A_FILE = {"read_csv", "read_excel", "loadtxt", "genfromtxt"}


class _SeveralError(UnclearError):
    """A class has several methods that may train."""


class Parameter(NamedTuple):
    name: str
    role: str | None
    default: Any
    is_positional_only: bool = False
    is_guessed: bool = False  # Its name could mean something else too.

    @property
    def is_required(self) -> bool:
        return self.default is inspect.Parameter.empty


@dataclass(frozen=True)
class TrainingCode:
    """A function, or a class with the name of the method that trains."""

    code: Callable[..., Any]
    method: str | None = None
    is_guessed: bool = False  # Only what the method does suggests that it trains, and not its name.

    @classmethod
    def of(cls, code: Callable[..., Any], variants: Variants) -> "TrainingCode":
        if not inspect.isclass(code):
            return cls(code)
        methods = [name for name in ("fit", "train") if callable(getattr(code, name, None))]
        named = [name for name in dir(code) if is_named_as_trainer(name) and not is_named_as_helper(name)]
        methods = methods or [name for name in named if callable(getattr(code, name)) and not name.startswith("_")]
        methods = methods or _methods_that_move_weights(code)
        # A class may train on one row with `train`, and on all of them with `fit`, or the other way round.
        used = {name for method in methods for name in _names_used_by(getattr(code, method)) if name != method}
        methods = [name for name in methods if name not in used]
        methods = [name for name in methods if _fits(name, variants)] or methods
        if len(methods) == 1 or methods == ["fit", "train"]:
            return cls(code, methods[0], is_guessed=not is_named_as_trainer(methods[0]))
        if any(map(is_named_as_trainer, methods)):
            names = " and ".join(f"{code.__name__}.{name}" for name in methods)
            raise _SeveralError(f"{names} could each be the training. Name the one to grade with --call")
        raise UnclearError(f"the class {code.__name__} has no fit or train. Name its method with --call CLASS.METHOD")

    @property
    def name(self) -> str:
        return str(getattr(self.code, "__name__", type(self.code).__name__))

    @property
    def called_name(self) -> str:
        return self.method or self.name

    @property
    def is_named_to_train(self) -> bool:
        return bool(self.method) or is_named_as_trainer(self.name)

    @property
    def function(self) -> Callable[..., Any]:
        return getattr(self.code, self.method) if self.method else self.code

    @cached_property
    def parameters(self) -> list[list[Parameter]]:
        """Those of the function, or else those of the constructor and those of the method."""
        if not self.method:
            return [_with_roles(_declared(self.code), may_take_rows=True)]
        declared = _declared(self.function)
        if inspect.isfunction(inspect.getattr_static(self.code, self.method)):
            declared = declared[1:]
        constructor = _with_roles(_declared(self.code), may_take_rows=False)
        has_labels = any(each.role == "labels" for each in constructor)
        method = _with_roles(declared, may_take_rows=not has_labels)
        if not any(each.role == "rows" for each in method):
            return [_with_roles(_declared(self.code), may_take_rows=True), method]
        if not has_labels:
            # In Perceptron(inputs).train(inputs, labels), the first is a number.
            constructor = [each._replace(role="features") if each.role == "rows" else each for each in constructor]
        return [constructor, method]

    def has(self, role: str) -> bool:
        return any(each.role == role for parameters in self.parameters for each in parameters)

    def sets(self, attribute: str) -> bool:
        """Whether any method sets the attribute. One that was not called may do so."""
        methods = (method for _, method in inspect.getmembers(self.code, inspect.isfunction))
        steps = (step for method in methods for step in _instructions(method))
        return any((step.opname, step.argval) == ("STORE_ATTR", attribute) for step in steps)

    def uses(self, other: "TrainingCode") -> bool:
        is_subclass = inspect.isclass(self.code) and other.code in self.code.__mro__
        return other != self and (is_subclass or other.name in _names_used_by(self.function))


def named_trainer(modules: list[ModuleType], call: str, variants: Variants) -> TrainingCode:
    """The function, class or method that --call names."""
    name, _, method = call.partition(".")
    found = [vars(module)[name] for module in modules if callable(vars(module).get(name))]
    own = [module for module in modules if name in _definitions(module)]
    if len(own) > 1:
        raise UnclearError(f"{_files(own)} each define {name}, so it is not plain which is the work")
    if not found:
        names = [name for module in modules for name in _definitions(module)]
        raise UnclearError(f"it does not define {name}. It defines {', '.join(names) or 'no function or class'}")
    code = vars(own[0])[name] if own else found[0]
    if isinstance(code, Missing):
        raise code.error
    if method and not (inspect.isclass(code) and callable(getattr(code, method, None))):
        raise UnclearError(f"{name} has no method {method}")
    return TrainingCode(code, method) if method else TrainingCode.of(code, variants)


def likely_trainers(modules: list[ModuleType], variants: Variants) -> list[TrainingCode]:
    """The one that takes the rows. There are several where one uses the others, and then that one comes first."""
    definitions = [(name, code) for module in modules for name, code in _definitions(module).items()]
    taking_rows = list(_taking_rows(definitions, variants))
    found = [each for each in taking_rows if _looks_like_training(each)]
    found = found or [each for each in taking_rows if each.has("labels") and not each.has("weights")]
    # A function that loads its own rows takes the name of a file.
    found = [each for each in found if _READS_A_FILE.isdisjoint(_names_used_by(each.function))] or found
    found = [each for each in found if _fits(each.name, variants)] or found
    inner = [each for each in found if any(other.uses(each) for other in found)]
    found = [each for each in found if each not in inner] or found
    found = [each for each in found if each.is_named_to_train or any(map(each.uses, inner))] or found
    found = [each for each in found if variants and variants_in(each.name)] or found
    if len(found) == 1:
        return found + [each for each in inner if each.is_named_to_train]

    if found:
        homes = [each for each in modules if any(trainer.code in _definitions(each).values() for trainer in found)]
        if len(homes) > 1:
            raise UnclearError(f"{_files(homes)} could each be the work. Name its function or class with --call")
        names = " and ".join(each.name for each in found)
        raise UnclearError(f"{names} each take the rows. Name the one to grade with --call")
    for name, code in (each for module in modules for each in vars(module).items()):
        if isinstance(code, Missing) and code.is_definition and not is_named_as_helper(name):
            raise code.error
    names = ", ".join(name for name, _ in definitions)
    others = f" It defines {names}, and --call names the one to grade." if names else ""
    raise UnclearError(
        f"no function or class in it takes the rows in a usual way.{others} "
        "For a script that has only its own rows, print the weights after each update and check them with --trace"
    )


def _methods_that_move_weights(code: type) -> list[str]:
    """These are the methods that add to or take from the weights, and the methods that call those."""
    methods = {name: each for name, each in vars(code).items() if inspect.isfunction(each) and name != "__init__"}
    moving = set()
    for name, method in methods.items():
        with suppress(OSError):
            changed = _CHANGES_AN_ATTRIBUTE.findall(inspect.getsource(method))
            if any(kind_of_value(attribute) == "weights" for attribute in changed):
                moving.add(name)
    return [name for name, method in methods.items() if name in moving or moving & _names_used_by(method)]


def _fits(name: str, variants: Variants) -> bool:
    """`pocket` is not the work in an exercise on the plain perceptron, if something else is."""
    return variants is None or variants_in(name) <= set(variants)


def _definitions(module: ModuleType) -> dict[str, Callable[..., Any]]:
    return {
        name: code
        for name, code in vars(module).items()
        if callable(code) and not isinstance(code, Missing) and getattr(code, "__module__", "") == module.__name__
    }


def _files(modules: list[ModuleType]) -> str:
    return " and ".join(Path(str(module.__file__)).name for module in modules)


def _taking_rows(definitions: list[tuple[str, Callable[..., Any]]], variants: Variants) -> Iterator[TrainingCode]:
    for code in dict.fromkeys(code for name, code in definitions if not is_named_as_helper(name)):
        try:
            trainer = TrainingCode.of(code, variants)
        except _SeveralError:
            raise
        except UnclearError:
            continue
        if trainer.has("rows"):
            yield trainer


def _looks_like_training(trainer: TrainingCode) -> bool:
    if trainer.method:
        return True
    parameters = trainer.parameters[0]
    has_table = any(each.role == "rows" and is_named_as_table(each.name) for each in parameters)
    has_loop = any(step.opcode in _JUMPS and step.argval < step.offset for step in _instructions(trainer.code))
    if is_named_as_trainer(trainer.name):
        # A function such as perceptron(x, w, b) only predicts.
        return trainer.has("labels") or has_table or (has_loop and not trainer.has("weights"))
    return has_loop and (trainer.has("labels") or has_table) and not trainer.has("weights")


def _instructions(function: Callable[..., Any]) -> list[Instruction]:
    code = getattr(inspect.unwrap(function), "__code__", None)
    return list(get_instructions(code)) if code else []


def _names_used_by(function: Callable[..., Any]) -> set[str]:
    def names_in(code: CodeType) -> set[str]:
        return set(code.co_names).union(*(names_in(each) for each in code.co_consts if isinstance(each, CodeType)))

    code = getattr(inspect.unwrap(function), "__code__", None)
    return names_in(code) if code else set()


def _declared(code: Callable[..., Any]) -> list[inspect.Parameter]:
    try:
        declared = inspect.signature(code).parameters.values()
    except (ValueError, TypeError):
        return []
    return [each for each in declared if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)]


def _role_by_name(parameter: inspect.Parameter) -> str | None:
    """A parameter whose default is a number or text, such as `target_error=0.1`, takes neither rows nor labels."""
    role = role_of_parameter(parameter.name)
    return None if role in ("rows", "labels") and isinstance(parameter.default, int | float | str) else role


def _with_roles(declared: list[inspect.Parameter], may_take_rows: bool) -> list[Parameter]:
    """Names decide. Where they do not, the rows come first and their labels second."""
    roles = list(map(_role_by_name, declared))
    parameters: list[Parameter] = []
    for each, role in zip(declared, roles, strict=True):
        is_required, letter, is_guessed = each.default is each.empty, each.name.lower(), False
        taken = [earlier.role for earlier in parameters]
        lacks_labels = taken[-1:] == ["rows"] and "labels" not in roles and is_required
        if role in ("rows", "labels") and (role in taken or is_for_testing(each.name)):
            role = f"test {role}" if is_for_testing(each.name) else None
        elif role is None and is_for_testing(each.name):
            role = "test rows"
        elif role is None and may_take_rows and is_required and not taken and "rows" not in roles:
            role = "rows"
        elif lacks_labels and ((role is None and letter != "n") or (letter == "b" and "weights" not in roles)):
            role, is_guessed = "labels", is_named_as_table(parameters[-1].name) and letter != "t"
        elif role is None and letter in ("n", "d", "t"):
            counts_features = letter == "d" or (letter == "n" and not may_take_rows)
            role, is_guessed = "features" if counts_features else "epochs", not counts_features
        parameters.append(Parameter(each.name, role, each.default, each.kind is each.POSITIONAL_ONLY, is_guessed))
    return parameters
