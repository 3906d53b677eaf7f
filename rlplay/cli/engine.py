"""`rlplay engine`."""

import sys
from contextlib import redirect_stdout

from rlplay.cli.options import SaveName


def engine(save: SaveName, /) -> None:
    """Play checkers over the line protocol: a FEN and a limit in, a move out."""
    from rlplay.api import load, player
    from rlplay.arena.protocol import Engine, serve

    replies = sys.stdout
    with redirect_stdout(sys.stderr):  # a user's agent may print
        run = load(save)
        serve(Engine(lambda seed: player(run, seed)).answer, replies)
