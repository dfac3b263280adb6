"""Finding the weights and the bias in what a call returned, or in the attributes of an object."""

import ast
import inspect
import textwrap
from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache
from itertools import product
from numbers import Real
from typing import Any, NamedTuple

from .messages import AnswerReading, Exercise, Layers
from .vocabulary import kind_of_value, role_of_parameter

_MOST_ITEMS = 20  # A longer list of unequal items is a record of the run.
_WEIGHT_KINDS = ("weights", "theta", "alphas")


class Array(NamedTuple):
    """Numbers under a name. The shape leaves out every axis of length 1, so a single number has none."""

    name: str
    kind: str
    shape: tuple[int, ...]
    values: list[float]


def returned_values(returned: Any, function: Callable[..., Any]) -> Iterator[tuple[str, Any]]:
    """Each value is named as in the function's `return`."""
    is_several = type(returned) is tuple or (type(returned) is list and not _numbers_in(returned))
    values = list(returned)[:_MOST_ITEMS] if is_several else [returned]
    return zip(_returned_names(function, len(values)), values, strict=True)


def returned_arrays(returned: Any, function: Callable[..., Any]) -> list[Array]:
    return [array for name, value in returned_values(returned, function) for array in _arrays_in(name, value)]


def named_arrays(holder: Mapping[str, Any]) -> list[Array]:
    """Of attributes or variables, only those that have a usual name count."""
    usual = [name for name in holder if kind_of_value(name) not in ("other", "unknown", "history")]
    return [array for name in usual for array in _arrays_in(name, holder[name], depth=1)]


def object_arrays(instance: object) -> list[Array]:
    """Beside a vector of weights, a number under an unknown name may be the bias."""
    attributes = _attributes_of(instance)
    arrays = named_arrays(attributes)
    if not any(each.shape and each.kind in _WEIGHT_KINDS for each in arrays):
        return arrays
    unknown = [name for name in attributes if kind_of_value(name) == "unknown" and not role_of_parameter(name)]
    return arrays + [each for name in unknown for each in _arrays_in(name, attributes[name], 0) if not each.shape]


def _attributes_of(instance: object) -> dict[str, Any]:
    """Properties and slots count too. One that fails is left out."""
    attributes = dict(getattr(instance, "__dict__", {}))
    for name in dir(instance):
        if name not in attributes and not name.startswith("__") and kind_of_value(name) not in ("other", "unknown"):
            try:
                attributes[name] = getattr(instance, name)
            except Exception:
                continue
    return attributes


def readings_of(arrays: list[Array], exercise: Exercise, has_ones: bool) -> list[AnswerReading]:
    """Every way to take the arrays as a whole answer. Rows that have a column of ones leave no other bias."""
    arrays = _with_single_weights_joined(arrays)
    readings = []
    for form, layers in enumerate(exercise.forms):
        if len(layers) > 1:
            found = _network_readings(arrays, layers, exercise)
        else:
            found = _readings(arrays, layers, exercise, has_ones)
        readings += [each._replace(name=f"{each.name}, form {form}", form=form) for each in found]
    return [each for each in readings if not (each.guess or each.lacks_bias)] or readings


def _readings(arrays: list[Array], layers: Layers, exercise: Exercise, has_ones: bool) -> Iterator[AnswerReading]:
    [(units, width)] = layers
    candidates = [each for each in arrays if each.shape or width == 1]
    named = [each for each in candidates if each.kind in _WEIGHT_KINDS and _fits(each, units, width)]
    unnamed = [each for each in candidates if each.kind == "unknown" and _fits(each, units, width)]
    for weights in named or unnamed:
        others = [each for each in arrays if each is not weights and len(each.values) == units]
        biases = [each for each in others if each.kind in ("bias", "threshold", "theta", "weights")]
        if not has_ones:
            for bias in biases or [each for each in others if each.kind == "unknown"]:
                yield from _with_biases([weights], [bias], layers)
        if not (has_ones and biases):
            yield from _with_biases_inside([weights], layers, exercise)
        if not (biases or has_ones):
            zeros = [0.0] * units if exercise.needs_bias else []
            for how, rows in _unit_rows([weights], layers, extra=0):
                numbers = [number for row in rows for number in row] + zeros
                yield AnswerReading(f"{weights.name}{how}", 0, numbers, lacks_bias=exercise.needs_bias)

    for history in arrays:
        if units == 1 and history.kind in ("history", "weights", "unknown") and history.shape[1:] == (width + 1,):
            last = Array(f"{history.name}[-1]", "weights", (width + 1,), history.values[-width - 1 :])
            for reading in _with_biases_inside([last], layers, exercise):
                yield reading._replace(guess=f"the answer was taken to be {last.name}")


def _network_readings(arrays: list[Array], layers: Layers, exercise: Exercise) -> Iterator[AnswerReading]:
    """The layers are taken in the order in which the code has them."""
    weights = [each for each in arrays if each.kind in _WEIGHT_KINDS]
    biases = [each for each in arrays if each.kind == "bias"]
    if len(weights) == len(layers) and [len(each.values) for each in biases] == [units for units, _ in layers]:
        yield from _with_biases(weights, biases, layers)
    elif len(weights) == len(layers):
        yield from _with_biases_inside(weights, layers, exercise)


