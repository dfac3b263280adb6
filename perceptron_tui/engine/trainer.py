"""The trainer: it takes a state and a goal, and gives the states and updates on the way."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from perceptron_tui.engine.arithmetic import in_floats, in_whole_numbers
from perceptron_tui.engine.effort import VISIT_OVERHEAD, WORTH_COMPILING, effort_of_visit
from perceptron_tui.engine.log import Log, log_width
from perceptron_tui.engine.orders import decayed
from perceptron_tui.engine.runner import Records, Runner, Task
from perceptron_tui.engine.state import (
    LIMIT,
    NEVER,
    NO_MATRIX,
    NO_ROW,
    NO_TALLY,
    OUTGROWN,
    RUNNING,
    THE_END,
    Counters,
    Memory,
    State,
    Until,
)
from perceptron_tui.engine.stopping import after_epoch, watches_epochs
from perceptron_tui.engine.votes import Ballots, Vote, ballots_in
from perceptron_tui.errors import OptionError
from perceptron_tui.model.dataset import Floats, Ints
from perceptron_tui.model.learner import Learner, learner_for
from perceptron_tui.model.model import Model
from perceptron_tui.model.prepared_data import PreparedData
from perceptron_tui.model.result import Update
from perceptron_tui.model.settings import Settings
from perceptron_tui.model.sparse import values_of
from perceptron_tui.model.visit import Visit

_LOG_EFFORT = 40
_UPDATES_FOR_ANOTHER_EPOCH, _MOST_LIKELY_EPOCHS = 10, 30
_LOG_CELLS = 1 << 18
_RANDOM_ORDERS = ("shuffle-each", "with-replacement", "random-mistake")


class Trainer:
    """One run. It starts in Python and moves to numba once it proves long, with identical results.

    A trainer that may not compile never makes its caller wait for numba. It uses what another trainer has compiled.
    """

    def __init__(
        self, prepared: PreparedData, settings: Settings, may_compile: bool = True, learner: Learner | None = None
    ) -> None:
        """`learner` takes the place of the one that the settings name."""
        self.prepared, self.settings = prepared, settings
        self.learner = learner = learner or learner_for(prepared, settings)
        rows = len(prepared.train)
        if settings.start_row > rows:
            raise OptionError("start_row", f"must be at most {rows:,}, the number of training rows")
        self._floats = in_floats(learner)
        arithmetic = (in_whole_numbers(learner, self._floats) if settings.decimal else None) or self._floats
        w = arithmetic.start
        # Equal parameters prove a cycle only where nothing else differs from one epoch to the next.
        epochs_differ = settings.order in _RANDOM_ORDERS or settings.decay != "none" or settings.momentum
        # A dual form is not searched for cycles, since every mistake adds to an α.
        may_cycle = not epochs_differ and not learner.kernel_name
        memory = Memory(
            w,
            kept={"pocket": w, "average": np.zeros_like(w)}.get(settings.keep, NO_MATRIX),
            saved=np.full_like(w, np.nan) if may_cycle else NO_MATRIX,
            last_steps=np.zeros_like(w) if settings.momentum else NO_MATRIX,
        )
        self.start = State(Counters(RUNNING if settings.epochs else LIMIT), memory, arithmetic)
        if watches_epochs(settings):
            self.start = after_epoch(self.start, self.moving(self.start))
        self.stride = rows if settings.scans_all_rows else 1  # The visits in one step.

        # While a vote is counted, this is called with the share that is done.
        self.on_votes_counted: Callable[[float], None] = lambda share: None

        # A caller that goes from goal to goal sets this, so that a long run is compiled without delay.
        self.will_run_to_the_end = False
        # A caller that wants only the end sets this. A lean loop is then compiled, which takes about half as long.
        self.only_trains = False

        self._may_compile = may_compile
        self._runner = Runner(learner)
        # The work done in Python so far. Turning the rows into lists costs about as much as an epoch.
        self.python_effort = values_of(prepared.train.x).size + rows * VISIT_OVERHEAD

    def states(self, state: State, until: Until = THE_END, tally: Ints = NO_TALLY) -> Iterator[State]:
        """The states on the way, a few milliseconds apart. `tally` counts each row's updates."""
        while not state.reached(until):
            state = self._advance(state, until, Records(tally))[0]
            yield state

    def seek(self, state: State, until: Until = THE_END, tally: Ints = NO_TALLY) -> State:
        while not state.reached(until):
            state = self._advance(state, until, Records(tally))[0]
        return state

    def logs(
        self,
        state: State,
        until: Until = THE_END,
        every_visit: bool = False,
        parameters: bool = True,
        tally: Ints = NO_TALLY,
    ) -> Iterator[Log]:
        """The logs on the way. Without `parameters` a wide model's logs are quicker."""
        while not state.reached(until):
            log = self._log(state, until, every_visit, parameters, tally)[0]
            state = log.state
            yield log

    def updates(self, first: int = 1, last: int = NEVER) -> Iterator[Update]:
        for log in self.logs(self.seek(self.start, Until(update=first - 1)), Until(update=last)):
            yield from log.updates()

    def visits(self, first: int = 1, last: int = NEVER) -> Iterator[Update]:
        """Every visit. A scan of all rows is one line."""
        start = self.seek(self.start, Until(visit=first - self.stride))
        for log in self.logs(start, Until(visit=last), every_visit=True):
            yield from log.updates()

    def visit(self, before: State) -> Visit:
        """The next visit or scan, with all that the learner worked out at it."""
        counters, settings = before.counters, self.settings
        tally = np.zeros(len(self.prepared.train), dtype=np.int64) if settings.order == "batch" else NO_TALLY
        log, total = self._log(before, Until(visit=counters.visits + 1), True, True, tally)
        after = log.state.counters
        rates = decayed(self._floats.hyper, self._floats.schedule, counters.visits, after.epoch - 1)
        scores, errors, sums, signals = (part[0] for part in log.workspace)
        return Visit(
            row=None if after.row == NO_ROW else after.row,
            mistake=after.mistake,
            updated=after.updates > counters.updates,
            exact=before.exact,
            rate=rates.rate,
            bias_rate=rates.bias_rate,
            before=self.moving(before).parameters,
            after=log.parameters[0],
            last_steps=before.memory.last_steps.reshape(-1),
            scores=scores,
            errors=errors,
            sums=sums,
            signals=signals,
            batch_rows=np.flatnonzero(tally),
            batch_sum=total.reshape(-1) / before.arithmetic.batch_scale if total.size else total.reshape(-1),
        )

    def survey(self, state: State) -> int:
        """The worst finding among all training rows, under the moving parameters."""
        effort = effort_of_visit(self.learner, state)
        self._compile_if_it_pays(len(self.prepared.train) * effort, Task.SURVEY, certain=True)
        return self._runner.survey(state)

    def moving(self, state: State) -> Model:
        """The parameters that training moves, whatever the setting `keep` is."""
        return Model(self.learner, state.arithmetic.real(state.memory.w), state.exact)

    def kept(self, state: State) -> Model:
        """What the setting `keep` predicts with. A vote replays the run each time that it is asked."""
        keep, moving = self.settings.keep, self.moving(state)
        if keep == "last" or not state.counters.visits:
            return moving
        if keep == "vote":
            visits = state.counters.visits
            ballots = partial(self._ballots, visits)
            return Vote(
                self.learner,
                moving.total,
                moving.exact,
                ballots=ballots,
                visits=visits,
                on_counted=self.on_votes_counted,
            )
        count = state.counters.visits if keep == "average" else 1
        return Model(self.learner, state.arithmetic.real(state.memory.kept), state.exact, count)

    def share_done(self, state: State) -> float:
        """The share of the most work that the settings allow. A run that converges ends before 1."""
        counters, settings = state.counters, self.settings
        epochs_done = max(counters.epochs_done, counters.visits / len(self.prepared.train))
        return max(epochs_done / max(settings.epochs, 1), counters.updates / (settings.max_updates or NEVER))

    def compile(self, task: Task = Task.LOG) -> None:
        """A loop that can log can do any other task too."""
        may_be_lean = self.only_trains and self.settings.keep != "vote"  # A vote is counted from logs.
        self._runner.compile(self.start, task if may_be_lean else Task.LOG)

    def _ballots(self, visits: int) -> Iterator[Ballots]:
        return ballots_in(self.moving(self.start), self.logs(self.start, Until(visit=visits)), visits)

    def _log(self, state: State, until: Until, every_visit: bool, parameters: bool, tally: Ints) -> tuple[Log, Floats]:
        """The log of one slice, and the sum of its last batch."""
        before, width = state.counters, log_width(self.learner, parameters)
        most_lines = max(1, _LOG_CELLS // width)
        if every_visit:
            steps_left = (until.visit - before.visits + self.stride - 1) // self.stride
            most_lines = min(most_lines, steps_left)
            until = until._replace(visit=before.visits + most_lines * self.stride)
        else:
            most_lines = min(most_lines, until.update - before.updates)
            until = until._replace(update=before.updates + most_lines)

        lines = np.empty((most_lines, width))
        end, batch_sum = self._advance(state, until, Records(tally, lines, every_visit))
        after = end.counters
        written = (after.visits - before.visits) // self.stride if every_visit else after.updates - before.updates
        log = Log(self.learner, lines[:written] + 0.0, state.exact, every_visit, end)
        if state.exact:
            log.workspace[0][:] /= state.arithmetic.score_scale
            if parameters:
                log.parameters[:] /= state.arithmetic.parameter_scale
        return log, batch_sum

    def _advance(self, state: State, until: Until, records: Records) -> tuple[State, Floats]:
        """Run a slice of a few milliseconds. Returns the state after it, and the sum of its last batch."""
        counters, rows, pocket = state.counters, len(self.prepared.train), self.settings.keep == "pocket"
        effort = effort_of_visit(self.learner, state)
        update_effort = effort * (2 + rows if pocket else 2) + (_LOG_EFFORT if len(records.log) else 0)
        if self.learner.steps_are_sparse:
            update_effort += records.log.shape[1]  # A line of the log may hold every weight.
        effort_per_epoch = rows * (effort + update_effort * counters.updates / max(counters.visits, 1))
        # Where only its epochs can end a run, it is known to be long from the start.
        watching = watches_epochs(self.settings)
        ends_at_its_limit = self.settings.stop == "limit" and not (self.settings.max_updates or watching)
        effort_left = effort_per_epoch * (self.settings.epochs - counters.epochs_done)
        is_plainly_long = effort_per_epoch * self._likely_epochs(counters) > WORTH_COMPILING
        goes_to_the_end = until == THE_END or self.will_run_to_the_end
        self._compile_if_it_pays(effort_left, records.task, goes_to_the_end and (ends_at_its_limit or is_plainly_long))

        compiled = self._runner.compiled_loop(records.task)
        visits = self._runner.effort_of_slice(records) // effort + 1
        updates = visits // rows + 1 if pocket else visits
        updates = min(updates, self.learner.updates_until_effort_doubles(state.memory.w) or NEVER)
        epoch = counters.epochs_done + 1 if watching else until.epoch
        until = Until(min(until.visit, counters.visits + visits), min(until.update, counters.updates + updates), epoch)
        after, batch_sum = self._runner.advance(state, until, records)
        if not compiled:
            self.python_effort += effort * (after.counters.visits - counters.visits)
            self.python_effort += update_effort * (after.counters.updates - counters.updates)
        if after.counters.status == OUTGROWN:
            after = self._in_floats(after)
        elif watching and after.counters.epochs_done > counters.epochs_done:
            after = after_epoch(after, self.moving(after))
        return after, batch_sum

    def _likely_epochs(self, counters: Counters) -> float:
        """A low guess at the epochs to come. A run that makes many updates in an epoch is far from a clean one."""
        if self.settings.max_updates or not counters.visits:
            return 0
        updates_per_epoch = len(self.prepared.train) * counters.updates / counters.visits
        return min(2 + updates_per_epoch / _UPDATES_FOR_ANOTHER_EPOCH, _MOST_LIKELY_EPOCHS)

    def _compile_if_it_pays(self, effort_left: float, task: Task, certain: bool) -> None:
        """Compile where much work is left, and it is either `certain` to come or the run has proved long already."""
        if self._may_compile and effort_left > WORTH_COMPILING and (certain or self.python_effort > WORTH_COMPILING):
            self.compile(task)

    def _in_floats(self, state: State) -> State:
        """Carry on in floats from where whole numbers became too large."""
        w, kept, saved, last_steps = (
            state.arithmetic.real(each).reshape(each.shape) if each.size else each for each in state.memory
        )
        # Parameters from before the change of arithmetic prove no cycle.
        memory = Memory(w, kept, np.full_like(saved, np.nan), last_steps)
        counters = state.counters._replace(status=RUNNING)
        # Advancing by nothing closes the epoch, if the last visit ended it.
        converted = State(counters, memory, self._floats, state.watched)
        return self._advance(converted, Until(visit=counters.visits), Records())[0]
