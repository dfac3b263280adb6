"""Grading a function or class by the harness's replies. Where they rest on a guess, it passes or is not graded."""

import random
import warnings
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from perceptron_tui.diagnosis.reading.typed_numbers import TypedNumber
from perceptron_tui.grading.code.harness import search
from perceptron_tui.grading.code.harness.child import seed_randomness
from perceptron_tui.grading.code.harness.messages import AnswerReading, Exercise, Reply, Request, TrainingRows
from perceptron_tui.grading.code.harness.trainers import TrainingCode
from perceptron_tui.grading.code.harness.work import Work
from perceptron_tui.grading.programs.grader import ProgramGrade, ProgramGrader
from perceptron_tui.grading.programs.outputs import ProgramAnswers, answers_in
from perceptron_tui.grading.programs.process import Finished
from perceptron_tui.grading.programs.table import Table
from perceptron_tui.model.classes import class_key
from perceptron_tui.notation.numbers import value_of

_SECONDS_FOR_ANOTHER_WAY = 10.0

# Calls the code on each table, in a child process or in this one. The replies end with a run that had to be stopped.
Caller = Callable[[Request], list[Reply]]


class Choice(NamedTuple):
    """One way to read all the replies."""

    answers: ProgramAnswers
    readings: list[AnswerReading]


def caller_in_this_process(code: Callable[..., Any]) -> Caller:
    """Calls a function or class that is already loaded. No limit of time or memory holds for the plain call."""

    def call(request: Request) -> list[Reply]:
        def load() -> Work:
            seed_randomness()
            return Work([TrainingCode.of(code, request.exercise.variants)])

        callers_states = random.getstate(), np.random.get_state()
        try:
            with warnings.catch_warnings(action="ignore"):
                replies = search.replies(load, request, _SECONDS_FOR_ANOTHER_WAY if request.way else None)
                return [reply for reply in replies if not reply.is_announcement]
        finally:
            random.setstate(callers_states[0])
            np.random.set_state(callers_states[1])

    return call


def grade_code(grader: ProgramGrader, call: Caller) -> ProgramGrade:
    request = Request(_exercise_of(grader), list(map(_rows_of, grader.tables)))
    plain = call(request)
    grade = _graded(grader, plain)
    was_stopped = plain[-1].was_stopped
    is_settled = grade.passed or grade.fixed_answer or all(each.is_own_fault for each in plain)
    if was_stopped or (plain[0].call and not is_settled):
        return _searched(grade, grader, call, request, plain)
    return grade


def _searched(
    grade: ProgramGrade, grader: ProgramGrader, call: Caller, request: Request, plain: list[Reply]
) -> ProgramGrade:
    """Where the plain call does not pass, other calls may show that it was unfair to the code, or what the cause is."""
    question = cause = None
    has_answer, has_hung = any(each.has_whole_answer for each in plain), plain[-1].was_stopped
    for lead in call(request._replace(is_search=True)):
        if lead.was_stopped and (has_hung or cause):
            break
        replies = call(request._replace(way=lead.way))
        if any(each.predicts_right is False for each in plain):
            # A `predict` that is wrong stays wrong where it cannot take the rows in this form.
            replies = [each._replace(predicts_right=each.predicts_right or False) for each in replies]
        has_hung |= replies[-1].was_stopped
        if not _passes(grader, replies):
            if not (has_answer or lead.question or lead.cause):
                has_answer = any(each.has_whole_answer for each in replies)
                grade = _in_place_of(grade, grader, replies)
        elif lead.question or lead.cause:
            question, cause = question or lead.question, cause or lead.cause
        else:
            return _graded(grader, replies)
    if question:
        return ProgramGrade.not_graded(question, grade.called)
    if cause and grade.passed is False and not grade.findings.faults:
        return replace(grade, other_cause=cause)
    if cause and grade.passed is None:
        return ProgramGrade.not_graded(f"{grade.why_not_graded}. It seems that {cause}", grade.called)
    return grade


def _in_place_of(grade: ProgramGrade, grader: ProgramGrader, replies: list[Reply]) -> ProgramGrade:
    """An error or a long wait may come from the way of calling, so only answers can fail the work in another way."""
    if all(each.readings for each in replies):
        return _graded(grader, replies)
    problem = next(str(each.problem) for each in replies if not each.readings)
    return grade if grade.passed is False else ProgramGrade.not_graded(problem, replies[0].call or grade.called)


def _passes(grader: ProgramGrader, replies: list[Reply]) -> bool:
    return grader.passes([choice.answers for choice in _choices(grader, replies)] or _printed_answers(grader, replies))


def _printed_answers(grader: ProgramGrader, replies: list[Reply]) -> list[ProgramAnswers]:
    outputs = [Finished(each.printed) for each in replies]
    return list(answers_in(grader.tables, outputs)) if any(each.printed for each in replies) else []


