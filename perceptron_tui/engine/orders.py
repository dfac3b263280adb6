"""The order of the rows, and the rates at each moment."""

from math import sqrt

from perceptron_tui.engine.state import Schedule
from perceptron_tui.model.scalar import Hyper, Vector, scalar
from perceptron_tui.model.settings import Settings
from perceptron_tui.model.splitmix import below

# Scalar code knows an order or a decay by its place in `settings.ORDERS` or `settings.DECAYS`.
GIVEN, SHUFFLE_ONCE, SHUFFLE_EACH, WITH_REPLACEMENT, FIRST_MISTAKE, RANDOM_MISTAKE, BATCH = range(7)
NO_DECAY, PER_VISIT, PER_EPOCH, SQRT = range(4)


def in_file_order(settings: Settings) -> bool:
    return settings.order in ("given", "first-mistake") and settings.start_row == 1


@scalar
def arrange(queue: Vector, schedule: Schedule, epoch: int) -> None:
    """Put the rows in an epoch's order."""
    n, order, first = len(queue) - 1, schedule.order, schedule.start_row
    draws = (epoch - 1) * n
    for k in range(n):
        if order == WITH_REPLACEMENT:
            queue[k] = below(schedule.seed, draws + k, n)
        else:
            queue[k] = k + first if k + first < n else k + first - n
    # A random order begins at the start row, unless that is row 1, which is only the default.
    pinned = 1 if epoch == 1 and first > 0 else 0
    if pinned:
        queue[0] = first
    if order in (SHUFFLE_ONCE, SHUFFLE_EACH):
        for k in range(pinned, n - 1):
            other = k + below(schedule.seed, draws + k, n - k)
            queue[k], queue[other] = queue[other], queue[k]
    queue[n] = epoch


@scalar
def decayed(hyper: Hyper, schedule: Schedule, visits: int, epochs: int) -> Hyper:
    """The hyperparameters with the rates that hold once so many visits and epochs are finished."""
    if schedule.decay == NO_DECAY:
        return hyper
    elapsed = 1 + (epochs if schedule.decay == PER_EPOCH else visits) / schedule.decay_time
    share = 1 / (sqrt(elapsed) if schedule.decay == SQRT else elapsed)
    rate, bias_rate, c, l2, momentum, tie, margin, extra, scratch = hyper
    return Hyper(rate * share, bias_rate * share, c, l2, momentum, tie, margin, extra, scratch)
