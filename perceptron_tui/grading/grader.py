"""Grading an answer on one table, and saying how it relates to the reference run."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np

from perceptron_tui.diagnosis.answer_causes import AnswerCauseFinder
from perceptron_tui.diagnosis.causes import Cause
from perceptron_tui.diagnosis.mixups import MixUp, mix_ups
from perceptron_tui.diagnosis.reading.answer_cells import Answer, Cell, is_complete, read_answer, read_votes
from perceptron_tui.diagnosis.reading.named_parameters import BIAS_POSITIONS
from perceptron_tui.diagnosis.reading.typed_numbers import TypedNumber, is_multiple, same_numbers, values_of
from perceptron_tui.diagnosis.trials import Trials
from perceptron_tui.engine.outcome import result_of
from perceptron_tui.engine.state import State
from perceptron_tui.engine.trainer import Trainer
from perceptron_tui.engine.votes import Ballots, Vote
from perceptron_tui.errors import InputError, OptionError
from perceptron_tui.model.dataset import Floats, Ints, Mask, Rows
from perceptron_tui.model.learner import Learner, learner_for
from perceptron_tui.model.model import Model
from perceptron_tui.model.options import parse_choice, parse_value, real_where
from perceptron_tui.model.parameters import is_own_class
from perceptron_tui.text.words import counted

REQUIREMENTS = ("accuracy", "line", "weights")
_SHARE = real_where(lambda share: 0 <= share <= 1, "from 0 to 1, such as 0.95")
_MOST_VISITS = 1e15


@dataclass(frozen=True)
class Standard:
    """What the teacher asks for."""

    require: str = "accuracy"
    min_accuracy: float | None = None
    bias_position: str | None = None
    alphas: bool = False  # Under a linear kernel, the answers are alphas even where they could be weights.
    tie_is_given: bool = False  # The teacher chose the tie rule, so an answer cannot choose its own.
    reference_suffices: bool = False  # To be as accurate as the reference passes, even where it did not converge.
    training_rows_only: bool = False

    @classmethod
    def parse(cls, require: Any, min_accuracy: Any, bias_position: Any, alphas: bool, tie_is_given: bool) -> Self:
        """From the values of the options, which are None where they were not given."""
        require = parse_choice("require", REQUIREMENTS, require or "accuracy")
        min_accuracy = None if min_accuracy in (None, "") else parse_value("min_accuracy", _SHARE, min_accuracy)
        if min_accuracy is not None and require != "accuracy":
            raise OptionError("min_accuracy", f"has no meaning with --require {require}")
        position = parse_choice("bias_position", BIAS_POSITIONS, bias_position) if bias_position else None
        return cls(require, min_accuracy, position, alphas, tie_is_given)

    @property
    def bias_positions(self) -> Sequence[str]:
        return [self.bias_position] if self.bias_position else BIAS_POSITIONS


@dataclass(frozen=True)
class Grade:
    """A measure that does not apply is None. Rows have their number in the table or the test file, from 1."""

    passed: bool
    accuracy: float | None = None  # On the test rows, or else on the training rows.
    wrong_rows: list[int] | None = None
    training_accuracy: float | None = None  # Only where there are test rows too.
    wrong_training_rows: list[int] | None = None
    tie: str | None = None  # The class that the rows on its line have to go to for it to pass.
    same_weights: bool | None = None
    same_line: bool | None = None
    same_updates: bool | None = None
    sides_swapped: bool = False
    all_zero: bool = False
    causes: list[Cause] = field(default_factory=list)
    mix_ups: list[MixUp] = field(default_factory=list)
    cut_short: bool = False
    model: Model | None = None
    written: str = ""  # The answer as it was understood.
    error: str | None = None  # Why a program gave no answer.


class BiasPositionError(InputError):
    """Its advice is for the teacher, so a student's letter gives only the `reason`."""

    def __init__(self, numbers: int) -> None:
        self.reason = f"of the {numbers} numbers, the bias could be first or last"
        super().__init__(f"{self.reason}. Say which with --bias-position")


class NumberedRows(NamedTuple):
    rows: Rows
    numbers: Ints  # Each row's number in its file, from 1.
    noun: str


