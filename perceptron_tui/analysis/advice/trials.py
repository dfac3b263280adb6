"""Trial runs, which show whether a change of settings helps. Their work is bounded, and they pause often."""

import math
import time
from collections.abc import Generator
from dataclasses import dataclass, replace
from itertools import islice
from typing import TypeVar

import numpy as np

from perceptron_tui.analysis.separability.facts import Changes
from perceptron_tui.engine.effort import effort_of_visit
from perceptron_tui.engine.log import Log
from perceptron_tui.engine.outcome import result_of
from perceptron_tui.engine.state import DIVERGED, THE_END, State, Until
from perceptron_tui.engine.trainer import Trainer
from perceptron_tui.errors import InputError
from perceptron_tui.model.dataset import Ints
from perceptron_tui.model.model import winners
from perceptron_tui.model.prepared_data import PreparedData, prepare
from perceptron_tui.model.result import Result
from perceptron_tui.model.settings import Settings
from perceptron_tui.model.sparse import values_of

_Found = TypeVar("_Found")
Search = Generator[None, None, _Found]  # It yields wherever it may be cancelled, and returns what it found.

POCKET: Changes = {"keep": "pocket"}

# Work is counted in the trainer's slices, which take a few milliseconds each, compiled or not.
_SLICES_FOR_ONE, _SLICES_FOR_ALL = 100, 500
_MOST_SECONDS = 4.0  # Of processor time. Only a large table, whose slices are longer, comes to this.
_MOST_CELLS_IN_PYTHON = 300_000  # A trial on a smaller table never waits for numba.
_MOST_CELLS_PREPARED = 5_000_000  # A trial that scales or adds features needs a copy of the table.
_MOST_SCORES = 20_000_000  # Numpy works out no more than this for one question.
_PRODUCTS_FOR_A_SCORE = 100  # In a matrix product, so many cost about as much as handling one score does.
_EARLY_VISITS, _EARLY_EPOCHS, _EARLY_SCANS = 3000, 100, 20


@dataclass(frozen=True)
class Trial:
    """A run under changed settings. One that is not finished was cut short, and also has its result at halfway."""

    changes: Changes
    result: Result
    steady: bool  # The weights were not on their way to overflow.
    halfway: Result | None = None

    @property
    def finished(self) -> bool:
        return self.halfway is None


