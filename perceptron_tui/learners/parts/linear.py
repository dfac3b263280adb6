"""Units whose scores are linear in the features. Every rule for one unit builds on this."""

from typing import Any

import numpy as np

from perceptron_tui.learners.parts.sparse_rows import Gathering, in_lanes, short_rows
from perceptron_tui.learners.parts.sums import LANES, ROUNDING, in_doubt, score_in_lanes
from perceptron_tui.learners.parts.terms import Terms
from perceptron_tui.learners.parts.units import Units
from perceptron_tui.model.dataset import Features, Floats, Ints, Mask, Rows
from perceptron_tui.model.decimals import (
    EXACT_BELOW,
    FixedPoint,
    exact_sum,
    places_of,
    rows_by_places,
    shifted,
    to_fixed_point,
)
from perceptron_tui.model.formula import Formula, dot
from perceptron_tui.model.learner import ExactInputs
from perceptron_tui.model.parameters import is_own_class
from perceptron_tui.model.prepared_data import PreparedData
from perceptron_tui.model.scalar import Hyper, Matrix
from perceptron_tui.model.settings import Settings
from perceptron_tui.model.sparse import SparseMatrix, values_of

_WEIGHTS_AT_ONCE = 1 << 19
_SHARE_WORTH_RESCORING = 0.02
_EFFORT_PER_VALUE = 4  # Of a sparse row. Its weight has to be gathered before it is multiplied.


