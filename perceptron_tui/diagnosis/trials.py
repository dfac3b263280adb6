"""The runs that are tried in the search for a cause, and the bound on their work.

Work is counted, not timed, so the same answer gets the same explanation on any machine.
"""

from copy import copy
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from perceptron_tui.diagnosis.causes import Cause
from perceptron_tui.engine.effort import EFFORT_PER_SECOND, WORTH_COMPILING, effort_between
from perceptron_tui.engine.loop import branches_of
from perceptron_tui.engine.state import State
from perceptron_tui.engine.trainer import Trainer
from perceptron_tui.errors import InputError
from perceptron_tui.model.learner import learner_for
from perceptron_tui.model.prepared_data import PreparedData, prepare
from perceptron_tui.model.settings import Settings

_TIMES_THE_TRAINING = 3  # A search may take a second, or so many times as long as the reference run.
_NUMBA_GAIN = 50
_EFFORT_PER_TRIAL, _EFFORT_PER_EPOCH, _CELLS_PER_EFFORT = 1500, 12, 5


@dataclass
class Budget:
    left: int


class Trials:
    def __init__(self, reference: Trainer, end: State) -> None:
        self.reference = reference
        self._prepared: dict[tuple[str, str], PreparedData] = {}
        effort = _effort(reference, reference.start, end)
        # A search never waits for numba, but uses it where the training was long enough to load it.
        self._gain = _NUMBA_GAIN if effort > 2 * WORTH_COMPILING else 1
        self.budget = Budget(max(EFFORT_PER_SECOND, _TIMES_THE_TRAINING * effort // self._gain))

    @property
    def spent(self) -> bool:
        return self.budget.left <= 0

    def around(self, reference: Trainer) -> "Trials":
        """Trials that vary another run on the same rows. They share this bound on work."""
        other = copy(self)
        other.reference = reference
        return other

    def trainer_for(self, cause: Cause) -> Trainer | None:
        """None where the settings do not go together, or give parameters of another shape."""
        reference, slip = self.reference, cause.slip
        try:
            settings = _changed(reference.settings, tuple(cause.change.items()))
            key = settings.scale, settings.arithmetic
            prepared = prepare(reference.prepared.given, settings, self._prepared.get(key, reference.prepared))
            self._prepared[key] = prepared
            if slip:
                prepared = prepared.dense()  # A slip is written for whole rows.
            if slip and slip.rows:
                prepared = replace(prepared, train=prepared.train.take(slip.rows))
            learner = learner_for(prepared, settings)
            code = slip.vary(learner) if slip else learner.code
            if not code or learner.layout.sizes.widths != reference.learner.layout.sizes.widths:
                return None
            learner.code = code
            trainer = Trainer(prepared, settings, may_compile=False, learner=learner)
        except InputError:
            return None
        self.budget.left -= _EFFORT_PER_TRIAL + prepared.train.x.size // _CELLS_PER_EFFORT
        return trainer

    def charge(self, trainer: Trainer, before: State, after: State) -> None:
        # Only the reference's own loop has been compiled.
        own, tried = self.reference.learner, trainer.learner
        gain = self._gain if tried.code == own.code and branches_of(tried) == branches_of(own) else 1
        self.budget.left -= _effort(trainer, before, after) // gain


@lru_cache(maxsize=2048)
def _changed(settings: Settings, change: tuple[tuple[str, Any], ...]) -> Settings:
    """Checking settings takes as long as a short run, and every table of a class gets the same changes."""
    return replace(settings, **settings.making_room_for(dict(change)))


def cycle_of(trainer: Trainer, state: State) -> int:
    """After how many epochs the run's result comes round again, or 0. An average or a count of updates never does."""
    return 0 if trainer.settings.keep == "average" or trainer.settings.max_updates else state.counters.period


def epochs_to_skip(trainer: Trainer, state: State, last_epoch: int) -> int:
    """The epochs up to the last that make whole rounds of a cycle, and so leave the result as it is."""
    period = cycle_of(trainer, state)
    return (last_epoch - state.counters.epoch) // period * period if period else 0


def _effort(trainer: Trainer, before: State, after: State) -> int:
    epochs = after.counters.epoch - before.counters.epoch
    return effort_between(trainer.learner, before, after) + epochs * _EFFORT_PER_EPOCH
