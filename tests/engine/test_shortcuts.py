"""Each shortcut that the loop takes for speed has to leave the run as it is without it."""

import numba
import numpy as np
import pytest

from perceptron_tui.engine import runner
from perceptron_tui.engine import trainer as trainers
from perceptron_tui.engine.jit.rough import is_worthwhile
from perceptron_tui.engine.runner import Task
from tests.helpers import SLOW, run_to_end, trainer_of


@pytest.fixture
def nothing_compiled(monkeypatch):
    monkeypatch.setattr(trainers, "WORTH_COMPILING", 10**18)
    monkeypatch.setattr(runner, "_compiled", {})


def compile_lean(trainer):
    trainer.only_trains = True
    trainer.compile(Task.TRAIN)


def grid(classes, width, seed=0, scale=0.1):
    """Tenths give many scores that are 0 or equal in exact arithmetic, and a hair apart in floats."""
    random = np.random.default_rng(seed)
    return random.integers(-1, 2, size=(60, width)) * scale, np.arange(60) % classes


@pytest.mark.usefixtures("nothing_compiled")
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"stop": "limit", "margin": 0.05},
        {"order": "shuffle-each"},
        {"order": "with-replacement", "l2": 0.001},
        {"order": "first-mistake", "start_row": 3, "epochs": 900},
    ],
)
def test_a_lean_loop_gives_the_run_that_python_does(options):
    runs = [(grid(2, width), {"epochs": 40} | options) for width in (5, 70)]  # Only the wide rows are separable.
    in_python = [run_to_end(trainer_of(*table, **settings)) for table, settings in runs]
    compile_lean(trainer_of(*runs[0][0], **runs[0][1]))
    assert [variant.branches.extras for variant in runner._compiled] == [False]
    assert [run_to_end(trainer_of(*table, **settings)) for table, settings in runs] == in_python
    assert [result.outcome == "converged" for result in in_python] == [False, True]


@pytest.mark.usefixtures("nothing_compiled")
def test_a_lean_loop_is_not_asked_for_a_log():
    trainer = trainer_of(*grid(2, 5), epochs=3)
    expected = list(trainer.updates())
    compile_lean(trainer)
    assert list(trainer.updates()) == expected != []


@pytest.mark.usefixtures("nothing_compiled")
@pytest.mark.parametrize("scheme", ["argmax", "one-vs-rest"])
def test_rough_scores_do_not_change_a_run(scheme):
    kinds = [("float", "mistake", 0.1), ("decimal", "positive", 0.1), ("decimal", "mistake", 2e6)]
    runs = [
        (grid(classes, 40, classes, scale), {"arithmetic": arithmetic, "tie": tie})
        for classes in (3, 5, 6, 11)
        for arithmetic, tie, scale in kinds
    ]

    def ends():
        each = [trainer_of(*table, multiclass=scheme, epochs=6, **options) for table, options in runs]
        assert all(is_worthwhile(trainer.learner) for trainer in each)
        return each[0], list(map(run_to_end, each))

    first, in_python = ends()
    compile_lean(first)
    assert ends()[1] == in_python


@pytest.mark.usefixtures("nothing_compiled")
@pytest.mark.parametrize("rule", ["perceptron", "sign-error", "hebb"])
@pytest.mark.parametrize(("arithmetic", "sizes"), [("decimal", np.geomspace(1e5, 5e7, 24)), ("float", [1e100, 1e155])])
def test_leaving_out_the_check_of_range_misses_no_overflow(monkeypatch, rule, arithmetic, sizes):
    def results():
        tables = [grid(2, 3, scale=float(round(size))) for size in sizes]
        options = {"rule": rule, "arithmetic": arithmetic, "rate": 1 if arithmetic == "decimal" else 1e154, "epochs": 5}
        return [repr(run_to_end(trainer_of(*table, **options))) for table in tables]

    with_shortcut = results()
    monkeypatch.setattr(runner, "stays_in_range", lambda state, updates: False)
    assert results() == with_shortcut


def test_compiling_leaves_the_options_of_numba_as_they_were(monkeypatch, tmp_path):
    monkeypatch.setattr(runner, "_compiled", {})
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path))
    before = numba.config.OPT, numba.config.LOOP_VECTORIZE
    compile_lean(trainer_of(*SLOW))
    assert before == (numba.config.OPT, numba.config.LOOP_VECTORIZE)
