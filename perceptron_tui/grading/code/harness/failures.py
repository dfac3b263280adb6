"""An error in a student's code: its words, and whether it is the student's fault or may be the call's."""

import re
import sys
import traceback
from typing import Any

from .messages import Reply, UnclearError
from .trainers import TrainingCode
from .work import Work

# Right code raises these too, if it gets its rows in another form than it was written for, or lacks a file or package.
_ERRORS_OF_A_WRONG_CALL = (TypeError, ValueError, LookupError, AttributeError, AssertionError, OSError, EOFError)
_PYTHON_2_NAMES = ("unicode", "long", "reduce")
_PYTHON_2_SYNTAX = re.compile(r"Missing parentheses|be parenthesized|use of tabs|<>|`|\braise \w+ *,")
_OTHER_PYTHON = "Name an interpreter that has it with --python"


def not_loaded(error: Exception) -> Reply:
    if isinstance(error, UnclearError):
        return Reply(problem=str(error))
    problem = f"it cannot be loaded: {_in_words(error)}"
    if isinstance(error, ImportError):
        return Reply(problem=f"{problem}. {_OTHER_PYTHON}")
    if isinstance(error, SyntaxError) and _PYTHON_2_SYNTAX.search(f"{error.msg} {error.text}"):
        return Reply(problem=f"it is written for Python 2: {_in_words(error)}")
    if isinstance(error, SyntaxError) and "f-string" in error.msg and sys.version_info < (3, 12):
        return Reply(problem=f"{problem}. Python 3.12 allows more in an f-string, so name it with --python")
    # A notebook's broken cell need not be the one that holds the work.
    is_broken_script = isinstance(error, SyntaxError) and str(error.filename).lower().endswith(".py")
    return Reply(problem=problem, is_own_fault=is_broken_script)


def failed(reply: Reply, error: Exception, work: Work, trainer: TrainingCode, instance: Any) -> Reply:
    problem = f"{reply.call} raised {_in_words(error, trainer)}"
    name = getattr(error, "name", None)
    if isinstance(error, ImportError):
        return reply._replace(problem=f"{problem}. {_OTHER_PYTHON}")
    if isinstance(error, NameError) and name in _PYTHON_2_NAMES:
        return reply._replace(problem=f"it is written for Python 2: {problem}")
    if isinstance(error, NameError) and "*" in work.skipped_names:
        return reply._replace(problem=f"{problem}. It imports * from a file or package that is missing")
    if isinstance(error, NameError) and name in work.skipped_names:
        return reply._replace(problem=f"{problem}. Only its imports, functions, classes and constants are run")
    is_own_fault = not isinstance(error, _ERRORS_OF_A_WRONG_CALL)
    if isinstance(error, AttributeError) and type(error.obj) is trainer.code:
        # No call could have set an attribute that no method sets, or that a constructor without parameters lacks.
        is_own_fault = not trainer.sets(str(name)) or (instance is None and not trainer.parameters[0])
    return reply._replace(problem=problem, is_own_fault=is_own_fault and not reply.guess)


def _in_words(error: Exception, trainer: TrainingCode | None = None) -> str:
    """The error, with the line of the student's own in which it arose."""
    message = str(error).strip().partition("\n")[0][:120].rstrip(". ")
    words = f"{type(error).__name__}: {message}" if message else type(error).__name__
    code = getattr(trainer and trainer.function, "__code__", None)
    frames = [each for each in traceback.extract_tb(error.__traceback__) if code and each.filename == code.co_filename]
    return f"{words}, at `{frames[-1].line[:100]}`" if frames and frames[-1].line else words
