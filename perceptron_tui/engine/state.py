"""The state of a run, and the plain numbers and arrays that the loop works with."""

from dataclasses import dataclass
from functools import cached_property
from math import inf
from typing import Any, NamedTuple

import numpy as np

from perceptron_tui.model.dataset import Features, Floats, Ints
from perceptron_tui.model.scalar import Hyper, Matrix, Vector, Workspace
from perceptron_tui.model.sparse import SparseMatrix

# The status of a run. It is CLEAN after an epoch with no mistake, and OUTGROWN when its whole numbers have become
# too large to be exact, so that it has to go on in floats. The last two come from `engine.stopping`, not the loop.
RUNNING, CLEAN, LIMIT, DIVERGED, OUTGROWN, WITHIN_TOLERANCE, OUT_OF_PATIENCE = range(7)
NO_ROW = -1
NEVER = 2**63 - 1
NO_MATRIX: Floats = np.empty((0, 0))
NO_TALLY: Ints = np.empty(0, dtype=np.int64)
# A line of a log begins with update, epoch, visit, row, mistake and updated. The workspace and the parameters follow.
LOG_COUNTERS = 6


class Schedule(NamedTuple):
    """The settings that the loop reads."""

    order: int
    start_row: int
    seed: int
    epochs: int
    max_updates: int
    stop_when_clean: bool
    decay: int
    decay_time: float
    average: bool  # `w` is added to the sum after every visit.
    predicting_tie: float
    exact: bool
    skip_right: bool  # A row that is right by more than the margin changes nothing, and can be skipped.
    log_every_visit: bool = False
    may_overflow: bool = True  # Otherwise the steps of this slice are known to be too few and too small.


class Branches(NamedTuple):
    """The parts of the loop that a run needs. numba compiles no others, which shortens the wait for it."""

    sparse_rows: bool
    sparse_steps: bool  # See `Learner.steps_are_sparse`.
    late_average: bool  # A weight is added to the sum only when it moves, and at a pause.
    pocket: bool
    scans: bool  # Each step looks at all rows.
    batch: bool
    # A loop that has these three serves every run of its kind, so the lab compiles no other as settings change.
    shuffles: bool = True  # The rows are not visited in the order of the file.
    rescans: bool = True  # The loop can judge all rows under the same parameters.
    extras: bool = True  # It can keep a log, decay the rate, and add `w` to the average after each visit.


@dataclass(frozen=True, eq=False)
class Arithmetic:
    """The numbers that the loop works in: plain floats, or decimals that are scaled up to whole numbers."""

    schedule: Schedule
    hyper: Hyper
    x: Features
    x_places: int
    reach: Floats  # See `Buffers`.
    start: Floats  # The first parameters, in the shape of the loop's `w`.
    # The loop's numbers are so many times the real ones.
    parameter_scale: Floats | float = 1.0
    score_scale: float = 1.0
    batch_scale: Floats | float = 1.0
    largest_step: float = inf  # No update adds more than this to a unit's size. See `overflow.stays_in_range`.

    @cached_property
    def for_numba(self) -> tuple[Matrix, Vector]:
        """`x` and `reach`. Sparse rows are their columns, values and starts. Unsigned numbers make quicker indexes."""
        x = self.x
        if isinstance(x, SparseMatrix):
            return (x.columns.view(np.uint32), x.values, x.starts), self.reach
        return np.require(x, np.float64, ["C", "A", "W"]), self.reach

    @cached_property
    def for_python(self) -> tuple[Matrix, Vector]:
        """Python is several times quicker on lists than on arrays. Views are nearly as quick, and take no memory."""
        x, reach = self.for_numba
        return (tuple(map(memoryview, x)), memoryview(reach)) if isinstance(x, tuple) else (x.tolist(), reach.tolist())

    def real(self, parameters: Floats) -> Floats:
        return parameters.reshape(-1) / self.parameter_scale


class Counters(NamedTuple):
    """How far a run has come."""

    status: int = RUNNING
    epoch: int = 0  # The number of epochs that have begun.
    position: int = 0  # The visits made in this epoch, or 0 once it is over.
    visits: int = 0
    updates: int = 0
    no_mistake_yet: bool = True  # Each epoch resets it.
    period: int = 0  # The epochs in one round of a cycle, once one is found.
    pocket_wrong: int = NEVER  # The rows that the parameters in the pocket get wrong.
    row: int = NO_ROW  # The row of the last visit.
    mistake: bool = False  # Whether that row was a mistake.

    @property
    def epochs_done(self) -> int:
        return self.epoch - 1 if self.position > 0 else self.epoch


class Until(NamedTuple):
    """A goal. The run pauses at whichever of the three comes first."""

    visit: int = NEVER
    update: int = NEVER
    epoch: int = NEVER


THE_END = Until()


class Memory(NamedTuple):
    """The `Buffers` that last from one visit to the next."""

    w: Floats
    kept: Floats
    saved: Floats
    last_steps: Floats


class Watched(NamedTuple):
    """What the stopping rules remember of the epochs so far."""

    loss: float | None = None  # It was measured at the end of the last epoch.
    fewest_wrong: int = NEVER
    best_epoch: int = 0  # The first epoch that ended with the fewest rows wrong. The start is epoch 0.


class State(NamedTuple):
    """All that is needed to go on from a point in a run."""

    counters: Counters
    memory: Memory  # It is in the numbers of `arithmetic`.
    arithmetic: Arithmetic
    watched: Watched = Watched()

    @property
    def over(self) -> bool:
        return self.counters.status != RUNNING

    @property
    def exact(self) -> bool:
        return self.arithmetic.schedule.exact

    def reached(self, until: Until) -> bool:
        counters = self.counters
        return (
            self.over
            or counters.visits >= until.visit
            or counters.updates >= until.update
            or counters.epochs_done >= until.epoch
        )


class SparseBuffers(NamedTuple):
    """What spares a sparse step from going through all the weights."""

    summed_visits: Vector  # Under the average: for each column of `w`, the visits for which it is in the sum.
    size_bounds: Vector  # For each unit, a number that is no less than its `size_of`.


class Buffers(NamedTuple):
    """The lists or arrays that the loop reads and writes. Those that a run has no use for are empty."""

    x: Matrix
    y: Vector
    reach: Vector  # In whole numbers: for each weight of a unit, a bound on the size of what it multiplies.
    w: Matrix
    kept: Matrix  # The pocket, or the sum of the parameters after every visit.
    saved: Matrix  # The parameters at the start of epoch 1, 2, 4, 8 and so on, to find cycles with.
    batch_sum: Matrix
    is_bias: Vector  # It has an entry for each column of `w`.
    queue: Vector  # The rows in visiting order, and last the epoch that they were arranged for. Empty in file order.
    tally: Vector  # The number of updates that each row has caused.
    log: Matrix  # It takes a line for each update or visit.
    workspace: Workspace
    sparse: Any  # `SparseBuffers` where steps are sparse.
