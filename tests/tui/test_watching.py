"""Journeys through the home, watch and side-by-side screens."""

import random
import shlex
import threading
from pathlib import Path

import numpy as np
import pytest

import rlplay
from rlplay.agents.registry import AGENTS
from rlplay.errors import RlplayError
from rlplay.rules.grid import Cell
from rlplay.tui.deck import Deck
from rlplay.tui.home import HomeScreen
from rlplay.tui.transport import Transport
from rlplay.tui.versus import VersusScreen
from rlplay.tui.watch import WatchScreen
from tests.tui.driving import opened, screen_text, settled, type_at_once, until, until_shown

MEDIUM = 120, 40


def trained(game="book", agent="td-lambda", steps=300, **settings):
    return rlplay.train(game, agent, steps=steps, seed=1, **settings)


def watching(run, size=(80, 24)):
    return opened(lambda: WatchScreen(run, paused=True), size)


async def press(pilot, *keys):
    await settled(pilot)
    await pilot.press(*keys)
    await settled(pilot)


async def test_two_keys_start_learning_and_quitting_keeps_it():
    async with opened() as pilot:
        await pilot.press("enter", "enter")
        await until(pilot, lambda: isinstance(pilot.app.screen, WatchScreen))
        run = pilot.app.screen.runs[0]
        await pilot.press("t")
        await until(pilot, lambda: run.steps > 5000)
        await pilot.press("q")
    assert "book-q-learning.pkl" in pilot.app.farewells[0]
    again = rlplay.train("book", "q-learning", steps=run.steps, seed=run.seed)
    assert np.array_equal(rlplay.load("book-q-learning").tables.q, again.tables.q)


async def test_the_screen_leaves_the_random_module_to_a_user_s_agent():
    async with watching(trained()) as pilot:
        await settled(pilot)
        before = random.getstate()
        await press(pilot, "n", "c", "down")
        assert random.getstate() == before


async def test_a_burst_of_keys_takes_effect_in_order_across_screens_and_dialogs():
    async with opened() as pilot:
        home = pilot.app.screen
        type_at_once(pilot, "down", "down", "enter", "down", "enter", "space", "home", "s")
        type_at_once(pilot, *"two", "enter", *"nnn")
        await until(pilot, Path("saves/two.pkl").exists)
        await until(pilot, lambda: pilot.app.screen.runs[0].steps == 3)
    saved = rlplay.load("two")
    assert (saved.game.name, saved.learner.name) == (home.games.items[2], list(AGENTS)[1])
    assert saved.steps == 0


async def test_keys_pressed_while_compiling_wait_for_it(monkeypatch):
    run, compiled = trained("cliff", "q-learning", 0), threading.Event()
    monkeypatch.setattr(WatchScreen, "_warm_up", lambda _: compiled.wait(240))
    async with watching(run) as pilot:
        type_at_once(pilot, "d", "up", "up", "right")
        await until(pilot, lambda: pilot.app.screen.driving)
        assert run.steps == 0
        compiled.set()
        await settled(pilot)
    assert (run.steps, run.game.layout.state_name(run.learner.env.now.state)) == (3, "2,3")


async def test_a_run_that_cannot_be_saved_stays_and_goes_on(monkeypatch):
    def refuse(*_):
        raise RlplayError("The disk is full.")

    run = trained(steps=0)
    monkeypatch.setattr("rlplay.storage.shelf.Shelf.keep", refuse)
    async with watching(run) as pilot:
        await press(pilot, "n")
        await pilot.press("escape")
        assert "The disk is full." in screen_text(pilot)
        await pilot.press("escape", "n")
        await until(pilot, lambda: run.steps == 2)


async def test_home_explains_a_broken_game_and_an_unsuitable_agent():
    Path("games").mkdir()
    Path("games/[b]ad.toml").write_text('kind = "grid"\nmap = "S ? 1"')
    async with opened(size=MEDIUM) as pilot:
        home = pilot.app.screen
        await pilot.press("end", "k")
        assert "[b]ad ✗" in screen_text(pilot)
        assert "line 2" in screen_text(pilot)
        home.games.action_move(home.games.items.index("checkers") - home.games.index)
        home.agents.action_move(list(AGENTS).index("r-max"))
        await pilot.press("l", "enter")
        assert "r-max does not suit checkers: it counts" in screen_text(pilot)


