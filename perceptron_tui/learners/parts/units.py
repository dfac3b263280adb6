"""From a two-class unit to a learner: the unit alone, or one of it for each class."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from functools import cache
from math import inf
from typing import Any, ClassVar

import numpy as np

from perceptron_tui.learners.parts import rivals
from perceptron_tui.learners.parts.sparse_rows import on_sparse_rows
from perceptron_tui.learners.parts.terms import Terms
from perceptron_tui.model.dataset import Floats
from perceptron_tui.model.formula import BIAS, ERROR, FORWARD, WEIGHTS, Equation, Formula, given
from perceptron_tui.model.learner import Learner
from perceptron_tui.model.prepared_data import PreparedData
from perceptron_tui.model.rules import ALL_RIVALS, ARGMAX
from perceptron_tui.model.scalar import (
    MISTAKE,
    OVERFLOW,
    QUIET,
    STEP,
    Backward,
    Hyper,
    Matrix,
    RuleFunctions,
    Unit,
    Vector,
    Workspace,
    scalar,
    vectorized,
)
from perceptron_tui.model.settings import Settings
from perceptron_tui.model.visit import Visit


@vectorized
def add_row(w: Vector, x: Vector, times: float, to_bias: float) -> bool:
    """w += times·x, and b += to_bias. Says whether that changed anything."""
    bias = w[len(x)]
    w[len(x)] = bias + to_bias
    changed = bias + to_bias != bias
    for j in range(len(x)):
        moved = w[j] + times * x[j]
        changed |= moved != w[j]
        w[j] = moved
    return bool(changed)


@vectorized
def shrink(w: Vector, share: float) -> bool:
    """L2 multiplies the weights by `share`, and leaves the bias alone. Says whether that changed anything."""
    count, first_changed = len(w) - 1, 0
    while first_changed < count and w[first_changed] * share == w[first_changed]:
        first_changed += 1
    for j in range(count):
        w[j] *= share
    return first_changed < count


@cache
def code_of(unit: Unit, several: bool, by_sign: bool, contest: Backward | None) -> RuleFunctions:
    """The code for one unit or for `several`. Without a `contest`, each learns its class against the rest."""
    score, is_mistake, error, step, steps_without_error = unit

    @scalar
    def judge(k: int, y: float, hyper: Hyper, out: Workspace) -> int:
        """Write the error of unit k, and return its finding."""
        s = out.scores[k]
        if not abs(s) < inf:
            return OVERFLOW
        # Branching on the sign lets the processor begin the step before the score is finished.
        if by_sign and y * s < 0 and is_mistake(y, s, hyper):
            out.errors[k] = error(y, s, True)
            return MISTAKE
        mistake = is_mistake(y, s, hyper)
        e = out.errors[k] = error(y, s, mistake)
        if mistake:
            return MISTAKE
        return STEP if e != 0 or steps_without_error else QUIET

    @scalar
    def move(w: Vector, x: Vector, y: float, row: int, e: float, hyper: Hyper) -> bool:
        shrunk = hyper.l2 != 0 and shrink(w, 1 - hyper.rate * hyper.l2)
        stepped = (e != 0 or steps_without_error) and step(w, x, y, row, e, hyper)
        return stepped or shrunk

    @scalar
    def lone_score(w: Matrix, x: Vector, hyper: Hyper) -> Any:
        return score(w[0], x, hyper)

    @scalar
    def backward_one(w: Matrix, label: int, hyper: Hyper, out: Workspace) -> int:
        return judge(0, 2.0 * label - 1.0, hyper, out)

    @scalar
    def step_one(w: Matrix, x: Vector, label: int, row: int, hyper: Hyper, out: Workspace) -> bool:
        return move(w[0], x, 2.0 * label - 1.0, row, out.errors[0], hyper)

    @scalar
    def forward(w: Matrix, x: Vector, hyper: Hyper, out: Workspace) -> None:
        for k in range(len(w)):
            out.scores[k] = score(w[k], x, hyper)

    @scalar
    def one_vs_rest(w: Matrix, label: int, hyper: Hyper, out: Workspace) -> int:
        if by_sign and rivals.every_unit_is_right(w, label, hyper, out):
            return QUIET
        worst = QUIET
        for k in range(len(w)):
            finding = judge(k, 1.0 if k == label else -1.0, hyper, out)
            worst = finding if finding > worst else worst
        return worst

    @scalar
    def step_each(w: Matrix, x: Vector, label: int, row: int, hyper: Hyper, out: Workspace) -> bool:
        changed = False
        for k in range(len(w)):
            changed |= move(w[k], x, 1.0 if k == label else -1.0, row, out.errors[k], hyper)
        return changed

    if several:
        return RuleFunctions(forward, contest or one_vs_rest, step_each)
    return RuleFunctions(forward, backward_one, step_one, lone_score)


class Units(Learner):
    """Units of one kind, side by side."""

    unit: ClassVar[Unit]
    # For each scheme in which the units compete, the function that finds their errors.
    contests: ClassVar[dict[str | None, Backward]] = {ARGMAX: rivals.argmax, ALL_RIVALS: rivals.all_rivals}

    def __init__(self, prepared: PreparedData, settings: Settings) -> None:
        super().__init__(prepared, settings)
        unit = self.unit if prepared.train.sparse is None else on_sparse_rows(self.unit, self.scores_by_dot_product)
        self.code = code_of(unit, self.by_unit, self.traits.by_sign, self.contests.get(self.scheme))

    @abstractmethod
    def score_formula(self, t: Terms) -> Formula: ...

    def error_formula(self, t: Terms) -> Formula | None:
        """The formula of e, or None where e is just y or 0."""
        return None

    @abstractmethod
    def step_formulas(self, t: Terms) -> tuple[Formula, Formula]:
        """The formulas of the new weights and the new bias."""

    def score_equations(self, parameters: Floats, x: Floats, exact: bool, units: Sequence[int]) -> Iterator[Equation]:
        scores = self.scores(parameters, self.prepared.as_rows(x), exact)[0]
        for unit in units:
            t = Terms(self, parameters, x, unit)
            yield from map(t.labelled, self.forward_equations(t, float(scores[unit])))

    def row_equations(self, visit: Visit, row: int, units: Sequence[int]) -> Iterator[Equation]:
        x = self.prepared.train.x[row]
        terms = [Terms(self, visit.before, x, unit, visit) for unit in units]
        for t in terms:
            forward = list(self.forward_equations(t, float(visit.scores[t.unit])))
            if formula := self.error_formula(t):
                forward.append(Equation(ERROR, t.unit, "e", formula, float(visit.errors[t.unit]), beside=True))
            yield from map(t.labelled, forward)
        for t in terms:
            before, after = (self.layout.unit_of(each, t.unit)[0] for each in (visit.before, visit.after))
            if t.new_bias != t.b.number or not np.array_equal(before, after):
                yield from map(t.labelled, self.step_equations(t))

    def forward_equations(self, t: Terms, score: float) -> Iterator[Equation]:
        formula = self.score_formula(t)
        if not (t.threshold and t.threshold in formula.parts):
            yield Equation(FORWARD, t.unit, "score", formula, score)
            return
        # A sheet with a threshold compares the sum with it.
        total = float(formula.parts[0].value()) if score else float(t.threshold.number)
        comparison = f"{'>' if score > 0 else '<' if score < 0 else '='} θ = {t.threshold.written()}"
        yield Equation(FORWARD, t.unit, "sum", formula.parts[0], total, note=comparison)
        yield Equation(FORWARD, t.unit, "score", given(total, "sum") - t.threshold, score, beside=True)

    def step_equations(self, t: Terms) -> Iterator[Equation]:
        weights, bias = self.step_formulas(t)
        note = "-θ, which is fixed" if t.threshold else ""
        yield Equation(WEIGHTS, t.unit, self.layout.symbols[0], weights, t.new_weights)
        yield Equation(BIAS, t.unit, self.layout.symbols[1], bias, t.new_bias, beside=self.by_unit, note=note)
