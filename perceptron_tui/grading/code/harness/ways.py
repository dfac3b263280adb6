"""The ways in which a student's code can be called."""

from collections.abc import Iterator, Sequence
from itertools import chain, combinations, product
from typing import Any, NamedTuple

from .messages import Exercise, Reply, TrainingRows
from .trainers import Parameter, TrainingCode
from .work import Work

ARRAYS, LISTS, FRAMES, OBJECTS = "arrays", "lists", "frames", "objects"
# These are layouts of the rows and their labels. The last three are for code that takes both in one table.
ROWS, LABEL_COLUMN, COLUMNS, COLUMNS_AND_LABEL_ROW = "rows", "label column", "columns", "columns and label row"
PAIRS, REVERSED_PAIRS, LABEL_FIRST = "pairs", "reversed pairs", "label first"
EACH_EPOCH, EACH_ROW = "epoch", "row"
WITHOUT_BIAS, AS_COLUMN = "without a bias", "as a column"

_MOST_CHANGES = 3
_MOST_UNKNOWN_PARAMETERS = 2
_LIKELY_ROLES = ("epochs", "samples", "features", "rate", "activation", "weights")


class Way(NamedTuple):
    """The defaults are the plain call."""

    trainer: int = 0
    ones: str | None = None  # A column of ones goes "first" or "last", for code that leaves that to its caller.
    container: str = ARRAYS
    layout: str = ROWS
    counts_bias: bool = False  # The number of features includes the bias.
    start: str | None = None  # The first weights have another shape than a vector with the bias.
    repeats: str | None = None  # The code takes one step, and its caller has the loop.
    roles: Sequence[tuple[str, str]] = ()  # These pair a parameter that has no usual name with a role.
    reads_variables: bool = False  # The answer is looked for among the function's own variables.
    low_label: float | None = None  # The two labels become this and 1.
    overrides: Sequence[str] = ()  # Parameters of these roles get the exercise's values in place of their defaults.
    is_proven: bool = False  # The same call with a column of ones has passed, so nothing about it is a guess.

    def without_ones(self) -> "Way":
        return self._replace(ones=None, start=self.start or WITHOUT_BIAS, is_proven=True)

    def parameters(self, trainer: TrainingCode) -> list[list[Parameter]]:
        """The trainer's parameters, each with its role in this call."""
        roles = dict(self.roles)
        return [
            [each._replace(role=roles[each.name], is_guessed=True) if each.name in roles else each for each in part]
            for part in trainer.parameters
        ]

    def given_parameters(self, trainer: TrainingCode) -> list[list[Parameter]]:
        """The others keep their defaults."""
        passed = ("rows", "labels", *self.overrides)
        return [[each for each in part if each.is_required or each.role in passed] for part in self.parameters(trainer)]


def forms(work: Work, exercise: Exercise, plain: Reply) -> Iterator[Way]:
    """The plain way, and then the others that may fit the code, with the fewest changes first."""
    # Where the training itself raised an error, a part of it that works must not earn the grade.
    may_use_parts = not plain.readings and (plain.has_ended or not work.trainers[0].is_named_to_train)
    trainers = work.trainers if may_use_parts else work.trainers[:1]
    is_sure = any(not (each.lacks_bias or each.guess) for each in plain.readings)
    for size, (place, trainer) in product(range(_MOST_CHANGES + 1), enumerate(trainers)):
        ones: list[str | None] = [None]
        if exercise.needs_bias and (not is_sure or work.expects_ones(trainer)):
            ones += [exercise.bias_position] if exercise.bias_position else ["first", "last"]
        for chosen in map(dict, combinations(_changes(work, trainer, plain, is_sure), size)):
            if len(chosen) == size:
                yield from (Way(place, each, **chosen) for each in ones)


def _changes(work: Work, trainer: TrainingCode, plain: Reply, is_sure: bool) -> Iterator[tuple[str, Any]]:
    """Each is a field of `Way` with a value. Few are worth trying where the plain call gave a sure answer."""
    may_be_one_step = work.is_one_step(trainer) or (
        trainer.has("weights") and not work.clues.calls(trainer.called_name)
    )
    if may_be_one_step and (trainer.method or trainer.has("weights")) and not trainer.has("epochs"):
        yield "repeats", EACH_EPOCH
    unknown = [
        each.name for each in chain(*trainer.parameters) if each.is_required and (each.is_guessed or not each.role)
    ]
    if 0 < len(unknown) <= _MOST_UNKNOWN_PARAMETERS:
        roles = [role for role in _LIKELY_ROLES if role in ("epochs", "features") or not trainer.has(role)]
        yield from (("roles", tuple(zip(unknown, each, strict=True))) for each in product(roles, repeat=len(unknown)))
    yield "container", LISTS  # For a list, `row + [1]` adds an input. For an array, it silently adds 1 to each feature.
    if trainer.has("labels"):
        layouts = [LABEL_COLUMN] if is_sure else [LABEL_COLUMN, COLUMNS, COLUMNS_AND_LABEL_ROW]
    else:
        layouts = [LABEL_FIRST] if is_sure else [PAIRS, LABEL_FIRST, REVERSED_PAIRS]
    yield from (("layout", layout) for layout in layouts)
    if is_sure:
        return
    if "'numpy.ndarray' object has no attribute" in str(plain.problem):
        yield "container", FRAMES  # It takes a second to import pandas, so this is not always tried.
        yield "container", OBJECTS
    if trainer.has("features"):
        yield "counts_bias", True
    if trainer.has("weights"):
        yield from (("start", WITHOUT_BIAS), ("start", AS_COLUMN))
    if trainer.method and any(each.role == "rows" for each in trainer.parameters[-1]) and not trainer.has("epochs"):
        yield "repeats", EACH_ROW


def remedies(work: Work, way: Way, tables: list[TrainingRows]) -> Iterator[Way]:
    """The same call with other labels or more epochs, for code that runs but does not pass."""
    trainer, labels = work.trainers[way.trainer], sorted(set(tables[0].y))
    other_labels = [low for low in (-1.0, 0.0) if len(labels) == 2 and labels != [low, 1.0]]
    overrides = [(), work.roles_set_by_script(trainer)]
    if any(each.role == "epochs" and not each.is_required for each in chain(*trainer.parameters)):
        overrides.append(tuple(sorted({*overrides[1], "epochs"})))
    for roles, low in list(product(dict.fromkeys(overrides), [None, *other_labels]))[1:]:
        yield way._replace(low_label=low, overrides=roles)
