"""The sum of the parameters after every visit, from which the average comes.

On sparse rows a weight stands still for most visits. Its sum is brought up to date only when it is about to move.
"""

from math import frexp, inf, ldexp

from perceptron_tui.engine.state import Buffers
from perceptron_tui.model.decimals import EXACT_BELOW
from perceptron_tui.model.scalar import Matrix, scalar, vectorized

_WORTH_A_JUMP = 8


@vectorized
def add_to_sum(total: Matrix, w: Matrix, times: float) -> None:
    for k in range(len(w)):
        for j in range(len(w[k])):
            total[k][j] += times * w[k][j]


@scalar
def catch_up(buffers: Buffers, column: int, visits: int, whole: bool) -> None:
    """Add a column of `w` to the sum, for each of the first `visits` that it has not yet been added for."""
    total, w, summed_visits = buffers.kept, buffers.w, buffers.sparse.summed_visits
    times = visits - summed_visits[column]
    summed_visits[column] = visits
    for k in range(len(w)):
        if whole and abs(total[k][column]) + times * abs(w[k][column]) < EXACT_BELOW:
            total[k][column] += times * w[k][column]
        else:
            total[k][column] = added_one_by_one(total[k][column], w[k][column], times)


@scalar
def added_one_by_one(total: float, value: float, times: int) -> float:
    """What `total += value` comes to after so many times, with the rounding of each, but in a few steps.

    Floats between two powers of two are evenly spaced. So after one addition there, each further one adds the same.
    """
    while times > 0:
        before, total, times = total, total + value, times - 1
        if total == before or not abs(total) < inf:
            break
        step = (total + value) - total
        if times < _WORTH_A_JUMP or total == 0 or step == 0:
            continue
        share, power = frexp(abs(total))
        if before != 0 and frexp(before)[1] == power:
            is_growing = (step > 0) == (total > 0)
            room = ldexp(1 - share if is_growing else share - 0.5, power)
            jump = min(times, int(room / abs(step)) - 1)
            if jump > 0:
                total, times = total + jump * step, times - jump
    return total
