from itertools import islice

import numpy as np
import pytest

from perceptron_tui import train
from perceptron_tui.analysis import history
from perceptron_tui.analysis.history import History
from perceptron_tui.analysis.running_tally import RunningTally
from perceptron_tui.engine.state import Until
from perceptron_tui.engine.timeline import Timeline
from tests.helpers import XOR, prepared_of

NOISY = np.random.default_rng(0).integers(-9, 10, (30, 2)), np.random.default_rng(1).choice([-1, 1], 30)


def history_of(x, y, **settings):
    timeline = Timeline(*prepared_of(x, y, **settings))
    list(timeline.grow(timeline.trainer))
    found = History(timeline)
    list(found.extend(timeline.result.updates))
    return found


def by_hand(**settings):
    """The parameters at the start and after each update, and the share of rows that each gets wrong."""
    steps = np.array([[0, 0, 0], *([*update.weights, update.bias] for update in train(*NOISY, **settings))])
    return steps, (NOISY[1] * (steps[:, :2] @ NOISY[0].T + steps[:, 2:]) <= 0).mean(axis=1)


def test_thinned_curves_keep_every_spike():
    found, (steps, errors) = history_of(*NOISY, epochs=200), by_hand(epochs=200)
    assert 2048 < len(steps) <= 4096
    series, fours = found.moving.up_to(len(steps), 0), [errors[k : k + 4] for k in range(0, len(steps), 4)]
    assert series.high.tolist() == [each.max() for each in fours]
    assert series.low.tolist() == [each.min() for each in fours]
    assert series.values.tolist() == errors[series.updates].tolist()
    assert found.weights.up_to(len(steps)).high.max(axis=0).tolist() == steps.max(axis=0).tolist()
    assert found.stride == 1


def test_a_history_that_follows_a_growing_run_ends_the_same(monkeypatch):
    monkeypatch.setattr("perceptron_tui.engine.runner._compiled", {})  # A compiled run would end in one slice.
    timeline = Timeline(*prepared_of(*NOISY, epochs=200))
    found = History(timeline)
    for _ in timeline.grow(timeline.trainer):
        list(found.extend(timeline.frontier.counters.updates) or ())
    assert 0 < found.last < timeline.result.updates
    list(found.extend(timeline.result.updates))
    np.testing.assert_equal(found.moving.up_to(10**6), history_of(*NOISY, epochs=200).moving.up_to(10**6))


def test_past_the_effort_allowed_it_is_sampled(monkeypatch):
    monkeypatch.setattr(history, "_MOST_EFFORT", 1e4)
    found, (steps, errors) = history_of(*NOISY, epochs=50), by_hand(epochs=50)
    series = found.moving.up_to(len(steps), 0)
    assert found.stride == 50
    assert series.updates.tolist() == [*range(0, len(steps) - 1, 50), len(steps) - 1]
    assert series.values.tolist() == errors[series.updates].tolist()


def test_the_pocket_is_the_best_so_far():
    found, (_, errors) = history_of(*NOISY, epochs=10, keep="pocket"), by_hand(epochs=10)
    assert found.kept.up_to(len(errors), 0).values.tolist() == np.minimum.accumulate(errors).tolist()


def test_the_loss_on_training_and_test_rows():
    found = history_of(*NOISY, rule="logistic", rate=0.01, epochs=2, test_size=0.3)
    prepared, updates = found.timeline.prepared, found.timeline.updates(1, 42)
    for part, rows in (("train", prepared.train), ("test", prepared.test)):
        losses = [np.log1p(np.exp(-rows.signs * (rows.x @ each.weights + each.bias))).mean() for each in updates]
        series = found.moving.up_to(42, found.columns.index(("loss", part)))
        assert series.values == pytest.approx([np.log(2), *losses])


def test_a_long_network_run_is_scored_a_bounded_number_of_times():
    timeline = Timeline(*prepared_of(*XOR, rule="backprop", hidden=2, epochs=1500, stop="limit"))
    list(timeline.grow(timeline.trainer))
    found = History(timeline)
    assert len(list(islice(found.extend(6000), 5000))) < 5000
    assert found.moving.up_to(6000).updates.tolist() == list(range(0, 6001, 20))


def test_a_running_tally_is_the_whole_vote_wherever_it_jumps():
    timeline = history_of(*NOISY, keep="vote", epochs=5).timeline
    tally, (steps, _) = RunningTally(timeline.prepared.train), by_hand(epochs=5)
    made_at = [update.visit for update in train(*NOISY, epochs=5)]
    says = np.sign(steps[:, :2] @ NOISY[0].T + steps[:, 2:])
    for visit in (40, 41, 42, 41, 100, 3, 150, 149, 120):
        votes = says[np.searchsorted(made_at, np.arange(1, visit + 1), "right")].sum(axis=0)
        predicted = tally.predict(timeline.kept(timeline.moment(Until(visit=visit)).after))
        assert predicted.tolist() == np.select([votes > 0, votes < 0], [1, 0], -1).tolist()
