"""A class's answers, graded line by line. A bad line does not stop the others from being graded."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from perceptron_tui.diagnosis.reading.answer_cells import read_count
from perceptron_tui.diagnosis.reading.vocabulary import UPDATES
from perceptron_tui.errors import InputError, OptionError
from perceptron_tui.grading.grader import BiasPositionError, Grade, Grader
from perceptron_tui.grading.roster.answers import Entry, Roster
from perceptron_tui.grading.roster.columns import column_in_words
from perceptron_tui.model.options import parse_value, whole_number
from perceptron_tui.text.words import counted

_MOST_LINES_TRIED = 100  # So many are tried for each column that could hold the seed.


class GradedLine(NamedTuple):
    """A line has either a grade or an error."""

    entry: Entry
    grader: Grader
    seed: int | None = None
    grade: Grade | None = None
    error: str | None = None
    error_for_student: str | None = None
    note: str | None = None


class Classroom:
    """`grader` grades the lines that have no seed, and `grader_for_seed` makes the grader of any other."""

    def __init__(self, roster: Roster, grader: Grader, grader_for_seed: Callable[[int], Grader]) -> None:
        self._roster, self._grader, self._grader_for_seed = roster, grader, cache(grader_for_seed)
        # The number of updates decides a grade only in a file that has nothing else.
        self._count_decides = all(cell.roles == (UPDATES,) for entry in roster.entries for cell in entry.cells)
        if not self._count_decides and not roster.columns.seed:
            grader.refuse_without_standard()

    def grade(self, entry: Entry, explain: bool = True) -> GradedLine:
        graded = GradedLine(entry, self._grader)
        try:
            if entry.problem:
                raise InputError(entry.problem)
            if entry.seed is not None and entry.cells:
                seed = _seed(entry.seed)
                graded = GradedLine(entry, self._grader_for_seed(seed), seed)
            cells = entry.cells
            if not self._count_decides:
                cells = [cell for cell in cells if cell.roles != (UPDATES,) or _is_count(cell.text)]
            note = "the number of updates could not be read" if len(cells) < len(entry.cells) else None
            return graded._replace(grade=graded.grader.grade(cells, self._count_decides, explain), note=note)
        except InputError as error:
            if error.option == "min_accuracy" and explain:
                raise
            message = str(error).removeprefix("--")
            for_student = error.reason if isinstance(error, BiasPositionError) else message
            return graded._replace(error=message, error_for_student=for_student)

    def refuse_an_unused_seed(self) -> None:
        """Refuses the file if answers that fail would pass with another column as the seed.

        On a small table, a wrong answer can pass under some other seed by chance. So the column must either give a
        student the very line of its reference, or let as many answers pass as it makes fail.
        """
        roster = self._roster
        tried = [k for k, entry in enumerate(roster.entries) if entry.cells][:_MOST_LINES_TRIED]

        def passing(entries: list[Entry]) -> dict[int, Grade]:
            grades = {}
            for entry in (entries[k] for k in tried):
                grade = self.grade(entry, explain=False).grade
                if grade and grade.passed:
                    grades[entry.line] = grade
            return grades

        as_read = passing(roster.entries) if roster.with_other_seeds else {}
        if len(as_read) == len(tried):
            return
        suspects = {}
        for column, entries in roster.with_other_seeds.items():
            with_seed = passing(entries)
            gained = [grade for line, grade in with_seed.items() if line not in as_read]
            if gained and (len(with_seed) >= len(as_read) or any(grade.same_line for grade in gained)):
                suspects[column] = len(gained)
        if suspects:
            column = max(suspects, key=suspects.__getitem__)
            raise InputError(
                f"column {column_in_words(column, roster.header)} may hold the seed: with it, "
                f"{counted(suspects[column], 'more answer')} would pass. {_how_to_say(column, roster)}"
            )


def _how_to_say(column: int, roster: Roster) -> str:
    if not (roster.header or roster.columns.answer):
        return "If it does, add a header, or name every column with --columns. If not, give --columns seed=none"
    as_read = roster.columns.seed[0] + 1 if roster.columns.seed else "none"
    return f"If it does, give --columns seed={column + 1}. If not, give --columns seed={as_read}"


def _seed(text: str) -> int:
    if not text:
        raise OptionError("seed", "is missing. It is printed on the handout")
    return int(parse_value("seed", whole_number(0), text.lower().removeprefix("seed").strip(" :=#")))


def _is_count(text: str) -> bool:
    with suppress(OptionError):
        return read_count(text) >= 0
    return False
