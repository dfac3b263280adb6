"""Grading each student of a download: finding their program, and running it in a copy of their files."""

import os
import re
import shutil
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import psutil

from perceptron_tui import system
from perceptron_tui.errors import InputError, OptionError
from perceptron_tui.grading.code.grader import grade_code
from perceptron_tui.grading.code.harness.messages import Reply, Request
from perceptron_tui.grading.code.interpreter import HARNESS, ChildCaller, Interpreter
from perceptron_tui.grading.programs.commands import EACH_STUDENT, Command, scratch_folder
from perceptron_tui.grading.programs.grader import ProgramGrade, ProgramGrader
from perceptron_tui.grading.programs.process import MOST_MEMORY, Finished, Runner
from perceptron_tui.grading.programs.table import Table
from perceptron_tui.grading.submissions.copies import copy_files, files_in, python_files_in
from perceptron_tui.grading.submissions.download import Student, is_document
from perceptron_tui.grading.submissions.sandbox import Sandbox, files_of_program, files_of_python
from perceptron_tui.text.words import listed, quoted

_MOST_WORKERS = 8
_PYTHON = re.compile(r"(?:(?:python|pypy)[\d.]*|py)(?:\.exe)?", re.IGNORECASE)
_ENDINGS = {"node": ".js", "java": ".java", "Rscript": ".r", "julia": ".jl", "octave": ".m", "ruby": ".rb"}


class Method(ABC):
    """How each student's work is run."""

    interpreter: Interpreter | None = None
    takes_folders = False

    @abstractmethod
    def grade(self, files: Path, grader: ProgramGrader, runner: Runner) -> ProgramGrade:
        """Grade the files in a folder. This raises InputError where it is not plain which is the program."""

    @abstractmethod
    def needed_files(self) -> list[Path]:
        """What a run has to read, beside the system and the interpreter."""

    def sandbox(self, private: list[Path]) -> Sandbox:
        if not self.interpreter:
            return Sandbox(self.needed_files(), private, {})
        variables = {"PYTHONUSERBASE": self.interpreter.user_base} if self.interpreter.user_base else {}
        return Sandbox([*self.needed_files(), *files_of_python(self.interpreter)], private, variables)


class AsCode(Method):
    """The one function or class that trains, in any of the student's Python files."""

    def __init__(self, caller: ChildCaller) -> None:
        self._caller, self.interpreter = caller, caller.interpreter

    def needed_files(self) -> list[Path]:
        return [HARNESS]

    def grade(self, files: Path, grader: ProgramGrader, runner: Runner) -> ProgramGrade:
        names = [path.relative_to(files) for path in python_files_in(files)]
        if not names:
            raise _no_program(files, "Python file or notebook")

        def call(request: Request) -> list[Reply]:
            with _copy_of(files) as copy:
                return self._caller.replies(request, names, runner, copy)

        return grade_code(grader, call)


