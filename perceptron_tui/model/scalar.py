"""What the training loop and a learner's scalar code agree on.

Scalar code runs as Python for a short run and through numba for a long one, with the same digits. So it uses plain
loops over lists or arrays: `@`, `sum()` and the like would add in another order.
"""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

Vector = Any  # A list in Python, and an array in numba.
Matrix = Any
SparseRow = tuple[Vector, Vector]  # The columns and the values.
Function = TypeVar("Function", bound=Callable[..., Any])

# A finding is what a learner makes of a visit. From the least to the most serious: there is nothing to do, there is
# a step to take although the row is right, the row is a mistake, or a score is no longer finite.
QUIET, STEP, MISTAKE, OVERFLOW = range(4)


class Treatment(NamedTuple):
    """How the compiler is to treat a function."""

    has_long_loops: bool = False
    adds_in_any_order: bool = False


SCALAR_FUNCTIONS: dict[Callable[..., Any], Treatment] = {}


def scalar(function: Function) -> Function:
    """Mark a function that the training loop calls, so that it can be compiled."""
    SCALAR_FUNCTIONS[function] = Treatment()
    return function


def vectorized(function: Function) -> Function:
    """As `scalar`, for a function that loops over weights. Only these are made to work on several numbers at once.

    That changes no digit. Doing it to every short loop would only make compiling slower.
    """
    SCALAR_FUNCTIONS[function] = Treatment(has_long_loops=True)
    return function


class Hyper(NamedTuple):
    """The hyperparameters that a learner reads. The rates are those of this visit, after any decay."""

    rate: float = 1.0
    bias_rate: float = 1.0
    c: float = 1.0  # The bias input.
    l2: float = 0.0
    momentum: float = 0.0
    tie: float = 0.0  # The y for which a score of 0 is right. With 0, it is right for neither.
    margin: float = 0.0
    extra: Any = ()  # Whatever else the learner needs, from `Learner.extra`.
    scratch: Matrix = ()  # This belongs to `engine.jit`. A learner leaves it alone.


class Kernel(NamedTuple):
    """The `extra` of a dual form. K is exp(-gamma·‖x - z‖²) where gamma is above 0, or else (x·z + offset)^power."""

    gamma: float
    offset: float
    power: int
    rows: Matrix
    next_support: Vector  # For each row, the first row from there on whose α is not 0. A sum skips the others.


class Workspace(NamedTuple):
    """Where a learner writes what it works out at one visit. The screen and the trace read it from there."""

    scores: Vector  # There is one, or one for each class.
    errors: Vector  # Each unit's e, or its δ.
    sums: Vector  # In a network, what goes into each unit's activation.
    signals: Vector  # In a network, the row and then each unit's output.
    last_steps: Matrix  # Under momentum, what was last added to each parameter.


# `w` holds the parameters, `x` is a row, a label is the index of a class, and `out` is the workspace.
Forward = Callable[[Matrix, Vector, Hyper, Workspace], None]  # (w, x, hyper, out)
Backward = Callable[[Matrix, int, Hyper, Workspace], int]  # (w, label, hyper, out)
Step = Callable[[Matrix, Vector, int, int, Hyper, Workspace], bool]  # (w, x, label, row, hyper, out)


class Unit(NamedTuple):
    """A two-class rule, in scalar code. Most rules take the perceptron's, and replace only its error."""

    score: Callable[[Vector, Vector, Hyper], Any]  # (w, x, hyper) gives s.
    is_mistake: Callable[[float, float, Hyper], bool]  # (y, s, hyper)
    error: Callable[[float, float, bool], float]  # (y, s, mistake) gives e.
    step: Callable[[Vector, Vector, float, int, float, Hyper], bool]  # (w, x, y, row, e, hyper) says if w changed.
    steps_without_error: bool = False  # Otherwise an e of 0 changes nothing.


class RuleFunctions(NamedTuple):
    """A learner as the loop sees it."""

    forward: Forward  # Writes the scores.
    backward: Backward  # Writes the errors, and returns a finding.
    step: Step  # Moves `w`, and returns whether it changed.
    # A single unit also has a `forward` that returns its score, which is quicker than writing it.
    lone_score: Callable[[Matrix, Vector, Hyper], float] | None = None
