"""The way in to playing an agent, from anywhere in the app."""

from rlplay.errors import RlplayError
from rlplay.playing.levels import Level
from rlplay.playing.series import Series
from rlplay.rules.checkers.pieces import Colour
from rlplay.rules.checkers.position import Position
from rlplay.rules.games import Checkers
from rlplay.storage.shelf import Shelf
from rlplay.training.run import Run
from rlplay.tui.base import BaseScreen
from rlplay.tui.play.play_screen import PlayScreen
from rlplay.tui.play.race_screen import RaceScreen


def screen_against(
    run: Run,
    start: Position | None = None,
    person: Colour | None = None,
    level: Level | None = None,
) -> BaseScreen:
    """A game or a race against the agent as it is now. The run must rest until it closes."""
    name = run.origin.path.stem if run.origin else Shelf().suggested_name(run)
    if isinstance(run.game, Checkers):
        return PlayScreen(Series(run, name, start, person, level))
    if start or person or level:
        raise RlplayError(
            f"{name} learned {run.game.name}. A position, a colour and a level are for checkers."
        )
    return RaceScreen(run, name)
