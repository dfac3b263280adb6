from dataclasses import replace

import numpy as np
import pytest

from perceptron_tui import fit
from perceptron_tui.analysis.advice import trials
from perceptron_tui.analysis.advice.remedies import advise, search_advice
from perceptron_tui.analysis.advice.verdict import forecast, proved_advice, verdict
from perceptron_tui.analysis.separability.facts import find_facts
from perceptron_tui.engine.trainer import Trainer
from perceptron_tui.model.prepared_data import prepare
from perceptron_tui.storage.loading import load
from tests.helpers import AND, EIGHT, SLOW, XOR, prepared_of, run_to_end, trainer_of

CLASH = ([[0, 5], [2, 2], [2, 2], [9, 0]], [1, 1, -1, -1])
IN_A_ROW = ([[1], [2], [3]], [0, 1, 2])
FAR_XOR = ([[500, 500], [500, 600], [600, 500], [600, 600]], XOR[1])
NETWORK = {"rule": "backprop", "hidden": 3, "rate": 0.1, "epochs": 5}


def advised(table, **options):
    trainer = trainer_of(*table, **{"epochs": 50} | options)
    result = run_to_end(trainer)
    return result, advise(trainer.prepared, result)


def verdict_on(table, **options):
    result, advice = advised(table, **options)
    return verdict(result, None, advice)


def offered(table, **options):
    return [trial.changes for trial in advised(table, **options)[1].remedies]


@pytest.mark.parametrize(
    ("table", "options", "sentence"),
    [
        (AND, {}, "Converged: every training row is right in epoch 9."),
        (AND, {"epochs": 0}, "No training was asked for: the start gets 4 of 4 training rows wrong."),
        (AND, {"epochs": 1}, "After the one pass that was asked for, the weights get 3 of 4 training rows wrong."),
        (SLOW, {}, "has not reached one after 50 epochs. Set scale to standard: a trial got every row right."),
        (AND, {"max_updates": 2}, "after 2 updates. Set max updates to 20"),
        (XOR, {}, "No line separates these rows, so the run cycles every epoch. Set degree to 2"),
        (AND, {"bias_input": 0}, "No line without a bias separates these rows"),
        (XOR, {"bias_input": 0}, "Set bias input to 1 and degree to 2"),
        (CLASH, {"bias_input": 0}, "Rows 2 and 3 are equal but of different classes, so one is always wrong."),
        (AND, {"bias_rate": 0}, "no line with that bias separates these rows. Set bias rate to 1"),
        (AND, {"margin": 50, "start_weights": "2,2", "start_bias": -3, "rate": 0.001}, "inside the margin"),
        (IN_A_ROW, {"multiclass": "one-vs-rest"}, "separates class 1 from the rest. Set multiclass to argmax"),
        (IN_A_ROW, {"epochs": 2}, "A separating set of lines exists"),
        (XOR, {"kernel": "poly", "epochs": 2}, "A separating curve exists"),
        (EIGHT, {"rule": "adaline"}, "overflowed in epoch 38. Set rate to 0.01"),
        (EIGHT, {"rule": "adaline", "epochs": 3}, "The loss rose from 0.5"),
        (XOR, {"start_weights": "1,1"}, "Set keep to pocket"),
        (AND, {"rule": "hebb"}, "a trial got every row right"),
        (XOR, NETWORK | {"start_weights": "0.5"}, "h1, h2 and h3 started alike and stayed alike"),
        (XOR, NETWORK | {"activation": "relu", "start_bias": -9}, "3 of 3 ReLUs (h1, h2 and h3) died"),
        (FAR_XOR, NETWORK | {"epochs": 500}, "their slopes and steps are near 0. Set scale to standard"),
        (XOR, NETWORK | {"hidden": 0}, "No line separates these rows."),
    ],
)
def test_verdicts(table, options, sentence):
    assert sentence in verdict_on(table, **options)


def test_a_kernel_that_only_memorises_is_not_offered():
    random = np.random.default_rng(0)
    x = random.normal(size=(60, 2)) * 1000
    y = np.where(x[:, 0] + random.normal(size=60) * 700 > 0, 1, -1)
    memorised = fit(x, y, kernel="rbf", test_size=0.3)
    assert (memorised.train.accuracy, memorised.test.accuracy < 0.6) == (1, True)
    for options in ({"test_size": 0.3}, {}):
        assert {"kernel": "rbf"} not in offered((x, y), keep="pocket", **options)


def test_a_fixed_bias_is_not_blamed_where_a_lower_rate_converges():
    exercise = {"bias_rate": 0, "start_bias": -1, "epochs": 100}
    assert fit(*AND, **exercise).outcome != "converged"
    result, advice = advised(AND, **exercise)
    assert "bias" not in verdict(result, None, advice, as_flags=True)
    assert fit(*AND, **exercise | advice.rate).outcome == "converged"


