"""The command `predict`, which gives the classes of new rows."""

from typing import Annotated

import numpy as np
import typer

from perceptron_tui.cli.flags import AsJson, Data, Given, choice, command
from perceptron_tui.cli.output import Progress, say, show, show_json, write
from perceptron_tui.cli.running import load_with_notes, reading, report_votes, train_until, trainer_for
from perceptron_tui.data.columns.applying import rows_to_predict
from perceptron_tui.data.columns.matching import match, renumbered
from perceptron_tui.data.source import Source
from perceptron_tui.engine.trainer import Trainer
from perceptron_tui.errors import InputError
from perceptron_tui.model.dataset import NO_CLASS, Features, Floats, Ints, Mask
from perceptron_tui.model.options import parse_choice
from perceptron_tui.storage.loading import STANDARD_INPUT, read_table
from perceptron_tui.text.escaping import csv_line
from perceptron_tui.text.numbers import number
from perceptron_tui.text.tables import aligned
from perceptron_tui.text.words import listed, printable

_FORMATS = ["table", "csv", "json"]


@command()
def predict(
    data: Data,
    rows: Annotated[str, typer.Argument(metavar="ROWS", help="A file of new rows, or - for standard input.")],
    given: Given,
    format_name: Annotated[str, choice("--format", _FORMATS, "How to give the predictions.")] = "table",
    as_json: AsJson = False,
) -> None:
    """Give the class and score of new rows, under the weights at the end of the run on DATA.

    \b
    Examples:
      echo 6.1,2.8 | perceptron-tui predict iris - --classes all
      perceptron-tui train iris --save flowers.json
      echo 6.1,2.8 | perceptron-tui predict flowers.json -
    """
    format_name = "json" if as_json else parse_choice("format", _FORMATS, format_name)
    if rows == STANDARD_INPUT and rows in (data, given.get("label_file"), given.get("test_file")):
        raise InputError("standard input can be read only once. Give the new rows as a file")
    experiment = load_with_notes(data, given)
    lines, x, usable = _new_rows(rows, experiment.source)
    names = experiment.source.dataset.classes
    winners, scores = _classes_and_scores(trainer_for(experiment), lines, x, usable)
    classes = [None if k == NO_CLASS else names[k] for k in winners.tolist()]
    predictions = list(zip(lines.tolist(), classes, scores.tolist(), strict=True))

    has_one_score = scores.shape[1] == 1
    header = ("line", "class", *(["score"] if has_one_score else [f"score {name}" for name in names]))
    if format_name == "json":
        objects = [
            {"line": line, "class": name} | ({"score": each[0]} if has_one_score else {"scores": each})
            for line, name, each in predictions
        ]
        show_json({"classes": names.as_dict(), "predictions": objects})
    elif format_name == "csv":
        write(map(csv_line, [header, *((line, name, *each) for line, name, each in predictions)]))
    else:
        cells = [(str(line), name or _why_no_class(each), *map(number, each)) for line, name, each in predictions]
        show(aligned([header, *cells], left=2))


def _classes_and_scores(trainer: Trainer, lines: Ints, x: Features, usable: Mask) -> tuple[Ints, Floats]:
    """Train, and score the usable rows. The others get NO_CLASS and NaN."""
    trainer.only_trains = True
    state = train_until(trainer)
    features = trainer.prepared.feature_map.apply_to_each(trainer.prepared.in_used_columns(x))
    overflowing = usable & (isinstance(features, np.ndarray) and ~np.isfinite(features).all(axis=1))
    if overflowing.any():
        say(f"note: no prediction for {listed([f'line {line}' for line in lines[overflowing]])}: the numbers overflow")
    usable = usable & ~overflowing
    winners, scores = np.full(len(x), NO_CLASS), np.full((len(x), trainer.learner.score_count), np.nan)
    if usable.any():
        with Progress("scoring") as progress:
            report_votes(progress, trainer)
            model = trainer.kept(state)
            found = model.scores(features[usable])
        winners[usable], scores[usable] = model.classes_of(found), found.reshape(len(found), -1)
    return winners, scores


def _new_rows(path: str, source: Source) -> tuple[Ints, Features, Mask]:
    """The line numbers and features of the new rows, and which of the rows can be scored."""
    with reading(path) as progress:
        table = read_table(path, source.options, source.schema, progress)
    try:
        table = renumbered(table, source.schema)
        schema = match(table, source.schema, needs_label=False)
        x, usable, notes = rows_to_predict(table, schema, source.dataset.vocabulary)
    except InputError as error:
        raise InputError(f"{printable(path)}: {error}") from None
    mentions = [table.mention(column.place) for column in schema.columns]
    if schema.text:
        mentions[-1] = f"the words of {mentions[-1]}"
    columns = listed(mentions) or f"its {len(source.dataset.features):,} columns"
    say(f"{path}: read as {table.form or 'an experiment'}; the features are {columns}")
    for note in (*table.notes, *notes):
        say(f"note: {note}")
    return table.lines, x, usable


def _why_no_class(scores: list[float]) -> str:
    if np.isnan(scores).any():
        return "(none)"
    return "(on the line)" if len(scores) == 1 else "(a tie)"
