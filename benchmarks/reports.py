"""A line for every epoch or visit, and ten folds beside scikit-learn's `cross_val_score`."""

import os
import subprocess
import sys
import warnings

import numpy as np
from sklearn.linear_model import Perceptron
from sklearn.model_selection import PredefinedSplit, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from benchmarks.timing import best_of, heading, labelled, ms, row
from perceptron_tui import fit, train
from perceptron_tui.analysis.sweep import Group
from perceptron_tui.analysis.sweep_runs import Runs, deal_folds
from perceptron_tui.model.presets import with_preset
from perceptron_tui.model.settings import Settings
from tests.helpers import dataset_of

EPOCHS, FOLDS = 20, 10


def by_epoch(name, x, y, **options):
    options |= {"epochs": EPOCHS, "stop": "limit"}
    fit(x, y, **options)  # This compiles the loop.
    alone, _ = best_of(3, lambda: fit(x, y, **options))
    with_lines, _ = best_of(3, lambda: list(train(x, y, every="epoch", **options)))
    row(name, ms(alone), ms(with_lines), f"{with_lines / alone:.2f}")


def folds(rows, features, scale):
    x, y = labelled(rows, features, flipped=0.05)
    dataset, settings = (
        dataset_of(x, y),
        Settings(**with_preset({"preset": "scikit-learn", "epochs": EPOCHS}), scale=scale),
    )
    peer = Perceptron(shuffle=False, tol=None, max_iter=EPOCHS)
    peer = make_pipeline(StandardScaler(), peer) if scale == "standard" else peer
    split = PredefinedSplit(deal_folds(dataset.rows.y, FOLDS, seed=0))

    def sweep():
        group = Group(Runs(lambda repeat: dataset, settings, folds=FOLDS))
        group.run(1, lambda share, detail: None)
        return group.values("test_accuracy")

    ours, our_scores = best_of(2, sweep)
    theirs, their_scores = best_of(2, lambda: cross_val_score(peer, x, y, cv=split))
    difference = np.abs(their_scores - our_scores).max()
    row(f"{rows:,} x {features}, scale {scale}", ms(ours), ms(theirs), f"{theirs / ours:.1f}", f"{difference:.2g}")


def every_visit(format):
    arguments = f"trace moons --points 1000 --epochs 100 --every visit --format {format}"
    command = [sys.executable, "-m", "perceptron_tui", *arguments.split()]
    buffered = os.environ | {"PYTHONUNBUFFERED": ""}
    row(format, ms(best_of(2, lambda: subprocess.run(command, capture_output=True, check=True, env=buffered))[0]))


def main():
    warnings.simplefilter("ignore")
    heading(f"20,000 x 784, {EPOCHS} epochs", "The run", "With a line for each epoch", "Times as long")
    x, y = labelled(20_000, 784, flipped=0.05)
    by_epoch("Two classes", x, y)
    by_epoch("Two classes, averaged", x, y, keep="average")
    by_epoch("Adaline, with its loss", x, y, rule="adaline", rate=1e-4)
    by_epoch("Ten classes", x, x[:, :10].argmax(axis=1))

    heading("100,000 visits", "The whole command")
    for format in ("table", "csv", "jsonl"):
        every_visit(format)

    heading(f"{FOLDS} folds, one core", "Sweep", "`cross_val_score`", "Times as fast", "Largest difference in accuracy")
    for rows, features in (150, 4), (20_000, 20), (20_000, 784):
        for scale in ("none", "standard"):
            folds(rows, features, scale)
