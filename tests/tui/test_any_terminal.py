"""The main screens at each size, without colour or Unicode, under random keys, and in a pty."""

import random
import signal
import sys

import pytest
from rich.cells import cell_len

import rlplay
from rlplay.tui.base import BaseScreen
from rlplay.tui.glyphs import to_ascii
from rlplay.tui.home import HomeScreen
from rlplay.tui.places import PLACES
from rlplay.tui.saves import SavesScreen
from rlplay.tui.versus import VersusScreen
from rlplay.tui.watch import WatchScreen
from tests.tui.driving import opened, screen_text, settled, until, until_shown

_STEADY = {"alpha": 0.5, "epsilon": 0.2, "initial": 0}  # so that new defaults change no picture


def trained(game, agent, steps, **settings):
    return rlplay.train(game, agent, steps=steps, seed=1, **settings)


def saves():
    run = trained("book", "q-learning", 300, **_STEADY)
    run.biography.seconds = 1
    rlplay.save(run, "mine")
    return SavesScreen()


SCREENS = {
    "home": lambda: HomeScreen(warms_up=False),
    "grid": lambda: WatchScreen(trained("book", "td-lambda", 305, **_STEADY), paused=True),
    "mdp": lambda: WatchScreen(trained("lunch", "q-learning", 40, **_STEADY), paused=True),
    "checkers": lambda: WatchScreen(trained("checkers", "q-learning", 1010), paused=True),
    "versus": lambda: VersusScreen(
        [trained("cliff", agent, 9000, **_STEADY) for agent in ("q-learning", "sarsa")], paused=True
    ),
    "saves": saves,
}


@pytest.mark.parametrize("name", SCREENS)
async def test_screen(name, snapshot, monkeypatch, workplace):
    monkeypatch.setattr("rlplay.storage.shelf.STARTERS", workplace / "none")
    async with opened(SCREENS[name]) as pilot:
        await settled(pilot)
        if name == "saves":
            await until_shown(pilot, "300 steps")
        for size in ((80, 24), (120, 40), (200, 60)):
            await pilot.resize_terminal(*size)
            await until(pilot, lambda size=size: pilot.app.screen.size == size)
            text = screen_text(pilot)
            assert size[0] == 200 or text == snapshot(name="{}x{}".format(*size))
            assert to_ascii(text).count("?") == text.count("?"), "a glyph has no ASCII stand-in"
            assert all(cell_len(line) == size[0] for line in text.split("\n"))


async def test_values_can_be_read_without_colour_or_unicode(monkeypatch):
    monkeypatch.setenv("RLPLAY_ASCII", "1")
    monkeypatch.setenv("NO_COLOR", "1")
    async with opened(SCREENS["grid"]) as pilot:
        await settled(pilot)
        text, values = screen_text(pilot), pilot.app.screen.runs[0].tables.values
    assert text.isascii()
    for mark in ("[+1]", "[-1]", "@", "####", f"{values[2]:+.2f}".replace("0.", ".")):
        assert mark in text


async def test_any_pane_can_fill_the_screen():
    async with opened(SCREENS["grid"]) as pilot:
        await settled(pilot)
        await pilot.press("tab", "m")
        assert pilot.app.focused.region.size == (80, 21)
        assert "V*" in screen_text(pilot)
        await pilot.press("escape")
        assert "last update" in screen_text(pilot)


async def test_the_palette_runs_the_keys_of_the_screen():
    async with opened(SCREENS["grid"]) as pilot:
        await settled(pilot)
        run = pilot.app.screen.runs[0]
        await pilot.press("ctrl+p", *"take one step")
        await until_shown(pilot, "key: n")
        await pilot.press("enter")
        await until(pilot, lambda: run.steps == 306)


_ALWAYS = ["up", "down", "left", "right", "enter", "enter", "tab", "escape", "1", "pagedown"]
_LEAVING = {"q", "ctrl+c", "ctrl+q"}
STARTS = [*SCREENS, *(place.title for place in PLACES if place.title not in SCREENS)]


async def wander(start, seed, moves):
    luck = random.Random(seed)
    rlplay.save(trained("robomouse", "td-lambda", 500), "vole")
    rlplay.save(trained("robomouse", "q-learning", 500), "rat")
    async with opened(SCREENS.get(start, SCREENS["home"])) as pilot:
        app = pilot.app
        await pilot.press(*(place.key for place in PLACES if place.title == start not in SCREENS))
        await settled(pilot)
        for _ in range(moves):
            chance, (width, height) = luck.random(), app.size
            if chance < 0.05:
                await pilot.resize_terminal(luck.randint(10, 170), luck.randint(4, 50))
            elif chance < 0.25:  # but not on the footer's last key, which is quit
                offset = luck.randrange(width), luck.randrange(height - 1)
                await pilot.click(offset=offset)
            else:
                keys = [key for key in app.screen.active_bindings if key not in _LEAVING]
                app.simulate_key(luck.choice([key for key in keys if key != "ctrl+p"] + _ALWAYS))
                await pilot.pause(0.001)
            assert app.is_running
        assert any(isinstance(screen, BaseScreen) for screen in app.screen_stack)
    assert not any("could not" in farewell for farewell in app.farewells)


@pytest.mark.parametrize("start", STARTS)
async def test_random_keys_clicks_and_resizes_crash_nothing(start):
    await wander(start, seed=0, moves=40)


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
@pytest.mark.parametrize("way_out", ["ctrl+c", "closed terminal"])
def test_no_way_out_loses_training(way_out):
    from benchmarks.terminal import Terminal

    trained("book", "q-learning", 1)
    with Terminal("watch", "book", "q-learning", "--speed", "turbo") as app:
        seen = int(app.wait_for(r"step ([1-9][0-9,]+) ")[1].replace(",", ""))
        if way_out == "ctrl+c":
            app.press("\x03")
            app.wait_for("Saved q-learning on book")
        else:
            app.close()
            app.process.send_signal(signal.SIGHUP)
        app.process.wait(120)
    assert rlplay.load("book-q-learning").steps >= seen
