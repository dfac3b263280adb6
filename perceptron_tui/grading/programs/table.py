"""A table as a program gets it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from perceptron_tui.grading.grader import Grader
from perceptron_tui.model.classes import class_key
from perceptron_tui.model.dataset import Rows
from perceptron_tui.text.numbers import in_full


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    grader: Grader

    @property
    def has_own_labels(self) -> bool:
        """Whether every class is named by a number, which a program can take as its label."""
        return all(isinstance(class_key(name), float) for name in self.grader.trainer.prepared.dataset.classes)

    @cached_property
    def labels(self) -> list[str]:
        """The label of each class. Where they are not all numbers, they become -1 and 1, or count from 0."""
        classes = self.grader.trainer.prepared.dataset.classes
        if self.has_own_labels:
            return list(classes)
        return ["-1", "1"] if len(classes) == 2 else [str(label) for label in range(len(classes))]

    @cached_property
    def rows(self) -> Rows:
        """All of them, test rows included, before any scaling or products."""
        dataset = self.grader.trainer.prepared.dataset
        if not dataset.test:
            return dataset.rows
        return Rows(np.vstack([dataset.rows.x, dataset.test.x]), np.append(dataset.rows.y, dataset.test.y))

    @cached_property
    def training_rows(self) -> Rows:
        """Before any scaling or products."""
        prepared = self.grader.trainer.prepared
        return prepared.dataset.rows.take(~prepared.held_out)

    @cached_property
    def file_text(self) -> bytes:
        return "".join(f"{line}\n" for line in self.lines()).encode()

    @property
    def text(self) -> bytes:
        """A program's standard input. It ends with an empty line, for programs that read until they meet one."""
        return self.file_text + b"\n"

    def lines(self, most: int | None = None) -> list[str]:
        """A line for each row: its features and then its label."""
        rows = zip(self.rows.x[:most].tolist(), self.rows.y[:most].tolist(), strict=True)
        return [",".join([*map(in_full, features), self.labels[label]]) for features, label in rows]
