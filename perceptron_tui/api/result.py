"""The result that `fit` gives: the fields of the command `train`, and a model that predicts."""

from dataclasses import dataclass, fields, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from perceptron_tui.api.inputs import Inputs
from perceptron_tui.api.labels import as_labels
from perceptron_tui.api.rows import Columns
from perceptron_tui.engine.outcome import result_of
from perceptron_tui.engine.state import State
from perceptron_tui.engine.trainer import Trainer
from perceptron_tui.model import result
from perceptron_tui.model.dataset import Dataset, Floats, Ints, Rows
from perceptron_tui.model.learner import learner_for
from perceptron_tui.model.model import Model
from perceptron_tui.model.prepared_data import PreparedData
from perceptron_tui.model.settings import Settings
from perceptron_tui.text.numbers import number, percent, vector
from perceptron_tui.text.words import counted

_MOST_WEIGHTS_IN_REPR = 6
_MOST_CELLS_COPIED_FOR_A_PLOT = 100_000


@dataclass(eq=False)
class Predictor:
    """The kept model of a run, with what it takes to read new rows and to name their classes."""

    model: Model
    columns: Columns
    labels: NDArray[Any]
    end: State | None  # The last state, from which the plot is drawn. A pickle leaves it out.

    def scores(self, table: Any) -> Floats:
        x, learner = self.columns.new_rows(table), self.model.learner
        prepared = learner.prepared
        if not len(x):
            return np.empty(0 if learner.score_count == 1 else (0, learner.score_count))
        with np.errstate(all="ignore"):
            return self.model.scores(prepared.feature_map.apply(prepared.in_used_columns(x)))

    def classes(self, table: Any) -> Ints:
        return self.model.classes_of(self.scores(table))

    def __getstate__(self) -> tuple[Any, ...]:
        """A pickle holds the training rows only where predicting needs them."""
        model, prepared = self.model, self.model.learner.prepared
        kept = prepared if _predicts_by_rows(model.settings) else _without_rows(prepared)
        return kept, model.settings, (model.total, model.exact, model.count), self.columns, self.labels

    def __setstate__(self, stored: tuple[Any, ...]) -> None:
        prepared, settings, parameters, self.columns, self.labels = stored
        self.model, self.end = Model(learner_for(prepared, settings), *parameters), None
        if settings.keep == "vote":  # The ballots are not stored. They come from running again.
            trainer = Trainer(prepared, settings)
            self.model = trainer.kept(trainer.seek(trainer.start))


class Result(result.Result):
    """The fields of the command `train`. It predicts, and a notebook shows its summary and plot."""

    _predictor: Predictor

    @classmethod
    def of_run(cls, inputs: Inputs) -> Self:
        rows = inputs.dataset.rows
        if _predicts_by_rows(inputs.settings) or rows.x.size <= _MOST_CELLS_COPIED_FOR_A_PLOT:
            # The caller may change X afterwards.
            inputs = replace(inputs, dataset=replace(inputs.dataset, rows=rows.take(np.arange(len(rows)))))
        trainer = inputs.trainer()
        trainer.only_trains = True
        end = trainer.seek(trainer.start)
        found = cls(**vars(result_of(trainer, end)))
        found._predictor = Predictor(trainer.kept(end), inputs.columns, inputs.labels, end)
        return found

    def predict(self, X: Any) -> Any:
        """The label of each new row as y gave it, or None for a tie that goes to no class.

        The rows are in the units of the training rows. A list gives a list, and anything else an array.
        """
        return _like(X, as_labels(self._predictor.classes(X), self._predictor.labels))

    def scores(self, X: Any) -> Any:
        """The score of each new row or, with a unit for each class, a score for each of `classes`."""
        return _like(X, self._predictor.scores(X))

    def __repr__(self) -> str:
        parts = [f"{self.outcome} after {counted(self.updates, 'update')}"]
        weights: Any = self.weights
        if weights and isinstance(self.bias, float):
            parts.append(f"weights {vector(weights, most=_MOST_WEIGHTS_IN_REPR)}, bias {number(self.bias)}")
        parts += [f"{name} {percent(each.accuracy)}" for name in ("train", "test") if (each := getattr(self, name))]
        return f"<Result of {self.rule}: {'; '.join(parts)}>"

    def _repr_html_(self) -> str:
        from perceptron_tui.api.notebook import result_as_html

        return result_as_html(self, self._predictor.model.learner, self._predictor.end)


def _like(table: Any, values: NDArray[Any]) -> Any:
    return values.tolist() if isinstance(table, list | tuple) else values


def _predicts_by_rows(settings: Settings) -> bool:
    return settings.kernel != "none" or settings.keep == "vote"


def _without_rows(prepared: PreparedData) -> PreparedData:
    def emptied(part: Any) -> Any:
        if isinstance(part, Dataset):
            return replace(part, rows=emptied(part.rows), test=None)
        return part.take(np.arange(0)) if isinstance(part, Rows) else part

    parts = {each.name: emptied(getattr(prepared, each.name)) for each in fields(prepared)}
    return replace(PreparedData(**parts), held_out=prepared.held_out[:0])
