"""Any linear rule on sparse rows, with no code of its own.

A feature of 0 adds nothing to a score, and its weight takes no step. So the rule is handed a short row, with only the
other features, and the weights that go with them. It adds the same terms in the same order as on the dense row.
"""

from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from perceptron_tui.learners.parts.sums import LANES
from perceptron_tui.model.dataset import Floats, Ints
from perceptron_tui.model.scalar import Hyper, SparseRow, Unit, Vector, scalar
from perceptron_tui.model.sparse import SparseMatrix, stacked


class Gathering(NamedTuple):
    """The `extra` of a linear rule on sparse rows."""

    weights: Vector  # It has room for the weights of the longest row, and the bias.


@cache
def on_sparse_rows(unit: Unit, scores_by_dot_product: bool) -> Unit:
    dense_score, dense_step = unit.score, unit.step

    @scalar
    def score(w: Vector, x: SparseRow, hyper: Hyper) -> Any:
        columns, values = x
        short_w = hyper.extra.weights[: len(columns) + 1]
        _gather(w, columns, short_w)
        return dense_score(short_w, values, hyper)

    @scalar
    def step(w: Vector, x: SparseRow, y: float, row: int, e: float, hyper: Hyper) -> bool:
        columns, values = x
        short_w = hyper.extra.weights[: len(columns) + 1]
        _gather(w, columns, short_w)
        changed = dense_step(short_w, values, y, row, e, hyper)
        for k in range(len(columns)):
            if values[k] != 0:  # Otherwise it is the padding of `in_lanes`.
                w[columns[k]] = short_w[k]
        w[len(w) - 1] = short_w[len(columns)]
        return changed

    return unit._replace(score=_dot_product if scores_by_dot_product else score, step=step)


@scalar
def _dot_product(w: Vector, x: SparseRow, hyper: Hyper) -> Any:
    """w·x + b·c, with no copy of the weights."""
    columns, values = x
    total = 0.0
    for k in range(len(values)):
        total += w[columns[k]] * values[k]
    return total + w[len(w) - 1] * hyper.c


@scalar
def _gather(w: Vector, columns: Vector, into: Vector) -> None:
    """Copy the weights of these columns, and then the bias."""
    for k in range(len(columns)):
        into[k] = w[columns[k]]
    into[len(columns)] = w[len(w) - 1]


def in_lanes(x: SparseMatrix) -> SparseMatrix:
    """Rows padded with zeros, so that `dot_in_lanes` adds each value in the same lane as it does in the dense row.

    The result serves only as short rows, since its columns no longer rise.
    """
    return stacked([_block_in_lanes(block) for _, block in x.blocks()])  # type: ignore[no-any-return]


def _block_in_lanes(x: SparseMatrix) -> SparseMatrix:
    # The last few columns fill no round of the lanes. They count as one more lane here, and come last.
    in_tail, rows = x.columns >= x.width // LANES * LANES, x.row_of_each_value()
    lanes = np.where(in_tail, LANES, x.columns % LANES)
    groups = rows * (LANES + 1) + lanes
    counts = np.bincount(groups, minlength=len(x) * (LANES + 1))
    turns = np.empty_like(groups)  # The place of each value among those of its row and lane.
    turns[np.argsort(groups, kind="stable")] = np.arange(len(groups)) - np.repeat(np.cumsum(counts) - counts, counts)

    counts = counts.reshape(len(x), LANES + 1)
    before_tail = LANES * counts[:, :LANES].max(axis=1)
    starts = np.append(0, np.cumsum(before_tail + counts[:, LANES]))
    places = starts[rows] + np.where(in_tail, before_tail[rows] + turns, LANES * turns + lanes)
    values, columns = np.zeros(starts[-1]), np.zeros(starts[-1], dtype=np.int32)
    values[places], columns[places] = x.values, x.columns
    return SparseMatrix(values, columns, starts, x.width)


def short_rows(x: SparseMatrix, most_values: int) -> Iterator[tuple[Ints, Ints, Floats]]:
    """Groups of rows of equal length: their indexes, and their columns and values as dense matrices."""
    lengths = np.diff(x.starts)
    for length in np.unique(lengths).tolist():
        alike, step = np.flatnonzero(lengths == length), most_values // (length + 1) + 1
        for first in range(0, len(alike), step):
            rows = alike[first : first + step]
            places = x.starts[rows, None] + np.arange(length)
            yield rows, x.columns[places], x.values[places]