def _graded(grader: ProgramGrader, replies: list[Reply]) -> ProgramGrade:
    was_not_loaded = not (replies[0].call or replies[0].was_stopped)
    return replace(_judged(grader, replies), called=replies[0].call or None, was_not_loaded=was_not_loaded)


def _judged(grader: ProgramGrader, replies: list[Reply]) -> ProgramGrade:
    choices = _choices(grader, replies)
    if not choices:
        if grader.passes(printed := _printed_answers(grader, replies)):
            return grader.grade_answers(printed)
        # Code that never ends, or has an error that no call could avoid, has failed. Other code may be right.
        if not all(each.is_own_fault for each in replies):
            return ProgramGrade.not_graded(next(str(each.problem) for each in replies if not each.is_own_fault))
        return grader.grade_answers([ProgramAnswers(0, [str(each.problem) for each in replies])])

    grade = grader.grade_answers(choice.answers for choice in choices)
    if grade.passed:
        return grade
    if guess := replies[0].guess or next(filter(None, (each.readings[0].guess for each in choices)), None):
        return ProgramGrade.not_graded(f"{replies[0].call} does not pass, but {guess}, which may be wrong")
    labels = sorted(map(value_of, grader.tables[0].labels))
    if labels not in ([0, 1], [-1, 1]) and grader.passes(_with_sides_swapped(each.answers) for each in choices):
        return ProgramGrade.not_graded(
            f"{replies[0].call} is right only if {labels[0]:g} is the positive class, which the exercise may allow. "
            "To settle it, give the rows the labels -1 and 1"
        )
    is_confirmed = all(each.agrees for each in choices[0].readings)
    if not is_confirmed and all(each.predicts_right for each in replies):
        return ProgramGrade.not_graded("its own predict gets every row right, but not by the weights that it keeps")
    return grade


def _choices(grader: ProgramGrader, replies: list[Reply]) -> list[Choice]:
    """The readings that give an answer on the most tables, narrowed by what the code's own `predict` says."""
    counts = Counter(reading.name for reply in replies for reading in reply.readings)
    most = max(counts.values(), default=0)
    choices = [_choice(name, replies) for name, count in counts.items() if count == most]
    if confirmed := [choice for choice in choices if all(each.agrees for each in choice.readings)]:
        return confirmed
    # A bias input of -1 is as right as one of 1. A sign is turned only where that makes the work pass everywhere.
    plain = [choice for choice in choices if not choice.readings[0].is_negated]
    if grader.passes(choice.answers for choice in plain) or any(each.predicts_right is False for each in replies):
        return plain
    return [choice for choice in choices if choice not in plain and grader.passes([choice.answers])] or plain


def _choice(name: str, replies: list[Reply]) -> Choice:
    found = [next((each for each in reply.readings if each.name == name), None) for reply in replies]
    readings = [each for each in found if each]
    by_table = [
        [TypedNumber(number + 0.0) for number in reading.numbers]
        if reading
        else reply.problem or "its answer has another form than on the other tables"
        for reading, reply in zip(found, replies, strict=True)
    ]
    return Choice(ProgramAnswers(readings[0].form, by_table), readings)


def _with_sides_swapped(answers: ProgramAnswers) -> ProgramAnswers:
    by_table = [
        each if isinstance(each, str) else [TypedNumber(-number.value) for number in each] for each in answers.by_table
    ]
    return answers._replace(by_table=by_table)


def _exercise_of(grader: ProgramGrader) -> Exercise:
    own = grader.tables[0].grader
    layouts, settings = [form.layout for form in own.answer_forms], own.trainer.settings
    forms = [[(len(layer.units), layer.width) for layer in layout.layers] for layout in layouts]
    classes = own.trainer.prepared.dataset.classes
    variants = {
        settings.keep: settings.keep != "last",
        "kernel": settings.kernel != "none",
        "batch": settings.order == "batch",
        "margin": settings.margin > 0,
        "several classes": len(classes) > 2,
        "no bias": not layouts[0].sizes.needs_bias,
    }
    return Exercise(
        forms,
        layouts[0].sizes.needs_bias,
        settings.rate,
        settings.epochs,
        own.standard.bias_position,
        [name for name, holds in variants.items() if holds] if settings.rule == "perceptron" else None,
        has_own_labels=all(isinstance(class_key(name), float) for name in classes),
    )


def _rows_of(table: Table) -> TrainingRows:
    rows, labels = table.training_rows, list(map(value_of, table.labels))
    trainer, settings = table.grader.trainer, table.grader.trainer.settings
    is_line = trainer.learner.scores_by_dot_product and not trainer.learner.by_unit and labels[0] < labels[1]
    is_in_file_units = (settings.degree, settings.scale, settings.bias_input) == (1, "none", 1)
    must_separate = table.grader.min_accuracy == table.grader.reference_accuracies[-1] == 1
    y = [labels[label] for label in rows.y.tolist()]
    return TrainingRows(rows.x.tolist(), y, is_line and is_in_file_units and must_separate)
