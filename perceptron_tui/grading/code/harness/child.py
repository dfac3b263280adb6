"""The child process. It reads one request as JSON, and writes each reply as a line of JSON."""

import json
import os
import random
import sys
import time
import warnings
from collections import ChainMap
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import Any

from .clues import Clues
from .definitions import Script
from .messages import Exercise, Request, TrainingRows, UnclearError
from .search import replies
from .trainers import likely_trainers, named_trainer
from .work import Work

_LONGEST_SKIPPED_PAUSE = 2


def main() -> None:
    files, call, (exercise, tables, *rest) = json.load(sys.stdin)
    request = Request(Exercise(*exercise), [TrainingRows(*each) for each in tables], *rest)
    # The replies keep the standard output to themselves, whatever the student's code writes to.
    channel = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    paths = [Path(name).absolute() for name in files]
    sys.path[0:1], sys.argv, sys.dont_write_bytecode = [], [str(paths[0])], True
    sys.path += [str(path.parent) for path in paths]
    warnings.simplefilter("ignore")
    _restore_old_numpy_names()
    _skip_short_pauses()
    for reply in replies(_Files(paths, call, request.exercise).load, request):
        print(json.dumps(reply), file=channel, flush=True)
    os._exit(0)  # A thread that the code left running must not hold up the grade.


@dataclass
class _Files:
    """A student's files. They are parsed once, and loaded anew for each call."""

    paths: list[Path]
    call: str | None
    exercise: Exercise

    @cached_property
    def _scripts(self) -> list[Script]:
        return list(map(Script, self.paths))

    @cached_property
    def _clues(self) -> Clues:
        return Clues(statement for script in self._scripts for statement in script.statements)

    def load(self) -> Work:
        seed_randomness()
        scripts, variants = self._scripts, self.exercise.variants
        modules = [script.load() for script in scripts]
        try:
            trainers = (
                [named_trainer(modules, self.call, variants)] if self.call else likely_trainers(modules, variants)
            )
        except UnclearError:
            for script in scripts:
                if script.syntax_error:
                    raise script.syntax_error from None
            raise
        skipped_names = {name for script in scripts for name in script.skipped_names}
        is_python_2 = any(script.is_python_2 for script in scripts)
        return Work(trainers, self._clues, ChainMap(*map(vars, modules)), skipped_names, is_python_2)


def seed_randomness() -> None:
    """Code with a random start then gets the same grade each time, unless it makes a generator of its own."""
    random.seed(0)
    with suppress(ImportError):
        import_module("numpy.random").seed(0)


def _skip_short_pauses() -> None:
    """A short pause after each update serves only an animation, and would use up the time that the run has."""
    sleep = time.sleep
    vars(time)["sleep"] = lambda seconds: sleep(seconds) if seconds > _LONGEST_SKIPPED_PAUSE else None


def _restore_old_numpy_names() -> None:
    """Many books use names that numpy has dropped. Each was only another name for something that it still has."""
    with suppress(ImportError):
        numpy: Any = import_module("numpy")
        old = {"float": float, "int": int, "mat": numpy.asmatrix, "Inf": numpy.inf, "NaN": numpy.nan}
        dropped = {name: value for name, value in old.items() if name not in vars(numpy)}
        vars(numpy).update(dropped)
        numpy.__all__ = [*numpy.__all__, *dropped]
