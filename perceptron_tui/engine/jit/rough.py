"""Rough scores are summed in any order, which is several times quicker where they have many terms.

A rule that goes by signs needs to know only how its scores compare. A rough score stands in for the true one where a
bound on its rounding error shows that it compares the same. Elsewhere the learner's own code is run.
"""

from collections.abc import Callable
from math import inf

import numpy as np

from perceptron_tui.engine.jit.hints import NOT_NEGATIVE, scalar_in_any_order
from perceptron_tui.engine.overflow import stays_in_range
from perceptron_tui.engine.state import NO_MATRIX, State
from perceptron_tui.model.dataset import Floats
from perceptron_tui.model.learner import Learner
from perceptron_tui.model.rules import ALL_RIVALS, ARGMAX
from perceptron_tui.model.scalar import Hyper, Matrix, RuleFunctions, Vector, Workspace, scalar

_LEAST_FEATURES = 24
_TERMS_FOR_EXP = 2000  # The error of the rough exp is under 2e-13, which is no more than that of adding so many terms.
_UNDERFLOW = 1e-300


def rough_form(learner: Learner) -> Callable[[RuleFunctions], RuleFunctions] | None:
    """What adds rough scores to a learner's code, if its kind of score has a rough form."""
    # The weights of a sparse row have to be fetched one by one, so adding them in another order gains nothing.
    if not learner.traits.by_sign or learner.prepared.train.sparse is not None:
        return None
    if learner.scores_by_dot_product:
        return _with_rough_scores if learner.by_unit else _with_rough_score
    return _with_rough_kernel if learner.kernel_name and not learner.by_unit else None


def is_worthwhile(learner: Learner) -> bool:
    """Whether rough scores are sound under this run's settings, and quicker on its rows."""
    if not rough_form(learner):
        return False
    if learner.kernel_name:
        return learner.kernel_name == "rbf"
    # These compare every score with the true class's, and the bound covers only the highest two.
    compares_all = learner.scheme == ALL_RIVALS or (learner.scheme == ARGMAX and learner.settings.margin > 0)
    return len(learner.prepared.features) >= _LEAST_FEATURES and not compares_all


def scratch_for(learner: Learner, state: State, updates: int, needs_digits: bool) -> Floats:
    """`Hyper.scratch` for a slice of so many updates. An empty one turns rough scores off.

    Under a kernel it has room for the terms of a score. Otherwise it holds the bound on the error of every score.
    """
    if needs_digits or not is_worthwhile(learner):
        return NO_MATRIX
    if learner.kernel_name:
        return np.empty((2, learner.shape[1]))
    if state.exact and stays_in_range(state, updates):
        return np.full((1, 1), -1.0)  # Whole numbers add up to the same in any order, so even a tie is clear.
    # The terms of a score add up to no more than the length of the weights times that of the row.
    arithmetic = state.arithmetic
    with np.errstate(all="ignore"):
        weights = float(np.linalg.norm(state.memory.w)) + updates * arithmetic.largest_step
    row = float(np.linalg.norm(arithmetic.reach)) if state.exact else learner.prepared.train.size
    return np.full((1, 1), _rounding(weights * (row + abs(arithmetic.hyper.c)), learner.shape[1]))


def _with_rough_score(code: RuleFunctions) -> RuleFunctions:
    return _trying_first(_rough_score, code)


def _with_rough_kernel(code: RuleFunctions) -> RuleFunctions:
    return _trying_first(_rough_rbf_score, code)


def _trying_first(rough: Callable[[Vector, Vector, Hyper], tuple[float, float]], code: RuleFunctions) -> RuleFunctions:
    true_score = code.lone_score
    assert true_score

    @scalar
    def lone_score(w: Matrix, x: Vector, hyper: Hyper) -> float:
        if len(hyper.scratch) > 0:
            s, rounding = rough(w[0], x, hyper)
            if _is_clear(s, hyper.margin, rounding):
                return s
        return true_score(w, x, hyper)

    return code._replace(lone_score=lone_score)


def _with_rough_scores(code: RuleFunctions) -> RuleFunctions:
    true_forward = code.forward

    @scalar
    def forward(w: Matrix, x: Vector, hyper: Hyper, out: Workspace) -> None:
        if not (len(hyper.scratch) > 0 and _rough_scores(w, x, hyper, out.scores)):
            true_forward(w, x, hyper, out)

    return code._replace(forward=forward)


