"""`rlplay engine`."""

from rlplay.cli.options import SaveName
from rlplay.cli.output import answers


def engine(save: SaveName, /) -> None:
    """Play checkers over the line protocol: a FEN and a limit in, a move out."""
    from rlplay.api import load, player
    from rlplay.arena.protocol import Engine, serve

    run = load(save)
    serve(Engine(lambda seed: player(run, seed)).answer, answers())
