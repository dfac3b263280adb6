"""One call of a student's function or class, on one table and in one way."""

import inspect
from collections import deque
from collections.abc import Callable
from itertools import chain
from typing import Any

from .answers import Array, named_arrays, object_arrays, readings_of, returned_arrays, returned_values
from .arguments import relabelled, values_by_role
from .caveats import described
from .clues import NOT_KNOWN
from .failures import failed
from .messages import AnswerReading, Exercise, Reply, TrainingRows
from .predictions import with_predictions
from .trainers import Parameter, TrainingCode
from .vocabulary import role_of_parameter
from .watching import OutOfTime, Watch
from .ways import EACH_ROW, Way
from .work import Work


def reply_to(work: Work, way: Way, exercise: Exercise, rows: TrainingRows, seconds: float | None = None) -> Reply:
    """`seconds` is a limit of processor time."""
    trainer, reply = work.trainers[way.trainer], described(work, way, exercise, rows)
    given, rows = way.given_parameters(trainer), relabelled(rows, way)
    unknown = [each.name for each in chain(*given) if not each.role]
    as_in_script = work.own_arguments(trainer) if unknown else {}
    if missing := " and ".join(name for name in unknown if as_in_script[name] is NOT_KNOWN):
        return reply._replace(
            problem=f"{reply.call} needs {missing}, which is no usual name. Give it a default, or use --call"
        )

    watch, instance, returned = Watch(trainer.function, seconds, way.reads_variables), None, None
    try:
        values = values_by_role({each.role for each in chain(*way.parameters(trainer))}, way, exercise, rows) | {
            f"own {name}": as_in_script[name] for name in unknown
        }
        unchanged_rows = values.pop("x")
        with watch.running():
            if trainer.method:
                instance = _call(trainer.code, given[0], values)
            function = getattr(instance, trainer.method) if trainer.method else trainer.code
            returned = _trained(function, given[-1], values, way, exercise)
        readings = _answer(trainer, way, exercise, returned, instance, values, watch)
        reply = reply._replace(has_ended=True, readings=readings)
        if readings:
            with watch.running():
                return with_predictions(reply, instance if trainer.method else returned, unchanged_rows, rows)
    except OutOfTime:
        return reply._replace(problem=f"{reply.call} did not end", was_stopped=True)
    except Exception as error:
        return failed(reply, error, work, trainer, instance)

    what = "nothing" if returned is None or returned is instance else "something else"
    kept = ", and its object has no weights and bias under a usual name" if trainer.method else ""
    problem = f"{reply.call} should return the weights and the bias, but returned {what}{kept}. --call names other code"
    return reply._replace(problem=problem, printed=watch.printed if returned is None or trainer.method else "")


def _trained(
    function: Callable[..., Any], parameters: list[Parameter], values: dict[str, Any], way: Way, exercise: Exercise
) -> Any:
    """What the last call returns. A function that is repeated goes on from the weights that it returned."""
    steps: list[dict[str, Any]] = [{}]
    if way.repeats == EACH_ROW:
        steps = [{"rows": row, "labels": label} for row, label in zip(values["rows"], values["labels"], strict=True)]
    returned = None
    for step in steps * (exercise.epochs if way.repeats else 1):
        returned = _call(function, parameters, values | step)
        if way.repeats and not inspect.ismethod(function):
            for name, value in returned_values(returned, function):
                if (role := role_of_parameter(name)) in ("weights", "bias"):
                    values[role] = value
    return returned


def _call(function: Callable[..., Any], parameters: list[Parameter], values: dict[str, Any]) -> Any:
    by_place = [values[each.role or f"own {each.name}"] for each in parameters if each.is_positional_only]
    by_name = {each.name: values[each.role or f"own {each.name}"] for each in parameters if not each.is_positional_only}
    returned = function(*by_place, **by_name)
    if inspect.isgenerator(returned):
        return next(iter(deque(returned, maxlen=1)), None)
    return returned


def _answer(
    trainer: TrainingCode,
    way: Way,
    exercise: Exercise,
    returned: Any,
    instance: Any,
    values: dict[str, Any],
    watch: Watch,
) -> list[AnswerReading]:
    """What was returned and what the object holds, or else what a function changed in place or worked with."""

    def read(arrays: list[Array], guess: str | None = None) -> list[AnswerReading]:
        return [each._replace(guess=guess or each.guess) for each in readings_of(arrays, exercise, bool(way.ones))]

    returned_numbers = returned_arrays(returned, trainer.function)
    readings = read(returned_numbers)
    if trainer.method:
        readings += read(object_arrays(instance))
    elif returned is None:
        changed = {"w": values["weights"]} if trainer.has("weights") else getattr(trainer.code, "__globals__", {})
        readings = read(named_arrays(changed), "the weights that it changed in place were taken to be the answer")
    # A function that predicts, or a list of lines, holds the weights in another form. A count of errors does not.
    holds_weights = inspect.isfunction(returned) or any(each.shape for each in returned_numbers)
    if way.reads_variables and holds_weights and not readings:
        return read(named_arrays(watch.variables), "the weights among its variables were taken to be the answer")
    return readings
