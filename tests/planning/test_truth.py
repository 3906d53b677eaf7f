"""The truth beside the learner."""

import numpy as np
import pytest

import rlplay
from rlplay.agents.planning.exact import Solver
from rlplay.rules.editing import with_rules
from rlplay.rules.game_files import parse_game

WEST, EAST = 3, 1


def corridor():
    """Going east at once is worth 0.5. A bump is worth 0.25, so it throws 0.25 away."""
    return parse_game('kind = "grid"\ngamma = 0.5\nmap = "S 1"', "corridor")


def test_a_learner_that_knows_nothing_is_as_good_as_random():
    measures = rlplay.new_run(corridor(), "q-learning", {"initial": 0}).measure()
    assert measures.error == pytest.approx(np.sqrt(np.mean(np.square([0.5, 0.25, 0.25, 0.25, 1]))))
    assert measures.wrong.tolist() == [True, False, False]
    # V = ¼·γ + ¾·γ·V
    assert measures.greedy_value == measures.random_value == pytest.approx(0.2)
    assert (measures.optimal_value, measures.score, measures.regret) == (0.5, 0, 0)


def test_a_learner_that_has_finished_has_no_error():
    measures = rlplay.train("robomouse", "value-iteration", steps=2000).measure()
    assert measures.error < 1e-9
    assert not measures.wrong.any()
    assert measures.score == pytest.approx(1)


def test_a_passive_learner_is_held_to_its_own_policy():
    fresh = rlplay.new_run("random-walk", "passive-td").measure()
    assert fresh.error == pytest.approx(0.5477, abs=1e-4)  # Sutton and Barto's figure at α = 0
    assert (fresh.greedy_value, fresh.optimal_value) == pytest.approx((0, 1))


def test_each_step_is_priced_by_the_world_and_gamma_of_its_time():
    run = rlplay.new_run(corridor(), "q-learning")
    run.steer(WEST)
    assert run.regret == 0.25
    run.change({"gamma": 0.9})
    run.steer(WEST)
    run.change_world(with_rules(run.game, bump_reward=-1.0))
    run.steer(WEST)
    run.steer(EAST)
    assert rlplay.load(rlplay.save(run)).regret == pytest.approx(0.25 + 0.09 + 1.09)
    assert run.measure().optimal_value == 0.9


def test_regret_is_what_the_returns_fall_short_by():
    run = rlplay.train("cliff", "q-learning", episodes=300, seed=1)
    assert run.regret == pytest.approx(300 * -13 - run.curve.reward.sum())


def test_learning_goes_on_through_a_change_without_waiting_for_a_solve(monkeypatch):
    run = rlplay.train("book", "q-learning", steps=100, seed=1)
    monkeypatch.setattr(Solver, "optimal_values", lambda *_: pytest.fail("it solved"))
    run.change({"gamma": 0.5})
    run.change_world(with_rules(run.game, noise=0.0))
    run.advance(100)
    assert run.steps == 200


@pytest.mark.parametrize(("game", "gamma"), [("teleports", 1), ("cliff", 1), ("book", 0)])
def test_infinite_and_flat_values_give_no_nan(game, gamma):
    measures = rlplay.train(game, "q-learning", steps=30, seed=1, gamma=gamma).measure()
    assert not np.isnan([measures.error, measures.regret, measures.score or 0]).any()
