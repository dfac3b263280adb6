"""Any moment of a run, found by replaying from the nearest checkpoint."""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from perceptron_tui.engine.outcome import result_of
from perceptron_tui.engine.state import NEVER, State, Until
from perceptron_tui.engine.trainer import Trainer
from perceptron_tui.engine.votes import BallotBox
from perceptron_tui.model.dataset import Ints
from perceptron_tui.model.learner import Learner
from perceptron_tui.model.model import Model
from perceptron_tui.model.prepared_data import PreparedData
from perceptron_tui.model.result import Result, Update
from perceptron_tui.model.settings import Settings
from perceptron_tui.model.visit import Visit

_BYTES_PER_STORE = 32 << 20
_MOST_AVERAGED_IN_PYTHON = 10_000
_BYTES_PER_STATE = 900  # This leaves out its arrays.


class Moment(NamedTuple):
    """The states on either side of one visit or scan. At the start of a run they are the same."""

    before: State
    after: State


class _Checkpoint(NamedTuple):
    state: State
    tally: Ints


class _Checkpoints:
    """Evenly spaced checkpoints in bounded memory. When the store is full, every second one is dropped."""

    def __init__(self, first: _Checkpoint) -> None:
        self._kept = [first]
        size = _BYTES_PER_STATE + sum(each.nbytes for each in (*first.state.memory, first.tally))
        self._capacity = max(4, _BYTES_PER_STORE // size)
        self._offered = 0
        self._spacing = 1

    def offer(self, state: State, tally: Ints) -> None:
        self._offered += 1
        if self._offered % self._spacing == 0:
            self._kept.append(_Checkpoint(state, tally.copy()))
            if len(self._kept) > self._capacity:
                self._kept, self._spacing = self._kept[::2], self._spacing * 2

    def last_before(self, passed: Callable[[_Checkpoint], bool]) -> _Checkpoint:
        """The last checkpoint that has not `passed`, or else the first."""
        kept = self._kept  # The growing thread may swap the list.
        return kept[max(0, bisect_left(kept, True, key=passed) - 1)]


class Timeline:
    """One thread runs `grow`. Another may ask about any moment up to `frontier` meanwhile."""

    def __init__(self, prepared: PreparedData, settings: Settings, learner: Learner | None = None) -> None:
        self.prepared, self.settings = prepared, settings
        self.trainer = Trainer(prepared, settings, may_compile=False, learner=learner)
        self.learner = self.trainer.learner
        self.frontier = self.trainer.start
        self.result: Result | None = None
        self._tally: Ints = np.zeros(len(prepared.train), dtype=np.int64)
        # A tally is as long as the table, so the checkpoints that hold one are kept apart and sparser.
        self._states = _Checkpoints(_Checkpoint(self.frontier, self._tally[:0]))
        self._tallies = _Checkpoints(_Checkpoint(self.frontier, self._tally.copy()))
        self._ballots = BallotBox(self.trainer.moving(self.frontier)) if settings.keep == "vote" else None

    def new_trainer(self) -> Trainer:
        """A trainer for another thread. It is free to compile."""
        return Trainer(self.prepared, self.settings, learner=self.learner)

    def grow(self, trainer: Trainer | None = None) -> Iterator[None]:
        """Train on from the frontier, yielding every few milliseconds."""
        trainer = trainer or self.new_trainer()
        # Every pause adds all the weights to their average. In Python, that would make each step of the lab slow.
        if self.settings.keep == "average" and len(self.learner.layout) > _MOST_AVERAGED_IN_PYTHON:
            trainer.compile()
        for state in self._states_ahead(trainer):
            self._states.offer(state, self._tally[:0])
            self._tallies.offer(state, self._tally)
            self.frontier = state
            if not state.over:
                yield
        self.result = result_of(trainer, self.frontier)

    def _states_ahead(self, trainer: Trainer) -> Iterator[State]:
        if not self._ballots:
            yield from trainer.states(self.frontier, tally=self._tally)
            return
        for log in trainer.logs(self.frontier, tally=self._tally):
            self._ballots.add(log)
            yield log.state

    def moment(self, until: Until) -> Moment:
        """The visit that reaches the goal, or the latest there is."""
        frontier = self.frontier.counters
        until = until._replace(visit=min(until.visit, frontier.visits))
        if until.update != NEVER:
            until = until._replace(update=min(until.update, frontier.updates))
        start = after = self.state_before(until)
        for state in self.trainer.states(start, until):
            start, after = after, state
        return Moment(self.trainer.seek(start, Until(visit=after.counters.visits - self.trainer.stride)), after)

    def visit(self, moment: Moment) -> Visit | None:
        """What was worked out at that moment. None at the start."""
        return self.trainer.visit(moment.before) if moment.after.counters.visits else None

    def kept(self, state: State) -> Model:
        """As `Trainer.kept`, but quick: a vote of very many ballots is estimated from a sample."""
        if self._ballots and state.counters.visits:
            return self._ballots.vote(self.trainer.moving(state), state.counters.visits)
        return self.trainer.kept(state)

    def visits(self, first: int, last: int, parameters: bool = True) -> list[Update]:
        """Visits by number, both ends included. A scan of all rows is one line."""
        start = Until(visit=max(first - self.trainer.stride, 0))
        end = Until(visit=min(last, self.frontier.counters.visits))
        logs = self.trainer.logs(self.trainer.seek(self.state_before(start), start), end, True, parameters)
        return [line for log in logs for line in log.updates()]

    def updates(self, first: int, last: int, parameters: bool = True) -> list[Update]:
        """Updates by number, both ends included."""
        first, last = max(first, 1), min(last, self.frontier.counters.updates)
        found: list[Update] = []
        state = self.trainer.start
        while first + len(found) <= last:
            wanted = Until(update=first + len(found))
            # Updates can be far apart, and then a checkpoint is nearer than the last one found.
            state = max(state, self.state_before(wanted), key=lambda each: each.counters.visits)
            state = self.trainer.seek(state, Until(update=wanted.update - 1))
            log = next(self.trainer.logs(state, Until(update=last), parameters=parameters))
            found += log.updates()
            state = log.state
        return found

    def tally(self, update: int) -> Ints:
        """How many of the first updates each training row caused."""
        until = Until(update=min(update, self.frontier.counters.updates))
        state, tally = self._tallies.last_before(lambda checkpoint: checkpoint.state.reached(until))
        tally = tally.copy()
        self.trainer.seek(state, until, tally)
        return tally

    def total_of(self, row: int) -> int:
        """How many updates a training row (from 1) has caused up to the frontier."""
        return int(self._tally[row - 1])

    def updates_of(self, row: int, first: int, last: int, parameters: bool = True) -> list[Update]:
        """The updates that one row caused, counted among themselves from 1."""
        first, last = max(first, 1), min(last, self.total_of(row))
        found: list[Update] = []
        state, seen = self.trainer.start, 0
        while (wanted := first + len(found)) <= last and not state.over:
            nearest = self._tallies.last_before(lambda checkpoint: bool(checkpoint.tally[row - 1] >= wanted))
            if nearest.state.counters.visits > state.counters.visits:
                state, seen = nearest.state, int(nearest.tally[row - 1])
            log = next(self.trainer.logs(state, parameters=parameters))
            of_row = log.only(log.rows == row - 1)
            found += of_row.only(slice(wanted - seen - 1, last - seen)).updates()
            state, seen = log.state, seen + len(of_row)
        return found

    def state_before(self, until: Until) -> State:
        """The last checkpoint that has not reached a goal."""
        return self._states.last_before(lambda checkpoint: checkpoint.state.reached(until)).state
