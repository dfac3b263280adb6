"""The result of a run, for a person to read."""

from functools import partial
from itertools import islice, zip_longest
from typing import Any

import numpy as np

from perceptron_tui.analysis.advice.remedies import advise, weights_keep_moving
from perceptron_tui.analysis.advice.verdict import verdict
from perceptron_tui.analysis.strongest_words import Word, strongest_words
from perceptron_tui.cli.output import Progress
from perceptron_tui.model.learner import Learner
from perceptron_tui.model.model import Accuracy, Boundary, Model
from perceptron_tui.model.parameters import unit_by_unit
from perceptron_tui.model.prepared_data import PreparedData
from perceptron_tui.model.result import Ballot, Result
from perceptron_tui.text.numbers import number, percent, vector
from perceptron_tui.text.spans import shortened
from perceptron_tui.text.tables import aligned
from perceptron_tui.text.words import counted, listed, printable

_MOST_LINES = 24  # A table of units or of votes is cut here.
_MOST_IN_A_VECTOR = 16
_WORDS_FOR_A_CLASS, _CLASSES_ACROSS, _LONGEST_WORD = 10, 3, 24


def closing_remark(result: Result, prepared: PreparedData) -> str:
    """Why the run ended, and the changes that helped in a trial."""
    with Progress("trying other settings") as progress:
        return verdict(result, None, advise(prepared, result, progress), as_flags=True)


def described(result: Result, learner: Learner, in_full: str = "--json") -> list[str]:
    """`in_full` names what gives the numbers that are left out.

    With `keep`, a run has moving weights and kept weights. Each figure says which it is about.
    """
    settings = result.settings
    moving, kept = ("", "") if settings.keep == "last" else ("  (moving weights)", f"  ({settings.keep})")
    whose = "  (last)" if settings.keep == "vote" else kept
    steps = f"{counted(result.updates, 'update')} in {counted(result.epochs, 'epoch')}"
    outcome = "every row right" if result.outcome == "converged" and weights_keep_moving(settings) else result.outcome
    words = _strongest_words(result, learner, whose)
    noun = "sparse feature" if learner.prepared.train.sentences is None else "word"
    features = counted(len(result.features), noun) if words else listed(result.features, most=12)
    pairs = [("outcome", f"{outcome}, after {steps}{moving}"), ("features", features)]
    if learner.scheme:
        scheme = f", by {learner.scheme}" if learner.layout.units_are_classes else ""
        pairs.append(("classes", listed(result.classes, most=12) + scheme))
    if learner.architecture:
        hidden = f", with {settings.activation} in the hidden units" if learner.layout.hidden_layers else ""
        pairs.append(("layers", learner.architecture + hidden))
    if not learner.by_unit:
        pairs += [(name, value + whose) for name, value in _one_unit(result, learner, with_weights=not words)]
    if result.loss is not None:
        pairs.append(("train loss", f"{number(result.loss)}  (mean {learner.loss_name}){kept}"))
    pairs += [(name, _accuracy(each) + kept) for name, each in (("train", result.train), ("test", result.test)) if each]
    lines = aligned([*pairs, ("arithmetic", "exact decimals" if result.exact else "64-bit floats")], left=2)
    if words:
        lines += ["", *words, "", f"{in_full} gives every weight."]
    elif learner.by_unit:
        lines += ["", *_units(result, learner, kept, in_full)]
    if settings.keep == "vote":
        lines += ["", *_votes(result.votes, learner, in_full)]
    return lines


def _accuracy(each: Accuracy) -> str:
    return f"{percent(each.accuracy)}  ({each.wrong:,} of {each.rows:,} wrong)"


def _one_unit(result: Result, learner: Learner, with_weights: bool) -> list[tuple[str, str]]:
    alphas: Any = result.alphas
    weights: Any = result.weights
    assert isinstance(result.bias, float)
    pairs = [] if alphas is None else [("alphas", _alphas(alphas))]
    if weights is not None and with_weights:
        pairs.append((_weights_word(learner), vector(weights, 12)))
    pairs.append((learner.layout.words[1], number(result.bias, 12)))
    if result.settings.threshold is not None:
        pairs.append(("threshold", number(result.settings.threshold, 12)))
    if isinstance(result.boundary, Boundary) and _boundary_differs(result) and with_weights:
        pairs.append(("boundary", f"{_score(result.boundary)} = 0  (in the file's units)"))
    return pairs


