"""Grading a program on the exercise's table and on fresh ones, so that only a program that learns can pass."""

import threading
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from perceptron_tui.diagnosis.mixups import MixUp
from perceptron_tui.diagnosis.reading.typed_numbers import LARGEST_NUMBER, TypedNumber, values_of
from perceptron_tui.engine.state import State
from perceptron_tui.engine.trainer import Trainer
from perceptron_tui.errors import InputError
from perceptron_tui.grading.grader import Grade, Grader, Standard
from perceptron_tui.grading.programs.causes import (
    NO_FINDINGS,
    Findings,
    ProgramCauseFinder,
    TableAnswer,
    is_exact_in_binary,
)
from perceptron_tui.grading.programs.fresh_tables import fresh_tables
from perceptron_tui.grading.programs.outputs import ProgramAnswers, answers_in
from perceptron_tui.grading.programs.process import Finished
from perceptron_tui.grading.programs.table import Table
from perceptron_tui.model.parameters import Bias, Weights
from perceptron_tui.model.prepared_data import prepare

# Runs a student's work on a table, and gives what it printed.
Program = Callable[[Table], Finished]

_FLOAT_NOISE, _MOST_ROUNDING = 1e-9, 0.005  # Both are shares of an answer's largest number.


class Run(NamedTuple):
    """A program's answer on one table, and its grade. There are no numbers where the grade has an error."""

    table: Table
    numbers: list[TypedNumber]
    grade: Grade

    @property
    def weights_and_bias(self) -> tuple[Weights, Bias | None]:
        model = self.grade.model
        return model.learner.layout.grouped(values_of(self.numbers)) if model else (None, None)


class JudgedRuns(NamedTuple):
    """A program's runs, with each output read and judged in the same way."""

    runs: list[Run]
    form: int  # The place of the answers' form among each grader's.
    tie: str | None


@dataclass(frozen=True)
class ProgramGrade:
    runs: list[Run]  # The exercise's own table is first. No table follows a run that had to be stopped.
    tables: Sequence[Table] = ()
    tie: str | None = None
    fixed_answer: bool = False
    findings: Findings = NO_FINDINGS
    mix_ups: Sequence[MixUp] = ()
    other_cause: str | None = None  # One that was found by calling the code in another way.
    called: str | None = None  # How a function or class was called.
    was_not_loaded: bool = False  # The code failed before it saw any rows.
    why_not_graded: str | None = None

    @classmethod
    def not_graded(cls, reason: str, called: str | None = None) -> "ProgramGrade":
        return cls([], called=called, why_not_graded=reason)

    @property
    def passed(self) -> bool | None:
        return None if self.why_not_graded else self.share == 1

    @property
    def share(self) -> float | None:
        """The share of the tables that it passes. A fixed answer earns nothing."""
        if self.why_not_graded:
            return None
        return 0.0 if self.fixed_answer else sum(run.grade.passed for run in self.runs) / len(self.tables)

    @property
    def failed_runs(self) -> list[Run]:
        return [run for run in self.runs if not run.grade.passed]


class ProgramGrader:
    """Makes the fresh tables once, and then grades any number of programs on them."""

    def __init__(
        self,
        exercise: Trainer,
        standard: Standard,
        table_seed: int = 0,
        train: Callable[[Trainer], State] = lambda trainer: trainer.seek(trainer.start),
    ) -> None:
        """`train` takes a reference run to its end. A command gives one that shows progress."""
        standard = replace(standard, reference_suffices=True)
        self.tables = [Table("the exercise's table", Grader(exercise, train(exercise), standard))]
        for count, dataset in enumerate(fresh_tables(exercise, table_seed), 1):
            trainer = Trainer(prepare(dataset, exercise.settings), exercise.settings)
            grader = Grader(trainer, train(trainer), replace(standard, training_rows_only=True))
            self.tables.append(Table(f"fresh table {count}", grader))
        if len(self.tables) == 1:
            raise InputError(
                "no fresh table could be made for this exercise, so a program that only prints the answer would pass. "
                "Grade its output with --printed"
            )
        self._causes = ProgramCauseFinder(self.tables[0].grader)
        self._lock = threading.Lock()  # Programs run side by side, but their answers are judged in turn.

    def grade(self, program: Program) -> ProgramGrade:
        outputs = []
        for table in self.tables:
            outputs.append(program(table))
            if outputs[-1].stopped:
                break
        return self.grade_answers(answers_in(self.tables, outputs))

    def passes(self, choices: Iterable[ProgramAnswers]) -> bool:
        """Whether some way to read the answers passes on every table. No cause is looked for."""
        with self._lock:
            readings = _readings(self.tables, choices, forgives_rounding=True)
        return bool(readings) and sum(run.grade.passed for run in readings[0].runs) == len(self.tables)

    def grade_answers(self, choices: Iterable[ProgramAnswers]) -> ProgramGrade:
        """Grade the best of some ways to read a program's answers."""
        with self._lock:
            readings = _readings(self.tables, choices, forgives_rounding=True)
            if not all(run.numbers for run in readings[0].runs):
                return ProgramGrade(readings[0].runs, self.tables)
            reading, findings = self._with_causes(readings)
            return ProgramGrade(
                reading.runs,
                self.tables,
                tie=reading.tie if all(run.grade.passed for run in reading.runs) else None,
                fixed_answer=_is_fixed(reading.runs) and not findings.causes,
                findings=findings,
                mix_ups=_shared_mix_ups(reading),
            )

    def _with_causes(self, readings: list[JudgedRuns]) -> tuple[JudgedRuns, Findings]:
        """Where every reading fails, the one that a cause explains is taken as meant. Otherwise the best one is."""
        passed = all(run.grade.passed for run in readings[0].runs)
        tried = []
        for reading in readings[:1] if passed else readings:
            answers = [TableAnswer(run.table.grader, run.numbers, run.grade.passed) for run in reading.runs]
            if all(answer.numbers for answer in answers):
                tried.append((reading, self._causes.find(answers, reading.form)))
                if tried[-1][1].causes:
                    return tried[-1]
        return tried[0]


