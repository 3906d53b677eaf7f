"""The classic mistakes, and the update rule against a plain dense implementation."""

import numpy as np
import pytest

import rlplay
from rlplay.rules.game_files import parse_game
from rlplay.training.run import DivergedError

NORTH, EAST, SOUTH, WEST = range(4)


def world(rows, **keys):
    lines = "".join(f"{key} = {value!r}\n" for key, value in keys.items())
    return parse_game(f'kind = "grid"\n{lines}map = """\n{rows}\n"""', "test")


def steer(run, *actions):
    for action in actions:
        run.learner.env.now.steered = action
        run.advance(1)


def corridor(**settings):
    game = world("S . . 1", gamma=0.9, rewards="enter")
    return rlplay.new_run(game, "td-lambda", {"alpha": 0.5, "initial": 0} | settings, seed=0)


def test_one_episode_by_hand():
    run = corridor(lambda_=0.8)
    steer(run, EAST, EAST, EAST)
    assert run.tables.q[:3, EAST] == pytest.approx([0.5 * 0.72**2, 0.5 * 0.72, 0.5])


def test_traces_are_cleared_between_episodes():
    run = corridor()
    steer(run, EAST, EAST, EAST, EAST)
    assert [entry.name for entry in run.learner.eligible()] == ["1,1 →"]


def test_watkins_cuts_the_trace_before_an_exploring_action_but_credits_that_action():
    run = corridor()
    steer(run, EAST, EAST, EAST, EAST)
    before = run.tables.q
    steer(run, WEST)
    changed = np.argwhere(run.tables.q != before).tolist()
    assert changed == [[1, WEST]]


def test_an_action_that_ties_for_best_does_not_cut_the_trace():
    run = corridor()
    steer(run, NORTH, SOUTH, WEST)
    assert len(run.learner.eligible()) == 3


@pytest.mark.parametrize(("style", "second"), [("replacing", 1), ("accumulating", 1.72)])
def test_a_second_visit(style, second):
    run = corridor(traces=style)
    steer(run, NORTH, NORTH)
    assert [entry.eligibility for entry in run.learner.eligible()] == pytest.approx([second])


def test_a_time_limit_still_bootstraps():
    game = world("S . 1", gamma=0.5, step_reward=-1.0, step_limit=1)
    run = rlplay.new_run(game, "q-learning", {"alpha": 1, "initial": 10}, seed=0)
    steer(run, EAST)
    assert run.episodes == 1
    assert run.tables.q[0, EAST] == -1 + 0.5 * 10


def test_a_terminal_state_has_no_value_even_with_optimism():
    run = corridor(alpha=1, initial=10)
    steer(run, EAST, EAST, EAST)
    assert run.tables.q[2, EAST] == 1
    assert run.tables.values[3] == 0


def test_ties_are_broken_evenly():
    run = rlplay.new_run(world("S"), "q-learning", {"epsilon": 0, "initial": 0}, seed=0)
    run.advance(8000)
    assert run.learner.env.visits[0] == pytest.approx([2000] * 4, abs=150)


def test_alpha_decays_by_each_entrys_own_visits():
    game = world("S 1", rewards="enter")
    run = rlplay.new_run(game, "q-learning", {"alpha": 0.5, "alpha_decay": 1, "initial": 0}, seed=0)
    steer(run, NORTH, EAST, EAST)
    assert run.tables.q[0, EAST] == 0.5 + 0.25 * 0.5


def test_setting_alpha_holds_it_constant():
    assert rlplay.new_run("book", "q-learning").settings["alpha_decay"] > 0
    assert rlplay.new_run("book", "q-learning", {"alpha": 0.1}).settings["alpha_decay"] == 0


@pytest.mark.parametrize("method", ["sarsa", "watkins"])
@pytest.mark.parametrize("style", ["replacing", "accumulating"])
def test_short_traces_stay_close_to_dense_ones(method, style):
    alpha, gamma, fade = 0.1, 0.99, 0.8
    settings = {"alpha": alpha, "gamma": gamma, "lambda": fade, "method": method, "traces": style}
    run = rlplay.new_run("frozen-lake-8x8", "td-lambda", settings | {"epsilon": 0.05}, seed=3)
    q, e = run.tables.q, np.zeros_like(run.tables.q)
    last, env = run.learner.agent.last, run.learner.env
    for _ in range(4000):
        ours = run.tables.q
        run.advance(1)
        state, action, ahead = last.first, last.second, env.now.state
        if method == "watkins" and ours[state, action] < ours[state].max():
            e[:] = 0
        e[state, action] = 1 + e[state, action] * (style == "accumulating")
        future = q[ahead, last.next_action] if method == "sarsa" else q[ahead].max()
        q += alpha * (last.reward + gamma * future * (not last.terminated) - q[state, action]) * e
        e *= 0 if last.terminated or last.truncated else gamma * fade
    assert np.ptp(q) > 0.3
    assert np.abs(q - run.tables.q).max() < 0.002


def test_q_learning_finds_the_textbook_values():
    values = rlplay.train("book", "q-learning", steps=2_000_000, seed=1).tables.values
    assert values[[0, 1, 2, 4, 6, 8]] == pytest.approx(
        [0.64, 0.74, 0.85, 0.57, 0.57, 0.49], abs=0.02
    )


def test_the_update_is_written_out_with_its_real_terms():
    run = corridor(lambda_=0.8)
    steer(run, EAST, EAST, EAST)
    assert run.learner.explain()[:3] == [
        "δ = r − Q(3,1 →) = 1.00 − 0.00 = +1.00  (the end)",
        "Q(3,1 →) += α·δ·e = 0.50 × 1.00 × 1.00 = +0.50 → 0.50",
        "Q(2,1 →) += α·δ·e = 0.50 × 1.00 × 0.72 = +0.36 → 0.36",
    ]


def test_divergence_stops_the_run_with_advice_and_is_never_saved():
    settings = {"alpha": 1, "lambda": 1, "gamma": 1, "traces": "accumulating", "method": "sarsa"}
    run = rlplay.new_run("cliff", "td-lambda", settings, seed=0)
    with pytest.raises(DivergedError, match="smaller alpha"):
        run.advance(1_000_000)
    with pytest.raises(rlplay.RlplayError, match="diverged"):
        rlplay.save(run)
