"""Fixed parameters, with their scores, their predictions and their boundary."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, product
from typing import cast

import numpy as np

from perceptron_tui.model.dataset import NO_CLASS, Floats, Ints, Mask, Rows
from perceptron_tui.model.decimals import to_fixed_point
from perceptron_tui.model.features import FeatureMap
from perceptron_tui.model.learner import Learner
from perceptron_tui.model.parameters import Alphas, Bias, Weights
from perceptron_tui.model.settings import Settings


@dataclass(frozen=True)
class Boundary:
    """A score is weights·x + bias, with x in the file's own units."""

    weights: list[float]
    bias: float


@dataclass(frozen=True)
class Accuracy:
    rows: int
    wrong: int
    accuracy: float

    @classmethod
    def of(cls, wrong: Mask) -> "Accuracy":
        return cls.counted(len(wrong), int(np.count_nonzero(wrong)))

    @classmethod
    def counted(cls, rows: int, wrong: int) -> "Accuracy":
        return cls(rows, wrong, (rows - wrong) / rows)

    @classmethod
    def of_confusion(cls, counts: Ints) -> "Accuracy":
        return cls.counted(int(counts.sum()), int(counts.sum() - counts.trace()))


@dataclass(frozen=True, eq=False)
class Model:
    """A learner's parameters, as `total` / `count`. An average stays a sum, so that its ties stay exact.

    Rows are as the trainer sees them. There is one score for a row, or a column of them for each class.
    """

    learner: Learner
    total: Floats
    exact: bool
    count: int = 1

    @classmethod
    def from_written(cls, learner: Learner, numbers: Sequence[float]) -> "Model":
        """Typed decimals can be scored exactly, even where the rule trains in floats."""
        exact = learner.settings.arithmetic == "decimal" and learner.traits.any_scale
        return cls(learner, learner.layout.from_written(numbers), exact)

    @property
    def settings(self) -> Settings:
        return self.learner.settings

    @cached_property
    def parameters(self) -> Floats:
        fixed = to_fixed_point(self.total) if self.exact and self.count > 1 else None
        mean = fixed.digits / (self.count * 10.0**fixed.places) if fixed else self.total / self.count
        return mean + 0.0  # Adding 0.0 turns -0.0 into 0.0.

    @cached_property
    def _reported(self) -> tuple[Weights, Bias]:
        return self.learner.reported(self.parameters)

    @property
    def weights(self) -> Weights:
        return self._reported[0]

    @property
    def bias(self) -> Bias:
        return self._reported[1]

    @property
    def alphas(self) -> Floats | None:
        return self.learner.alphas(self.parameters)

    @property
    def reported_alphas(self) -> Alphas:
        alphas = self.alphas
        return None if alphas is None else (alphas if self.learner.by_unit else alphas[0]).tolist()

    def scores(self, x: Floats) -> Floats:
        """The scores that the trainer would compute, to the last digit."""
        return self._finished(self.learner.scores(self._scored_parameters, x, self.exact)) + 0.0

    def quick_scores(self, rows: Rows | Floats) -> Floats:
        """The scores of many rows. Their last digits may be off, but not the class that they give."""
        return self._finished(self.learner.quick_scores(self._scored_parameters[None], Rows.of(rows), self.exact)[0])

    def predict(self, rows: Rows | Floats) -> Ints:
        return self.classes_of(self.quick_scores(rows))

    def classes_of(self, scores: Floats) -> Ints:
        return winners(scores.reshape(len(scores), self.learner.score_count), self.settings.predicting_tie)

    def probabilities(self, rows: Rows | Floats) -> Floats | None:
        return self.learner.probabilities(self.quick_scores(rows).reshape(-1, self.learner.score_count))

    def lines(self) -> Floats | None:
        """Where scores are linear, the feature weights and the offset of each."""
        return self.learner.lines(self.parameters)

    def boundary(self) -> Boundary | list[Boundary] | None:
        if (lines := self.lines()) is None:
            return None
        if self.learner.prepared.train.sparse is not None and not self.learner.by_unit:
            # Sparse rows are never scaled, and making very many floats a second time takes longer than an epoch does.
            return Boundary(cast(list[float], self.weights).copy(), float(lines[0, -1]) + 0.0)
        boundaries = [boundary_of(line, self.learner.prepared.feature_map) for line in lines]
        return boundaries if self.learner.by_unit else boundaries[0]

    def wrong(self, rows: Rows) -> Mask:
        return np.asarray(self.predict(rows) != rows.y)

    def accuracy(self, rows: Rows) -> Accuracy:
        return Accuracy.of(self.wrong(rows))

    def loss(self, rows: Rows) -> float | None:
        return float(self.learner.losses(self.parameters[None], rows)[0]) if self.learner.loss_name else None

    @property
    def _scored_parameters(self) -> Floats:
        """In exact decimals the sum is scored, and `_finished` divides afterwards."""
        return self.total if self.exact else self.parameters

    def _finished(self, scores: Floats) -> Floats:
        scores = scores[:, 0] if self.learner.score_count == 1 else scores
        return scores / self.count if self.exact and self.count > 1 else scores


def predictions_of(models: Sequence[Model], rows: Rows) -> list[Ints]:
    """What each of some models of one run predicts. Scoring them together reads the rows only once."""
    predicted = []
    for exact, group in groupby(models, key=lambda model: model.exact):
        alike = list(group)
        scores = alike[0].learner.quick_scores(np.array([model._scored_parameters for model in alike]), rows, exact)
        predicted += [model.classes_of(model._finished(each)) for model, each in zip(alike, scores, strict=True)]
    return predicted


def confusion_counts(labels: Ints, predicted: Ints, classes: int) -> Ints:
    """A row for each true class, with a count for each predicted class and then one for ties."""
    if classes == 2:
        # On many rows, comparing is much quicker than `bincount`.
        pairs = product((labels == 0, labels == 1), (predicted == 0, predicted == 1, predicted == NO_CLASS))
        return np.reshape([np.count_nonzero(is_class & is_predicted) for is_class, is_predicted in pairs], (2, 3))
    columns = np.where(predicted == NO_CLASS, classes, predicted)
    cells = labels.astype(np.intp) * (classes + 1) + columns
    return np.bincount(cells, minlength=classes * (classes + 1)).reshape(classes, classes + 1)


def boundary_of(line: Floats, feature_map: FeatureMap) -> Boundary:
    line = feature_map.in_file_units(line) + 0.0
    return Boundary(line[:-1].tolist(), float(line[-1]))


def winners(scores: Floats, tie: float) -> Ints:
    """The class that each row's scores, along the last axis, give. NO_CLASS for a tie that goes to none, or a NaN."""
    if scores.shape[-1] == 1:
        score = scores[..., 0]
        above = score >= 0 if tie > 0 else score > 0
        below = score <= 0 if tie < 0 else score < 0
        # This is class 1 above, class 0 below, and otherwise NO_CLASS.
        return np.asarray(above * np.int16(2) + below + np.int16(NO_CLASS))
    best = scores == scores.max(axis=-1, keepdims=True)
    winner = scores.shape[-1] - 1 - best[..., ::-1].argmax(axis=-1) if tie > 0 else best.argmax(axis=-1)
    sharing = best.sum(axis=-1)
    return np.where(sharing >= 1 if tie else sharing == 1, winner, NO_CLASS)