async def test_settings_from_the_form_give_two_agents_the_same_luck():
    async with opened() as pilot:
        await pilot.press("v", "u", "left", "end", "enter", "7", "enter", "escape", "enter")
        await until(pilot, lambda: isinstance(pilot.app.screen, VersusScreen))
        first, second = pilot.app.screen.runs
        await press(pilot, "space", "N")
        assert "B q-learning alpha=0.4" in screen_text(pilot)
    assert (first.seed, first.settings["alpha"]) == (7, 0.5)
    assert (second.seed, second.settings["alpha"], second.settings["alpha_decay"]) == (7, 0.4, 0)
    assert first.steps == second.steps > 0
    assert len(pilot.app.farewells) == 2


@pytest.mark.parametrize("agent", AGENTS)
async def test_every_tab_of_every_agent_draws(agent):
    game = "lunch" if list(AGENTS).index(agent) % 3 == 1 and agent != "td-lambda" else "book"
    async with watching(rlplay.new_run(game, agent, seed=1)) as pilot:
        await press(pilot, "n", "N", "n")
        screen = pilot.app.screen
        assert screen.snapshots[0].workings.update[0][:25] in screen_text(pilot)
        for deck in screen.query(Deck):
            for _ in deck.pages:
                deck.action_turn(1)
                assert deck.paint(40, 8)
                assert deck.HELP


async def test_stepping_back_and_scrubbing_show_what_was_there():
    run = trained(steps=0)
    async with watching(run) as pilot:
        await press(pilot, *"n" * 12)
        at_twelve = run.learner.explain()
        await press(pilot, "n", "n", "b", "b")
        assert (run.steps, run.learner.explain()) == (12, at_twelve)
        assert "of 14" in screen_text(pilot)
        await press(pilot, "home")
        assert run.steps == 0
        await pilot.click(Transport, offset=(71, 0))
        await settled(pilot)
        assert 10 < run.steps <= 14


async def test_tuning_changes_the_run_and_the_command_repeats_it(cli):
    run = trained()
    async with watching(run) as pilot:
        await press(pilot, "u", "j", "j", "left", "escape")
        await press(pilot, "N", "x")
        assert run.settings["gamma"] == 0.8
        assert pilot.app.screen_stack[-2].snapshots[0].exact.measures.optimal_value < 0.3
        await until_shown(pilot, "rlplay resume")
        commands = pilot.app.clipboard
    for command in commands.split(" && "):
        cli(*shlex.split(command)[1:])
    assert np.array_equal(rlplay.load("again").tables.q, run.tables.q)


async def test_steering_teaches_the_moves_made():
    run = trained("cliff", "q-learning", 0, preset="textbook")
    async with watching(run) as pilot:
        await press(pilot, "d", "up", "l", "j")
    taught = {name: row for name, row in run.tables.as_json()["q"].items() if any(row.values())}
    assert {name: min(row, key=row.get) for name, row in taught.items()} == {
        "1,1": "N",
        "1,2": "E",
        "2,2": "S",
    }
    assert taught["2,2"]["S"] == -100 * run.settings["alpha"]


async def test_the_world_is_edited_by_keys_and_mouse_and_saved():
    run = trained(steps=0)
    async with watching(run, MEDIUM) as pilot:
        await press(pilot, "e", "up", "#", "right", "!")
        board = pilot.app.screen.boards[0]
        await pilot.click(board, offset=board.offset_of(10) + (3, 3))  # noqa: RUF005
        await press(pilot, "R", "right", "escape", "W", *"mine", "enter")
        assert pilot.app.screen.snapshots[0].exact.answer.world is run.game
    grid = rlplay.load_game("mine").grid
    assert grid.cells.flat[4] == Cell.WALL
    assert (grid.payoffs.flat[5], grid.payoffs.flat[10], grid.noise) == (-1, -1, 0.3)


async def test_why_names_the_last_update_and_goes_back_to_it():
    run, straight = trained(steps=0), trained(steps=0)
    async with watching(run, MEDIUM) as pilot:
        await press(pilot, "N")
        await press(pilot, "N")
        last = 0
        while straight.steps < run.steps:
            before = straight.tables.q[4]
            straight.advance()
            last = last if np.array_equal(before, straight.tables.q[4]) else straight.steps
        await pilot.press("up", "w")
        await until_shown(pilot, f"1 Step {last} moved")
        await pilot.press("1")
        await settled(pilot)
        assert run.steps == last