def _strongest_words(result: Result, learner: Learner, whose: str) -> list[str]:
    """They take the place of the weights of sparse rows, where those are too many to list."""
    if not learner.prepared.is_sparse or len(result.features) <= _MOST_IN_A_VECTOR or result.weights is None:
        return []
    primal = learner.answer_forms()[0]
    model = Model(primal, np.array(unit_by_unit(result.weights, result.bias)), exact=False)
    if not (by_class := strongest_words(model, _WORDS_FOR_A_CLASS)):
        return []
    noun = "features" if learner.prepared.train.sentences is None else "words"
    lines = [f"The strongest {noun} for each class, with their weights{whose.replace('  ', ' ')}:"]
    classes = list(by_class)[:_MOST_LINES]
    # A few classes stand side by side, in as many tables as they need.
    for first in range(0, len(classes), _CLASSES_ACROSS):
        columns = [_word_column(name, by_class[name]) for name in classes[first : first + _CLASSES_ACROSS]]
        lines += ["", *aligned(list(zip_longest(*columns, fillvalue="")), left=len(columns))]
    return lines


def _word_column(class_name: str, words: list[Word]) -> list[str]:
    rows = [(shortened(printable(word.name), _LONGEST_WORD), number(word.weight, 4)) for word in words]
    cells = aligned(rows, left=1) if rows else ["(none)"]
    return [shortened(printable(class_name), _LONGEST_WORD), *(cell + "  " for cell in cells)]


def _units(result: Result, learner: Learner, kept: str, in_full: str) -> list[str]:
    """A table with a line for each unit. It shows fewer digits than a lone unit gets, so that the lines fit."""
    each: Any = result  # Every field of parameters is a list here, with an entry for each unit.
    columns = {
        "unit": map(learner.unit_name, range(learner.unit_count)),
        learner.layout.words[1] + kept: map(number, each.bias),
    }
    if each.alphas:
        columns["alphas" + kept] = map(_alphas, each.alphas)
    if each.weights:
        columns[_weights_word(learner) + kept] = map(partial(vector, most=_MOST_IN_A_VECTOR), each.weights)
    if each.boundary and _boundary_differs(result):
        columns["score in the file's units" + kept] = map(partial(_score, most=_MOST_IN_A_VECTOR), each.boundary)
    lines = aligned([list(columns), *islice(zip(*columns.values(), strict=True), _MOST_LINES)], left=len(columns))
    if learner.unit_count > _MOST_LINES or learner.layout.widths.max() > _MOST_IN_A_VECTOR:
        lines.append(f"{in_full} gives all {counted(learner.unit_count, 'unit')} in full.")
    return lines


def _votes(votes: list[Ballot] | None, learner: Learner, in_full: str) -> list[str]:
    if votes is None:
        return ["The votes are too many to list."]
    if learner.by_unit or not all(each.weights for each in votes):
        return [f"The vote is among {counted(len(votes), 'set')} of parameters. {in_full} gives their counts."]
    shown: list[Any] = votes if len(votes) <= _MOST_LINES else sorted(votes, key=lambda each: -each.count)[:10]
    rows = [(f"{each.count:,}", number(each.bias), vector(each.weights, most=_MOST_IN_A_VECTOR)) for each in shown]
    lines = aligned([("votes", learner.layout.words[1], _weights_word(learner)), *rows], left=3)
    if len(shown) < len(votes):
        lines.append(f"These have the highest counts of all {len(votes):,}. {in_full} gives them all.")
    return lines


def _weights_word(learner: Learner) -> str:
    """The shown layout has weights even under a linear kernel, whose own parameters are alphas."""
    return learner.shown_layout.words[0]


def _alphas(alphas: list[float]) -> str:
    if len(alphas) <= _MOST_IN_A_VECTOR:
        return vector(alphas)
    largest = [k for k in np.argsort(np.negative(alphas), kind="stable")[:3].tolist() if alphas[k]]
    most = ", ".join(f"{number(alphas[k])} for row {k + 1}" for k in largest)
    return f"{np.count_nonzero(alphas):,} of {len(alphas):,} above 0" + (f"; the largest: {most}" if most else "")


def _boundary_differs(result: Result) -> bool:
    return result.settings.scale != "none" or result.settings.bias_input not in (0, 1)


def _score(boundary: Boundary, most: int | None = None) -> str:
    return f"{vector(boundary.weights, most=most)}·x + {number(boundary.bias)}".replace("+ -", "- ")
