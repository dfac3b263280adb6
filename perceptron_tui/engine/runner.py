"""Calling the loop: on lists in Python, or on arrays once numba has compiled it."""

from enum import Enum, auto
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from perceptron_tui.engine.jit import rough
from perceptron_tui.engine.jit.variants import Variant, aligned_copy, for_numba
from perceptron_tui.engine.loop import Loop, lean_branches_of, loop_for
from perceptron_tui.engine.orders import in_file_order
from perceptron_tui.engine.overflow import sizes_of, stays_in_range
from perceptron_tui.engine.state import (
    NO_MATRIX,
    NO_TALLY,
    THE_END,
    Buffers,
    Counters,
    Memory,
    Schedule,
    SparseBuffers,
    State,
    Until,
)
from perceptron_tui.model.dataset import Floats, Ints
from perceptron_tui.model.learner import Learner
from perceptron_tui.model.scalar import Hyper, Workspace

# The effort of a slice of a run that takes a few milliseconds.
_PYTHON_SLICE = 30_000
_COMPILED_SLICE = 6_000_000
_ROUGH_SLICE = 24_000_000
_WEIGHTS_PER_SLICE = 100_000
_compiled: dict[Variant, Loop] = {}


class Task(Enum):
    """What the loop is called for. A lean loop, which is much quicker to compile, can only be relied on to train."""

    TRAIN = auto()
    SURVEY = auto()
    LOG = auto()


class Records(NamedTuple):
    """What the loop is to write down on its way."""

    tally: Ints = NO_TALLY
    log: Floats = NO_MATRIX
    every_visit: bool = False

    @property
    def task(self) -> Task:
        return Task.LOG if len(self.log) else Task.TRAIN


_NO_RECORDS = Records()


class Runner:
    """A runner holds the queue of rows, so each thread needs its own."""

    def __init__(self, learner: Learner) -> None:
        rows = learner.prepared.train
        self._learner, self._variant = learner, Variant.of(learner)
        self._lean_variant = self._variant._replace(branches=lean_branches_of(learner))
        queue = np.zeros(0 if in_file_order(learner.settings) else len(rows) + 1, dtype=np.int64)
        self._arrays = np.require(rows.y, np.int16, ["C", "A", "W"]), learner.layout.is_bias[: learner.shape[1]], queue

    def compiled_loop(self, task: Task) -> Loop | None:
        return _compiled.get(self._variant_for(task)) or _compiled.get(self._variant)

    def compile(self, state: State, task: Task) -> None:
        if not self.compiled_loop(task):
            from perceptron_tui.engine.jit.compiler import compile_loop

            variant, arguments = self._variant_for(task), self._arguments(state, _NO_RECORDS, 0, in_lists=False)
            _compiled[variant] = compile_loop(variant, (*arguments, state.counters, THE_END, False))

    def effort_of_slice(self, records: Records) -> int:
        """How much work `advance` gets through in a few milliseconds."""
        if not self.compiled_loop(records.task):
            effort = _PYTHON_SLICE
        else:
            effort = _ROUGH_SLICE if not len(records.log) and rough.is_worthwhile(self._learner) else _COMPILED_SLICE
        # Every slice copies the weights, so it takes longer where very many of them stand behind short rows.
        weights = len(self._learner.layout) if self._variant.branches.sparse_steps else 0
        return effort * (1 + weights // _WEIGHTS_PER_SLICE)

    def advance(self, state: State, until: Until, records: Records) -> tuple[State, Floats]:
        """The new state, and the sum of the last batch."""
        (counters, _), buffers = self._call(state, until, records, surveying=False)
        written = buffers.w, buffers.kept, buffers.saved, buffers.workspace.last_steps
        memory = Memory(*(np.asarray(each) if len(each) else NO_MATRIX for each in written))
        return State(Counters(*counters), memory, state.arithmetic, state.watched), np.asarray(buffers.batch_sum)

    def survey(self, state: State) -> int:
        (_, finding), _ = self._call(state, THE_END, _NO_RECORDS, surveying=True)
        return int(finding)

    def _variant_for(self, task: Task) -> Variant:
        lean = self._lean_variant
        return lean if task is Task.TRAIN or (task is Task.SURVEY and lean.branches.rescans) else self._variant

    def _call(self, state: State, until: Until, records: Records, surveying: bool) -> tuple[Any, Buffers]:
        compiled = self.compiled_loop(Task.SURVEY if surveying else records.task)
        updates = 0 if surveying else until.update - state.counters.updates
        buffers, schedule, hyper = self._arguments(state, records, updates, in_lists=not compiled)
        loop = compiled or loop_for(self._learner.code, self._variant.branches)
        return loop(buffers, schedule, hyper, state.counters, until, surveying), buffers

    def _arguments(
        self, state: State, records: Records, updates: int, in_lists: bool
    ) -> tuple[Buffers, Schedule, Hyper]:
        """The arguments for up to so many updates. The loop gets copies of the memory, since a state never changes."""
        arithmetic, learner = state.arithmetic, self._learner
        branches = self._variant.branches
        copy: Any = aligned_copy if not in_lists else _viewed_copy if branches.sparse_rows else np.ndarray.tolist
        w, kept, saved, last_steps = map(copy, state.memory)
        batch_sum = copy(state.memory.w if learner.settings.order == "batch" else NO_MATRIX)
        scores, errors, sums, signals = ([0.0] * n if in_lists else np.zeros(n) for n in learner.workspace_sizes)
        workspace = Workspace(scores, errors, sums, signals, last_steps)
        x, reach = arithmetic.for_python if in_lists else arithmetic.for_numba
        y, is_bias, queue = self._lists if in_lists else self._arrays
        may_overflow = not stays_in_range(state, updates)
        sparse: Any = ()
        if branches.sparse_steps:
            summed_visits = np.full(len(w[0]) if branches.late_average else 0, state.counters.visits)
            sizes = sizes_of(state.memory.w, arithmetic.reach, arithmetic.hyper.c) if may_overflow else np.empty(0)
            arrays: Any = summed_visits, sizes
            sparse = SparseBuffers._make(map(memoryview, arrays) if in_lists else arrays)

        extra = learner.extra(state.memory.w, x, arithmetic.x_places)
        if extra:
            extra = extra._make(map(_for_python if in_lists else for_numba, extra))
        # A log shows the digits of the scores. Whole numbers have the same digits in any order of adding.
        scratch = rough.scratch_for(learner, state, updates, in_lists or (len(records.log) > 0 and not state.exact))
        return (
            Buffers(x, y, reach, w, kept, saved, batch_sum, is_bias, queue, *records[:2], workspace, sparse),
            arithmetic.schedule._replace(log_every_visit=records.every_visit, may_overflow=may_overflow),
            arithmetic.hyper._replace(extra=extra, scratch=scratch),
        )

    @cached_property
    def _lists(self) -> tuple[Any, ...]:
        return tuple(each.tolist() for each in self._arrays)


def _viewed_copy(values: Floats) -> list[memoryview]:
    """Making lists of all the weights would take longer than the visits to a slice of sparse rows."""
    return [memoryview(unit) for unit in values.copy()]


def _for_python(value: Any) -> Any:
    return value.tolist() if isinstance(value, np.ndarray) else value
