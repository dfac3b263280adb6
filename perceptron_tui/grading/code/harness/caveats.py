"""What a pass or a failure proves, under each way of calling the code."""

from itertools import chain

from .messages import Exercise, Reply, TrainingRows
from .trainers import Parameter
from .ways import EACH_EPOCH, EACH_ROW, LABEL_FIRST, OBJECTS, Way
from .work import Work

NO_BIAS = "it has no bias, so its line always goes through the origin"


def described(work: Work, way: Way, exercise: Exercise, rows: TrainingRows) -> Reply:
    """A reply that says how the code is called, and has no outcome yet."""
    trainer = work.trainers[way.trainer]
    given = way.given_parameters(trainer)
    call = ".".join(
        f"{name}({', '.join(each.name for each in parameters)})"
        for name, parameters in zip((trainer.name, trainer.method), given, strict=False)
    )
    question = cause = None
    if way.ones and not (work.expects_ones(trainer) or exercise.bias_position):
        # Code that forgot the bias looks the same, so it takes a sign from the script or the teacher to pass it.
        if work.clues.passes_no_ones_to(trainer.called_name):
            cause = NO_BIAS
        else:
            question = (
                f"{call} has no bias of its own, and passes only with a column of ones beside the rows. "
                "If the exercise allows that, give --bias-position first or last"
            )
    if way.repeats == EACH_EPOCH and not work.is_one_step(trainer):
        question = question or (
            f"{call} passes only if it is called again for each epoch, and nothing shows whether its caller does that"
        )
    if way.low_label is not None and exercise.has_own_labels and not work.clues.makes_labels:
        low, high = sorted(set(rows.y))
        cause = f"it works for the labels {way.low_label:g} and 1, but the exercise's are {low:g} and {high:g}"
    elif not set(way.overrides) <= set(work.roles_set_by_script(trainer)):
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
    trainer = work.trainers[way.trainer]
    for each in given:
        if each.is_guessed:
            return f"{each.name} was taken to be the {each.role}"
        if not each.role:
            return f"{each.name} was given as in its script"
    # A function with another name that calls the training may do some other job, such as training many classifiers.
    if way.trainer or (len(work.trainers) > 1 and not trainer.is_named_to_train):
        return f"{trainer.name} was taken to be the work"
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
