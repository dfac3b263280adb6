"""Hints that make compiled code quicker. They change nothing in Python."""

from perceptron_tui.model.scalar import SCALAR_FUNCTIONS, Function, Treatment

# numba tests every index for a minus sign. After `index & NOT_NEGATIVE` it can see that there is none.
NOT_NEGATIVE = 2**62 - 1


def scalar_in_any_order(function: Function) -> Function:
    """As `vectorized`, for sums whose order cannot change a run. Other sums have to be added one by one."""
    SCALAR_FUNCTIONS[function] = Treatment(has_long_loops=True, adds_in_any_order=True)
    return function
