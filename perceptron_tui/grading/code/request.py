"""What the harness is told of an exercise and its tables."""

from perceptron_tui.grading.code.harness.messages import Exercise, Request, TrainingRows
from perceptron_tui.grading.programs.grader import ProgramGrader
from perceptron_tui.grading.programs.table import Table
from perceptron_tui.notation.numbers import value_of


def request_for(grader: ProgramGrader) -> Request:
    return Request(_exercise_of(grader), list(map(_rows_of, grader.tables)))


def _exercise_of(grader: ProgramGrader) -> Exercise:
    own = grader.tables[0].grader
    layouts, settings = [form.layout for form in own.answer_forms], own.trainer.settings
    forms = [[(len(layer.units), layer.width) for layer in layout.layers] for layout in layouts]
    classes = own.trainer.prepared.dataset.classes
    variants = {
        settings.keep: settings.keep != "last",
        "kernel": settings.kernel != "none",
        "batch": settings.order == "batch",
        "margin": settings.margin > 0,
        "several classes": len(classes) > 2,
        "no bias": not layouts[0].sizes.needs_bias,
    }
    return Exercise(
        forms,
        layouts[0].sizes.needs_bias,
        settings.rate,
        settings.epochs,
        own.standard.bias_position,
        [name for name, holds in variants.items() if holds] if settings.rule == "perceptron" else None,
        has_own_labels=grader.tables[0].has_own_labels,
    )


def _rows_of(table: Table) -> TrainingRows:
    rows, labels = table.training_rows, list(map(value_of, table.labels))
    trainer, settings = table.grader.trainer, table.grader.trainer.settings
    is_line = trainer.learner.scores_by_dot_product and not trainer.learner.by_unit and labels[0] < labels[1]
    is_in_file_units = (settings.degree, settings.scale, settings.bias_input) == (1, "none", 1)
    must_separate = table.grader.min_accuracy == table.grader.reference_accuracies[-1] == 1
    y = [labels[label] for label in rows.y.tolist()]
    return TrainingRows(rows.x.tolist(), y, is_line and is_in_file_units and must_separate)