@scalar
def _rough_score(w: Vector, x: Vector, hyper: Hyper) -> tuple[float, float]:
    """The score, and a bound on its error."""
    return _dot(w, x) + w[len(x)] * hyper.c, hyper.scratch[0][0]


@scalar
def _rough_scores(w: Matrix, x: Vector, hyper: Hyper, scores: Vector) -> bool:
    """Write the scores. Return whether each compares as the true one would, and the same one is highest."""
    for first in range(0, len(w), 5):
        _five_dots(w, first, x, scores)
    rounding, sure, best, second = hyper.scratch[0][0], True, -inf, -inf
    for k in range(len(w)):
        score = scores[k] = scores[k] + w[k][len(x)] * hyper.c
        sure &= _is_clear(score, hyper.margin, rounding)
        best, second = max(score, best), max(min(score, best), second)
    return bool(sure & (best - second > 2 * rounding))


@scalar
def _rough_rbf_score(w: Vector, x: Vector, hyper: Hyper) -> tuple[float, float]:
    """As `_rough_score`, for the dual form under an RBF kernel."""
    kernel, weights, distances = hyper.extra, hyper.scratch[0], hyper.scratch[1]
    row_count, terms = len(w) - 1, 0
    row = kernel.next_support[0]
    while row < row_count:
        weights[terms], distances[terms] = w[row], _squared_distance(kernel.rows[row], x)
        row, terms = kernel.next_support[row + 1], terms + 1
    total, size = _sum_of_gaussians(weights, distances, terms, kernel.gamma)
    offset = w[row_count] * hyper.c
    return total + offset, _rounding(size + abs(offset), terms + len(x) + _TERMS_FOR_EXP)


@scalar
def _rounding(size: float, terms: int) -> float:
    """A bound on the error of a sum whose terms add up to `size` without their signs.

    It is infinite where some order of adding could overflow.
    """
    return size * 4 * (terms + 4) * 2.0**-52 + _UNDERFLOW


@scalar
def _is_clear(score: float, margin: float, rounding: float) -> bool:
    """Whether a score is too far from 0 and from the margin for rounding to carry it across."""
    return (abs(score) > rounding) & (abs(abs(score) - margin) > rounding)


@scalar_in_any_order
def _dot(w: Vector, x: Vector) -> float:
    total = 0.0
    for j in range(len(x)):
        total += w[j] * x[j]
    return total


@scalar_in_any_order
def _five_dots(w: Matrix, first: int, x: Vector, into: Vector) -> None:
    """Taking five units at once loads the row less often. Where fewer are left, the last is taken again."""
    first, last = first & NOT_NEGATIVE, (len(w) - 1) & NOT_NEGATIVE
    a, b, c, d, e = first, min(first + 1, last), min(first + 2, last), min(first + 3, last), min(first + 4, last)
    sum_a = sum_b = sum_c = sum_d = sum_e = 0.0
    for j in range(len(x)):
        sum_a += w[a][j] * x[j]
        sum_b += w[b][j] * x[j]
        sum_c += w[c][j] * x[j]
        sum_d += w[d][j] * x[j]
        sum_e += w[e][j] * x[j]
    into[a], into[b], into[c], into[d], into[e] = sum_a, sum_b, sum_c, sum_d, sum_e


@scalar_in_any_order
def _sum_of_gaussians(weights: Vector, distances: Vector, count: int, gamma: float) -> tuple[float, float]:
    """The sum, and its size for `_rounding`.

    exp(-t) is taken as exp(-t/1024) squared ten times, which a processor can do for several terms at once.
    """
    total, size = 0.0, 0.0
    for k in range(count):
        t = gamma * distances[k]
        u = (t if t < 40 else 40.0) / -1024
        gaussian = 1 + u * (1 + u * (1 / 2 + u * (1 / 6 + u * (1 / 24))))
        for _ in range(10):
            gaussian *= gaussian
        total += weights[k] * gaussian
        size += abs(weights[k])
    return total, size


@scalar_in_any_order
def _squared_distance(z: Vector, x: Vector) -> float:
    total = 0.0
    for j in range(len(x)):
        total += (x[j] - z[j]) * (x[j] - z[j])
    return total
