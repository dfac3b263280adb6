"""Whether the parameters are in range: small enough for exact scores in whole numbers, or else finite."""

from math import inf

import numpy as np

from perceptron_tui.engine.jit.hints import scalar_in_any_order
from perceptron_tui.engine.state import Buffers, State
from perceptron_tui.model.dataset import Floats
from perceptron_tui.model.decimals import EXACT_BELOW
from perceptron_tui.model.learner import Learner
from perceptron_tui.model.scalar import Hyper, Vector, scalar

_FAR_FROM_INF = 1e300


@scalar_in_any_order
def size_of(w: Vector, reach: Vector, c: float) -> float:
    """A unit is in range where this is below EXACT_BELOW.

    In whole numbers it is the largest score that the unit could give. In floats it is 0, or NaN after an overflow.
    """
    size = 0.0
    if len(reach) > 0:
        size = abs(w[len(reach)]) * (abs(c) if abs(c) > 1 else 1.0)
        for j in range(len(reach)):
            size += abs(w[j]) * reach[j]
    else:
        for j in range(len(w)):
            size += w[j] * 0.0
    return size


@np.errstate(all="ignore")
def sizes_of(w: Floats, reach: Floats, c: float) -> Floats:
    """`size_of` for each unit, outside the loop. There the parameters are finite."""
    return np.abs(w) @ np.append(reach, max(abs(c), 1.0)) if len(reach) else np.zeros(len(w))


@np.errstate(all="ignore")
def largest_step(learner: Learner, hyper: Hyper, reach: Floats) -> float:
    """A bound on what one update adds to a unit's size or, in floats, to the length of its parameters.

    There is one only for the rules that add a row once or twice, and where L2 does not overshoot.
    """
    if not learner.traits.exact or learner.kernel_name or hyper.rate * hyper.l2 > 2:
        return inf
    rows = learner.prepared.train
    row = float(reach @ reach) if len(reach) else rows.size
    rows_at_once = len(rows) if learner.settings.order == "batch" else 1
    return 2 * rows_at_once * (hyper.rate * row + hyper.bias_rate * abs(hyper.c) * max(abs(hyper.c), 1.0))


def stays_in_range(state: State, updates: int) -> bool:
    """Whether the weights are sure to stay in range for this many updates. The loop then need not check them."""
    arithmetic, w = state.arithmetic, state.memory.w
    if arithmetic.largest_step == inf:
        return False
    size = sizes_of(w, arithmetic.reach, arithmetic.hyper.c) if state.exact else np.abs(w)
    return float(size.max()) + updates * arithmetic.largest_step < (EXACT_BELOW / 2 if state.exact else _FAR_FROM_INF)


@scalar
def is_still_in_range(buffers: Buffers, unit: int, columns: Vector, c: float) -> bool:
    """After a step in these columns, the size has grown by at most their part of it. So it is seldom added up anew."""
    w, reach, bounds = buffers.w[unit], buffers.reach, buffers.sparse.size_bounds
    is_whole = len(reach) > 0
    bound = bounds[unit] + abs(w[len(w) - 1]) * (abs(c) + 1 if is_whole else 0.0)
    bounds[unit] = bound + _size_of_columns(w, reach, columns)
    if not bounds[unit] < EXACT_BELOW:
        bounds[unit] = size_of(w, reach, c)
    return bool(bounds[unit] < EXACT_BELOW)


@scalar_in_any_order
def _size_of_columns(w: Vector, reach: Vector, columns: Vector) -> float:
    size = 0.0
    for k in range(len(columns)):
        size += abs(w[columns[k]]) * (reach[columns[k]] if len(reach) > 0 else 0.0)
    return size
