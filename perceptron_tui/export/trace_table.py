"""The table of a run's updates or visits, as it is set out by hand. With several units, each gets a line."""

from collections.abc import Iterable, Iterator

import numpy as np

from perceptron_tui.engine.log import Log
from perceptron_tui.engine.state import Until
from perceptron_tui.engine.timeline import Timeline
from perceptron_tui.model.dataset import Floats
from perceptron_tui.model.learner import Learner
from perceptron_tui.model.result import Update
from perceptron_tui.text.latex import symbol_in_math
from perceptron_tui.text.numbers import number
from perceptron_tui.text.tables import Cell, Column, Name, TextTable
from perceptron_tui.text.words import listed

_MOST_ENTRIES = 8  # A longer vector stays in one cell.
_MOST_UNITS_ALWAYS_SHOWN = 4
_MOST_NAMES = 30
_LINES_MEASURED = 500
Cells = dict[str, Cell]  # A line's cells, by the key of their column.


class TraceTable:
    """The headings are symbols with a legend. Only the plain table of one unit's updates names the features."""

    def __init__(self, learner: Learner, every_visit: bool, typeset: bool = False) -> None:
        self._learner, self._layout, self._every_visit = learner, learner.layout, every_visit
        self._classes = learner.prepared.dataset.classes
        self._class_cells = {name: Name(place) for place, name in enumerate(self._classes)}
        # In mathematics y is -1 or 1, and the legend names the classes.
        self._names = ("-1", "1") if typeset and not learner.by_unit else self._classes
        self._in_symbols = typeset or every_visit or not learner.weights_are_one_line
        self._digits = 6 if every_visit or learner.by_unit else 8
        self._has_outputs = "outputs" in learner.unit_fields
        self._only_visited_alpha = "alpha" in learner.unit_fields and len(learner.prepared.train) > _MOST_ENTRIES
        # Updates can be far apart, so their table gets fixed widths and does not wait to be measured.
        self._measured = every_visit or self._has_outputs
        self._columns = self._row_columns() | self._working_columns() | self._parameter_columns()

    def filled(self, start: Floats, visits_done: int, logs: Iterable[Log]) -> TextTable:
        """`start` holds the parameters from before the first of the logs."""
        lines = ([cells.get(key, "") for key in self._columns] for cells in self._lines(start, visits_done, logs))
        look_ahead = _LINES_MEASURED if self._measured else 0
        return TextTable(list(self._columns.values()), lines, self._names, self._legend(), look_ahead=look_ahead)

    def _least_width(self, width: int) -> int:
        return 0 if self._measured else width

    @property
    def _number_width(self) -> int:
        return self._least_width(9 if self._in_symbols else 11)

    def _group(self, name: str) -> str:
        """The plain table of one unit's updates has no groups."""
        return name if self._every_visit or self._learner.by_unit else ""

    def _row_columns(self) -> dict[str, Column]:
        name_width = self._least_width(max(map(len, self._classes)))
        columns = {
            "count": Column("visit" if self._every_visit else "update", key=True),
            "epoch": Column("epoch"),
            "row": Column("row", least_width=self._least_width(5)),
        }
        if self._every_visit:
            columns["x"] = vector_column("x", len(self._learner.prepared.features))
        if self._every_visit or self._learner.by_unit:
            columns["label"] = Column("label", "y", least_width=name_width)
        if self._learner.by_unit:
            columns["unit"] = Column("unit", least_width=name_width, key=True)
        return columns

    def _working_columns(self) -> dict[str, Column]:
        if self._has_outputs:
            columns = {"output": Column("output"), "delta": symbol_column("δ")}
        else:
            columns = {"score": Column("score", least_width=self._number_width)}
        if self._every_visit:
            columns["predicted"] = Column("predicted", r"\hat{y}")
        columns["mistake"] = Column("mistake")
        return {key: column._replace(group=self._group("before")) for key, column in columns.items()}

    def _parameter_columns(self) -> dict[str, Column]:
        w, b = self._layout.written_symbols
        if not self._in_symbols:
            *entries, bias = map(Column, self._layout.names())
            weights = Column(w, entries=tuple(entries))
        elif self._only_visited_alpha:
            weights, bias = Column("α of row", r"\alpha_\mathrm{row}"), symbol_column(b)
        else:
            weights, bias = vector_column(w, int(self._layout.widths.max())), symbol_column(b)

        def after(column: Column) -> Column:
            entries = tuple(map(after, column.entries))
            return column._replace(group=self._group("after"), entries=entries, least_width=self._number_width)

        changes = {"weights change": _change_of(weights), "bias change": _change_of(bias)} if self._every_visit else {}
        return changes | {"weights": after(weights), "bias": after(bias)}

    def _legend(self) -> list[tuple[Column, str]]:
        learner, legend = self._learner, []
        features = learner.prepared.features
        scaled = "" if learner.settings.scale == "none" else ", scaled"
        if self._in_symbols and (self._every_visit or self._layout.input_noun == "feature"):
            x = vector_column("x", len(features))
            named = zip(x.entries, features, strict=True) if x.entries else [(x, listed(features, _MOST_NAMES))]
            legend += [(symbol, name + scaled) for symbol, name in named if name + scaled != symbol.name]
        if self._every_visit and not learner.by_unit and self._classes != ("-1", "1"):
            legend += [(Column(y, y), name) for y, name in zip(("y = -1", "y = +1"), self._classes, strict=True)]
        return legend

    def _lines(self, before: Floats, visits_done: int, logs: Iterable[Log]) -> Iterator[Cells]:
        if self._every_visit:
            count: Cells = {"count": str(visits_done or "start")}
            for unit in range(self._learner.unit_count):
                yield (count if unit == 0 else {}) | self._parameters(before, unit, None)
        unmoved: dict[int, Cells] = {}  # Most visits change nothing, so a unit's cells stay as they were.
        for log in logs:
            for update, after in zip(log.updates(), log.parameters, strict=True):
                if update.updated is not False or self._only_visited_alpha:
                    unmoved = {}
                for k, unit in enumerate(self._units_shown(update, before, after)):
                    outcome = unmoved.get(unit) or self._outcome(before, after, unit, update.row)
                    if update.updated is False:
                        unmoved[unit] = outcome
                    cells = self._working(update, unit) | outcome
                    yield cells if k else cells | self._about_the_row(update)
                before = after

    def _units_shown(self, update: Update, before: Floats, after: Floats) -> Iterable[int]:
        """Of many classes, only those that moved, the row's own and the best-scoring one get a line."""
        layout = self._layout
        if layout.unit_count <= _MOST_UNITS_ALWAYS_SHOWN or not layout.units_are_classes or not update.row:
            return range(layout.unit_count)
        own, best = self._learner.prepared.train.y[update.row - 1], np.argmax(update.scores or [0])
        return sorted({*layout.moved_units(before, after), int(own), int(best)})

    def _about_the_row(self, update: Update) -> Cells:
        cells: Cells = {
            "count": str(update.visit if self._every_visit else update.update),
            "epoch": str(update.epoch),
            "row": str(update.row or "all"),
            "mistake": "yes" if update.mistake else "no",
        }
        if update.row:
            cells["label"] = Name(int(self._learner.prepared.train.y[update.row - 1]))
        if update.x is not None:
            cells |= {"x": self._numbers(update.x), "predicted": self._class_cells.get(update.predicted or "", "tie")}
        return cells

    def _working(self, update: Update, unit: int) -> Cells:
        if update.outputs and update.deltas:
            return {"output": self._number(update.outputs[unit]), "delta": self._number(update.deltas[unit])}
        score = update.scores[unit] if update.scores else update.score
        return {} if score is None else {"score": self._number(score)}

    def _outcome(self, before: Floats, after: Floats, unit: int, row: int | None) -> Cells:
        cells = self._parameters(after, unit, row)
        return cells | self._change(before, after, unit, row) if self._every_visit else cells

    def _parameters(self, parameters: Floats, unit: int, row: int | None) -> Cells:
        weights, bias = self._unit_of(parameters, unit)
        name = Name(unit) if self._layout.units_are_classes else self._layout.unit_name(unit)
        return {"unit": name, "weights": self._weights(weights, row), "bias": self._number(bias)}

    def _change(self, before: Floats, after: Floats, unit: int, row: int | None) -> Cells:
        (old_weights, old_bias), (weights, bias) = self._unit_of(before, unit), self._unit_of(after, unit)
        with np.errstate(all="ignore"):
            change = weights - old_weights
        return {"weights change": self._weights(change, row), "bias change": self._number(bias - old_bias)}

    def _unit_of(self, parameters: Floats, unit: int) -> tuple[Floats, float]:
        return self._layout.unit_of(self._layout.written_values(parameters), unit)

    def _weights(self, weights: Floats, row: int | None) -> Cell:
        if self._only_visited_alpha:
            return self._number(float(weights[row - 1])) if row else ""
        return self._numbers(weights.tolist())

    def _number(self, value: float) -> str:
        return number(value, self._digits)

    def _numbers(self, values: list[float]) -> list[str]:
        return [number(value, self._digits) for value in values]


def table_of_visits(timeline: Timeline, first: int, last: int) -> TextTable:
    """Some visits of a run in the lab, by number, after the line that they start from."""
    trainer = timeline.trainer
    start = timeline.moment(Until(visit=max(first - trainer.stride, 0))).after
    logs = trainer.logs(start, Until(visit=min(last, timeline.frontier.counters.visits)), every_visit=True)
    table = TraceTable(trainer.learner, every_visit=True)
    return table.filled(trainer.moving(start).parameters, start.counters.visits, logs)


def symbol_column(symbol: str) -> Column:
    return Column(symbol, symbol_in_math(symbol).strip())


def vector_column(symbol: str, size: int, most_entries: int = _MOST_ENTRIES) -> Column:
    """A word in place of a letter, such as "slope", names a single number."""
    single = symbol_column(symbol)
    if len(symbol) > 1:
        return single._replace(entries=(single,))
    entries = tuple(symbol_column(f"{symbol}{j}") for j in range(1, size + 1)) if size <= most_entries else ()
    return Column(symbol, rf"\mathbf{{{single.math}}}", entries=entries)


def _change_of(column: Column) -> Column:
    return Column(f"Δ{column.name}", rf"\Delta {column.math}", "change", tuple(map(_change_of, column.entries)))
