"""Checking one answer, or the answers of a class."""

import re
from collections.abc import Generator
from contextlib import closing
from dataclasses import replace

from perceptron_tui.cli.grades.report import VERDICTS, Fields, Report, counts_of, show_table, text_in
from perceptron_tui.cli.output import Progress, say, show, show_pairs
from perceptron_tui.cli.running import train_until, trainer_for
from perceptron_tui.data.formats.containers import workbook_records
from perceptron_tui.data.source import Kind
from perceptron_tui.diagnosis.causes import settings_in, slips_in
from perceptron_tui.diagnosis.reading.answer_cells import Cell
from perceptron_tui.errors import InputError
from perceptron_tui.grading.classroom import Classroom, GradedLine
from perceptron_tui.grading.feedback import explanation, feedback, what_passes
from perceptron_tui.grading.grader import Grade, Grader, Standard
from perceptron_tui.grading.roster.answers import Entry, Roster, read_roster
from perceptron_tui.grading.roster.records import Record, records_in
from perceptron_tui.storage.experiment import Experiment
from perceptron_tui.storage.loading import stream_of
from perceptron_tui.text.numbers import percent
from perceptron_tui.text.spans import shortened
from perceptron_tui.text.words import counted, listed
from perceptron_tui.workers import in_processes, usable_cores

_TABLES_WORTH_FORKING = 10
_MEASURES = ("passed", "accuracy", "same_weights", "same_line", "same_updates", "sides_swapped")
_REASONS = ("wrong_rows", "slips", "cut_short", "feedback")
_STANDARDS = ("tie", "training_accuracy")  # How the answer met the standard. In CSV these come last.


def grader_for(experiment: Experiment, standard: Standard) -> Grader:
    trainer = trainer_for(experiment)
    return Grader(trainer, train_until(trainer), standard)


def check_one(experiment: Experiment, cells: list[Cell], standard: Standard, report: Report) -> bool:
    with Progress("looking for the cause"):
        grader = grader_for(experiment, standard)
        grade = grader.grade(cells)
    show_grade(grade, grader, report)
    return grade.passed


def show_grade(grade: Grade, grader: Grader, report: Report) -> None:
    fields = _fields(grade, grader)
    whole = fields | {"min_accuracy": grader.min_accuracy, "require": grader.standard.require}
    if report.for_scripts(whole, [fields], (*_MEASURES, "explanation", *_REASONS, *_STANDARDS)):
        return
    pairs = [("result", VERDICTS[grade.passed])]
    if grade.accuracy is not None:
        pairs.append(("accuracy", f"{percent(grade.accuracy)}  ({what_passes(grader)})"))
    if grade.training_accuracy is not None:
        pairs.append(("training accuracy", percent(grade.training_accuracy)))
    if grade.wrong_rows:
        pairs.append(("wrong rows", listed(grade.wrong_rows, most=12)))
    show_pairs([*pairs, ("reference", _reference(grader)), ("the answer is", fields["explanation"])])


def check_class(experiment: Experiment, path: str, columns: str | None, standard: Standard, report: Report) -> bool:
    source = experiment.source
    with Progress("grading") as progress:

        def grader_for_seed(seed: int) -> Grader:
            own = source.choosing(replace(source.options, data_seed=seed))
            return grader_for(replace(experiment, source=own), standard)

        grader = grader_for(experiment, standard)
        roster = _roster(path, grader, columns, has_seeds=source.kind is Kind.GENERATOR)
        for note in roster.notes:
            say(f"{path}: {note}")
        classroom = Classroom(roster, grader, grader_for_seed)
        if source.kind is Kind.GENERATOR:
            classroom.refuse_an_unused_seed()
        graded = []
        with closing(_graded_lines(classroom, roster.entries)) as lines:
            for fields in lines:
                graded.append(fields)
                progress(len(graded) / len(roster.entries))

    report.write_feedback(graded, [path, *source.files])
    _show_class(graded, roster, grader, report)
    for each in graded:
        if each["error"]:
            say(f"{path}: line {each['line']} was not graded: {each['error']}")
        elif each["note"]:
            say(f"{path}: line {each['line']}: {each['note']}")
    return all(each["passed"] for each in graded)