class AsProgram(Method):
    """The teacher's command, with the student's program or folder in place of {}."""

    def __init__(self, command: Command) -> None:
        if not command.has(EACH_STUDENT):
            raise OptionError("program", 'needs {} to stand for each program of --submissions, as in "python3 {}"')
        self.takes_folders = command.has(f"{EACH_STUDENT}/")
        # The words before {} are the teacher's: an interpreter, and perhaps a script that drives the program.
        count = next(place for place, word in enumerate(command.words) if EACH_STUDENT in word)
        own = [str(Path(word).absolute()) if os.path.isfile(word) else word for word in command.words[:count]]  # noqa: PTH113 (Path.is_file raises on a name that is too long)
        self._needed = [Path(word) for word in own[1:] if os.path.isabs(word) and os.path.isfile(word)]  # noqa: PTH113, PTH117
        self._ending = _ENDINGS.get(Path(command.words[0]).name.removesuffix(".exe"))
        if own and _PYTHON.fullmatch(Path(own[0]).name):
            self.interpreter, self._ending = Interpreter.named(command.words[0], "program"), ".py"
            own[0] = self.interpreter.executable
        elif own:
            if not (found := shutil.which(command.words[0])):
                raise OptionError("program", f"cannot start {quoted(command.words[0])}: there is no such program")
            own[0] = str(Path(found).absolute())
            self._needed += files_of_program(Path(own[0]))
        self._command = replace(command, words=[*own, *command.words[count:]])

    def needed_files(self) -> list[Path]:
        return self._needed

    def grade(self, files: Path, grader: ProgramGrader, runner: Runner) -> ProgramGrade:
        program = self._folder_in(files) if self.takes_folders else self._program_in(files)

        def run(table: Table) -> Finished:
            with _copy_of(files) as copy:
                try:
                    # The path is absolute, so that a file's name cannot be taken for an option.
                    return self._command.with_value(EACH_STUDENT, copy / program).run_in(copy, table, runner)
                except OSError as error:
                    return Finished("", f"it cannot be started: {error.strerror}", stopped=True)

        return grader.grade(run)

    def _folder_in(self, files: Path) -> Path:
        """The folder in which the command finds the first file that it names, such as main.py or src/main.py."""
        named = (word.removeprefix(f"{EACH_STUDENT}/") for word in self._command.words if word.startswith(EACH_STUDENT))
        wanted = Path(next(named, ""))
        if (files / wanted).exists():
            return Path()
        holders = [path for path in files.rglob("*") if (path / wanted).exists()]
        if len(holders) != 1:
            raise _no_program(files, str(wanted))
        return holders[0].relative_to(files)

    def _program_in(self, files: Path) -> Path:
        programs = [path for path in files_in(files) if not is_document(path)]
        if self._ending:
            programs = [path for path in programs if path.suffix.lower() == self._ending] or [
                path for path in programs if not path.suffix
            ]
        if len(programs) > 1 and self._ending == ".py":
            programs = _not_imported(programs)
        if not programs:
            raise _no_program(files, f"{self._ending} file" if self._ending else "program")
        if len(programs) > 1:
            names = listed([quoted(path.name) for path in programs])
            raise InputError(f"{names} could each be the program. Name it in --program, as in {{}}/main.py")
        return programs[0].relative_to(files)


def grade_students(
    students: list[Student],
    method: Method,
    grader: ProgramGrader,
    runner: Runner,
    on_graded: Callable[[int], None] = lambda count: None,
) -> list[ProgramGrade]:
    """Students are graded side by side, as far as the cores and the memory allow."""

    def grade(student: Student) -> ProgramGrade:
        with scratch_folder() as scratch:
            try:
                return method.grade(copy_files(student, scratch), grader, runner)
            except InputError as error:
                return ProgramGrade.not_graded(str(error))
            except OSError as error:
                return ProgramGrade.not_graded(f"the work cannot be copied: {error.strerror}")

    cores = system.usable_cores()
    workers = ThreadPoolExecutor(max(1, min(cores, psutil.virtual_memory().available // MOST_MEMORY, _MOST_WORKERS)))
    grades = []
    try:
        for each in workers.map(grade, students):
            grades.append(each)
            on_graded(len(grades))
    finally:
        runner.cancel()
        workers.shutdown(cancel_futures=True)
    return grades


@contextmanager
def _copy_of(files: Path) -> Iterator[Path]:
    """Each run gets a copy of its own, so that none sees what an earlier one wrote."""
    with scratch_folder() as copy:
        shutil.copytree(files, copy, dirs_exist_ok=True)
        yield copy


def _not_imported(scripts: list[Path]) -> list[Path]:
    """A file that another one imports is a part of the program."""
    sources = "\n".join(path.read_text(encoding="utf-8", errors="replace") for path in scripts)
    imported = set(re.findall(r"\w+", " ".join(re.findall(r"(?m)^\s*(?:from|import) (\S+(?:, *\w+)*)", sources))))
    return [path for path in scripts if path.stem not in {*imported, "__init__"}] or scripts


def _no_program(files: Path, wanted: str) -> InputError:
    names = listed([quoted(path.name) for path in files_in(files)], most=4)
    return InputError(f"there is no {wanted}, only {names}" if names else f"there is no {wanted}")
