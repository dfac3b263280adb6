"""The loop's passes over rows: visiting them in turn, or scanning all of them under the same parameters.

Each pass is made for a learner's code and a run's `Branches`. numba takes these as constants, and drops what is unused.
"""

from collections.abc import Callable
from math import inf
from typing import Any

from perceptron_tui.engine.averaging import catch_up
from perceptron_tui.engine.jit.hints import NOT_NEGATIVE
from perceptron_tui.engine.orders import FIRST_MISTAKE, decayed
from perceptron_tui.engine.overflow import is_still_in_range, size_of
from perceptron_tui.engine.state import Branches, Buffers, Schedule
from perceptron_tui.model.decimals import EXACT_BELOW
from perceptron_tui.model.scalar import MISTAKE, OVERFLOW, QUIET, Hyper, Matrix, RuleFunctions, SparseRow, scalar

Visited = tuple[int, int, int, int, int, bool]


def visiting_pass(code: RuleFunctions, branches: Branches) -> Callable[..., Visited]:
    forward, backward, step, lone_score = code
    sparse_rows, sparse_steps, late_average = branches.sparse_rows, branches.sparse_steps, branches.late_average
    shuffles, extras = branches.shuffles, branches.extras

    @scalar
    def visit_rows(buffers: Buffers, schedule: Schedule, hyper: Hyper, stretch: Any) -> Visited:
        """Visit a stretch of the queue.

        Returns the visits and the updates made, the last visit's row and finding, the worst finding, and whether `w`
        is still in range.
        """
        first, most_visits, most_updates, visits, epoch = stretch
        w, out, rows, labels, queue = buffers.w, buffers.workspace, buffers.x, buffers.y, buffers.queue
        visited, updated, row, finding, worst, in_range = 0, 0, 0, QUIET, QUIET, True
        while visited < most_visits:
            # Most rows of a long run are right and change nothing. This tight loop passes over them.
            while True:
                row = (queue[first + visited] if shuffles and len(queue) > 0 else first + visited) & NOT_NEGATIVE
                visited += 1
                x, label = _sparse_row(rows, row) if sparse_rows else rows[row], labels[row]
                if lone_score is None:
                    forward(w, x, hyper, out)
                    break
                s = lone_score(w, x, hyper)
                if not (schedule.skip_right and hyper.margin < (2.0 * label - 1.0) * s < inf and visited < most_visits):
                    out.scores[0] = s
                    break

            finding = backward(w, label, hyper, out)
            if finding == QUIET and hyper.l2 == 0:
                continue
            if finding == OVERFLOW:
                break
            worst = finding if finding > worst else worst
            if late_average:
                columns = x[0]
                for k in range(len(columns) + 1):
                    column = int(columns[k]) if k < len(columns) else len(w[0]) - 1
                    catch_up(buffers, column, visits + visited - 1, schedule.exact)
            with_rates = decayed(hyper, schedule, visits + visited - 1, epoch - 1) if extras else hyper
            if step(w, x, label, row, with_rates, out):
                updated += 1
                if len(buffers.tally) > 0 and finding != QUIET:
                    buffers.tally[row] += 1
                # At a quiet visit only L2 has moved the weights, and unless it overshoots, it has made them smaller.
                if schedule.may_overflow and (finding != QUIET or hyper.rate * hyper.l2 > 2):
                    for k in range(len(w)):
                        if schedule.skip_right and out.errors[k] == 0:
                            continue
                        if sparse_steps:
                            in_range &= is_still_in_range(buffers, k, x[0], hyper.c)
                        else:
                            in_range &= size_of(w[k], buffers.reach, hyper.c) < EXACT_BELOW
                if updated == most_updates or not in_range:
                    break
            if schedule.order == FIRST_MISTAKE and finding == MISTAKE:
                break
        return visited, updated, row, finding, worst, in_range

    return visit_rows


