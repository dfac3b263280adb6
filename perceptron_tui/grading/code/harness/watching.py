"""Watching a student's code as it runs: what it prints, how long it takes, and the variables that it ends with."""

import inspect
import io
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from types import FrameType
from typing import Any

_MOST_PRINTED = 20_000
_LINES_BETWEEN_CLOCKS = 256


class OutOfTime(BaseException):
    """It is no `Exception`, so that the student's own handlers let it through."""


class Watch:
    def __init__(self, function: Callable[..., Any], seconds: float | None, keeps_variables: bool) -> None:
        """Following the code line by line slows it, so that is done only for a limit or for its variables."""
        function = inspect.unwrap(function)
        self._code, self._module = getattr(function, "__code__", None), getattr(function, "__module__", None)
        self._is_traced = seconds is not None or keeps_variables
        self._deadline = time.thread_time() + (seconds or float("inf"))
        self._lines = 0
        self._output = _Tail()
        self.variables: dict[str, Any] = {}

    @property
    def printed(self) -> str:
        return self._output.text.strip()

    @contextmanager
    def running(self) -> Iterator[None]:
        earlier = sys.gettrace()
        with redirect_stdout(self._output), redirect_stderr(_Tail()), suppress(SystemExit):
            if self._is_traced:
                sys.settrace(self._on_call)
            try:
                yield
            finally:
                sys.settrace(earlier)

    def _on_call(self, frame: FrameType, event: str, value: Any) -> Any:
        """A library's lines are not followed, since it might not survive being stopped halfway."""
        return self._on_line if frame.f_globals.get("__name__") == self._module else None

    def _on_line(self, frame: FrameType, event: str, value: Any) -> Any:
        self._lines += 1
        if self._lines % _LINES_BETWEEN_CLOCKS == 0 and time.thread_time() > self._deadline:
            raise OutOfTime
        if event == "return" and frame.f_code is self._code:
            self.variables = dict(frame.f_locals)
        return self._on_line


class _Tail(io.TextIOBase):
    """Keeps only the end of what is printed, so that code may print as much as it likes."""

    text = ""

    def write(self, text: str) -> int:
        self.text += text
        if len(self.text) > 2 * _MOST_PRINTED:
            self.text = self.text[-_MOST_PRINTED:].partition("\n")[2]
        return len(text)
