"""Many runs of one setting, and their statistics."""

import math
import statistics
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from typing import NamedTuple

from perceptron_tui.analysis.sweep_runs import Runs
from perceptron_tui.engine.effort import WORTH_COMPILING
from perceptron_tui.engine.outcome import result_of
from perceptron_tui.engine.runner import Task
from perceptron_tui.engine.trainer import Trainer
from perceptron_tui.workers import in_processes

MEASURES = ("updates", "train_accuracy", "test_accuracy", "epochs")
_TRIAL_RUNS = 5
_WORTH_FORKING_SECONDS = 0.25


@dataclass(frozen=True)
class Statistics:
    mean: float
    median: float
    stderr: float | None  # A single run has none, and no deviation.
    min: float
    max: float
    deviation: float | None  # The sample's standard deviation.

    @classmethod
    def of(cls, values: list[float]) -> "Statistics | None":
        if not values:
            return None
        deviation = statistics.stdev(values) if len(values) > 1 else None
        stderr = None if deviation is None else deviation / math.sqrt(len(values))
        return cls(statistics.mean(values), statistics.median(values), stderr, min(values), max(values), deviation)


class _Measured(NamedTuple):
    converged: bool
    updates: int
    train_accuracy: float
    test_accuracy: float | None
    epochs: int


# It is told how much of the present run is done, as a share and in words.
OnProgress = Callable[[float, str], None]


class Group:
    """One point of the grid, and the results of its runs so far."""

    def __init__(self, planned: Runs) -> None:
        self.planned, self.settings = planned, planned.settings
        self._runs: list[_Measured] = []

    @property
    def runs(self) -> int:
        return len(self._runs)

    @property
    def converged(self) -> int:
        return sum(run.converged for run in self._runs)

    def values(self, measure: str) -> list[float]:
        return [value for run in self._runs if (value := getattr(run, measure)) is not None]

    def statistics(self, measure: str) -> Statistics | None:
        return Statistics.of(self.values(measure))

    def run(self, cores: int, on_progress: OnProgress) -> None:
        """The first runs show whether the rest are worth compiling for, and worth other processes."""
        effort, count = 0, len(self.planned)
        while self.runs < count:
            started, trainer = time.monotonic(), self.planned.trainer(self.runs)
            self._runs.append(_finish(trainer, on_progress))
            effort, left, seconds = effort + trainer.python_effort, count - self.runs, time.monotonic() - started
            if effort / self.runs * left > WORTH_COMPILING:
                trainer.compile(Task.TRAIN)
            if cores > 1 and self.runs >= _TRIAL_RUNS and left > 1 and seconds * left > _WORTH_FORKING_SECONDS:
                self._run_in_processes(count, cores, on_progress)
        self.planned.release()

    def _run_in_processes(self, count: int, cores: int, on_progress: OnProgress) -> None:
        def measure(run: int, end_if_orphaned: Callable[[], None]) -> _Measured:
            return _finish(self.planned.trainer(run), lambda share, detail: end_if_orphaned())

        with closing(in_processes(measure, range(self.runs, count), cores)) as results:
            for measured in results:
                self._runs.append(measured)
                on_progress(0, "")


def _finish(trainer: Trainer, on_progress: OnProgress) -> _Measured:
    state = trainer.start
    for state in trainer.states(trainer.start):
        on_progress(trainer.share_done(state), f"epoch {state.counters.epoch:,}")
    done = trainer.share_done(state)
    trainer.on_votes_counted = lambda share: on_progress(done, f"{math.floor(100 * share)}% of its votes counted")
    result = result_of(trainer, state)
    test = result.test.accuracy if result.test else None
    return _Measured(result.outcome == "converged", result.updates, result.train.accuracy, test, result.epochs)
