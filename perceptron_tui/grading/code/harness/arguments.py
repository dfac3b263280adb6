"""The values that a student's code is called with."""

import os
from collections.abc import Callable, Collection
from importlib import import_module
from typing import Any

from . import ways
from .messages import Exercise, TrainingRows
from .vocabulary import role_of_parameter
from .ways import Way


class _Example:
    """Stands for an object of the student's own class of points, and answers to the usual names."""

    def __init__(self, features: Any, label: float, is_labelled_apart: bool) -> None:
        self._by_role = {"rows": features, "labels": label}
        self._coordinates = {f"x{place}": value for place, value in enumerate(features, 1)}
        if is_labelled_apart:
            self._coordinates |= dict(zip("xy", features, strict=False))

    def __getattr__(self, name: str) -> Any:
        role = None if name.startswith("_") else role_of_parameter(name)
        if role not in ("rows", "labels"):
            raise AttributeError(f"a row has no attribute {name!r}")
        return self._coordinates.get(name, self._by_role[role])


def relabelled(rows: TrainingRows, way: Way) -> TrainingRows:
    if way.low_label is None:
        return rows
    high = max(rows.y)
    return rows._replace(y=[1.0 if label == high else way.low_label for label in rows.y])


def values_by_role(roles: Collection[str | None], way: Way, exercise: Exercise, rows: TrainingRows) -> dict[str, Any]:
    """The values for code whose parameters have these roles. "x" is the rows without their labels.

    They are new each time, since the code may change them.
    """
    x = [{"first": [1.0, *row], "last": [*row, 1.0], None: [*row]}[way.ones] for row in rows.x]
    y = [int(label) for label in rows.y] if all(label == int(label) for label in rows.y) else list(rows.y)
    array = _array_maker(as_lists=way.container == ways.LISTS)
    table = array(_arranged(x, way.layout)) if "labels" in roles else _table(x, y, way.layout, array)
    shapes: dict[str, list[Any]] = {ways.LABEL_COLUMN: [[label] for label in y], ways.COLUMNS_AND_LABEL_ROW: [y]}
    labels = array(shapes.get(way.layout, y))
    if way.container == ways.FRAMES:
        pandas = import_module("pandas")
        table, labels = pandas.DataFrame(table), pandas.Series(labels)
    elif way.container == ways.OBJECTS:
        table = [_Example(array(row), label, "labels" in roles) for row, label in zip(x, y, strict=True)]

    features = len(x[0])
    holds_bias = exercise.needs_bias and not ("bias" in roles or way.ones or way.start == ways.WITHOUT_BIAS)
    weights = range(features + 1 if holds_bias else features)
    return {
        "x": array(_arranged(x, way.layout)),
        "rows": table,
        "labels": labels,
        "test rows": table.copy(),
        "test labels": labels.copy(),
        "rate": exercise.rate,
        "epochs": exercise.epochs,
        "features": features + 1 if way.counts_bias else features,
        "samples": len(x),
        "classes": len(set(y)),
        "weights": array([[0.0] if way.start == ways.AS_COLUMN else 0.0 for _ in weights]),
        "bias": 0.0,
        "activation": lambda score: min(y) + (max(y) - min(y)) * (score >= 0),
        "seed": 0,
        "file": os.devnull,
        "off": False,
    }


def _arranged(x: list[list[float]], layout: str) -> list[list[float]]:
    by_column = layout in (ways.COLUMNS, ways.COLUMNS_AND_LABEL_ROW)
    return [list(each) for each in (zip(*x, strict=True) if by_column else x)]


def _table(x: list[list[float]], y: list[Any], layout: str, array: Callable[[list[Any]], Any]) -> Any:
    """The rows and their labels in one."""
    examples = zip(x, y, strict=True)
    if layout == ways.PAIRS:
        return [(array(row), label) for row, label in examples]
    if layout == ways.REVERSED_PAIRS:
        return [(label, array(row)) for row, label in examples]
    return array([[label, *row] if layout == ways.LABEL_FIRST else [*row, label] for row, label in examples])


def _array_maker(as_lists: bool) -> Callable[[list[Any]], Any]:
    """An interpreter without numpy runs code that was written for lists."""
    try:
        return list if as_lists else import_module("numpy").array
    except ImportError:
        return list