def test_a_network_with_no_bias_is_offered_one():
    assert offered(XOR, rule="backprop", rate=0.1, epochs=1000, bias_input=0)[0] == {"bias_input": 1}


@pytest.mark.parametrize("data", ["xor", "or", "homework", "moons"])
@pytest.mark.parametrize(
    "options",
    [{"test_size": 0.3}, {"bias_input": 0}, {"rule": "hebb"}, {"rule": "adaline", "rate": 0.01}, {"preset": "pegasos"}],
)
def test_following_the_advice_gives_what_it_says(data, options):
    experiment = load(data, options | {"epochs": 4})

    def run(settings):
        return run_to_end(Trainer(prepare(experiment.source.dataset, settings), settings, may_compile=False))

    before = run(experiment.settings)
    for trial in advise(prepare(experiment.source.dataset, before.settings), before).remedies:
        after = run(replace(before.settings, **trial.changes))
        assert after.train.wrong < before.train.wrong or after.outcome == "converged"
        assert not before.test or after.test.wrong <= before.test.wrong
        assert not trial.finished or after == trial.result


def test_nothing_is_offered_without_a_trial(monkeypatch):
    monkeypatch.setattr(trials, "_SLICES_FOR_ALL", 0)
    assert verdict_on(XOR) == "No line separates these rows, so the run cycles every epoch."


def test_a_long_search_pauses_often_and_ends():
    trainer = trainer_of(*SLOW, epochs=20_000)
    assert 10 < sum(1 for _ in search_advice(trainer.prepared, run_to_end(trainer))) <= trials._SLICES_FOR_ALL + 2


@pytest.mark.parametrize(
    "options",
    [
        {"rule": "adaline", "rate": 0.01},
        {"rule": "slope-intercept", "rate": 0.05, "start_weights": "-5", "start_bias": -9, "stop": "limit"},
    ],
)
def test_weights_that_still_move_are_not_said_to_converge(options):
    result, advice = advised(EIGHT, **options)
    wrong = [fit(*EIGHT, **options, max_updates=k).train.wrong for k in range(1, result.updates + 1)]
    since = max(k for k, count in enumerate(wrong, 1) if count) + 1
    for sentence in (verdict(result, None, advice), forecast(result, advice)):
        assert (f"right from update {since} on" in sentence, "onverge" in sentence) == (True, False)
    assert (result.outcome, "onverge" in verdict(result, None)) == ("converged", False)


def test_a_change_that_is_said_to_separate_the_rows_does():
    random, taken = np.random.default_rng(0), set()
    for _ in range(60):
        x, y, c = random.integers(-1, 2, (6, 2)), [-1, 1, *random.choice([-1, 1], 4)], int(random.integers(2))
        facts = find_facts(*prepared_of(x, y, bias_input=c))
        if facts.remedy:
            assert fit(x, y, **{"bias_input": c} | facts.remedy).outcome == "converged"
            taken.add(tuple(facts.remedy))
        elif not facts.separable:
            assert "equal but of different classes" in proved_advice(facts)
    assert taken >= {("degree",), ("bias_input",), ("bias_input", "degree")}


@pytest.mark.parametrize("size", [3, 1e3, 1e6])
@pytest.mark.parametrize("options", [{}, {"order": "batch"}, {"bias_rate": 5}])
def test_the_rate_that_is_offered_learns_where_the_given_one_overflows(size, options):
    x = np.random.default_rng(0).normal(size=(10, 3)) * size
    y, options = np.sign(x[:, 0]).astype(int), {"rule": "adaline", "epochs": 300, "stop": "limit"} | options
    before, advice = advised((x, y), **options)
    after = fit(x, y, **options | advice.rate)
    assert (before.outcome, np.square(y - x @ after.weights - after.bias).mean() < 0.5) == ("diverged", True)


def _with_its_outcome(search):
    yield (yield from search)


@pytest.mark.parametrize(("classes", "options"), [(2, {}), (2, {"tie": "positive", "test_size": 0.2}), (3, {})])
def test_the_trial_of_a_pocket_gives_what_a_run_with_one_does(classes, options):
    random = np.random.default_rng(classes)
    table = random.integers(-3, 4, size=(30, 2)), random.integers(classes, size=30)
    trainer = trainer_of(*table, epochs=20, **options)
    *_, trial = _with_its_outcome(trials.Trials(trainer.prepared, trainer.settings).run(trials.POCKET))
    assert trial.finished
    assert trial.result == run_to_end(trainer_of(*table, epochs=20, keep="pocket", **options))
