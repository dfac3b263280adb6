"""The variants of a learner's code that are compiled, and the form in which they take their numbers.

This module does not import numba, so a run can look for its variant without waiting.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from perceptron_tui.engine.jit.rough import rough_form
from perceptron_tui.engine.loop import branches_of
from perceptron_tui.engine.state import Branches
from perceptron_tui.model.dataset import Floats
from perceptron_tui.model.learner import Learner
from perceptron_tui.model.scalar import Hyper, Matrix, RuleFunctions, Vector, Workspace, scalar

_WORTH_ALIGNING = 16
_FLOATS_IN_A_CACHE_LINE = 8


@scalar
def _pair(x: Vector) -> Vector:
    return x[0], x[1]


@scalar
def _four(x: Vector) -> Vector:
    return x[0], x[1], x[2], x[3]


_AS_TUPLE = {2: _pair, 4: _four}  # These widths are common enough to be compiled apart: the plane, and iris.


class Variant(NamedTuple):
    """Runs with equal variants share their compiled loop."""

    code: RuleFunctions
    branches: Branches
    width: int | None  # None stands for rows of any width.
    roughen: Callable[[RuleFunctions], RuleFunctions] | None

    @classmethod
    def of(cls, learner: Learner) -> "Variant":
        width, branches = len(learner.prepared.features), branches_of(learner)
        # A network only copies its row, so it gains nothing from knowing the width.
        if width not in _AS_TUPLE or branches.sparse_rows or learner.architecture:
            return cls(learner.code, branches, None, rough_form(learner))
        # On short rows, only a kernel's score has enough terms to gain from being rough.
        return cls(learner.code, branches, width, rough_form(learner) if learner.kernel_name else None)

    def functions(self) -> RuleFunctions:
        code = self.roughen(self.code) if self.roughen else self.code
        return _on_short_rows(code, self.width) if self.width else code


def _on_short_rows(code: RuleFunctions, width: int) -> RuleFunctions:
    """A tuple has a known length, so numba unrolls the learner's loops over a row."""
    forward, backward, step, lone_score = code
    as_tuple = _AS_TUPLE[width]

    @scalar
    def short_forward(w: Matrix, x: Vector, hyper: Hyper, out: Workspace) -> None:
        forward(w, as_tuple(x), hyper, out)

    @scalar
    def short_step(w: Matrix, x: Vector, label: int, row: int, hyper: Hyper, out: Workspace) -> bool:
        return step(w, as_tuple(x), label, row, hyper, out)

    @scalar
    def short_score(w: Matrix, x: Vector, hyper: Hyper) -> float:
        return lone_score(w, as_tuple(x), hyper)  # type: ignore[misc]

    return RuleFunctions(short_forward, backward, short_step, lone_score and short_score)


def for_numba(value: Any) -> Any:
    """A list of named tuples of counts becomes an array of records. Unsigned fields make quicker indexes."""
    if isinstance(value, list):
        return np.array(value, dtype=[(name, np.uint32) for name in value[0]._fields])
    return value


def aligned_copy(values: Floats) -> Floats:
    """The copy starts on a line of the processor's cache, since a wide store across two lines is slow to read back."""
    if values.size < _WORTH_ALIGNING:
        return values.copy()
    spare = np.empty(values.size + _FLOATS_IN_A_CACHE_LINE)
    start = -(spare.ctypes.data // spare.itemsize) % _FLOATS_IN_A_CACHE_LINE
    copy = spare[start : start + values.size].reshape(values.shape)
    copy[...] = values
    return copy
