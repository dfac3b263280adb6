"""Setting up the numbers that the loop works in: plain floats, or whole numbers for exact decimals."""

import numpy as np

from perceptron_tui.engine.loop import branches_of
from perceptron_tui.engine.overflow import largest_step, sizes_of
from perceptron_tui.engine.state import NEVER, Arithmetic, Schedule
from perceptron_tui.model.dataset import Floats
from perceptron_tui.model.decimals import EXACT_BELOW, PLACES_BEFORE_OVERFLOW, places_of, shifted
from perceptron_tui.model.learner import Learner
from perceptron_tui.model.scalar import Hyper
from perceptron_tui.model.settings import DECAYS, ORDERS


def in_floats(learner: Learner) -> Arithmetic:
    settings = learner.settings
    schedule = Schedule(
        order=list(ORDERS).index(settings.order),
        start_row=settings.start_row - 1,
        seed=settings.seed,
        epochs=settings.epochs,
        max_updates=settings.max_updates or NEVER,
        stop_when_clean=settings.stops_when_clean,
        decay=DECAYS.index(settings.decay),
        decay_time=settings.decay_time,
        average=settings.keep == "average" and not branches_of(learner).late_average,
        predicting_tie=settings.predicting_tie,
        exact=False,
        skip_right=learner.traits.by_sign and not settings.l2,
    )
    hyper = Hyper(
        rate=settings.rate,
        bias_rate=settings.rate_of_bias,
        c=settings.bias_input,
        l2=settings.l2,
        momentum=settings.momentum,
        tie=settings.training_tie,
        margin=settings.margin,
    )
    x = learner.arranged(learner.prepared.train.x)
    start, no_reach = learner.start().reshape(learner.shape), np.empty(0)
    return Arithmetic(schedule, hyper, x, 0, no_reach, start, largest_step=largest_step(learner, hyper, no_reach))


def in_whole_numbers(learner: Learner, floats: Arithmetic) -> Arithmetic | None:
    """The same run with every number scaled up to a whole one, or None where they have too many digits."""
    inputs = learner.exact_inputs()
    if not inputs:
        return None
    hyper, weights, biases = floats.hyper, floats.start[:, :-1], floats.start[:, -1]
    c_places = places_of(hyper.c)
    # w·x and b·c are added, so they must have the same number of places.
    score_places = max(
        inputs.input_places + max(inputs.step_places + places_of(hyper.rate), _most_places(weights)),
        c_places + max(c_places + places_of(hyper.bias_rate), _most_places(biases)),
        places_of(hyper.margin),
    )
    if score_places > PLACES_BEFORE_OVERFLOW:
        return None
    w_places, b_places = score_places - inputs.input_places, score_places - c_places
    hyper = hyper._replace(
        rate=shifted(hyper.rate, w_places - inputs.step_places),
        bias_rate=shifted(hyper.bias_rate, b_places - c_places) if hyper.c else 0.0,
        c=shifted(hyper.c, c_places),
        margin=shifted(hyper.margin, score_places),
    )
    start = np.column_stack([_shifted(weights, w_places), _shifted(biases, b_places)])
    largest = max(hyper.rate, hyper.bias_rate, abs(hyper.c), hyper.margin, inputs.reach.max())
    if not (largest < EXACT_BELOW and (sizes_of(start, inputs.reach, hyper.c) < EXACT_BELOW).all()):
        return None
    return Arithmetic(
        floats.schedule._replace(exact=True),
        hyper,
        inputs.x,
        inputs.x_places,
        inputs.reach,
        start,
        parameter_scale=np.where(learner.layout.is_bias, 10.0**b_places, 10.0**w_places),
        score_scale=10.0**score_places,
        batch_scale=np.where(learner.layout.is_bias, 1.0, 10.0**inputs.step_places),
        largest_step=largest_step(learner, hyper, inputs.reach),
    )


def _most_places(values: Floats) -> int:
    return max(map(places_of, set(values[values != 0].tolist())), default=0)


def _shifted(values: Floats, places: int) -> Floats:
    result = values.copy()
    result[values != 0] = [shifted(value, places) for value in values[values != 0].tolist()]
    return result
