"""Approximate Q and policy search on grids."""

import numpy as np
import pytest

import rlplay
from rlplay.agents.worlds.grid_features import FEATURES, grid_features
from rlplay.kernels.records import columns


def test_the_features_of_a_move_by_hand():
    grid = rlplay.load_game("book").grid
    table = grid_features(grid, gamma=1)

    def active(cell, action):
        amounts = table[grid.state_at(cell), "NESW".index(action)]
        return {name: amount for name, amount in zip(FEATURES, amounts, strict=True) if amount}

    # The longest way is 6 steps: a bump in the corner, then 5. The riskiest passes two cells.
    assert active("3,2", "N") == {"bias": 1, "distance": 2 / 6, "danger-aside": 0.5}
    assert active("3,2", "E") == {"bias": 1, "distance": 1, "danger-ahead": 1}
    assert active("1,1", "N") == {"bias": 1, "distance": 5 / 6}
    assert active("1,1", "E") == {"bias": 1, "distance": 5 / 6, "danger-later": 0.5}
    assert active("1,1", "W") == {"bias": 1, "distance": 1, "bump": 1}


@pytest.mark.parametrize("agent", ["approx-q", "policy-search"])
@pytest.mark.parametrize("game", ["book", "robomouse"])
def test_default_settings_play_well(game, agent):
    for seed in range(3):
        assert rlplay.train(game, agent, steps=2_000_000, seed=seed).measure().score >= 0.9


def test_a_nudge_that_changes_no_move_earns_exactly_the_same_because_the_luck_is_the_same():
    run = rlplay.train("book", "policy-search", episodes=900, seed=1, features="bias")
    verdicts = columns(run.learner.agent.verdicts)[:10]
    assert np.array_equal(verdicts["up"], verdicts["as_is"])
    assert np.array_equal(verdicts["down"], verdicts["as_is"])
    assert len(set(verdicts["as_is"])) == 10
    assert run.learner.feature_weights() == {"bias": 0}


def test_the_nudge_that_plays_better_is_kept():
    run = rlplay.train("book", "policy-search", episodes=90, seed=1, features="distance")
    assert run.learner.feature_weights() == {"distance": -0.2}
    assert run.learner.panels()[0].rows[0].cells[2] == "kept −0.20"


def test_policy_search_starts_from_a_saved_approx_q_and_then_needs_it_no_more():
    teacher = rlplay.train("book", "approx-q", steps=20_000, seed=1)
    path = rlplay.save(teacher, "teacher")
    run = rlplay.new_run("book", "policy-search", {"start": "teacher"}, seed=1)
    assert run.learner.feature_weights() == teacher.learner.feature_weights()
    rlplay.save(run, "pupil")
    path.unlink()
    assert np.array_equal(rlplay.load("pupil").tables.q, teacher.tables.q)


@pytest.mark.parametrize(("game", "agent"), [("book", "q-learning"), ("checkers", "approx-q")])
def test_policy_search_refuses_to_start_from_other_weights(game, agent):
    rlplay.save(rlplay.new_run(game, agent), "other")
    with pytest.raises(rlplay.RlplayError, match="no feature weights"):
        rlplay.new_run("book", "policy-search", {"start": "other"})
