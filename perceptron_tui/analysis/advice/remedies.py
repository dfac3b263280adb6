"""The search for changes of settings that help a finished run. A change is offered only once a trial shows that."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from perceptron_tui.analysis.advice.symptoms import Symptom, symptom_of
from perceptron_tui.analysis.advice.trials import POCKET, Search, Trial, Trials
from perceptron_tui.analysis.separability.facts import Changes, Facts, find_facts
from perceptron_tui.analysis.separability.two_classes import separate_two
from perceptron_tui.analysis.separability.witness import Overlap
from perceptron_tui.model.learner import Learner, learner_for
from perceptron_tui.model.prepared_data import PreparedData
from perceptron_tui.model.result import Result
from perceptron_tui.model.rules import ARGMAX
from perceptron_tui.model.settings import Settings
from perceptron_tui.model.sparse import values_of

_MOST_REMEDIES = 2
_RATES_TRIED = 40
_QUICK_CELLS, _QUICK_FEATURES, _QUICK_WEIGHTS = 2_000_000, 80, 700  # Separability is decided only up to these.
_QUICK_VALUES = 5_000
_FEWEST_ROWS_TO_HOLD_OUT = 30
_SCALED: Changes = {"scale": "standard"}
_LIMITS = {"epochs", "max_updates", "tolerance", "patience"}


@dataclass(frozen=True)
class Advice:
    """What was found out about a finished run."""

    symptom: Symptom | None = None
    facts: Facts | None = None
    fixed_bias_fails: bool = False  # It is proved that no line with the run's fixed bias separates the rows.
    remedies: tuple[Trial, ...] = ()  # The best comes first.
    right_from: int | None = None  # From this update on, the moving weights get every training row right.

    @property
    def rate(self) -> Changes | None:
        """The best remedy, if it changes nothing but the rates."""
        best = self.remedies[0].changes if self.remedies else {}
        return best if "rate" in best and best.keys() <= {"rate", "bias_rate"} else None


def weights_keep_moving(settings: Settings) -> bool:
    """Whether a row that is right can still change the weights. Such a run is not said to converge."""
    traits = settings.learner_type.traits
    return bool(settings.l2) or not (traits.mistake_driven or traits.by_sign)


def is_single_step(result: Result) -> bool:
    """Whether one pass or one update was asked for. That is an exercise, and nobody wants it to go on."""
    return result.settings.epochs == 1 or result.settings.max_updates == 1


def advise(prepared: PreparedData, result: Result, on_progress: Callable[[], None] = lambda: None) -> Advice:
    """For a command, whose user waits for it. On all but small tables, trials take longer than the run did.

    So two kinds of run get them only for a symptom: one that was told to go to its limit, and one on sparse rows, on
    which few of the remedies can work.
    """
    is_small = values_of(prepared.train.x).size <= _QUICK_VALUES
    thorough = is_small or (result.settings.stop != "limit" and prepared.train.sparse is None)
    search = search_advice(prepared, result, thorough)
    try:
        while True:
            next(search)
            on_progress()
    except StopIteration as end:
        advice: Advice = end.value
        return advice


def search_advice(prepared: PreparedData, result: Result, thorough: bool = True) -> Search[Advice]:
    """It takes up to a second or two, so the lab runs it as a job. Unless `thorough`, it treats only symptoms."""
    settings, trials = result.settings, Trials(prepared, result.settings)
    if not result.visits:
        return Advice()
    if result.outcome == "converged":
        if not (thorough and weights_keep_moving(settings)):
            return Advice()
        last_wrong = yield from trials.last_wrong_update(result.updates)
        return Advice(right_from=None if last_wrong is None else last_wrong + 1)

    learner = learner_for(prepared, settings)
    symptom = symptom_of(learner, result) if result.train.wrong or result.outcome == "diverged" else None
    if not (thorough or symptom):
        return Advice()
    facts, fixed_bias_fails = None, False
    if not symptom and not is_single_step(result) and _is_quick_to_decide(learner):
        facts = find_facts(prepared, settings, margins=False)
        fixed_bias_fails = bool(facts.separable) and _fixed_bias_fails(learner)
        yield

    candidates: list[Changes] = []
    if symptom:
        rate = (yield from best_lower_rate(trials, settings)) if symptom.rate_is_suspect else None
        candidates += [rate, *symptom.candidates, rate | _SCALED] if rate else symptom.candidates
    if not is_single_step(result) and not (symptom and symptom.unsteady):
        candidates += _candidates(learner, result, facts, fixed_bias_fails)
    remedies = yield from _those_that_help(candidates, trials, result, bool(symptom and symptom.unsteady))
    return Advice(symptom, facts, fixed_bias_fails, remedies)


def best_lower_rate(trials: Trials, settings: Settings) -> Search[Changes | None]:
    """The power of ten below the rate that does best early in a run."""
    highest = min(math.ceil(math.log10(settings.rate)) - 1, 0)
    best, least = None, math.inf
    for power in range(highest, max(highest - _RATES_TRIED, -300), -1):
        changes = _at_rate(settings, float(f"1e{power}"))
        cost = yield from trials.early_cost(changes)
        if best and not cost < 0.9 * least:
            break
        if cost < least:
            best, least = changes, cost
    return best


def _at_rate(settings: Settings, rate: float) -> Changes:
    """A bias rate that is set changes in proportion."""
    changes = {"rate": rate}
    if settings.bias_rate:
        changes["bias_rate"] = settings.bias_rate / settings.rate * rate
    return {name: float(f"{value:.2g}") for name, value in changes.items()}


def _is_quick_to_decide(learner: Learner) -> bool:
    x = learner.prepared.train.x
    weights = x.shape[1] * len(learner.prepared.dataset.classes)
    return x.size <= _QUICK_CELLS and x.shape[1] <= _QUICK_FEATURES and weights <= _QUICK_WEIGHTS


def _has_fixed_bias(settings: Settings) -> bool:
    return settings.rate_of_bias == 0 and settings.bias_input != 0


def _fixed_bias_fails(learner: Learner) -> bool:
    """The weights can have any size, so a fixed bias only decides on which side of the line the origin lies."""
    if not _has_fixed_bias(learner.settings) or learner.by_unit or not learner.traits.any_scale:
        return False
    lines = learner.lines(learner.start())
    if lines is None:
        return False
    x, signs, offset = np.asarray(learner.prepared.train.x), learner.prepared.train.signs, lines[0, -1]
    if offset:
        x, signs = np.vstack([x, np.zeros(x.shape[1])]), np.append(signs, np.sign(offset))
    return isinstance(separate_two(x, signs, free=bool(offset)), Overlap)


def _candidates(learner: Learner, result: Result, facts: Facts | None, fixed_bias_fails: bool) -> Iterator[Changes]:
    """Changes that may help, with the smallest departures from the exercise first."""
    if not result.train.wrong:
        yield from _longer_runs(result)
    elif facts and facts.clash:
        yield POCKET
    elif learner.layout.hidden_layers:
        yield from _for_a_network(result)
    elif fixed_bias_fails:
        # A threshold is fixed by its very meaning, so it has no rate to raise.
        yield POCKET if result.settings.threshold is not None else {"bias_rate": result.settings.rate}
    elif facts and facts.separable is False:
        yield from _for_overlapping_rows(result, facts.remedy)
    else:
        yield from _for_a_missed_boundary(learner, result)


def _for_a_network(result: Result) -> Iterator[Changes]:
    settings = result.settings
    if settings.activation == "linear":
        yield {"activation": "tanh"}
    if not settings.bias_input:
        yield {"bias_input": 1}
    yield from _longer_runs(result, factors=(10,))
    if settings.l2:
        yield {"l2": 0}
    yield _SCALED
    yield _at_rate(settings, settings.rate * 10)
    yield _at_rate(settings, settings.rate / 10)
    yield {"hidden": tuple(max(2 * units, 4) for units in settings.hidden)}
    yield {"seed": settings.seed + 1}
    yield {"order": "shuffle-each"}


def _for_overlapping_rows(result: Result, separating: Changes | None) -> Iterator[Changes]:
    """`separating` is proved to make the rows separable, but training still has to find the boundary."""
    settings = result.settings
    if separating:
        yield separating
    yield POCKET
    if separating:
        yield separating | {"epochs": max(settings.epochs, Settings.epochs)}
        yield separating | _SCALED
    if not settings.bias_input:
        yield {"bias_input": 1}
    yield {"hidden": (8,)}
    yield _SCALED
    if settings.kernel == "none":
        yield {"degree": settings.degree + 1}
    if settings.scale == "none":
        yield {"kernel": "rbf"} | _SCALED
    yield {"kernel": "rbf"}


def _for_a_missed_boundary(learner: Learner, result: Result) -> Iterator[Changes]:
    settings = result.settings
    # From a start at zero, the rate of a rule that goes by signs only scales the weights.
    if learner.start().any() or settings.margin or weights_keep_moving(settings):
        yield from (_at_rate(settings, settings.rate * factor) for factor in (0.1, 10, 0.01))
    if settings.l2:
        yield {"l2": 0}
    yield from _longer_runs(result, factors=(10,))
    yield _SCALED
    if settings.decay != "none":
        yield {"decay": "none", "decay_time": Settings.decay_time}
    if learner.scheme:
        yield {"multiclass": ARGMAX}
    if not learner.traits.separates:
        yield {"rule": Settings.rule}
    yield from _longer_runs(result, factors=(100,))
    yield POCKET


def _longer_runs(result: Result, factors: tuple[int, ...] = (10, 100)) -> Iterator[Changes]:
    if result.period:
        return
    for factor in factors:
        if result.stopped_by == "tolerance" and result.settings.tolerance is not None:
            yield {"tolerance": float(f"{result.settings.tolerance / factor:.2g}")}
        elif result.stopped_by == "patience" and result.settings.patience:
            yield {"patience": result.settings.patience * factor}
        elif result.stopped_by == "max-updates":
            yield {"max_updates": result.updates * factor}
        else:
            yield {"epochs": result.settings.epochs * factor}


def _those_that_help(
    candidates: list[Changes], trials: Trials, result: Result, unsteady: bool
) -> Search[tuple[Trial, ...]]:
    helpful: list[Trial] = []
    tried: list[Changes] = []
    for candidate in candidates:
        changes = {name: value for name, value in candidate.items() if value != getattr(result.settings, name)}
        # A variation on a change that helps already would only repeat it.
        if not changes or changes in tried or any(each.changes.keys() & changes.keys() for each in helpful):
            continue
        tried.append(changes)
        trial = yield from trials.run(changes)
        if trial and _helps(trial, result, unsteady) and not (yield from _only_memorises(trial, trials, result)):
            helpful.append(trial)
            if not trial.result.train.wrong:
                trials.hurry()
        if len(helpful) == _MOST_REMEDIES:
            break
    # One that gets every row right comes first. Otherwise the order of the candidates stays.
    return tuple(sorted(helpful, key=lambda trial: trial.result.train.wrong > 0 and not unsteady))


def _helps(trial: Trial, before: Result, unsteady: bool) -> bool:
    if trial.result.outcome == "diverged":
        return False
    if unsteady:
        return trial.steady and (before.outcome == "diverged" or _is_no_worse(trial.result, before))
    if not before.train.wrong:
        return trial.finished and trial.result.outcome == "converged" and _is_no_worse(trial.result, before)
    if trial.halfway and (trial.changes.keys() & _LIMITS or not trial.steady):
        return False
    # The count of wrong rows jumps about from one update to the next, so a small gain would be luck. A pocket's is not.
    most_wrong = before.train.wrong - 1 if trial.changes == POCKET else before.train.wrong // 2
    return all(
        after.train.wrong <= most_wrong and _does_better_on_test_rows(after, before)
        for after in (trial.result, trial.halfway or trial.result)
    )


def _is_no_worse(after: Result, before: Result) -> bool:
    pairs = (after.train, before.train), (after.test, before.test)
    return all(new.wrong <= old.wrong for new, old in pairs if new and old)


def _does_better_on_test_rows(after: Result, before: Result) -> bool:
    return not (after.test and before.test) or after.test.wrong < max(before.test.wrong, 1)


def _only_memorises(trial: Trial, trials: Trials, before: Result) -> Search[bool]:
    """The RBF kernel can fit any distinct rows. So where there are no test rows, a second trial holds some out."""
    if "kernel" not in trial.changes or before.test or before.train.rows < _FEWEST_ROWS_TO_HOLD_OUT:
        return False
    held_out = yield from trials.run(trial.changes | {"test_size": 0.25})
    return not (held_out and held_out.result.test and held_out.result.test.accuracy > before.train.accuracy)