def grade_printed(output: str, grader: Grader) -> Grade:
    """Grade one saved output, as an answer on the grader's table."""
    grader.refuse_without_standard()
    tables = [Table("the exercise's table", grader)]
    reading = _readings(tables, answers_in(tables, [Finished(output)]), forgives_rounding=False)[0]
    _, numbers, grade = reading.runs[0]
    return grader.explained(grade, numbers, grader.answer_forms[reading.form]) if numbers else grade


def _readings(tables: list[Table], choices: Iterable[ProgramAnswers], forgives_rounding: bool) -> list[JudgedRuns]:
    """Each of the choices, judged under the tie rule that suits it best. The best reading is first."""
    readings = []
    for form, by_table in choices:
        exactly = [0.0] * len(by_table)
        judgements = [(tie, exactly) for tie in tables[0].grader.ties]
        if forgives_rounding:
            judgements.append((None, _roundings([[] if isinstance(each, str) else each for each in by_table])))
        judged = [
            JudgedRuns([_run(*each, form, tie) for each in zip(tables, by_table, roundings, strict=False)], form, tie)
            for tie, roundings in judgements
        ]
        readings.append(max(judged, key=lambda reading: _merit(reading)[:2]))
    return sorted(readings, key=_merit, reverse=True)


def _merit(reading: JudgedRuns) -> tuple[int, int, bool, int, float]:
    grades = [run.grade for run in reading.runs]
    return (
        sum(grade.passed for grade in grades),
        sum(not grade.error for grade in grades),
        reading.tie is None,
        sum(bool(grade.same_line) for grade in grades),
        sum(grade.accuracy or 0.0 for grade in grades),
    )


def _roundings(answers: list[list[TypedNumber]]) -> list[float]:
    """For each answer, how far its numbers may be from those that the program held.

    At a rate such as 0.1, floats put a row that is on the line a hair to one side, and printing drops digits.
    A program that found every row right may then seem to have one wrong.
    """
    numbers = [number for answer in answers for number in answer]
    if all(is_exact_in_binary(number.value) for number in numbers):
        return [0.0] * len(answers)
    printed = min(number.rounding for number in numbers)
    sizes = [max((abs(number.value) for number in answer), default=0.0) for answer in answers]
    return [min(printed, _MOST_ROUNDING * size) + _FLOAT_NOISE * size for size in sizes]


def _run(table: Table, answer: list[TypedNumber] | str, rounding: float, form: int, tie: str | None) -> Run:
    if isinstance(answer, str):
        return Run(table, [], Grade(False, error=answer))
    if not all(abs(value) < LARGEST_NUMBER for value in values_of(answer)):
        return Run(table, [], Grade(False, error="its answer has a number that is undefined or too large"))
    return Run(table, answer, table.grader.measure(answer, table.grader.answer_forms[form], tie, rounding))


def _is_fixed(runs: list[Run]) -> bool:
    """Whether the answer is the same on every table, although the reference's is not."""
    answers = {tuple(values_of(run.numbers)) for run in runs}
    return len(answers) == 1 and not all(run.grade.same_line for run in runs) and len(runs) > 1


def _shared_mix_ups(reading: JudgedRuns) -> list[MixUp]:
    """The mistakes in writing down that give every answer that is not the reference's, on two tables or more."""
    found = [
        run.table.grader.mix_ups_in(run.numbers, run.table.grader.answer_forms[reading.form])
        for run in reading.runs
        if not run.grade.same_weights
    ]
    if len(found) < 2:
        return []
    return [mix_up for mix_up in found[0] if all(mix_up in others for others in found)]