def _graded_lines(classroom: Classroom, entries: list[Entry]) -> Generator[Fields, None, None]:
    """Answers on one table share their search for causes. Each further table needs its own, so cores share those."""

    def grade(line: int, end_if_orphaned: object = None) -> Fields:
        return _fields_of_line(classroom.grade(entries[line]))

    lines, cores = range(len(entries)), usable_cores()
    if cores > 1 and len({entry.seed for entry in entries}) >= _TABLES_WORTH_FORKING:
        yield from in_processes(grade, lines, cores)
    else:
        yield from map(grade, lines)


def _show_class(graded: list[Fields], roster: Roster, grader: Grader, report: Report) -> None:
    whole: Fields = {"answers": graded, "min_accuracy": grader.min_accuracy} | counts_of(graded)
    whole |= {"require": grader.standard.require, "columns": roster.columns.numbered(), "notes": roster.notes}
    about_the_line = ("error", "email", "seed", "same_name")
    order = ("line", "name", *_MEASURES, "explanation", *about_the_line, *_REASONS, *_STANDARDS, "id")
    if report.for_scripts(whole, graded, order):
        return
    show_table([("name", "result", "accuracy", "the answer is"), *map(_row, graded)], graded)
    against = "Each line has the table of its seed" if roster.columns.seed else f"The reference is {_reference(grader)}"
    passes = what_passes(grader)
    show([f"{against}. {passes[0].upper()}{passes[1:]}." if passes else f"{against}."])


def _roster(path: str, grader: Grader, columns: str | None, has_seeds: bool) -> Roster:
    # An error that is raised inside this block names the file.
    with stream_of(path) as file:
        sheet = workbook_records(file)
        file.seek(0)
        if sheet is None:
            records = records_in(text_in(file, "the file of answers"))
        else:
            records = [Record(record.line, record.cells) for record in sheet]
        asks_for_alphas = any(re.search("(?i)alpha|α", cell) for _, cells in records[:1] for cell in cells)
        roster = read_roster(records, grader.answer_forms[-1 if asks_for_alphas else 0].layout.sizes, columns)
        if roster.columns.seed and not has_seeds:
            if len({entry.seed for entry in roster.entries if entry.seed}) > 1:
                raise InputError(
                    "the lines have different seeds, but only a generator has a table for each. "
                    "Check against the generator of the handouts, such as homework, or give --columns seed=none"
                )
            roster.drop_seeds()
    return roster


def _fields(grade: Grade, grader: Grader) -> Fields:
    return {name: getattr(grade, name) for name in (*_MEASURES, *_STANDARDS, "wrong_rows", "cut_short", "error")} | {
        "explained_by": settings_in(grade.causes),
        "slips": [*(each.name for each in grade.mix_ups), *slips_in(grade.causes)],
        "explanation": explanation(grade, grader),
        "feedback": "\n".join(feedback(grade, grader)),
    }


def _fields_of_line(graded: GradedLine) -> Fields:
    entry = graded.entry
    who = {"line": entry.line, "name": entry.name, "email": entry.email, "id": entry.id, "seed": graded.seed}
    if graded.grade:
        fields = _fields(graded.grade, graded.grader)
    else:
        fields = dict.fromkeys([*_MEASURES, *_STANDARDS, *_REASONS, "explained_by", "explanation"])
        fields["feedback"] = f"Not graded: {graded.error_for_student}."
    return who | {"same_name": entry.same_name} | fields | {"error": graded.error, "note": graded.note}


def _row(fields: Fields) -> tuple[str, ...]:
    which_line = f" (line {fields['line']})" if fields["same_name"] else ""
    return (
        shortened(fields["name"], 30) + which_line,
        VERDICTS[fields["passed"]],
        "" if fields["accuracy"] is None else percent(fields["accuracy"]),
        fields["explanation"] or f"line {fields['line']}: {fields['error']}",
    )


def _reference(grader: Grader) -> str:
    return f"{grader.reference_in_words}, after {counted(grader.reference.updates, 'update')}"
