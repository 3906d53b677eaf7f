from pathlib import Path

import pytest

import rlplay
from rlplay.rules.checkers.pdn import parse_pdn
from rlplay.tui.play.library import Library
from rlplay.tui.play.lobby import Lobby
from rlplay.tui.play.pdn_screen import PdnScreen
from rlplay.tui.play.race_screen import RaceScreen
from tests.playing.test_screens import GAMES, against, settled
from tests.tui.driving import opened, screen_text


def a_file(run):
    return PdnScreen(Path("club.pdn"), parse_pdn(GAMES))


# Each makes a screen, and lists the keys to press. Each string of them waits for the agent.
SCENES = {
    "play": (
        lambda run: against(run, "B:W19,22,25,28,30,K3:B9,10,11,12,K29")(),
        ["1 1 - 1 5 enter"],
    ),
    "lobby": (lambda run: Lobby(), []),
    "library": (lambda run: Library(), []),
    "file": (a_file, []),
    "review": (a_file, ["enter", "a"]),
    "race": (lambda run: RaceScreen(rlplay.new_run("book", "sarsa", seed=1), "new", 1), ["k k"]),
}


@pytest.mark.parametrize("size", [(80, 24), (120, 40)], ids=["80x24", "120x40"])
@pytest.mark.parametrize("scene", SCENES)
async def test_screen(counter, snapshot, scene, size):
    make, presses = SCENES[scene]
    async with opened(lambda: make(counter), size) as pilot:
        await settled(pilot)
        for keys in presses:
            await pilot.press(*keys.split())
            await settled(pilot)
        assert screen_text(pilot) == snapshot
