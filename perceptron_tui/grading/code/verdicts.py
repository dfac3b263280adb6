"""The grade of the replies to one way of calling. Where they rest on a guess, the work passes or is not graded."""

from collections import Counter
from dataclasses import replace
from typing import NamedTuple

from perceptron_tui.diagnosis.reading.typed_numbers import TypedNumber
from perceptron_tui.grading.code.harness.messages import AnswerReading, Reply
from perceptron_tui.grading.programs.grader import ProgramGrade, ProgramGrader
from perceptron_tui.grading.programs.outputs import ProgramAnswers, answers_in
from perceptron_tui.grading.programs.process import Finished
from perceptron_tui.notation.numbers import value_of


class Choice(NamedTuple):
    """One way to read all the replies."""

    answers: ProgramAnswers
    readings: list[AnswerReading]


def passes(grader: ProgramGrader, replies: list[Reply]) -> bool:
    return grader.passes([choice.answers for choice in _choices(grader, replies)] or _printed_answers(grader, replies))


def _printed_answers(grader: ProgramGrader, replies: list[Reply]) -> list[ProgramAnswers]:
    outputs = [Finished(each.printed) for each in replies]
    return list(answers_in(grader.tables, outputs)) if any(each.printed for each in replies) else []


def grade_of(grader: ProgramGrader, replies: list[Reply]) -> ProgramGrade:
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