class Grader:
    """Grades answers on one table. A form is the learner whose parameters an answer gives."""

    def __init__(self, trainer: Trainer, end: State, standard: Standard) -> None:
        self.trainer, self.standard = trainer, standard
        self.reference = result_of(trainer, end)
        forms = trainer.learner.answer_forms()
        self.answer_forms = forms[-1:] if standard.alphas else forms
        self.graded_rows = _graded_rows(trainer, standard)

        may_choose_tie = not (standard.tie_is_given or trainer.settings.predicting_tie)
        self.ties: list[str | None] = [None, "positive", "negative"] if may_choose_tie else [None]

        self._end = end
        self._kept = trainer.kept(end)
        # Under --keep vote, one set of weights is compared with the last that voted.
        self._reference_model = trainer.moving(end) if isinstance(self._kept, Vote) else self._kept
        self.reference_accuracies = self._accuracies(self._reference_model)
        self._reference_is_standard = standard.reference_suffices or (
            standard.min_accuracy is None and self.reference.outcome == "converged"
        )

    @property
    def min_accuracy(self) -> float | None:
        """The accuracy that passes, on the test rows if there are any. It is None where nothing sets a standard."""
        given = self.standard.min_accuracy
        if not self._reference_is_standard:
            return given
        return self.reference_accuracies[0] if given is None else min(given, self.reference_accuracies[0])

    @property
    def reference_in_words(self) -> str:
        form = self.answer_forms[0]
        return form.layout.in_words(self.reference_numbers(form).tolist())

    def reference_numbers(self, form: Learner) -> Floats:
        return self.trainer.learner.written(self._kept.parameters, form.layout)

    def refuse_without_standard(self) -> None:
        if self.min_accuracy is None and self.standard.require == "accuracy":
            raise OptionError(
                "min_accuracy",
                "is needed, such as 0.75: the reference run did not converge, so it sets no standard. "
                "Or give --require weights",
            )

    # Typed answers

    def grade(self, cells: Sequence[Cell], count_decides: bool = True, explain: bool = True) -> Grade:
        """With `count_decides`, a number of updates is graded where it is all that was given.

        Without `explain`, there is no search for causes, which is most of the work.
        """
        if isinstance(self._kept, Vote) and (votes := read_votes(cells, self.answer_forms[-1].layout.sizes)):
            return self._grade_votes(votes)

        form, answer = self._read(cells)
        same_updates = None if answer.updates is None else answer.updates == self.reference.updates
        if answer.weights:
            readings = self._readings_of(answer, form)
            self.refuse_without_standard()
            graded = [(given, self.measure(given, form, tie)) for tie in self.ties for given in readings]
            given, grade = max(graded, key=lambda each: merit(each[1]))
            grade = replace(grade, same_updates=same_updates)
            return self.explained(grade, given, form, answer.updates) if explain else grade
        if answer.biases or (same_updates is not None and not count_decides):
            raise OptionError("weights", "are missing")
        if same_updates is None:
            raise InputError("there is no answer")
        if same_updates or not explain:
            return Grade(same_updates, same_updates=same_updates)
        causes, cut_short = self._explainers[form].explain([], answer.updates)
        return Grade(same_updates, same_updates=same_updates, causes=causes, cut_short=cut_short)

    def _read(self, cells: Sequence[Cell]) -> tuple[Learner, Answer]:
        """The answer, in the form whose count of numbers it fits best."""

        def fit(form: Learner) -> tuple[bool, bool]:
            answer, sizes = answers[form], form.layout.sizes
            return len(answer.weights) == sizes.weights, is_complete(answer, sizes)

        answers = {form: read_answer(cells, form.layout.sizes) for form in self.answer_forms}
        best = max(answers, key=fit)
        return best, answers[best]

    def _readings_of(self, answer: Answer, form: Learner) -> list[list[TypedNumber]]:
        """The weights and then the biases. There are two readings where the bias may have either sign."""
        sizes, weights = form.layout.sizes, list(answer.weights)
        if len(weights) == sizes.total and not answer.biases:
            return [self._with_bias_placed(weights, form)]
        if len(weights) != sizes.weights:
            wanted = " or ".join(counted(each.layout.sizes.weights, "number") for each in self.answer_forms)
            alphas = ", an alpha for each training row" if self.trainer.learner.kernel_name else ""
            raise OptionError("weights", f"must be {wanted} here{alphas}, not {len(weights)}")
        if not answer.biases and sizes.needs_bias:
            raise OptionError("bias", "is missing. Give it with the weights, even where it is 0")
        if answer.biases and len(answer.biases) != sizes.units:
            raise OptionError("bias", f"must be {counted(sizes.units, 'number')} here, not {len(answer.biases)}")
        return [[*each.weights, *each.biases] for each in answer.readings()]

    def _with_bias_placed(self, vector: list[TypedNumber], form: Learner) -> list[TypedNumber]:
        sizes = form.layout.sizes
        readings = [sizes.weights_then_biases(vector, position) for position in self.standard.bias_positions]
        if len({tuple(values_of(given)) for given in readings}) > 1:
            readings = [given for given in readings if self.measure(given, form).same_line]
            if len(readings) != 1:
                raise BiasPositionError(len(vector))
        return readings[0]

    def _grade_votes(self, votes: list[list[TypedNumber]]) -> Grade:
        """Each vote is its weights, its bias and its count."""
        self.refuse_without_standard()
        form, kept = self.answer_forms[-1], self._kept
        assert isinstance(kept, Vote)
        votes = [vote for vote in votes if vote[-1].value]
        counts = np.array([vote[-1].value for vote in votes])
        if not votes or (counts < 0).any() or (counts % 1).any() or counts.max() > _MOST_VISITS:
            raise OptionError("weights", "must end each vote with its count, a whole number of visits")

        voters = [Model.from_written(form, values_of(vote[:-1])) for vote in votes]
        ballots = Ballots(np.array([voter.total for voter in voters]), counts.astype(np.int64), voters[0].exact)
        model = Vote(form, voters[-1].total, ballots.exact, ballots=lambda: [ballots])
        same_weights = same_line = False
        if self.reference.votes and [vote.count for vote in self.reference.votes] == counts.tolist():
            right = np.concatenate([form.layout.written(block.parameters).reshape(-1) for block in kept.ballots()])
            given = [number for vote in votes for number in vote[:-1]]
            same_weights, same_line = same_numbers(given, right), is_multiple(given, right)

        compared = Grade(
            False,
            same_weights=same_weights,
            same_line=same_line,
            all_zero=all(map(_has_only_zero_weights, voters)),
            written=counted(len(votes), "vote"),
        )
        voted = self._accuracies(kept)
        return max((self._judged(compared, model, tie, voted) for tie in self.ties), key=merit)

    # Any answer, once it is numbers

    def measure(self, given: list[TypedNumber], form: Learner, tie: str | None = None, rounding: float = 0.0) -> Grade:
        """Grade the weights and then the biases. The biases may be absent where training leaves them alone.

        `tie` is the class that a score of zero predicts, in place of the exercise's rule.
        `rounding` is how far each number may be from its true value. A row that this could put right counts as right.
        """
        right = self.reference_numbers(form)
        complete = [*given, *map(TypedNumber, right[len(given) :].tolist())]
        numbers = values_of(complete)
        model = Model.from_written(form, numbers)
        same_weights = same_numbers(given, right[: len(given)])
        may_scale = form.traits.any_scale
        compared = Grade(
            False,
            same_weights=same_weights,
            same_line=same_weights or (may_scale and is_multiple(complete, right)),
            sides_swapped=not same_weights and may_scale and is_multiple(complete, -right),
            all_zero=_has_only_zero_weights(model),
            written=form.layout.in_words(numbers, digits=9),
        )
        return self._judged(compared, model, tie, self.reference_accuracies, rounding)

    def explained(self, grade: Grade, given: list[TypedNumber], form: Learner, updates: int | None = None) -> Grade:
        """The grade with the causes that give its answer."""
        if grade.same_weights:
            return grade
        causes, cut_short = self._explainers[form].explain(given, updates)
        if not any(values_of(given)):
            # Many broken runs end at all zeros, so only a single slip is plain enough to name.
            causes = [cause for cause in causes if cause.slip and cause.size == 1]
        mixed = [] if grade.same_updates is False else self.mix_ups_in(given, form)
        return replace(grade, causes=causes, mix_ups=mixed, cut_short=cut_short and not (mixed or grade.sides_swapped))

    def mix_ups_in(self, given: list[TypedNumber], form: Learner) -> list[MixUp]:
        return list(mix_ups(given, self.reference_numbers(form)[: len(given)], form))

    @cached_property
    def _explainers(self) -> dict[Learner, AnswerCauseFinder]:
        trials = Trials(self.trainer, self._end)
        return {form: AnswerCauseFinder(trials, self._end, form) for form in self.answer_forms}

    def _accuracies(self, model: Model) -> list[float]:
        return [model.accuracy(each.rows).accuracy for each in self.graded_rows]

    def _judged(
        self, compared: Grade, model: Model, tie: str | None, reference: list[float], rounding: float = 0.0
    ) -> Grade:
        """Add the accuracy and the verdict to a comparison with the reference, whose accuracies are given."""
        if tie:
            model = replace(model, learner=learner_for(model.learner.prepared, replace(model.settings, tie=tie)))
        wrong = [each.numbers[_wrong(model, each.rows, rounding)].tolist() for each in self.graded_rows]
        accuracies = [
            (len(each.rows) - len(numbers)) / len(each.rows)
            for each, numbers in zip(self.graded_rows, wrong, strict=True)
        ]

        least = self.standard.min_accuracy
        reaches_minimum = least is not None and accuracies[0] >= least
        reaches_reference = all(own >= wanted for own, wanted in zip(accuracies, reference, strict=True))
        meets = {
            "accuracy": reaches_minimum or (reaches_reference and self._reference_is_standard),
            "line": compared.same_line,
            "weights": compared.same_weights,
        }
        learned_nothing = compared.all_zero and not _has_only_zero_weights(self._reference_model)
        passed = bool(meets[self.standard.require]) and not learned_nothing

        grade = replace(compared, passed=passed, accuracy=accuracies[0], wrong_rows=wrong[0], tie=tie, model=model)
        if len(self.graded_rows) > 1:
            return replace(grade, training_accuracy=accuracies[1], wrong_training_rows=wrong[1])
        return grade