def scanning_pass(code: RuleFunctions, branches: Branches) -> Callable[..., tuple[int, int]]:
    forward, backward, step, lone_score = code
    sparse_rows, scans, batch = branches.sparse_rows, branches.scans, branches.batch

    @scalar
    def scan(buffers: Buffers, schedule: Schedule, hyper: Hyper, enough: int, listing: bool) -> tuple[int, int]:
        """Judge all rows under the same parameters. Returns the worst finding, and how many rows have a step to take.

        If `listing`, those rows go to the queue and, in a batch, their steps at a rate of 1 are added to `batch_sum`.
        A finding that is serious `enough` ends the scan, which then returns its row in place of the count.
        """
        w, out, batch_sum = buffers.w, buffers.workspace, buffers.batch_sum
        at_rate_one = Hyper(1.0, 1.0, 1.0, 0.0, 0.0, hyper.tie, hyper.margin, hyper.extra, hyper.scratch)
        if batch and listing:
            for k in range(len(batch_sum)):
                for j in range(len(batch_sum[k])):
                    batch_sum[k][j] = 0.0
        worst, count = QUIET, 0
        for row in range(len(buffers.y)):
            x, label = _sparse_row(buffers.x, row) if sparse_rows else buffers.x[row], buffers.y[row]
            if lone_score is None:
                forward(w, x, hyper, out)
            else:
                s = out.scores[0] = lone_score(w, x, hyper)
                if schedule.skip_right and hyper.margin < (2.0 * label - 1.0) * s < inf:
                    continue
            finding = backward(w, label, hyper, out)
            if finding >= enough:
                return finding, row
            worst = finding if finding > worst else worst
            if scans and listing and finding != QUIET:
                buffers.queue[count] = row
                if batch:
                    step(batch_sum, x, label, row, at_rate_one, out)
                count += 1
        return worst, count

    return scan


def counting_pass(code: RuleFunctions, branches: Branches) -> Callable[..., int]:
    forward, lone_score, sparse_rows = code.forward, code.lone_score, branches.sparse_rows

    @scalar
    def count_wrong(buffers: Buffers, schedule: Schedule, hyper: Hyper, enough: int) -> int:
        """The number of rows that are predicted wrongly, up to `enough`."""
        wrong, w, scores = 0, buffers.w, buffers.workspace.scores
        tie = schedule.predicting_tie
        for row in range(len(buffers.y)):
            x, label = _sparse_row(buffers.x, row) if sparse_rows else buffers.x[row], buffers.y[row]
            if lone_score is None:
                forward(w, x, hyper, buffers.workspace)
            s = scores[0] if lone_score is None else lone_score(w, x, hyper)
            if lone_score is None and len(scores) > 1:
                wins = True
                for k in range(len(scores)):
                    wins_the_tie = scores[label] == scores[k] and (label - k) * tie > 0
                    wins &= k == label or scores[label] > scores[k] or wins_the_tie
            else:
                # `|` and `&` take no branch, which the processor would mispredict at every wrong row.
                y = 2.0 * label - 1.0
                wins = (y * s > 0) | ((s == 0) & (y == tie))
            wrong += not wins
            if wrong >= enough:
                break
        return wrong

    return count_wrong


@scalar
def take_batch_step(
    buffers: Buffers, schedule: Schedule, hyper: Hyper, count: int, visits: int, epoch: int
) -> tuple[int, bool]:
    """Step by the sum over the `count` rows of a scan. Returns the updates made, and whether `w` is in range."""
    w, last_steps, changed, in_range = buffers.w, buffers.workspace.last_steps, False, True
    hyper = decayed(hyper, schedule, visits, epoch - 1)
    for k in range(len(w)):
        for j in range(len(w[k])):
            before, total = w[k][j], buffers.batch_sum[k][j]
            move = hyper.bias_rate * total * hyper.c if buffers.is_bias[j] else hyper.rate * (total - hyper.l2 * before)
            if hyper.momentum != 0:
                move += hyper.momentum * last_steps[k][j]
                last_steps[k][j] = move
            w[k][j] = before + move
            changed |= before + move != before
        in_range &= size_of(w[k], buffers.reach, hyper.c) < EXACT_BELOW
    if changed and len(buffers.tally) > 0:
        for k in range(count):
            buffers.tally[buffers.queue[k]] += 1
    return int(changed), in_range


@scalar
def _sparse_row(rows: Matrix, row: int) -> SparseRow:
    columns, values, starts = rows
    start, end = starts[row] & NOT_NEGATIVE, starts[row + 1] & NOT_NEGATIVE
    return columns[start:end], values[start:end]
