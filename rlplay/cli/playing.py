"""`rlplay play`."""

from pathlib import Path
from typing import Annotated, Literal

from cyclopts import Parameter

from rlplay.errors import RlplayError, unknown


def play(
    save: str | None = None,
    /,
    *,
    colour: Annotated[
        Literal["black", "white"] | None, Parameter(name=("--colour", "--color"))
    ] = None,
    fen: str | None = None,
    level: str | None = None,
) -> None:
    """Play checkers against an agent, or race it through its world.

    Args:
        save: A starter, a name in ./saves, or a path. A .pdn file opens for replay and review.
        colour: Yours. Without it, you are the side to move.
        fen: The position to start from, such as B:W21-32:B1-12.
        level: careless, instinct, casual, club, expert or master.
    """
    from rlplay.playing.levels import LEVELS
    from rlplay.playing.series import playable
    from rlplay.rules.checkers.pdn import read_pdn
    from rlplay.rules.checkers.pieces import Colour
    from rlplay.storage.shelf import Shelf
    from rlplay.tui.app import open_app
    from rlplay.tui.play.lobby import Lobby
    from rlplay.tui.play.opening import screen_against
    from rlplay.tui.play.pdn_screen import PdnScreen

    start = None if fen is None else playable(fen)
    if level is not None and level.lower() not in LEVELS:
        raise unknown("level", level, LEVELS)
    if save is None:
        if colour or level:
            raise RlplayError("--colour and --level need an opponent: rlplay play SAVE.")
        open_app(lambda: Lobby(start))
    elif save.lower().endswith(".pdn"):
        if colour or level or fen:
            raise RlplayError("--colour, --fen and --level are for an opponent, not a PDN file.")
        games = read_pdn(save)
        open_app(lambda: PdnScreen(Path(save), games))
    else:
        run, person = Shelf().load(save), Colour(colour.title()) if colour else None
        screen = screen_against(run, start, person, LEVELS[level.lower()] if level else None)
        open_app(lambda: screen)
