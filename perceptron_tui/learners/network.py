"""Backpropagation through fully connected layers.

Units are numbered layer by layer. `w` has a single row, which holds each unit's weights and bias in turn. The
signals are the row's features and then every unit's output, so the inputs of a layer are a stretch of them.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import inf
from typing import ClassVar, NamedTuple

import numpy as np

from perceptron_tui.errors import OptionError
from perceptron_tui.learners.parts import network_equations
from perceptron_tui.learners.parts.activations import (
    ACTIVATIONS,
    SOFTMAX,
    activate,
    activate_all,
    cross_entropies,
    slope,
    softmax,
)
from perceptron_tui.learners.parts.rivals import best_rival, contest
from perceptron_tui.learners.parts.sparse_rows import in_lanes, short_rows
from perceptron_tui.learners.parts.sums import dot_in_lanes, in_doubt
from perceptron_tui.learners.perceptron import is_mistake
from perceptron_tui.model.dataset import Classes, Features, Floats, Rows
from perceptron_tui.model.formula import BIAS, ERROR, FORWARD, LOSS, WEIGHTS, Equation
from perceptron_tui.model.learner import Learner
from perceptron_tui.model.parameters import Layout, NetworkLayout, is_own_class
from perceptron_tui.model.prepared_data import PreparedData
from perceptron_tui.model.rules import ARGMAX, Traits
from perceptron_tui.model.scalar import (
    MISTAKE,
    OVERFLOW,
    QUIET,
    STEP,
    Hyper,
    Matrix,
    RuleFunctions,
    SparseRow,
    Vector,
    Workspace,
    scalar,
    vectorized,
)
from perceptron_tui.model.settings import Settings
from perceptron_tui.model.sparse import SparseMatrix
from perceptron_tui.model.visit import Visit

MOST_PARAMETERS = 1_000_000
_SIGNALS_AT_ONCE = 1 << 20
_EFFORT_PER_UNIT = 20
_NEAR_A_TIE = 1e-12


class WiredLayer(NamedTuple):
    """A layer, with the places where its numbers begin."""

    units: int
    inputs: int
    activation: int
    first_unit: int  # Among the sums and the δs.
    first_weight: int  # Among the parameters.
    first_input: int  # Among the signals, as is the next.
    first_output: int


class Wiring(NamedTuple):
    layers: list[WiredLayer]
    squared_loss: bool
    low_target: float
    high_target: float
    threshold: float  # A score is an output less this.


@scalar
def forward(w: Matrix, x: Vector, hyper: Hyper, out: Workspace) -> None:
    """Each unit's output is the activation of Σ w·input + b·c."""
    net, weights, sums, signals = hyper.extra, w[0], out.sums, out.signals
    for j in range(len(x)):
        signals[j] = x[j]
    for layer in net.layers:
        inputs = signals[layer.first_input : layer.first_output]
        for k in range(layer.units):
            start = _first_weight(layer, k)
            end = start + layer.inputs
            sums[layer.first_unit + k] = dot_in_lanes(weights[start:end], inputs) + weights[end] * hyper.c
        for k in range(layer.units):
            signals[layer.first_output + k] = activate(layer.activation, sums[layer.first_unit + k])

    last = net.layers[-1]
    for k in range(last.units):
        out.scores[k] = signals[last.first_output + k] - net.threshold
    if last.activation == SOFTMAX:
        softmax(out.scores, out.scores)
        for k in range(last.units):
            signals[last.first_output + k] = out.scores[k]


@scalar
def forward_from_sparse_row(w: Matrix, x: SparseRow, hyper: Hyper, out: Workspace) -> None:
    columns, values = x
    for j in range(hyper.extra.layers[0].inputs):
        out.signals[j] = 0.0
    for k in range(len(columns)):
        out.signals[columns[k]] = values[k]
    forward(w, values[:0], hyper, out)  # The row is among the signals already.


@scalar
def output_deltas(net: Wiring, label: int, out: Workspace) -> None:
    """An output's δ is its target less its output. Under squared loss, that is multiplied by its slope."""
    layer = net.layers[-1]
    for k in range(layer.units):
        output = out.signals[layer.first_output + k]
        is_own_class = label == (k if layer.units > 1 else 1)
        delta = (net.high_target if is_own_class else net.low_target) - output
        if net.squared_loss:
            delta *= slope(layer.activation, output)
        out.errors[layer.first_unit + k] = delta


