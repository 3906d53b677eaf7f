"""`rlplay checkers`: the rules on their own."""

import time
from pathlib import Path

from cyclopts import App

from rlplay.cli.options import Json
from rlplay.cli.output import print_json, say
from rlplay.errors import RlplayError

app = App(name="checkers", help="The rules of checkers on their own: moves, perft and PDN.")
_DEEPEST_PERFT = 15


@app.command
def moves(fen: str, /, *, as_json: Json = False) -> None:
    """List the legal moves.

    Args:
        fen: A position, such as B:W21-32:B1-12.
    """
    from rlplay.rules.checkers.position import Position

    legal = [str(move) for move in Position.from_fen(fen).moves()]
    if as_json:
        print_json({"moves": legal})
    else:
        print("\n".join(legal) or "No legal move: the side to move has lost.")


@app.command
def perft(depth: int, /, *, fen: str | None = None, as_json: Json = False) -> None:
    """Count the ways to play a number of plies.

    Args:
        depth: How many plies.
        fen: The position, if not the start.
    """
    import signal

    from rlplay.rules.checkers import board
    from rlplay.rules.checkers.position import START, Position

    if not 0 <= depth <= _DEEPEST_PERFT:
        raise RlplayError(f"The depth must be from 0 to {_DEEPEST_PERFT}, not {depth}.")
    position = START if fen is None else Position.from_fen(fen)
    board.perft(position.board, 1)
    handler = signal.signal(signal.SIGINT, signal.SIG_DFL)  # a kernel cannot hear Python's Ctrl-C
    started = time.perf_counter()
    leaves = board.perft(position.board, depth)
    seconds = time.perf_counter() - started
    signal.signal(signal.SIGINT, handler)
    if as_json:
        print_json({"leaves": leaves, "seconds": seconds})
    else:
        say(f"{leaves} leaves in {seconds:.3f} s")


@app.command
def read(file: Path, /, *, as_json: Json = False) -> None:
    """Read and check the games in a PDN file.

    Args:
        file: The file. `rlplay play FILE.pdn` replays it in the app.
    """
    from rlplay.rules.checkers.pdn import read_pdn

    games = read_pdn(file)
    if as_json:
        listed = [
            {
                "plies": game.plies,
                "final_fen": game.final and game.final.fen,
                "error": game.error,
                "tags": game.tags,
            }
            for game in games
        ]
        print_json({"games": listed})
        return
    for game in games:
        say(game.error or f"Game {game.number}: {game.summary}")
    bad = sum(game.error is not None for game in games)
    say(f"{len(games) - bad:,} read, {bad:,} with an error.")