def merit(grade: Grade) -> tuple[bool, bool, bool, float]:
    """Ranks the readings of one answer. A tie rule of the answer's own wins only where it turns the verdict."""
    return grade.passed, grade.tie is None, bool(grade.same_line), -1.0 if grade.accuracy is None else grade.accuracy


def _graded_rows(trainer: Trainer, standard: Standard) -> list[NumberedRows]:
    """The test rows, where there are any that count, and then the training rows."""
    prepared = trainer.prepared
    training = NumberedRows(prepared.train, np.flatnonzero(~prepared.held_out) + 1, "row")
    if not prepared.test:
        return [training]
    training = training._replace(noun="training row")
    if standard.training_rows_only:
        return [training]
    places = np.flatnonzero(prepared.held_out) if prepared.held_out.any() else np.arange(len(prepared.test))
    return [NumberedRows(prepared.test, places + 1, "test row"), training]


def _has_only_zero_weights(model: Model) -> bool:
    # A slope of zero is a proper line, so the lines are asked first.
    lines = model.lines()
    weights = model.parameters[~model.learner.layout.is_bias] if lines is None else lines[:, :-1]
    return not weights.any()


def _wrong(model: Model, rows: Rows, rounding: float) -> Mask:
    """The rows that a model gets wrong even with each parameter moved by `rounding` in the row's favour."""
    if not rounding or model.lines() is None:
        return model.wrong(rows)
    reach = np.abs(rows.x).sum(axis=1) + abs(model.settings.bias_input)
    favour = np.where(is_own_class(rows.y, model.learner.score_count), 1.0, -1.0)
    scores = model.quick_scores(rows).reshape(favour.shape) + favour * rounding * reach[:, None]
    return np.asarray(model.classes_of(scores) != rows.y)