class Trials:
    """Variations of one run, which share one budget."""

    def __init__(self, prepared: PreparedData, settings: Settings) -> None:
        self._prepared, self._settings = prepared, settings
        self._slices_left = _SLICES_FOR_ALL
        self._deadline = time.thread_time() + _MOST_SECONDS

    def run(self, changes: Changes) -> Search[Trial | None]:
        """The result is None where the changes do not go with the run, or where the budget is spent."""
        if changes == POCKET:
            return (yield from self._pocket())
        if not (trainer := self._trainer(changes)):
            return None
        middle = yield from self._advance(trainer, trainer.start, THE_END, _SLICES_FOR_ONE // 2)
        end = yield from self._advance(trainer, middle, THE_END, _SLICES_FOR_ONE // 2)
        scores_of_a_vote = end.counters.updates * len(trainer.prepared.train)
        too_many_votes = trainer.settings.keep == "vote" and scores_of_a_vote > _MOST_SCORES
        if too_many_votes or (end is middle and not end.over):
            return None
        halfway = None if end.over else result_of(trainer, middle)
        return Trial(changes, result_of(trainer, end), _is_steady(trainer, middle, end), halfway)

    def early_cost(self, changes: Changes) -> Search[float]:
        """The loss after a few thousand visits, or else the share of rows wrong. It is infinite if not steady."""
        if not (trainer := self._trainer(changes | {"keep": "last"})):
            return math.inf
        rows = trainer.prepared.train
        visits = max(min(_EARLY_VISITS, _EARLY_EPOCHS * len(rows)), _EARLY_SCANS * trainer.stride)
        middle = yield from self._advance(trainer, trainer.start, Until(visit=visits // 2), _SLICES_FOR_ONE // 8)
        end = yield from self._advance(trainer, middle, Until(visit=visits), _SLICES_FOR_ONE // 8)
        if not _is_steady(trainer, middle, end):
            return math.inf
        loss = _loss(trainer, end)
        return 1 - trainer.moving(end).accuracy(rows).accuracy if loss is None else loss

    def last_wrong_update(self, updates: int) -> Search[int | None]:
        """The last update that left a training row wrong, or -1. It is None if that takes too long to find."""
        if not (trainer := self._trainer({})):
            return None
        rows, learner = trainer.prepared.train, trainer.learner
        first = max(updates - _MOST_SCORES // (len(rows) * len(learner.layout)), 0)
        start = yield from self._advance(trainer, trainer.start, Until(update=first), _SLICES_FOR_ALL)
        if start.counters.updates < first:
            return None
        last_wrong = first if trainer.moving(start).wrong(rows).any() else None if first else -1
        for log in trainer.logs(start):
            last_wrong = max(log.numbers[_rows_wrong(log) > 0].tolist(), default=last_wrong)
            if not self._spend_slice():
                return None
            yield
        return last_wrong

    def hurry(self) -> None:
        """Leave no more work than that of one trial."""
        self._slices_left = min(self._slices_left, _SLICES_FOR_ONE + 2)

    def _pocket(self) -> Search[Trial | None]:
        """A pocket's run makes the same updates as one without, and keeps the first of the best.

        Scoring those updates in bulk takes a trial much further than the pocket's own loop would, uncompiled.
        """
        plain, pocket = self._trainer({"keep": "last"}), self._trainer(POCKET)
        if not (plain and pocket):
            return None
        rows, learner, start = plain.prepared.train, plain.learner, plain.start
        work = len(rows) * max(learner.score_count, effort_of_visit(learner, start) // _PRODUCTS_FOR_A_SCORE)
        end, best, fewest = start, 0, plain.moving(start).accuracy(rows).wrong
        for log in islice(plain.logs(start, Until(update=_MOST_SCORES // work)), _SLICES_FOR_ONE):
            wrong, end = _rows_wrong(log), log.state
            if wrong.min(initial=fewest) < fewest:
                best, fewest = int(log.numbers[wrong.argmin()]), int(wrong.min())
            yield
            if not self._spend_slice():
                break
        at_best = plain.seek(start, Until(update=best))
        if end is start or at_best.exact != end.exact:
            return None
        result = result_of(pocket, end._replace(memory=end.memory._replace(kept=at_best.memory.w)))
        return Trial(POCKET, result, _is_steady(plain, end, end), None if end.over else result)

    def _trainer(self, changes: Changes) -> Trainer | None:
        if not self._spend_slice():
            return None
        try:
            settings = replace(self._settings, **changes)
            width = math.comb(len(self._prepared.dataset.features) + settings.degree, settings.degree)
            cells = len(self._prepared.train) * width
            if changes.keys() & {"degree", "scale", "kernel"} and cells > _MOST_CELLS_PREPARED:
                return None
            prepared = prepare(self._prepared.given, settings, self._prepared)
            is_large = values_of(self._prepared.train.x).size > _MOST_CELLS_IN_PYTHON
            trainer = Trainer(prepared, settings, may_compile=is_large)
        except InputError:
            return None
        trainer.only_trains = True
        return trainer

    def _advance(self, trainer: Trainer, start: State, until: Until, slices: int) -> Search[State]:
        state = start
        for _, state in zip(range(slices), trainer.states(start, until), strict=False):  # noqa: B007
            yield
            if not self._spend_slice():
                break
        return state

    def _spend_slice(self) -> bool:
        self._slices_left -= 1
        return self._slices_left >= 0 and time.thread_time() < self._deadline


def _rows_wrong(log: Log) -> Ints:
    """For each update, how many training rows it left wrong."""
    if not len(log):
        return log.numbers
    learner, rows = log.learner, log.learner.prepared.train
    scores = learner.quick_scores(log.parameters, rows, log.exact)
    return np.asarray(np.count_nonzero(winners(scores, learner.settings.predicting_tie) != rows.y, axis=1))


@np.errstate(all="ignore")
def _is_steady(trainer: Trainer, middle: State, end: State) -> bool:
    """Whether the loss stayed near or below its start and, in a run that goes on, the weights did not leap."""
    if end.counters.status == DIVERGED:
        return False
    earlier, later = (float(np.abs(trainer.moving(state).parameters).max()) for state in (middle, end))
    if not (end.over or later <= 10 * earlier + 1):
        return False
    before, after = _loss(trainer, trainer.start), _loss(trainer, end)
    return before is None or after is None or after <= 1.5 * before


@np.errstate(all="ignore")
def _loss(trainer: Trainer, state: State) -> float | None:
    return None if trainer.learner.traits.mistake_driven else trainer.moving(state).loss(trainer.prepared.train)
