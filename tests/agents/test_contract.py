"""What every agent promises, on every kind of game."""

import numpy as np
import pytest

import rlplay
from rlplay.agents.registry import AGENTS

PAIRS = [
    (game, agent)
    for game in ("robomouse", "checkers")
    for agent, learner in AGENTS.items()
    if not learner.objection(rlplay.load_game(game))
]


def same(one, other):
    theirs = other.state()
    return all(np.array_equal(array, theirs[name]) for name, array in one.state().items())


def after(game, agent, steps, seed=7):
    run = rlplay.new_run(game, agent, seed=seed)
    run.advance(steps)
    return run


@pytest.mark.parametrize(("game", "agent"), PAIRS)
def test_single_steps_equal_one_long_slice(game, agent):
    stepped = after(game, agent, 0)
    for _ in range(600):
        stepped.advance(1)
    assert same(stepped, after(game, agent, 600))


@pytest.mark.parametrize(("game", "agent"), PAIRS)
def test_resuming_equals_never_having_stopped(game, agent):
    resumed = rlplay.load(rlplay.save(after(game, agent, 337)))
    resumed.advance(563)
    assert same(resumed, after(game, agent, 900))


@pytest.mark.parametrize(("game", "agent"), PAIRS)
def test_being_looked_at_changes_nothing(game, agent):
    watched = after(game, agent, 0)
    for _ in range(40):
        learner = watched.learner
        learner.explain(), learner.eligible(), learner.panels(), learner.status()
        watched.advance(3)
    assert learner.explain() or learner.panels()
    assert same(watched, after(game, agent, 120))


@pytest.mark.parametrize("game", ["book", "checkers"])
def test_another_seed_goes_another_way(game):
    assert not same(after(game, "td-lambda", 200), after(game, "td-lambda", 200, seed=8))


def test_the_same_code_runs_uncompiled():
    from rlplay.agents.loop import advance

    run = after("book", "td-lambda", 0)
    advance.uncompiled(run.learner.env, run.learner.agent, run.progress, 300, 10**9)
    assert same(run, after("book", "td-lambda", 300))


def test_the_curve_stays_small_and_loses_no_episode():
    run = rlplay.train("book", "q-learning", episodes=5000, seed=1)
    assert len(run.curve.reward) <= 512
    assert (run.curve.episodes[-1], run.curve.steps[-1]) == (5000, run.steps)
