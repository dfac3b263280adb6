"""The rows and the seeds of each run in a sweep: repeats with new seeds, new splits, or folds."""

import random
from collections.abc import Callable
from dataclasses import replace
from typing import Literal

import numpy as np

from perceptron_tui.engine.trainer import Trainer
from perceptron_tui.errors import OptionError
from perceptron_tui.model.dataset import Dataset, Ints, Labels
from perceptron_tui.model.prepared_data import PreparedData, prepare
from perceptron_tui.model.settings import Settings

Folds = int | Literal["all"] | None


class Runs:
    """The runs of one setting. Each depends only on its number, so it is the same in any process.

    Repeat k trains on `dataset_for(k)` with seed + k and, under `new_splits`, with split seed + k. With folds, each
    repeat has a run for each fold.
    """

    def __init__(
        self,
        dataset_for: Callable[[int], Dataset],
        settings: Settings,
        repeats: int = 1,
        folds: Folds = None,
        new_splits: bool = False,
    ) -> None:
        self.settings, self.repeats, self.new_splits = settings, repeats, new_splits
        self.folds = _fold_count(folds, dataset_for(0), settings) if folds else None
        self._dataset_for = dataset_for
        self._prepared: PreparedData | None = None
        self._dealt: tuple[int, Dataset, Ints] | None = None  # The last repeat, its rows, and the fold of each.

    def __len__(self) -> int:
        return self.repeats * (self.folds or 1)

    @property
    def is_split(self) -> bool:
        """Whether the split seed chooses the test rows."""
        return bool(self.folds or self.settings.test_size)

    def trainer(self, run: int) -> Trainer:
        repeat, fold = divmod(run, self.folds or 1)
        split_seed = self.settings.split_seed + (repeat if self.new_splits and self.is_split else 0)
        seeded = replace(self.settings, seed=self.settings.seed + repeat, split_seed=split_seed)
        dataset = self._fold(repeat, fold, split_seed) if self.folds else self._dataset_for(repeat)
        self._prepared = prepare(dataset, seeded, self._prepared)
        trainer = Trainer(self._prepared, seeded)
        trainer.only_trains = True
        return trainer

    def release(self) -> None:
        """Let go of the last run's rows, which a large grid could not hold for all of its points."""
        self._prepared = self._dealt = None

    def _fold(self, repeat: int, fold: int, split_seed: int) -> Dataset:
        """The fold's rows become the test rows, so nothing that is fitted to the training rows can see them."""
        assert self.folds
        if not self._dealt or self._dealt[0] != repeat:
            whole = self._dataset_for(repeat)
            self._dealt = repeat, whole, deal_folds(whole.rows.y, self.folds, split_seed)
        _, whole, folds = self._dealt
        return replace(whole, rows=whole.rows.take(folds != fold), test=whole.rows.take(folds == fold))


def deal_folds(labels: Labels, count: int, seed: int) -> Ints:
    """The fold of each row. The rows are shuffled, sorted by class and dealt in turn, so classes are spread evenly."""
    shuffled = np.array(random.Random(seed).sample(range(len(labels)), len(labels)))
    folds = np.empty(len(labels), dtype=np.int64)
    folds[shuffled[np.argsort(labels[shuffled], kind="stable")]] = np.arange(len(labels)) % count
    return folds


def _fold_count(folds: int | Literal["all"], dataset: Dataset, settings: Settings) -> int:
    rows = len(dataset.rows)
    if settings.test_size:
        raise OptionError("folds", "cannot go with --test-size, since each fold gives the test rows in turn")
    if dataset.test:
        raise OptionError("folds", "cannot go with --test-file, since each fold gives the test rows in turn")
    if rows < 2:
        raise OptionError("folds", "needs two rows or more")
    if folds != "all" and folds > rows:
        raise OptionError("folds", f"must be at most {rows:,}, the number of rows")
    return rows if folds == "all" else folds
