"""The classes that a reading of an answer gives, beside the labels and beside an object's own `predict`."""

from typing import Any

from .messages import AnswerReading, Reply, TrainingRows

_NEAR_ZERO = 1e-9


def with_predictions(reply: Reply, model: Any, given_rows: Any, rows: TrainingRows) -> Reply:
    """The reply, with the readings marked that predict as the model does. This works for two classes."""
    labels = sorted(set(rows.y))
    predicted = _predictions(model, given_rows, len(rows.y)) if len(labels) == 2 else None
    if not predicted or not set(predicted) <= {*labels, -1, 0, 1}:
        return reply
    is_positive = [each == labels[1] if set(predicted) <= set(labels) else each > 0 for each in predicted]
    return reply._replace(
        readings=[each._replace(agrees=_agrees(each, rows, is_positive)) for each in reply.readings],
        predicts_right=is_positive == [label == labels[1] for label in rows.y],
    )


def separates(reading: AnswerReading, rows: TrainingRows) -> bool:
    """Whether no row is on the wrong side of the reading's line."""
    high = max(rows.y)
    return any(reading.numbers[:-1]) and _agrees(reading, rows, [label == high for label in rows.y])


def _predictions(model: Any, rows: Any, count: int) -> list[float] | None:
    """`predict` may take all the rows, or one at a time."""
    for is_one_at_a_time in (False, True):
        try:
            given = map(model.predict, rows) if is_one_at_a_time else model.predict(rows)
            predicted = [float(each.item() if hasattr(each, "item") else each) for each in given]
        except Exception:
            continue
        if len(predicted) == count:
            return predicted
    return None


def _agrees(reading: AnswerReading, rows: TrainingRows, is_positive: list[bool]) -> bool:
    *weights, bias = reading.numbers
    if len(weights) != len(rows.x[0]):
        return False
    scores = (sum(w * x for w, x in zip(weights, row, strict=True)) + bias for row in rows.x)
    return all(abs(score) < _NEAR_ZERO or (score > 0) == own for score, own in zip(scores, is_positive, strict=True))
