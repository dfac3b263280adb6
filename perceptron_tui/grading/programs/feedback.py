"""A program's grade in words: a line for the teacher, and a letter for the student."""

import numpy as np

from perceptron_tui.diagnosis.cause_wording import CUT_SHORT, advice_for
from perceptron_tui.grading.feedback import (
    SIDES_SWAPPED,
    accuracy_in_words,
    likely_causes,
    tie_in_words,
    what_you_get_with,
)
from perceptron_tui.grading.programs.grader import ProgramGrade, Run
from perceptron_tui.text.numbers import percent
from perceptron_tui.text.words import counted, printable

_FIXED_ANSWER = "it gives the same answer whatever the rows are"
_MOST_NUMBERS_SHOWN = 1_000


def explanation(grade: ProgramGrade) -> str:
    """For the teacher. It follows "Passed:" or "Failed:"."""
    if grade.why_not_graded:
        return printable(grade.why_not_graded)
    if grade.fixed_answer:
        return _FIXED_ANSWER
    if grade.passed:
        tie = f", if {tie_in_words(grade.tie, grade.runs[0].table.grader)}" if grade.tie else ""
        return f"it meets the standard on {counted(len(grade.runs), 'table')}{tie}"

    failed = grade.failed_runs
    fails = f"it fails on {len(failed)} of {counted(len(grade.runs), 'table')}"
    if grade.other_cause:
        return f"{fails}: {grade.other_cause}"
    if grade.findings.faults and _never_updates(grade):
        slips = what_you_get_with(grade.findings.faults)
        return f"{fails}: every weight stays 0, which is {slips}, or with anything else that stops the updates"
    if grade.findings.faults:
        return f"{fails}, and its answers are {what_you_get_with(grade.findings.faults)}"
    if grade.mix_ups:
        return f"{fails}, where {grade.mix_ups[0].says}"
    if _has_sides_swapped(grade):
        return f"{fails}, with the right line but its sides swapped"
    if failed[0] is grade.runs[0]:
        return failure_in_words(failed[0])
    return f"on {failed[0].table.name}, {failure_in_words(failed[0])}"


def feedback(grade: ProgramGrade, most_rows: int = _MOST_NUMBERS_SHOWN) -> list[str]:
    """For the student: the cause, and then the smallest table that the program fails."""
    if grade.passed:
        return [f"Passed: {explanation(grade)}."]
    if grade.why_not_graded:
        return [f"Not graded: {explanation(grade)}."]
    lines = _cause(grade)
    if grade.failed_runs and not grade.was_not_loaded:
        # A run that gave no answer is the first thing to mend.
        run = min(grade.failed_runs, key=lambda run: (not run.grade.error, _size_of_table(run)))
        how_often = f"It fails on {len(grade.failed_runs)} of the {len(grade.runs)} tables that it was run on. "
        is_said = bool(run.grade.error) and failure_in_words(run) in lines[0]
        lines += [
            "",
            f"{how_often}Try it on this one:" if len(grade.runs) > 1 else "Try it on this table:",
            *_input_of(run, most_rows),
            *([] if is_said else _outcome_of(run)),
        ]
    return lines


def _cause(grade: ProgramGrade) -> list[str]:
    """The verdict and its cause, which open the letter."""
    if grade.fixed_answer:
        return [f"Not passed: {_FIXED_ANSWER}."]
    if grade.other_cause:
        return [f"Not passed: {grade.other_cause}."]
    if errors := [run.grade.error for run in grade.runs if run.grade.error]:
        return [f"Not passed: {printable(errors[0])}."]

    advice = [f"The right numbers are there, but {each.says}." for each in grade.mix_ups]
    advice += advice_for(grade.findings.faults, grade.runs[0].table.grader.trainer.settings)
    if advice and _never_updates(grade):
        advice.append("Something else keeps the update from ever running, so that every weight stays 0.")
    if not advice and _has_sides_swapped(grade):
        advice = [SIDES_SWAPPED]
    if advice:
        heading, *causes = likely_causes(advice)
        return [f"Not passed. {heading}", *causes]
    why = CUT_SHORT if grade.findings.cut_short else "no usual fault gives its answers"
    return [f"Not passed, and {why}. Print the weights after each update, and check them against the rule."]


def _never_updates(grade: ProgramGrade) -> bool:
    return all(run.grade.all_zero for run in grade.runs)


def _has_sides_swapped(grade: ProgramGrade) -> bool:
    return all(run.grade.sides_swapped for run in grade.runs)


def _size_of_table(run: Run) -> tuple[int, float]:
    """The tables all have as many rows, so the smallest has the fewest fractions, and then the smallest numbers."""
    x = run.table.rows.x
    return int(np.count_nonzero(x % 1)), float(np.abs(x).sum())


def _input_of(run: Run, most_rows: int) -> list[str]:
    rows, features = run.table.rows.x.shape
    lines = run.table.lines(min(most_rows, max(1, _MOST_NUMBERS_SHOWN // features)))
    if rows > len(lines):
        lines.append(f"… and {counted(rows - len(lines), 'more row')}")
    return [f"    {printable(line)}" for line in lines]


def _outcome_of(run: Run) -> list[str]:
    grade, grader = run.grade, run.table.grader
    if grade.error or grader.standard.require != "accuracy" or grade.all_zero:
        return [f"There, {failure_in_words(run)}."]
    return [f"Its answer was read as {grade.written}.", *accuracy_in_words(grade, grader, run.table.labels)]


def failure_in_words(run: Run) -> str:
    grade, grader = run.grade, run.table.grader
    if grade.error:
        return printable(grade.error)
    answer = f"its answer, {grade.written},"
    if grader.standard.require != "accuracy":
        return f"{answer} is not the reference's {grader.standard.require}"
    if grade.all_zero:
        return f"{answer} is no line at all, since every weight is 0"

    accuracy, wanted, noun = grade.accuracy or 0.0, grader.min_accuracy or 0.0, grader.graded_rows[0].noun
    if accuracy >= wanted:
        accuracy, wanted, noun = grade.training_accuracy or 0.0, grader.reference_accuracies[-1], "training row"
    return f"{answer} gets {percent(accuracy)} of the {noun}s right, not {percent(wanted)}"