async def test_a_planner_rests_once_settled_and_wakes_for_a_new_gamma():
    run = rlplay.new_run("book", "value-iteration")
    async with opened(lambda: WatchScreen(run, 1000)) as pilot:
        await until_shown(pilot, "■ settled")
        await pilot.press("u", "left", "escape")
        exact = rlplay.solve("book", gamma=0.8).values
        await until(pilot, lambda: np.allclose(run.tables.values, exact, atol=1e-5))


async def test_checkers_shows_moves_familiarity_and_strength_and_can_be_played():
    run = trained("checkers", "q-learning", 1200)
    async with watching(run, MEDIUM) as pilot:
        await press(pilot, "n")
        watch, text = pilot.app.screen, screen_text(pilot)
        assert all(str(move) in text for move in list(watch.snapshots[0].bout.values)[:5])
        assert "of positions before" in text
        assert f"random {run.ladder.measurements[-1].scores['random']:.0%}" in text
        await pilot.press("p")
        await until(pilot, lambda: pilot.app.screen is not watch)
        await pilot.press("p")
        await until(pilot, lambda: pilot.app.screen is watch)
        await press(pilot, "n")
        assert run.steps == 1202


async def test_the_board_shows_where_men_are_worth_most():
    run = trained("checkers", "td-lambda", 900)
    async with watching(run) as pilot:
        await press(pilot, "o")
        await until_shown(pilot, "best squares for Black's men")
        tints = pilot.app.screen.boards[0].marks.tints
    assert max(tints, key=tints.get) == 1 + np.nanargmax(run.worths.men)


async def test_a_feature_is_switched_off_in_its_pane():
    run = trained(agent="approx-q")
    first, *rest = run.settings["features"].split(",")
    async with watching(run) as pilot:
        await press(pilot, "tab", "tab", "down", "enter")
        assert run.settings["features"].split(",") == rest
        assert [first, "off"] in [
            line[44:].strip("│▸ ").split() for line in screen_text(pilot).split("\n")
        ]


async def test_diverging_stops_with_advice_and_reset_starts_again():
    wild = {"alpha": 1, "lambda_": 1, "gamma": 1, "epsilon": 1}
    run = trained(steps=0, traces="accumulating", method="sarsa", **wild)
    async with opened(lambda: WatchScreen(run, 1e6)) as pilot:
        await until_shown(pilot, "smaller alpha")
        await pilot.press("escape", "u", "left", "left", "left", "escape", "r")
        await until(pilot, lambda: pilot.app.screen_stack[1].runs[0] is not run)
        assert pilot.app.screen_stack[1].runs[0].biography.first_settings["alpha"] == 0.98


async def test_saves_are_described_renamed_resumed_and_deleted():
    rlplay.save(trained(), "[red]one")
    Path("saves/torn.pkl").write_bytes(Path("saves/[red]one.pkl").read_bytes()[:-9])
    async with opened(size=MEDIUM) as pilot:
        await pilot.press("s")
        await until_shown(pilot, "300 steps")
        assert "[red]one" in screen_text(pilot)
        assert "✗ torn" in screen_text(pilot)
        saves = pilot.app.screen
        await pilot.press("r", *"two", "enter", "enter")
        await until(pilot, lambda: isinstance(pilot.app.screen, WatchScreen))
        await press(pilot, "space", "n")
        await pilot.press("escape")
        await until(pilot, lambda: pilot.app.screen is saves)
        assert rlplay.load("two").steps > 300
        await pilot.press("slash", *"torn", "enter", "d", "y", "escape", "escape")
        assert isinstance(pilot.app.screen, HomeScreen)
    assert [path.name for path in Path("saves").glob("*.pkl")] == ["two.pkl"]


def test_watch_refuses_mistakes_before_it_opens(cli):
    assert "Did you mean 'book'" in cli.refusal("watch", "bok", "q-learning")
    assert "--speed" in cli.refusal("watch", "book", "q-learning", "--speed", "0")
    assert "needs a terminal" in cli.refusal("watch", "book", "sarsa", "--versus", "q-learning")
