"""Calling a student's code in a child process of some Python."""

import json
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from perceptron_tui.errors import OptionError
from perceptron_tui.grading.code.harness.messages import AnswerReading, Reply, Request
from perceptron_tui.grading.code.harness.search import MOST_LEADS
from perceptron_tui.grading.programs.process import Finished, Limits, Runner
from perceptron_tui.text.words import quoted

HARNESS = Path(__file__).resolve().with_name("harness")
_START = "import sys; sys.path[0] = sys.argv[1]; from harness.child import main; main()"
# This runs in Python 2 too. The current folder is taken off the path, since a file there could stand in for a module.
_DESCRIBE = """
import sys; del sys.path[0]
import json, site
prefixes = [sys.prefix, getattr(sys, "base_prefix", sys.prefix)]
print(json.dumps([sys.version_info[:2], sys.executable, prefixes, sys.path, site.USER_BASE]))
"""
_OLDEST_VERSION = [3, 10]
_MOST_REPLY_BYTES = 50_000_000


@dataclass(frozen=True)
class Interpreter:
    """Where a Python is installed. A name on the PATH may be only a script that starts it."""

    version: list[int]
    executable: str
    prefixes: list[str]
    import_path: list[str]
    user_base: str | None

    @classmethod
    def named(cls, name: str, option: str) -> "Interpreter":
        try:
            done = subprocess.run([name, "-c", _DESCRIBE], stdin=subprocess.DEVNULL, capture_output=True, timeout=30)
            return cls(*json.loads(done.stdout))
        except OSError as error:
            raise OptionError(option, f"cannot start {quoted(name)}: {error.strerror}") from None
        except (ValueError, TypeError, subprocess.TimeoutExpired):
            raise OptionError(option, f"names {quoted(name)}, which does not run as Python") from None

    @classmethod
    def for_code(cls, name: str | None) -> "Interpreter":
        interpreter = cls.named(name or sys.executable, "python")
        if interpreter.version < _OLDEST_VERSION:
            raise OptionError("python", f"must be Python 3.10 or later, not {'.'.join(map(str, interpreter.version))}")
        return interpreter


@dataclass(frozen=True)
class ChildCaller:
    """One process serves all the tables, since starting Python and numpy is most of the work."""

    interpreter: Interpreter
    timeout: float
    call: str | None = None

    def replies(self, request: Request, files: list[Path], runner: Runner, folder: Path | None = None) -> list[Reply]:
        asked = json.dumps([list(map(str, files)), self.call, request])
        most_replies = MOST_LEADS if request.is_search else len(request.tables)
        limits = Limits(self.timeout, _MOST_REPLY_BYTES, stages=most_replies + 2)
        words = [self.interpreter.executable, "-c", _START, str(HARNESS.parent)]
        done = runner.run(words, asked.encode(), limits, folder)
        said = _replies_in(done, request)
        replies = [reply for reply in said if not reply.is_announcement][:most_replies]
        if len(replies) < most_replies and not request.is_search:
            call, guess = (said[0].call, said[0].guess) if said else ("", None)
            problem = done.failure or "it ended the interpreter before it gave an answer"
            if guess:
                problem += f", but {guess}, which may be wrong"
            replies.append(Reply(call, problem=problem, is_own_fault=not guess, was_stopped=True))
        return replies


def _replies_in(done: Finished, request: Request) -> list[Reply]:
    replies = []
    for line in done.output.splitlines():
        try:
            replies.append(_checked(Reply(*json.loads(line)), request))
        except (ValueError, TypeError, LookupError, ArithmeticError, RecursionError):
            break
    return replies


def _checked(reply: Reply, request: Request) -> Reply:
    """The student's code shares the child process, and a garbled reply must not end the grading of a class."""
    readings = [AnswerReading(*each) for each in reply.readings]
    for reading in readings:
        layers = request.exercise.forms[reading.form]
        weights, biases = sum(units * width for units, width in layers), sum(units for units, _ in layers)
        if len(reading.numbers) not in (weights, weights + biases):
            raise ValueError("the answer has the wrong size")
    readings = [each._replace(name=str(each.name), numbers=list(map(float, each.numbers))) for each in readings]
    names = ("call", "problem", "printed", "guess", "question", "cause")
    texts: dict[str, Any] = {name: str(getattr(reply, name) or "") for name in names}
    return reply._replace(readings=readings, **texts)
