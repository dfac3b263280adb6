"""The ways in which a student's code can be called, and what a pass or a failure under each of them proves."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import chain, combinations, product
from typing import Any, NamedTuple

from .clues import NOT_KNOWN, Clues
from .messages import Exercise, Reply, TrainingRows
from .trainers import Parameter, TrainingCode
from .vocabulary import is_named_as_step

ARRAYS, LISTS, FRAMES, OBJECTS = "arrays", "lists", "frames", "objects"
# These are layouts of the rows and their labels. The last three are for code that takes both in one table.
ROWS, LABEL_COLUMN, COLUMNS, COLUMNS_AND_LABEL_ROW = "rows", "label column", "columns", "columns and label row"
PAIRS, REVERSED_PAIRS, LABEL_FIRST = "pairs", "reversed pairs", "label first"
EACH_EPOCH, EACH_ROW = "epoch", "row"
WITHOUT_BIAS, AS_COLUMN = "without a bias", "as a column"
NO_BIAS = "it has no bias, so its line always goes through the origin"

_MOST_CHANGES = 3
_MOST_UNKNOWN_PARAMETERS = 2
_LIKELY_ROLES = ("epochs", "samples", "features", "rate", "activation", "weights")


class Work(NamedTuple):
    """A student's code, ready for one call."""

    trainers: list[TrainingCode]  # The likeliest is first.
    clues: Clues = Clues()
    variables: Mapping[str, Any] = {}  # Its definitions and constants.
    skipped_names: Collection[str] = ()  # The part of the script that is not run would define these.
    is_python_2: bool = False

    def own_arguments(self, trainer: TrainingCode) -> dict[str, Any]:
        """What the student's own script passes to each parameter, or else the parameter's default."""
        return {
            each.name: self.clues.argument(function, place, each.name, self.variables, default)
            for function, parameters in zip((trainer.name, trainer.method or ""), trainer.parameters, strict=False)
            for place, each in enumerate(parameters)
            for default in [NOT_KNOWN if each.is_required else each.default]
        }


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
        if exercise.needs_bias and (not is_sure or _expects_ones(work, trainer)):
            ones += [exercise.bias_position] if exercise.bias_position else ["first", "last"]
        for chosen in map(dict, combinations(_changes(work, trainer, plain, is_sure), size)):
            if len(chosen) == size:
                yield from (Way(place, each, **chosen) for each in ones)


def _changes(work: Work, trainer: TrainingCode, plain: Reply, is_sure: bool) -> Iterator[tuple[str, Any]]:
    """Each is a field of `Way` with a value. Few are worth trying where the plain call gave a sure answer."""
    may_be_one_step = _is_one_step(work, trainer) or (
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
    overrides = [(), _roles_set_by_script(work, trainer)]
    if any(each.role == "epochs" and not each.is_required for each in chain(*trainer.parameters)):
        overrides.append(tuple(sorted({*overrides[1], "epochs"})))
    for roles, low in list(product(dict.fromkeys(overrides), [None, *other_labels]))[1:]:
        yield way._replace(low_label=low, overrides=roles)


def described(work: Work, way: Way, exercise: Exercise, rows: TrainingRows) -> Reply:
    """A reply that says how the code is called, and has no outcome yet."""
    trainer = work.trainers[way.trainer]
    given = way.given_parameters(trainer)
    call = ".".join(
        f"{name}({', '.join(each.name for each in parameters)})"
        for name, parameters in zip((trainer.name, trainer.method), given, strict=False)
    )
    question = cause = None
    if way.ones and not (_expects_ones(work, trainer) or exercise.bias_position):
        # Code that forgot the bias looks the same, so it takes a sign from the script or the teacher to pass it.
        if work.clues.passes_no_ones_to(trainer.called_name):
            cause = NO_BIAS
        else:
            question = (
                f"{call} has no bias of its own, and passes only with a column of ones beside the rows. "
                "If the exercise allows that, give --bias-position first or last"
            )
    if way.repeats == EACH_EPOCH and not _is_one_step(work, trainer):
        question = question or (
            f"{call} passes only if it is called again for each epoch, and nothing shows whether its caller does that"
        )
    if way.low_label is not None and exercise.has_own_labels and not work.clues.makes_labels:
        low, high = sorted(set(rows.y))
        cause = f"it works for the labels {way.low_label:g} and 1, but the exercise's are {low:g} and {high:g}"
    elif not set(way.overrides) <= set(_roles_set_by_script(work, trainer)):
        cause = cause or f"its default number of epochs is too small, since it passes with {exercise.epochs:,}"

    if way.ones:
        call += " with a column of ones"
    if way.low_label is not None:
        call += f" with the labels {way.low_label:g} and 1"
    if way.repeats:
        call += f" for each {way.repeats}"
    if work.is_python_2:
        call += " as Python 2"
    guess = None if way.is_proven else _guess(work, way, list(chain(*given)))
    return Reply(call, way, guess=guess, question=question, cause=cause)


def _guess(work: Work, way: Way, given: list[Parameter]) -> str | None:
    """A container or a layout is no guess, since it counts against the work only where the plain call gave nothing."""
    for each in given:
        if each.is_guessed:
            return f"{each.name} was taken to be the {each.role}"
        if not each.role:
            return f"{each.name} was given as in its script"
    # A function with another name that calls the training may do some other job, such as training many classifiers.
    if way.trainer or (len(work.trainers) > 1 and not work.trainers[0].is_named_to_train):
        return f"{work.trainers[way.trainer].name} was taken to be the work"
    trainer = work.trainers[way.trainer]
    guesses = {
        "Python 3 stood in for Python 2": work.is_python_2,
        f"{trainer.method} was taken to be its training": trainer.is_guessed,
        "its rows were given as objects": way.container == OBJECTS,
        "it was given one row at a time": way.repeats == EACH_ROW,
        "its labels were given before the features": way.layout == LABEL_FIRST,
        "the bias was counted among its features": way.counts_bias,
        f"its first weights were given {way.start}": way.start,
    }
    return next((guess for guess, holds in guesses.items() if holds), None)


def _is_one_step(work: Work, trainer: TrainingCode) -> bool:
    return is_named_as_step(trainer.called_name) or work.clues.calls_in_a_loop(trainer.called_name)


def _expects_ones(work: Work, trainer: TrainingCode) -> bool:
    """Code that takes weights but no bias leaves the bias to its caller, unless that caller is there to see."""
    leaves_bias_to_caller = trainer.has("weights") and not trainer.has("bias")
    return work.clues.adds_ones or (leaves_bias_to_caller and not work.clues.shows_rows_for(trainer.called_name))


def _roles_set_by_script(work: Work, trainer: TrainingCode) -> tuple[str, ...]:
    """A default that the student's own script does not use is not their choice, so the exercise's may replace it."""
    passed = work.own_arguments(trainer)
    with_defaults = [each for each in chain(*trainer.parameters) if not each.is_required]
    roles = {each.role for each in with_defaults if repr(passed[each.name]) != repr(each.default)}
    return tuple(role for role in ("epochs", "rate") if role in roles)
