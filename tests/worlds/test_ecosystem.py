"""Gymnasium's environments as games, and our games as Gymnasium and PettingZoo environments."""

import sys

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, seed_test

import rlplay
from rlplay.envs import checkers
from rlplay.rules.checkers.pieces import Colour

OURS = sorted(name for name in gymnasium.registry if name.startswith("rlplay/"))


def returns_in(env, policy, episodes):
    totals = np.zeros(episodes)
    env.reset(seed=1)
    for episode in range(episodes):
        (state, _), over = env.reset(), False
        while not over:
            state, reward, ended, cut_short, _ = env.step(int(policy[state]))
            totals[episode] += reward
            over = ended or cut_short
    return totals


# Worked out from Gymnasium 1.4's own tables by an independent solver.
@pytest.mark.parametrize(
    ("name", "limit", "within_limit", "by_gamma"),
    [
        ("FrozenLake-v1", 100, 0.74419, (0.068891, 0.542026, 0.823529)),
        ("FrozenLake8x8-v1", 200, 0.91322, (0.006411, 0.41464, 1)),
        ("Taxi-v4", 200, 7.93, (-1.263323, 6.327464, 7.93)),
        ("CliffWalking-v1", 10_000, -13, (-7.458134, -12.247898, -13)),
    ],
)
def test_the_best_values_of_gymnasiums_environments(name, limit, within_limit, by_gamma):
    world = rlplay.load_game(f"gym:{name}")
    values = [rlplay.solve(world, gamma=gamma).start_value for gamma in (0.9, 0.99, 1)]
    assert values == pytest.approx(by_gamma, abs=1e-6)
    assert world.step_limit == limit
    assert rlplay.solve(world, sweeps=limit, gamma=1).start_value == pytest.approx(within_limit)


@pytest.mark.parametrize(("name", "best"), [("Taxi-v4", 7.93), ("FrozenLake-v1", 0.74)])
def test_a_policy_trained_here_scores_the_same_there(name, best):
    run = rlplay.train(f"gym:{name}", "q-learning", steps=1_000_000, seed=1)
    totals = returns_in(gymnasium.make(name), run.tables.policy, 500)
    assert totals.mean() == pytest.approx(best, abs=4 * totals.std() / 500**0.5)


def test_a_save_opens_without_gymnasium(cli, monkeypatch):
    path = cli.json("train", "gym:Taxi-v4", "q-learning", "--steps", 100)["save"]
    monkeypatch.setitem(sys.modules, "gymnasium", None)
    assert cli.json("resume", path, "--steps", 100)["steps"] == 200
    assert "pip install gymnasium" in cli.refusal("solve", "gym:Taxi-v4")


def test_options_reach_the_environment():
    solution = rlplay.solve("gym:frozenlake-v1,map_name=8x8,is_slippery=False")
    assert solution.start_value == pytest.approx(0.99**13)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("gym:Taxy-v4", "Did you mean"),
        ("gym:CartPole-v1", "does not list its transitions"),
        ("gym:Taxi-v4,fickle_passenger=true", "does not list"),
        ("gym:Taxi-v4,rainy", "KEY=VALUE"),
        ("gym:Taxi-v4,rainy=true", "rainy"),
        ("gym:", "cannot make"),
    ],
)
def test_what_cannot_be_a_game_is_refused(cli, name, cause):
    assert cause in cli.refusal("solve", name)


def test_a_wrapper_that_changes_rewards_is_noticed():
    env = gymnasium.wrappers.TransformReward(gymnasium.make("Taxi-v4"), lambda reward: reward / 2)
    with pytest.raises(rlplay.RlplayError, match="does not list"):
        rlplay.from_gymnasium(env)


@pytest.mark.parametrize("name", OURS)
@pytest.mark.filterwarnings("error")
def test_gymnasiums_checker_passes_our_worlds(name):
    check_env(gymnasium.make(name).unwrapped)


@pytest.mark.parametrize("game", ["book-3e", "a-to-e", "lunch"])
def test_our_environment_pays_what_the_solver_promises(game):
    best, env = rlplay.solve(game), gymnasium.make("rlplay/World-v0", game=game)
    totals = returns_in(env, best.policy, 2000)
    assert totals.mean() == pytest.approx(best.start_value, abs=4 * totals.std() / 2000**0.5)
    there_and_back = rlplay.solve(rlplay.from_gymnasium(env), gamma=1)
    assert there_and_back.start_value == pytest.approx(best.start_value)


def test_our_environment_truncates_and_draws_itself():
    env = gymnasium.make("rlplay/teleports-v0", render_mode="ansi")
    env.reset(seed=0)
    assert [env.step(3)[2:4] for _ in range(100)] == [(False, False)] * 99 + [(False, True)]
    assert [row[0] for row in env.render().splitlines()].count("@") == 1


@pytest.mark.filterwarnings("ignore::UserWarning")  # its advice suits pictures, not board games
def test_pettingzoos_checker_passes_checkers():
    api_test(checkers.env(), num_cycles=200)
    seed_test(checkers.env, num_cycles=50)


def test_a_double_jump_is_two_actions_and_wins():
    env = checkers.env("B:W14,23:B9", render_mode="ansi")
    env.reset()
    first, second = env.unwrapped.actions_of(env.unwrapped.game.position.parse_move("9x18x27"))
    assert env.last()[0]["action_mask"].nonzero()[0].tolist() == [first] == [4 * 8 + 1]
    env.step(first)
    assert env.agent_selection == "player_0"
    assert env.last()[0]["observation"].sum(axis=(0, 1)).tolist() == [1, 0, 1, 0, 1]
    env.step(second)
    assert env.rewards == {"player_0": 1, "player_1": -1}
    assert env.unwrapped.game.outcome.winner is Colour.BLACK


def test_hops_reach_exactly_the_legal_moves_and_both_sides_see_alike():
    env, luck = checkers.CheckersEnv(), np.random.default_rng(0)
    for _ in range(5):
        env.reset()
        assert np.array_equal(*(env.observe(agent)["observation"] for agent in env.agents))
        while not env.game.outcome:
            moves = env.game.position.moves()
            assert len({tuple(env.actions_of(move)) for move in moves}) == len(moves)
            move = moves[luck.integers(len(moves))]
            for action in env.actions_of(move):
                assert env.last()[0]["action_mask"][action]
                env.step(action)
            assert env.game.move_at(env.game.plies - 1) == move
        assert all(env.terminations.values())
