"""Editing a world, also while an agent is learning it."""

import numpy as np
import pytest

import rlplay
from rlplay.agents.registry import AGENTS
from rlplay.rules.catalog import list_games
from rlplay.rules.editing import with_cell, with_rules
from rlplay.rules.grid import Cell
from rlplay.storage.games import free_game_name, save_game


def edited(world, cell, kind, payoff=0.0):
    return with_cell(world, world.grid.state_at(cell), kind, payoff)


def test_every_grid_survives_being_written_out_and_saved():
    for world in (game for game in list_games()[0] if getattr(game, "grid", None)):
        copy = with_rules(world)
        again = rlplay.load_game(save_game(copy, free_game_name(copy)).stem)
        assert all(map(np.array_equal, world.mdp, again.mdp))
        assert (again.gamma, again.step_limit) == (world.gamma, world.step_limit)
        assert again.suggested == world.suggested


@pytest.mark.parametrize("name", ["book", "BOOK", "mine", "../out", ""])
def test_saving_never_replaces_or_hides_a_game(name):
    world = with_rules(rlplay.load_game("book"), noise=0.5)
    save_game(world, "mine")
    with pytest.raises(rlplay.RlplayError):
        save_game(with_rules(world, noise=0.1), name)
    assert rlplay.load_game("mine").grid.noise == 0.5


def test_an_edit_that_would_break_the_world_is_refused():
    book = rlplay.load_game("book")
    with pytest.raises(rlplay.RlplayError, match="only start"):
        edited(book, "1,1", Cell.WALL)
    with pytest.raises(rlplay.RlplayError, match="noise"):
        with_rules(book, noise=2.0)
    with pytest.raises(rlplay.RlplayError, match="no map"):
        with_rules(rlplay.load_game("lunch"), noise=0.1)


@pytest.mark.parametrize(
    "agent", ["q-learning", "dyna-q", "model-based", "value-iteration", "policy-iteration"]
)
def test_an_agent_adapts_to_an_edit(agent):
    run = rlplay.train("book", agent, steps=2000, seed=1)
    run.change_world(edited(edited(run.game, "4,1", Cell.EXIT, 5), "2,3", Cell.WALL))
    run.train(steps=200_000)
    assert run.measure().optimal_value == pytest.approx(rlplay.solve(run.game).start_value)
    assert run.measure().optimal_value > 2
    assert run.measure().score > 0.98


@pytest.mark.parametrize("agent", AGENTS)
def test_any_agent_goes_on_and_saves_through_random_edits(agent):
    run, luck = rlplay.new_run("book", agent, seed=1), np.random.default_rng(0)
    for _ in range(25):
        run.advance(int(luck.integers(1, 30)))
        cell = int(luck.choice([0, 1, 2, 3, 4, 5, 6, 7, 9, 10, 11]))
        kind = Cell(luck.choice([Cell.OPEN, Cell.OPEN, Cell.WALL, Cell.EXIT, Cell.CLIFF]))
        run.change_world(with_cell(run.game, cell, kind, 2))
        run.learner.explain(), run.learner.panels(), run.learner.panels(cell), run.measure()
    resumed = rlplay.load(rlplay.save(run))
    for each in (run, resumed):
        each.advance(100)
    assert np.array_equal(run.tables.q, resumed.tables.q)
    assert run.regret == resumed.regret