@vectorized
def hidden_deltas(net: Wiring, weights: Vector, out: Workspace) -> None:
    """A hidden unit's δ is its slope times Σ w·δ over the next layer. Layers and sums both run from last to first."""
    deltas = out.errors
    for depth in range(len(net.layers) - 1, 0, -1):
        layer, following = net.layers[depth - 1], net.layers[depth]
        for j in range(layer.units):
            deltas[layer.first_unit + j] = 0.0
        for k in range(following.units - 1, -1, -1):
            start, delta = _first_weight(following, k), deltas[following.first_unit + k]
            for j in range(layer.units):
                deltas[layer.first_unit + j] += weights[start + j] * delta
        for j in range(layer.units):
            deltas[layer.first_unit + j] *= slope(layer.activation, out.signals[layer.first_output + j])


@scalar
def backward(w: Matrix, label: int, hyper: Hyper, out: Workspace) -> int:
    """A network takes a step at every visit, whether or not the row is a mistake."""
    output_deltas(hyper.extra, label, out)
    hidden_deltas(hyper.extra, w[0], out)
    if len(out.scores) > 1:
        finding = contest(out.scores, label, best_rival(out.scores, label, hyper.tie), hyper)
        return STEP if finding == QUIET else finding
    if not abs(out.scores[0]) < inf:
        return OVERFLOW
    return MISTAKE if is_mistake(2.0 * label - 1.0, out.scores[0], hyper) else STEP


@vectorized
def update(w: Matrix, x: Vector, label: int, row: int, hyper: Hyper, out: Workspace) -> bool:
    """A weight steps by rate·(δ·input - L2·w), and a bias by bias_rate·δ·c."""
    weights, changed = w[0], False
    for layer in hyper.extra.layers:
        inputs = out.signals[layer.first_input : layer.first_output]
        for k in range(layer.units):
            start, delta = _first_weight(layer, k), out.errors[layer.first_unit + k]
            if changed and hyper.l2 == 0 and hyper.momentum == 0:
                # The usual case is much quicker with nothing else to do.
                for j in range(len(inputs)):
                    weights[start + j] += hyper.rate * (delta * inputs[j])
            else:
                for j in range(len(inputs)):
                    step = hyper.rate * (delta * inputs[j] - hyper.l2 * weights[start + j])
                    changed |= _take_step(weights, start + j, step, hyper.momentum, out.last_steps)
            bias_step = hyper.bias_rate * delta * hyper.c
            changed |= _take_step(weights, start + len(inputs), bias_step, hyper.momentum, out.last_steps)
    return changed


@scalar
def _take_step(weights: Vector, place: int, step: float, momentum: float, last_steps: Matrix) -> bool:
    """Add a step and its momentum to one parameter. Says whether that changed it."""
    if momentum != 0:
        step += momentum * last_steps[0][place]
        last_steps[0][place] = step
    before = weights[place]
    weights[place] = before + step
    return bool(before + step != before)


@scalar
def _first_weight(layer: WiredLayer, unit: int) -> int:
    return layer.first_weight + unit * (layer.inputs + 1)