class Linear(Units):
    """Its formulas are those of the usual score and step. A rule with a score or a step of its own overrides them."""

    def __init__(self, prepared: PreparedData, settings: Settings) -> None:
        super().__init__(prepared, settings)
        if settings.margin:
            self.loss_name = "hinge loss"

    def score_formula(self, t: Terms) -> Formula:
        return t.with_bias(dot(t.w, t.x))

    def step_formulas(self, t: Terms) -> tuple[Formula, Formula]:
        return t.shrunk_w + t.rate * t.e * t.x, t.b + t.bias_rate * t.e * t.c

    def exact_inputs(self) -> ExactInputs | None:
        rows = self.prepared.train
        fixed = rows.fixed_point
        return fixed and ExactInputs(fixed.digits, fixed.places, fixed.places, fixed.places, rows.reach)

    def arranged(self, x: Features) -> Features:
        return in_lanes(x) if isinstance(x, SparseMatrix) and self.unit.score is score_in_lanes else x

    @property
    def steps_are_sparse(self) -> bool:
        return self.prepared.train.sparse is not None and not self.settings.l2

    def extra(self, w: Floats, x: Matrix, x_places: int) -> Any:
        sparse = self.prepared.train.sparse
        return () if sparse is None else Gathering(np.empty(min(LANES * sparse.longest_row, sparse.width) + 1))

    def effort(self, w: Floats) -> int:
        if not self.steps_are_sparse:
            return super().effort(w)
        rows = self.prepared.train
        return super().effort(w[:, :1]) + len(w) * _EFFORT_PER_VALUE * len(values_of(rows.x)) // len(rows)

    @np.errstate(all="ignore")
    def lines(self, parameters: Floats) -> Floats:
        lines = parameters.reshape(*parameters.shape[:-1], *self.shape).copy()
        lines[..., -1] *= self.settings.bias_input
        return lines

    def parameters_of_lines(self, lines: Floats) -> Floats | None:
        c = self.settings.bias_input
        return np.column_stack([lines[:, :-1], lines[:, -1] / c]).reshape(-1) if c else None

    def scores(self, parameters: Floats, x: Features, exact: bool) -> Floats:
        return self._true_scores(parameters[None], np.zeros(len(x), dtype=np.intp), x, exact)

    @np.errstate(all="ignore")
    def quick_scores(self, parameters: Floats, rows: Rows, exact: bool) -> Floats:
        lines = self.lines(parameters)
        weights, offsets = lines[..., :-1], lines[..., -1]
        by_unit, sparse = weights.reshape(-1, weights.shape[-1]), rows.sparse
        scores: Floats = by_unit @ rows.x.T if sparse is None else (sparse @ by_unit.T).T
        scores += offsets.reshape(-1, 1)
        scores = scores.reshape(*offsets.shape, -1).swapaxes(1, 2)
        largest = (np.abs(weights).sum(axis=-1) * rows.size + np.abs(offsets)).max(axis=1, keepdims=True)
        terms = lines.shape[-1] if sparse is None else sparse.longest_row + 1
        doubt = in_doubt(scores, largest * (terms + 4) * ROUNDING)
        # Counts of words give many ties, but whole numbers add up to the same in any order.
        has_many_ties = sparse is not None and doubt.sum() > _SHARE_WORTH_RESCORING * doubt.size
        may_be_exact = has_many_ties and largest.max() < EXACT_BELOW
        if doubt.any() and not (may_be_exact and _are_whole(lines) and _are_whole(values_of(rows.x))):
            which, row = np.nonzero(doubt)
            scores[which, row] = self._true_scores(parameters, which, rows.x[row], exact)
        return scores

    @np.errstate(all="ignore")
    def losses(self, parameters: Floats, rows: Rows) -> Floats:
        scores = self.quick_scores(parameters, rows, exact=False)
        return np.asarray(self.row_losses(scores, is_own_class(rows.y, self.score_count)).mean(axis=-1))

    def row_losses(self, scores: Floats, is_own: Mask) -> Floats:
        """The hinge loss of each row. `is_own` marks the score of each row's own class."""
        margin = self.settings.margin or 1.0
        if self.scheme in self.contests:
            lead = np.where(is_own, scores, 0).sum(axis=-1) - np.where(is_own, -np.inf, scores).max(axis=-1)
            return np.asarray(np.maximum(0, margin - lead))
        return np.asarray(np.maximum(0, margin - np.where(is_own, scores, -scores)).sum(axis=-1))

    def _true_scores(self, parameters: Floats, which: Ints, x: Features, exact: bool) -> Floats:
        """The trainer's scores. `which` says for each row which of the sets of parameters scores it."""
        w = parameters.reshape(len(parameters), *self.shape)
        if not isinstance(x, SparseMatrix):
            return self._dense_scores(w[which] if len(w) > 1 else w, x, exact)
        scores, units = np.empty((len(x), self.unit_count)), np.arange(self.unit_count)[:, None]
        arranged: Any = self.arranged(x)
        for rows, columns, values in short_rows(arranged, _WEIGHTS_AT_ONCE // self.unit_count):
            with_bias = np.column_stack([columns, np.full(len(rows), x.width)])
            scores[rows] = self._dense_scores(w[which[rows, None, None], units, with_bias[:, None]], values, exact)
        return scores

    @np.errstate(all="ignore")
    def _dense_scores(self, w: Floats, x: Floats, exact: bool) -> Floats:
        """`w` holds one set of parameters, or one set for each row."""
        c = self.settings.bias_input
        # The unit's scalar code runs on whole columns too. For a single row, plain floats are quicker.
        if len(x) == 1:
            scores = np.array([[self.unit.score(unit, x[0].tolist(), Hyper(c=c)) for unit in w[0].tolist()]])
        else:
            scores = self.unit.score(np.moveaxis(w, -1, 0), x.T[..., None], Hyper(c=c))

        weights, biases = (to_fixed_point(w[..., :-1]), to_fixed_point(w[..., -1])) if exact else (None, None)
        if not (weights and biases):
            return scores
        for rows, (digits, x_places) in rows_by_places(x):
            sets = rows if len(w) > 1 else slice(None)
            products = FixedPoint((weights.digits[sets] @ digits[..., None])[..., 0], weights.places + x_places)
            sizes = (np.abs(weights.digits[sets]) @ np.abs(digits)[..., None])[..., 0]
            offsets = FixedPoint(biases.digits[sets] * shifted(c, places_of(c)), biases.places + places_of(c))
            scores[rows] = exact_sum(products, sizes, offsets, otherwise=scores[rows])
        return scores


def _are_whole(numbers: Floats) -> bool:
    return np.array_equal(numbers, np.rint(numbers))
