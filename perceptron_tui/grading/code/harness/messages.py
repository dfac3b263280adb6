"""What the grader asks of a student's code, and what comes back. Both can be written as JSON."""

from collections.abc import Sequence
from typing import Any, NamedTuple

Layers = Sequence[Sequence[int]]  # For each layer, its number of units and the number of weights of each.


class Exercise(NamedTuple):
    """What is the same on every table."""

    forms: Sequence[Layers]  # The shapes that an answer may have. A linear kernel has two.
    needs_bias: bool
    rate: float
    epochs: int
    bias_position: str | None = None
    # For a perceptron, this lists what sets it apart from the plain one, such as "pocket". Other rules have None.
    variants: Sequence[str] | None = None
    has_own_labels: bool = True  # The data has numbers for labels. Otherwise the grader has chosen them.


class TrainingRows(NamedTuple):
    x: list[list[float]]
    y: list[float]
    must_separate: bool = False  # Only a line that gets every one of these rows right can pass.


class Request(NamedTuple):
    exercise: Exercise
    tables: list[TrainingRows]
    way: Sequence[Any] = ()  # This comes from a reply. An empty one is the plain call.
    is_search: bool = False  # The replies are then one for each other way that is worth a full run.


class AnswerReading(NamedTuple):
    """One way to take what came back as an answer."""

    name: str  # The same way has the same name on every table.
    form: int
    numbers: list[float]  # The weights, unit by unit, and then the biases.
    guess: str | None = None  # What this reading takes for granted.
    is_negated: bool = False  # The bias is taken as a threshold, although its name does not say so.
    lacks_bias: bool = False  # The code gave none, so it is 0 here.
    agrees: bool = False  # It gives the classes that the object's own `predict` does.


class Reply(NamedTuple):
    """What came of one call. It has either readings or a problem.

    A reply with neither announces the call, in case the process has to be ended before it can say more.
    """

    call: str = ""  # As in "train(X, y)".
    way: Sequence[Any] = ()
    readings: Sequence[AnswerReading] = ()
    problem: str | None = None
    is_own_fault: bool = False  # The problem is in the code, however it is called.
    has_ended: bool = False  # The code ran to its end, whatever came back.
    was_stopped: bool = False  # It reached a limit.
    printed: str = ""  # The end of what it printed, where nothing else holds an answer.
    predicts_right: bool | None = None  # Whether the object's own `predict` gets every row right.
    # These three limit what the call can prove.
    guess: str | None = None  # The call takes this for granted, so it cannot fail the work.
    question: str | None = None  # The teacher has to settle this before the call can pass the work.
    cause: str | None = None  # The call makes up for this fault, so a pass only shows why the work fails.

    @property
    def is_announcement(self) -> bool:
        return not (self.readings or self.problem)

    @property
    def has_whole_answer(self) -> bool:
        return any(not reading.lacks_bias for reading in self.readings)


class UnclearError(Exception):
    """The harness cannot tell what to call or what came back. That is no fault of the student's."""