def _with_biases(weights: list[Array], biases: list[Array], layers: Layers) -> Iterator[AnswerReading]:
    name = ", ".join(each.name for each in [*weights, *biases])
    kind, values = biases[0].kind, [number for each in biases for number in each.values]
    # A number under a name such as k or t is as likely to be a count.
    is_unsure = kind == "unknown" and biases[0].name.isidentifier()
    guess = f"{biases[0].name} was taken to be the bias" if is_unsure else None
    for (how, rows), sign in product(_unit_rows(weights, layers, extra=0), (1, -1)):
        numbers = [number for row in rows for number in row] + [sign * number for number in values]
        usual_signs = {"threshold": (-1,), "theta": (1, -1)}.get(kind, (1,))
        yield AnswerReading(f"{name}{how}, sign {sign}", 0, numbers, guess, is_negated=sign not in usual_signs)


def _with_biases_inside(weights: list[Array], layers: Layers, exercise: Exercise) -> Iterator[AnswerReading]:
    name = ", ".join(each.name for each in weights)
    positions = [exercise.bias_position] if exercise.bias_position else ["last", "first"]
    for (how, rows), position, sign in product(_unit_rows(weights, layers, extra=1), positions, (1, -1)):
        if position == "first":
            rows = [[*row[1:], row[0]] for row in rows]
        numbers = [number for row in rows for number in row[:-1]] + [sign * row[-1] for row in rows]
        yield AnswerReading(f"{name}{how}, bias {position}, sign {sign}", 0, numbers, is_negated=sign < 0)


def _fits(array: Array, units: int, width: int) -> bool:
    return len(array.values) in (units * width, units * (width + 1))


def _unit_rows(arrays: list[Array], layers: Layers, extra: int) -> Iterator[tuple[str, list[list[float]]]]:
    """The numbers of each unit. A layer's matrix may have a row or a column for each, and `extra` more inputs."""
    for by_column in (False, True) if any(len(each.shape) == 2 for each in arrays) else (False,):
        rows = []
        for array, (units, inputs) in zip(arrays, layers, strict=True):
            width = inputs + extra
            shape = (width, units) if by_column else (units, width)
            if len(array.values) != units * width or (len(array.shape) > 1 and array.shape != shape):
                break
            for unit in range(units):
                rows.append(array.values[unit::units] if by_column else array.values[unit * width :][:width])
        else:
            yield " by column" if by_column else "", rows


def _with_single_weights_joined(arrays: list[Array]) -> list[Array]:
    """Code without vectors has w1, w2 and so on."""
    singles = [each for each in arrays if not each.shape and each.kind in ("weights", "theta", "unknown")]
    singles = [each for each in singles if each.kind == "weights"] or singles
    if len(singles) < 2 or any(each.shape and each.kind in _WEIGHT_KINDS for each in arrays):
        return arrays
    values = [each.values[0] for each in singles]
    joined = Array(" ".join(each.name for each in singles), singles[0].kind, (len(values),), values)
    return [joined, *(each for each in arrays if each not in singles)]


def _arrays_in(name: str, value: Any, depth: int = 2) -> Iterator[Array]:
    kind = kind_of_value(name)
    if kind == "other":
        return
    if numbers := _numbers_in(value):
        yield Array(name, kind, tuple(length for length in numbers[0] if length != 1), numbers[1])
    elif not depth:
        return
    elif isinstance(value, Mapping) or hasattr(value, "_asdict"):
        for key, item in (value if isinstance(value, Mapping) else value._asdict()).items():
            yield from _arrays_in(key if isinstance(key, str) else f"{name}[{key}]", item, depth - 1)
    elif isinstance(value, list | tuple) and len(value) <= _MOST_ITEMS:
        for place, item in enumerate(value):
            yield from _arrays_in(f"{name}[{place}]", item, depth - 1)
    elif depth == 2 and not inspect.isroutine(value) and not inspect.ismodule(value):
        yield from object_arrays(value)


def _numbers_in(value: Any) -> tuple[tuple[int, ...], list[float]] | None:
    """The shape and the numbers of a number, an array or evenly nested lists. Anything else gives None."""
    if hasattr(type(value), "tolist"):
        value = value.tolist()
    if isinstance(value, Real) and not isinstance(value, bool):
        return (), [float(value)]
    if type(value) not in (list, tuple) or not value:
        return None
    items = [numbers for item in value if (numbers := _numbers_in(item))]
    if len(items) < len(value) or len({shape for shape, _ in items}) > 1:
        return None
    return (len(items), *items[0][0]), [number for _, numbers in items for number in numbers]


@lru_cache(maxsize=8)
def _returned_names(function: Callable[..., Any], count: int) -> list[str]:
    """The expressions in the last `return` of so many values, or else their places."""
    names = [f"[{place}]" for place in range(count)]
    try:
        tree = ast.parse(textwrap.dedent(inspect.getsource(function)))
    except (OSError, TypeError, SyntaxError):
        return names
    for node in sorted((each for each in ast.walk(tree) if isinstance(each, ast.Return)), key=lambda each: each.lineno):
        if count > 1 and isinstance(node.value, ast.Tuple | ast.List) and len(node.value.elts) == count:
            names = list(map(ast.unparse, node.value.elts))
        elif count == 1 and isinstance(node.value, ast.Name | ast.Attribute):
            names = [ast.unparse(node.value)]
    return names
