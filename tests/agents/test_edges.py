"""Every setting at and past its edges, and worlds with no good ending."""

from contextlib import suppress

import numpy as np
import pytest

import rlplay
from rlplay.agents.registry import AGENTS
from rlplay.agents.settings import Number, OneOf
from rlplay.rules.game_files import parse_game
from rlplay.training.run import DivergedError

LEARNERS = [name for name, learner in AGENTS.items() if not learner.plans]
NASTY = {
    "no exit": 'map = "S . ."\nstep_reward = -1',
    "unreachable goal": 'map = "S . # 1"',
    "rewarding loop": 'map = "S . 1"\nstep_reward = 1',
    "one cell": 'map = "S"',
    "only losses": 'map = "S . -1"\nnoise = 1',
}


def exercise(run, steps=150):
    """It learns finite values, can be looked at and saved, or else stops with advice."""
    with suppress(DivergedError):
        run.advance(steps)
        learner = run.learner
        words = [learner.explain(), learner.panels(), learner.status(), learner.rates_now()]
        assert "nan" not in str(words)
        assert np.isfinite(run.tables.q).all()
        run.restore(run.state())


@pytest.mark.parametrize("agent", LEARNERS)
def test_settings_at_their_edges_work(agent):
    book = rlplay.load_game("book")
    for setting in rlplay.new_run(book, agent).declared:
        edges = (setting.low, setting.high) if isinstance(setting, Number) else ()
        for value in setting.options if isinstance(setting, OneOf) else edges:
            exercise(rlplay.new_run(book, agent, {setting.name: value}, seed=1))


@pytest.mark.parametrize(
    ("agent", "settings"),
    [
        ("q-learning", {"exploration": "bonus"}),
        ("td-lambda", {"traces": "per-state", "method": "sarsa"}),
        ("td-lambda", {"values": "features"}),
        ("passive-td", {"lambda": 0.9, "policy": "optimal"}),
        ("model-based", {"sampling": "restarts"}),
        ("e3", {"known": 2}),
        ("dyna-q", {"prioritised": "on"}),
    ],
)
def test_each_variant_resumes_bit_for_bit_after_a_live_change(agent, settings):
    run = rlplay.train("robomouse", agent, steps=300, seed=1, **settings)
    run.change({"gamma": 0.8})
    run.advance(5)
    resumed = rlplay.load(rlplay.save(run))
    run.advance(2000)
    resumed.advance(2000)
    theirs = resumed.state()
    assert all(np.array_equal(array, theirs[name]) for name, array in run.state().items())


@pytest.mark.parametrize("agent", LEARNERS)
def test_settings_past_their_edges_are_refused_by_name(agent):
    book = rlplay.load_game("book")
    for setting in rlplay.new_run(book, agent).declared:
        if isinstance(setting, Number):
            for value in (setting.low - 1, setting.high + 1, "nan", "inf", "", "½"):
                with pytest.raises(rlplay.RlplayError, match=f"^{setting.name} must be"):
                    rlplay.new_run(book, agent, {setting.name: value})


@pytest.mark.parametrize("agent", LEARNERS)
@pytest.mark.parametrize("world", NASTY)
def test_worlds_with_no_good_ending(agent, world):
    for gamma in (0, 0.9, 1):
        game = parse_game(f'kind = "grid"\ngamma = {gamma}\nstep_limit = 50\n{NASTY[world]}', world)
        exercise(rlplay.new_run(game, agent, seed=1), 2000)


@pytest.mark.parametrize(
    "agent", ["q-learning", "td-lambda", "model-based", "r-max", "e3", "dyna-q"]
)
def test_a_rewarding_loop_is_worth_its_geometric_sum(agent):
    game = parse_game(f'kind = "grid"\nstep_limit = 50\n{NASTY["rewarding loop"]}', "loop")
    assert rlplay.train(game, agent, steps=50_000, seed=1).tables.values[0] == pytest.approx(
        10, 0.02
    )


@pytest.mark.parametrize("agent", ["q-learning", "sarsa", "approx-q", "passive-td", "dyna-q"])
def test_nothing_is_learned_at_alpha_zero(agent):
    assert not rlplay.train("book", agent, steps=500, alpha=0, initial=0).tables.q.any()