def _products_as_trained(inputs: Features, weights: Floats) -> Floats:
    """`inputs @ weights.T`, added in the order of `forward`."""
    products = np.empty((len(inputs), len(weights)))
    if isinstance(inputs, SparseMatrix):
        for rows, columns, values in short_rows(in_lanes(inputs), _SIGNALS_AT_ONCE // len(weights)):
            products[rows] = dot_in_lanes(weights.T[columns.T], values.T[..., None])
    else:
        products[:] = dot_in_lanes(weights.T, inputs.T[..., None])
    return products


class Network(Learner):
    name = "backprop"
    about = "Hidden layers, where each weight steps by its unit's share of the error."
    rank = 10
    traits = Traits(
        options=("hidden", "activation", "output_activation", "loss", "targets", "momentum"),
        suggested={"hidden": 8, "rate": 0.05, "scale": "standard", "order": "shuffle-each"},
        schemes=(ARGMAX,),
        any_scale=False,
    )

    family = "Backpropagation"
    unit_fields = ("outputs", "deltas")
    passes: ClassVar = {FORWARD: 0, LOSS: 1, ERROR: 2, WEIGHTS: 3, BIAS: 3}
    usual_loss_rise = 1.2
    scoring_overhead = 2_000_000  # Sets of parameters are scored one by one.
    loss_name: str | None = "cross-entropy"

    def __init__(self, prepared: PreparedData, settings: Settings) -> None:
        super().__init__(prepared, settings)
        self.code = RuleFunctions(
            forward if prepared.train.sparse is None else forward_from_sparse_row, backward, update
        )
        squared = settings.loss == "squared"
        output = settings.output_activation if squared or not self.scheme else "softmax"
        if squared:
            self.loss_name = "squared loss"
        self.activations = (*(settings.activation for _ in self.layout.hidden_layers), output)
        low, high = settings.targets or ((-1.0, 1.0) if output in ("tanh", "bipolar") else (0.0, 1.0))
        self.targets = low, high
        threshold = 0.0 if self.scheme else (low + high) / 2
        self._wiring = Wiring(list(self._wired_layers()), squared, low, high, threshold)

    def make_layout(self, classes: Classes | None) -> Layout:
        hidden = [count for count in self.settings.hidden if count > 0]
        counts = len(self.prepared.features), *hidden, self.score_count
        if (total := sum((inputs + 1) * units for inputs, units in pairwise(counts))) > MOST_PARAMETERS:
            raise OptionError("hidden", f"makes {total:,} parameters, over the limit of {MOST_PARAMETERS:,}")
        return NetworkLayout(self.prepared.features, hidden, classes, self.settings)

    def _wired_layers(self) -> Iterator[WiredLayer]:
        for (units, inputs), activation in zip(self.layout.layers, self.activations, strict=True):
            first_output = len(self.prepared.features) + units.start
            yield WiredLayer(
                units=len(units),
                inputs=inputs,
                activation=ACTIVATIONS.index(activation),
                first_unit=units.start,
                first_weight=int(self.layout.starts[units.start]),
                first_input=first_output - inputs,
                first_output=first_output,
            )

    def default_weights(self, random: bool) -> Floats:
        """They are always random, within Glorot's range, and have three decimal places."""
        layers = self._wiring.layers
        ranges = [(6 / (layer.inputs + layer.units)) ** 0.5 for layer in layers]
        limits = np.repeat(ranges, [layer.inputs * layer.units for layer in layers])
        return np.asarray(np.trunc((2 * self.random_draws(len(limits)) - 1) * limits * 1000) / 1000 + 0.0)

    @property
    def architecture(self) -> str:
        return "-".join(map(str, [len(self.prepared.features), *(layer.units for layer in self._wiring.layers)]))

    @property
    def batch_term(self) -> str:
        return "δ·input"

    # For the loop

    @property
    def shape(self) -> tuple[int, int]:
        return 1, len(self.layout)

    @property
    def workspace_sizes(self) -> tuple[int, int, int, int]:
        return self.score_count, self.unit_count, self.unit_count, len(self.prepared.features) + self.unit_count

    def extra(self, w: Floats, x: Matrix, x_places: int) -> Wiring:
        return self._wiring

    def effort(self, w: Floats) -> int:
        return 3 * w.size + _EFFORT_PER_UNIT * self.unit_count

    # Scoring many rows under fixed parameters

    def scores(self, parameters: Floats, x: Floats, exact: bool) -> Floats:
        return self._last_layer(parameters, x, as_trained=True)[1] - self._wiring.threshold

    def quick_scores(self, parameters: Floats, rows: Rows, exact: bool) -> Floats:
        scores = np.array([self._last_layer(each, rows.x)[1] for each in parameters]) - self._wiring.threshold
        doubt = in_doubt(scores, np.array(_NEAR_A_TIE))
        for k in np.flatnonzero(doubt.any(axis=1)):
            scores[k, doubt[k]] = self.scores(parameters[k], rows.x[doubt[k]], exact)
        return scores

    def probabilities(self, scores: Floats) -> Floats | None:
        if self._wiring.squared_loss:
            return None
        return scores if self.scheme else 0.5 + scores * [-1, 1]

    @np.errstate(all="ignore")
    def losses(self, parameters: Floats, rows: Rows) -> Floats:
        is_own, (low, high) = is_own_class(rows.y, self.score_count), self.targets
        losses = []
        for each in parameters:
            sums, outputs = self._last_layer(each, rows.x)
            if self._wiring.squared_loss:
                losses.append(np.mean(np.square(np.where(is_own, high, low) - outputs).sum(axis=1) / 2))
            else:
                losses.append(np.mean(cross_entropies(sums, is_own, of_softmax=bool(self.scheme))))
        return np.array(losses)

    def feature_weights(self, parameters: Floats) -> Floats:
        return self.layout.by_layer(parameters)[0][:, :-1]

    def unit_outputs(self, parameters: Floats, x: Floats) -> Floats:
        return np.hstack(self._all_layers(parameters, x)[1])

    def hidden_slopes(self, parameters: Floats, x: Floats) -> Floats:
        outputs = self.unit_outputs(parameters, x)[:, : len(self.layout.hidden_units)]
        if self.settings.activation == "linear":
            return np.ones_like(outputs)
        if self.settings.activation == "relu":
            return (outputs > 0).astype(float)
        return np.asarray(4 * outputs * (1 - outputs) if self.settings.activation == "sigmoid" else 1 - outputs**2)

    def output_lines(self, parameters: Floats) -> Floats:
        lines = self.layout.by_layer(parameters)[-1].copy()
        with np.errstate(all="ignore"):
            lines[:, -1] *= self.settings.bias_input
            if not self.scheme:
                lines[:, -1] -= self._sum_at_threshold()
        return lines

    def _sum_at_threshold(self) -> float:
        """The inverse of the output's activation, at the output that parts the two classes."""
        activation, threshold = self.activations[-1], self._wiring.threshold
        if activation == "linear":
            return threshold
        centred = np.clip(2 * threshold - 1 if activation == "sigmoid" else threshold, -1, 1)
        return float(np.arctanh(centred) if activation == "tanh" else 2 * np.arctanh(centred))

    @np.errstate(all="ignore")
    def _all_layers(self, parameters: Floats, x: Floats, as_trained: bool = False) -> tuple[list[Floats], list[Floats]]:
        """Each layer's sums and outputs. `as_trained` adds in the order of `forward`, which is slower."""
        sums, outputs, inputs = [], [], x
        for layer, matrix in zip(self._wiring.layers, self.layout.by_layer(parameters), strict=True):
            weights, biases = matrix[:, :-1], matrix[:, -1]
            products = _products_as_trained(inputs, weights) if as_trained else inputs @ weights.T
            sums.append(products + biases * self.settings.bias_input)
            inputs = activate_all(layer.activation, sums[-1])
            outputs.append(inputs)
        return sums, outputs

    def _last_layer(self, parameters: Floats, x: Floats, as_trained: bool = False) -> tuple[Floats, Floats]:
        """The sums and outputs of the output layer. Rows are taken in blocks, to bound the memory."""
        step = max(1, _SIGNALS_AT_ONCE // self.unit_count)
        blocks = (self._all_layers(parameters, x[start : start + step], as_trained) for start in range(0, len(x), step))
        sums, outputs = zip(*((sums[-1], outputs[-1]) for sums, outputs in blocks), strict=True)
        return np.vstack(sums), np.vstack(outputs)

    # The arithmetic, written out

    def score_equations(self, parameters: Floats, x: Floats, exact: bool, units: Sequence[int]) -> Iterator[Equation]:
        rows = self.prepared.as_rows(x)
        sums, outputs = (np.hstack(each)[0] for each in self._all_layers(parameters, rows, as_trained=True))
        return network_equations.forward_pass(self, parameters, sums, np.append(x, outputs), units)

    def row_equations(self, visit: Visit, row: int, units: Sequence[int]) -> Iterator[Equation]:
        yield from network_equations.forward_pass(self, visit.before, visit.sums, visit.signals, units)
        yield from network_equations.backward_pass(self, visit, row, units)
