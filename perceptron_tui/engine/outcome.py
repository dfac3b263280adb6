"""From the last state of a run to its result."""

from itertools import islice

import numpy as np

from perceptron_tui.engine.loop import epoch_proves_clean
from perceptron_tui.engine.state import CLEAN, DIVERGED, State
from perceptron_tui.engine.stopping import stopped_by
from perceptron_tui.engine.trainer import Trainer
from perceptron_tui.engine.votes import MOST_BALLOTS, Vote
from perceptron_tui.model.dataset import Ints
from perceptron_tui.model.decimals import EXACT_BELOW
from perceptron_tui.model.model import Accuracy, Model, confusion_counts
from perceptron_tui.model.result import Ballot, Confusion, Result
from perceptron_tui.model.scalar import MISTAKE, OVERFLOW, QUIET

_MOST_LISTED_WEIGHTS = 2_000_000


def result_of(trainer: Trainer, state: State) -> Result:
    prepared, settings, counters = trainer.prepared, trainer.settings, state.counters
    rows, kept = prepared.train, trainer.kept(state)
    predicted, finding = _judged(trainer, state, kept)
    if counters.status == DIVERGED or finding == OVERFLOW:
        outcome = "diverged"
    elif finding < MISTAKE:
        outcome = "converged"
    else:
        outcome = "cycle" if counters.period else "limit"
    classes = len(prepared.dataset.classes)
    train = confusion_counts(rows.y, predicted, classes)
    test = confusion_counts(prepared.test.y, kept.predict(prepared.test), classes) if prepared.test else None
    return Result(
        rule=settings.rule,
        outcome=outcome,
        updates=counters.updates,
        epochs=counters.epoch,
        visits=counters.visits,
        exact=state.exact and bool(np.abs(state.memory.kept).max(initial=0) < EXACT_BELOW),
        period=counters.period if outcome == "cycle" else None,
        weights=kept.weights,
        bias=kept.bias,
        boundary=kept.boundary(),
        train=Accuracy.of_confusion(train),
        test=None if test is None else Accuracy.of_confusion(test),
        classes=prepared.dataset.classes,
        features=prepared.features,
        settings=settings,
        stopped_by=stopped_by(state, settings),
        confusion=Confusion(train.tolist(), None if test is None else test.tolist()),
        alphas=kept.reported_alphas,
        votes=_listed(kept) if isinstance(kept, Vote) and _can_list_votes(trainer, counters.updates) else None,
        loss=kept.loss(rows),
    )


def _judged(trainer: Trainer, state: State, kept: Model) -> tuple[Ints, int]:
    """What the kept parameters predict for the training rows, and the worst finding under the moving ones.

    Where one of the two follows from the other, the rows are scored only once.
    """
    rows, counters = trainer.prepared.train, state.counters
    had_clean_epoch = counters.no_mistake_yet and counters.epoch > 0 and counters.position == 0
    is_clean = counters.status == CLEAN or (had_clean_epoch and epoch_proves_clean(trainer.learner))
    if is_clean:
        return rows.y if trainer.settings.keep == "last" else kept.predict(rows), QUIET
    moving = trainer.moving(state)
    scores = moving.quick_scores(rows)
    predicted = moving.classes_of(scores)
    has_mistake = np.isfinite(scores).all() and not np.array_equal(predicted, rows.y)
    finding = MISTAKE if has_mistake else trainer.survey(state)
    return predicted if trainer.settings.keep == "last" else kept.predict(rows), finding


def _can_list_votes(trainer: Trainer, updates: int) -> bool:
    """Ballots over very many sparse features would take far more memory than the rows do."""
    if trainer.prepared.train.sparse is not None and updates * len(trainer.learner.layout) > _MOST_LISTED_WEIGHTS:
        return False
    return updates <= MOST_BALLOTS


def _listed(vote: Vote) -> list[Ballot] | None:
    """None where there are too many ballots to list."""
    each = (pair for block in vote.ballots() for pair in zip(block.parameters, block.counts.tolist(), strict=True))
    ballots = [
        Ballot(*vote.learner.reported(parameters), count) for parameters, count in islice(each, MOST_BALLOTS + 1)
    ]
    return ballots if len(ballots) <= MOST_BALLOTS else None
