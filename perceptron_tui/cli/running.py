"""Loading and training for a command, with notes and progress on standard error."""

import sys
from collections.abc import Iterator

from perceptron_tui.cli.flags import Given
from perceptron_tui.cli.output import Progress, say
from perceptron_tui.data.source import Kind
from perceptron_tui.engine.epochs import stretches_of
from perceptron_tui.engine.log import Log
from perceptron_tui.engine.outcome import result_of
from perceptron_tui.engine.state import THE_END, State, Until
from perceptron_tui.engine.trainer import Trainer
from perceptron_tui.model.prepared_data import prepare
from perceptron_tui.model.result import Epoch, Result
from perceptron_tui.storage.experiment import Experiment
from perceptron_tui.storage.loading import STANDARD_INPUT, load


def load_with_progress(data: str, given: Given) -> Experiment:
    with reading(data, given.get("label_file"), given.get("test_file")) as progress:
        return load(data, given, progress)


def reading(*names: str | None) -> Progress:
    """The stage of reading some inputs. It stays out of the way of rows that are typed at the terminal."""
    is_typed = STANDARD_INPUT in names and sys.stdin is not None and sys.stdin.isatty()
    return Progress("reading", only_while_busy=is_typed)


def load_with_notes(data: str, given: Given) -> Experiment:
    """Load, and report every guess, left-out column and dropped row."""
    experiment = load_with_progress(data, given)
    source = experiment.source
    if source.kind in (Kind.FILE, Kind.PASTED):
        say(f"{source.name}: {source.summary}")
    if source.kind is not Kind.BUILT_IN or source.choice.rest:
        for note in source.notes:
            say(f"note: {note}")
    return experiment


def trainer_for(experiment: Experiment) -> Trainer:
    return Trainer(prepare(experiment.source.dataset, experiment.settings), experiment.settings)


def report_progress(progress: Progress, trainer: Trainer, state: State) -> None:
    progress(trainer.share_done(state), f"epoch {state.counters.epoch:,}, {state.counters.updates:,} updates")


def train_until(trainer: Trainer, until: Until = THE_END) -> State:
    state = trainer.start
    with Progress("training") as progress:
        for state in trainer.states(trainer.start, until):
            report_progress(progress, trainer, state)
    return state


def logs_between(trainer: Trainer, first: int, last: int, every_visit: bool) -> tuple[State, Iterator[Log]]:
    """The state before the first update or visit, and the logs from there to the last."""
    start = train_until(trainer, Until(visit=first - trainer.stride) if every_visit else Until(update=first - 1))

    def logs() -> Iterator[Log]:
        with Progress("training", only_while_busy=True) as progress:
            for log in trainer.logs(start, Until(visit=last) if every_visit else Until(update=last), every_visit):
                yield log
                sys.stdout.flush()
                report_progress(progress, trainer, log.state)

    return start, logs()


def epochs_between(trainer: Trainer, first: int, last: int) -> Iterator[Epoch]:
    with Progress("training", only_while_busy=True) as progress:
        for state, epochs in stretches_of(trainer, first, last):
            if epochs:
                yield from epochs
                sys.stdout.flush()
            report_progress(progress, trainer, state)


def report_votes(progress: Progress, trainer: Trainer) -> None:
    """Have the trainer report while it scores rows by a vote. That replays the run, and can take minutes."""

    def report(done: float) -> None:
        progress.what = "counting the votes"
        progress(done)

    trainer.on_votes_counted = report


def train_to_end(trainer: Trainer) -> Result:
    trainer.only_trains = True
    state = train_until(trainer)
    with Progress("scoring") as progress:
        report_votes(progress, trainer)
        return result_of(trainer, state)
