"""The smallest causes under which a run ends at a student's answer."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from perceptron_tui.diagnosis.causes import Cause, causes_of_size, plainest_first, settings_in
from perceptron_tui.diagnosis.reading.typed_numbers import (
    TypedNumber,
    multiples,
    same_numbers,
    short_decimals,
    values_of,
    wholes_exact,
)
from perceptron_tui.diagnosis.trials import Trials, cycle_of, epochs_to_skip
from perceptron_tui.engine.state import CLEAN, NEVER, State, Until
from perceptron_tui.engine.trainer import Trainer
from perceptron_tui.model.dataset import Floats
from perceptron_tui.model.learner import Learner
from perceptron_tui.model.rules import RULES

_MOST_EARLY_UPDATES = 2000
_MOST_EARLY_CELLS = 1_000_000
_FITTED_RATES = 3
_FIRST_VISITS = 300  # Every run gets so many visits before any run gets more.
_TIMES_THE_REFERENCE = 20  # A longer run is given up once it is so many times as long as the reference.
_VISITS_FOR_ONE_CHANGE = 20_000
_LEAST_EPOCHS_OF_DRIFT, _LEAST_GROWTH_OF_DRIFT = 20, 1.7  # The growth is over the second half of the first visits.
_COSINE_OF_DRIFT, _COSINE_OF_A_NEAR_ANSWER = 0.995, 0.8


class Ending(NamedTuple):
    cause: Cause
    numbers: Floats
    updates: int
    rate: float


class Drift(NamedTuple):
    """A run whose parameters grow along one line. It is finished only for an answer that lies near that line."""

    cause: Cause
    trainer: Trainer
    state: State
    direction: Floats


class Endings(NamedTuple):
    runs: list[Ending]
    numbers: Floats  # A row for each run.
    cut_short: bool


def _can_show_in_a_count(cause: Cause) -> bool:
    """A count of updates alone is too weak as evidence for a slip, or for a rule that does not step by signs."""
    traits = RULES[cause.change["rule"]].traits if "rule" in cause.change else None
    return not cause.slip and (not traits or (traits.exact and traits.by_sign))


def _drifts(trainer: Trainer, halfway: State, state: State) -> bool:
    before, after = (trainer.moving(each).parameters for each in (halfway, state))
    has_grown = np.abs(after).max() > _LEAST_GROWTH_OF_DRIFT * np.abs(before).max()
    return state.counters.epoch >= _LEAST_EPOCHS_OF_DRIFT and has_grown and _cosine(before, after) > _COSINE_OF_DRIFT


@np.errstate(all="ignore")
def _cosine(a: Floats, b: Floats) -> float:
    return float(a @ b / np.sqrt((a @ a) * (b @ b)))


class AnswerCauseFinder:
    """Finds the causes of answers. It remembers where each run ends, so a class costs little more than one answer."""

    def __init__(self, trials: Trials, end: State, form: Learner) -> None:
        self._trials, self._end, self._layout = trials, end, form.layout
        self._endings = {0: self._gathered([self._ending(Cause({}), trials.reference, end)], cut_short=False)}
        self._fitted: dict[tuple[str, object], Ending | None] = {}
        self._drifts: list[Drift] = []
        self._ends_of_drifts: dict[int, Ending | None] = {}

    def explain(self, given: list[TypedNumber], updates: int | None) -> tuple[list[Cause], bool]:
        """The causes that give every figure, and whether the search ran out of work before it found one."""
        given, found, cut_short = wholes_exact(given), list[Cause](), False
        # Some pair of changes gives almost any count, so a count alone is explained by one change or not at all.
        for size in (1, 2) if given else (1,):
            endings = self._near(given, size)
            runs = endings.runs
            if given:
                low, high = multiples(given, endings.numbers[:, : len(given)])
                runs = [runs[k] for k in np.flatnonzero((low <= 1) & (high >= 1))]
                runs += [*self._with_fitted_rate(given, size - 1), *(self._stopped_early(given) if size == 1 else ())]
            causes = [
                run.cause
                for run in runs
                if updates in (None, run.updates) and (given or _can_show_in_a_count(run.cause))
            ]
            found += [cause for cause in causes if not (found and cause.slip)]
            cut_short |= endings.cut_short
            if settings_in(found):
                break
        return plainest_first(found), cut_short and not found

    def _with_fitted_rate(self, given: list[TypedNumber], size: int) -> Iterator[Ending]:
        """Where the answer is a multiple of a run's end, that multiple of the rate may give it."""
        endings, tries = self._near(given, size), _FITTED_RATES
        low, high = multiples(given, endings.numbers[:, : len(given)])
        for k in np.flatnonzero((low > 1) | (high < 1)):
            run = endings.runs[k]
            if "rate" in run.cause.change:
                continue
            for rate in short_decimals(run.rate * low[k], run.rate * high[k], 1):
                ending = self._fitted_ending(run.cause.also({"rate": rate}))
                if ending and same_numbers(given, ending.numbers[: len(given)]):
                    yield ending
                if not (tries := tries - 1):
                    return

    def _fitted_ending(self, cause: Cause) -> Ending | None:
        """This work is for one answer, so it is not charged to the bound that a class shares."""
        key = repr(cause.change), cause.slip
        if key not in self._fitted:
            left, trainer = self._trials.budget.left, self._trials.trainer_for(cause)
            self._trials.budget.left, self._fitted[key] = left, None
            if trainer and (state := trainer.seek(trainer.start, Until(visit=self._limit(1)))).over:
                self._fitted[key] = self._ending(cause, trainer, state)
        return self._fitted[key]

    def _stopped_early(self, given: list[TypedNumber]) -> Iterator[Ending]:
        low, high = multiples(given, self._early_updates[:, : len(given)])
        for k in np.flatnonzero((low <= 1) & (high >= 1)).tolist()[:_FITTED_RATES]:
            yield Ending(Cause({"max_updates": k + 1}), self._early_updates[k], k + 1, 0.0)

    @cached_property
    def _early_updates(self) -> Floats:
        trainer, total = self._trials.reference, self._layout.sizes.total
        last = min(_MOST_EARLY_UPDATES, _MOST_EARLY_CELLS // len(trainer.learner.layout))
        logs = trainer.logs(trainer.start, Until(update=last)) if trainer.settings.keep in ("last", "vote") else ()
        return np.vstack(
            [np.empty((0, total)), *(trainer.learner.written(log.parameters, self._layout) for log in logs)]
        )

    def _near(self, given: list[TypedNumber], size: int) -> Endings:
        """The endings of a size, with those of the runs that drift towards this answer."""
        endings = self._of_size(size)
        answer, ends = np.array(values_of(given)), self._ends_of_drifts
        near = [
            place
            for place, drift in enumerate(self._drifts if size == 1 and given else ())
            if _cosine(answer, drift.direction[: len(given)]) > _COSINE_OF_A_NEAR_ANSWER
        ]
        for place in near:
            if place not in ends:
                cause, trainer, state, _ = self._drifts[place]
                state = trainer.seek(state, Until(visit=self._limit(size)))
                ends[place] = self._ending(cause, trainer, state) if state.over else None
        more = [ending for place in near if (ending := ends[place])]
        return self._gathered(endings.runs + more, endings.cut_short) if more else endings

    def _of_size(self, size: int) -> Endings:
        if size not in self._endings:
            self._endings[size] = self._try_all(size)
        return self._endings[size]

    def _try_all(self, size: int) -> Endings:
        trials, runs, waiting = self._trials, list[Ending](), list[tuple[Cause, Trainer, State]]()
        for cause in causes_of_size(size, trials.reference.learner, whole_run=True):
            if trials.spent:
                return self._gathered(runs, cut_short=True)
            if trainer := trials.trainer_for(cause):
                halfway = self._go_on(trainer, trainer.start, _FIRST_VISITS // 2 if size == 1 else _FIRST_VISITS)
                state = self._go_on(trainer, halfway, _FIRST_VISITS)
                if state.over:
                    runs.append(self._ending(cause, trainer, state))
                elif size == 1 and _drifts(trainer, halfway, state):
                    self._drifts.append(Drift(cause, trainer, state, self._ending(cause, trainer, state).numbers))
                else:
                    waiting.append((cause, trainer, state))
        for cause, trainer, state in waiting:
            state = self._go_on(trainer, state, self._limit(size))
            if state.over:
                runs.append(self._ending(cause, trainer, state))
            elif cycle_of(trainer, state) and (size == 1 or self._end.counters.status != CLEAN):
                runs.append(self._end_of_cycle(cause, trainer, state))
            elif trials.spent:
                return self._gathered(runs, cut_short=True)
        return self._gathered(runs, cut_short=False)

    def _limit(self, size: int) -> int:
        return max(
            _TIMES_THE_REFERENCE * self._end.counters.visits, _VISITS_FOR_ONE_CHANGE if size == 1 else _FIRST_VISITS
        )

    def _go_on(self, trainer: Trainer, state: State, visits: int) -> State:
        """Train until the run ends, cycles or has made so many visits, or until the work is spent."""
        while not (state.reached(until := Until(visits, NEVER, 4 * state.counters.epoch + 9)) or self._trials.spent):
            if cycle_of(trainer, state):
                break
            before, state = state, next(trainer.states(state, until))
            self._trials.charge(trainer, before, state)
        return state

    def _end_of_cycle(self, cause: Cause, trainer: Trainer, state: State) -> Ending:
        """Where a cycling run stands at its last epoch, which one round of the cycle tells."""
        last, period = trainer.settings.epochs, cycle_of(trainer, state)
        skipped = epochs_to_skip(trainer, state, last)
        first = trainer.seek(state, Until(epoch=last - skipped))
        again = trainer.seek(first, Until(epoch=last - skipped + period))
        self._trials.charge(trainer, state, again)
        updates = first.counters.updates + skipped // period * (again.counters.updates - first.counters.updates)
        return self._ending(cause, trainer, again)._replace(updates=updates)

    def _ending(self, cause: Cause, trainer: Trainer, state: State) -> Ending:
        numbers = trainer.learner.written(trainer.kept(state).parameters, self._layout)
        return Ending(cause, numbers, state.counters.updates, trainer.settings.rate)

    def _gathered(self, runs: list[Ending], cut_short: bool) -> Endings:
        return Endings(runs, np.reshape([run.numbers for run in runs], (-1, self._layout.sizes.total)), cut_short)
