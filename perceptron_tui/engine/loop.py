"""The training loop. It calls a learner's scalar code, and runs either as Python or through numba.

Under decimal arithmetic every number that it sees is whole, and it stops when one grows too large.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

from perceptron_tui.engine.averaging import add_to_sum, catch_up
from perceptron_tui.engine.orders import FIRST_MISTAKE, SHUFFLE_EACH, WITH_REPLACEMENT, arrange, in_file_order
from perceptron_tui.engine.passes import counting_pass, scanning_pass, take_batch_step, visiting_pass
from perceptron_tui.engine.state import (
    CLEAN,
    DIVERGED,
    LIMIT,
    LOG_COUNTERS,
    NO_ROW,
    OUTGROWN,
    RUNNING,
    Branches,
    Buffers,
    Counters,
    Schedule,
    Until,
)
from perceptron_tui.model.learner import Learner
from perceptron_tui.model.scalar import MISTAKE, OVERFLOW, QUIET, Hyper, Matrix, RuleFunctions, Vector, scalar
from perceptron_tui.model.splitmix import below

# The loop returns the new counters. A survey trains nothing, and adds the worst finding among all rows.
# These are plain tuples: numba builds a named one by calling Python, and crashes if Ctrl-C lands in that call.
Outcome = tuple[tuple[Any, ...], int]
Loop = Callable[[Buffers, Schedule, Hyper, Counters, Until, bool], Outcome]


def branches_of(learner: Learner) -> Branches:
    settings = learner.settings
    sparse_steps = learner.steps_are_sparse and not settings.scans_all_rows
    return Branches(
        sparse_rows=learner.prepared.train.sparse is not None,
        sparse_steps=sparse_steps,
        late_average=sparse_steps and settings.keep == "average",
        pocket=settings.keep == "pocket",
        scans=settings.scans_all_rows,
        batch=settings.order == "batch",
    )


def lean_branches_of(learner: Learner) -> Branches:
    """The fewest branches that the loop needs for this run, if the run keeps no log."""
    settings, branches = learner.settings, branches_of(learner)
    if settings.decay != "none" or (settings.keep == "average" and not branches.late_average):
        return branches
    rescans = settings.stops_when_clean and not epoch_proves_clean(learner)
    return branches._replace(shuffles=not in_file_order(settings), rescans=rescans, extras=False)


def epoch_proves_clean(learner: Learner) -> bool:
    """Whether an epoch with no mistake has judged every row, and all under the same parameters."""
    settings = learner.settings
    return learner.traits.mistake_driven and not settings.l2 and settings.order != "with-replacement"


@cache
def loop_for(code: RuleFunctions, branches: Branches) -> Loop:
    """The loop is a single function, because every further level of calls makes compiling it slower."""
    visit_rows, scan = visiting_pass(code, branches), scanning_pass(code, branches)
    count_wrong = counting_pass(code, branches)
    _, _, late_average, pocket, scans, batch, shuffles, rescans, extras = branches

    def advance(
        buffers: Buffers, schedule: Schedule, hyper: Hyper, counters: Counters, until: Until, surveying: bool
    ) -> Outcome:
        status, epoch, position, visits, updates, no_mistake_yet, period, pocket_wrong, row, mistake = counters
        w, queue, log, order, n = buffers.w, buffers.queue, buffers.log, schedule.order, len(buffers.y)
        logged, changed = 0, visits == 0
        while True:
            # First close what the last stretch did: the pocket, the epoch and perhaps the run.
            if pocket and changed and not surveying:
                wrong = count_wrong(buffers, schedule, hyper, pocket_wrong)
                if wrong < pocket_wrong:
                    pocket_wrong = wrong
                    _copy(buffers.kept, w)
            epoch_is_over = status == RUNNING and position == n
            if surveying or (epoch_is_over and schedule.stop_when_clean and no_mistake_yet):
                worst = QUIET
                if rescans:
                    worst, _ = scan(buffers, schedule, hyper, OVERFLOW if surveying else MISTAKE, False)
                if surveying:
                    return counters[:], worst
                if worst < MISTAKE:
                    status = CLEAN
            if epoch_is_over:
                position = 0
                if status == RUNNING and epoch == schedule.epochs:
                    status = LIMIT
            if status == RUNNING and updates == schedule.max_updates:
                status = LIMIT
            paused = visits >= until.visit or updates >= until.update or (position == 0 and epoch >= until.epoch)
            if status != RUNNING or paused:
                break

            if position == 0:
                epoch += 1
                no_mistake_yet = True
                if period == 0 and len(buffers.saved) > 0:
                    period, worth_saving = _find_period(w, buffers.saved, epoch)
                    if worth_saving:
                        _copy(buffers.saved, w)

            # Then visit a stretch of the queue. It ends wherever the pocket, the average or the log needs `w`.
            first, most_visits, most_updates = position, n - position, 1
            finding, updated, in_range = QUIET, 0, True
            if scans:
                if extras and schedule.average:
                    add_to_sum(buffers.kept, w, n - 1.0)
                finding, count = scan(buffers, schedule, hyper, OVERFLOW, True)
                row = count if finding == OVERFLOW else NO_ROW
                most_visits = 0
                if not batch and finding == MISTAKE:
                    first, most_visits = below(schedule.seed, epoch - 1, count), 1
                if batch and finding != OVERFLOW:
                    updated, in_range = take_batch_step(buffers, schedule, hyper, count, visits, epoch)
            else:
                arranged_for = epoch if order in (SHUFFLE_EACH, WITH_REPLACEMENT) else 1
                if shuffles and len(queue) > 0 and queue[n] != arranged_for:
                    arrange(queue, schedule, arranged_for)
                most_visits = (
                    1 if schedule.average or schedule.log_every_visit else min(most_visits, until.visit - visits)
                )
                if not (pocket or len(log) > 0):
                    most_updates = min(until.update, schedule.max_updates) - updates

            visited, worst = n, finding
            if not batch and most_visits > 0:
                stretch = first, most_visits, most_updates, visits, epoch
                visited, updated, row, finding, worst, in_range = visit_rows(buffers, schedule, hyper, stretch)
                visited = n if scans else visited

            # Last, count and record what the stretch did.
            visits, updates = visits + visited, updates + updated
            changed, mistake = updated > 0, finding == MISTAKE
            position = n if order == FIRST_MISTAKE and mistake else position + visited
            no_mistake_yet = no_mistake_yet and worst != MISTAKE

            if finding == OVERFLOW or not in_range:
                status = OUTGROWN if schedule.exact else DIVERGED
            if extras and schedule.average:
                add_to_sum(buffers.kept, w, 1.0)
            if extras and len(log) > 0 and (changed or schedule.log_every_visit):
                line = log[logged]
                line[0], line[1], line[2], line[3], line[4], line[5] = updates, epoch, visits, row, mistake, changed
                _log_numbers(line, buffers)
                logged += 1

        if late_average:
            for column in range(len(w[0])):
                catch_up(buffers, column, visits, schedule.exact)
        return (status, epoch, position, visits, updates, no_mistake_yet, period, pocket_wrong, row, mistake), QUIET

    return advance


@scalar
def _copy(into: Matrix, w: Matrix) -> None:
    for k in range(len(w)):
        for j in range(len(w[k])):
            into[k][j] = w[k][j]


@scalar
def _find_period(w: Matrix, saved: Matrix, epoch: int) -> tuple[int, bool]:
    """Brent's method. Returns the epochs in one round of a cycle, or else 0, and whether to save `w` now."""
    for k in range(len(w)):
        for j in range(len(w[k])):
            if w[k][j] != saved[k][j]:
                is_power_of_two = epoch & (epoch - 1) == 0
                return 0, is_power_of_two
    saved_epoch = 1
    while saved_epoch * 2 < epoch:
        saved_epoch *= 2
    return epoch - saved_epoch, False


@scalar
def _log_numbers(line: Vector, buffers: Buffers) -> None:
    """Write the workspace into a line of the log, and then the parameters if the line has room for them."""
    out, start = buffers.workspace, LOG_COUNTERS
    parts = out.scores, out.errors, out.sums, out.signals
    for k in range(len(parts) + len(buffers.w)):
        values = parts[k] if k < len(parts) else buffers.w[k - len(parts)]
        if start < len(line):
            for j in range(len(values)):
                line[start + j] = values[j]
        start += len(values)
