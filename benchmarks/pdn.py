"""Opening 20,000 games of PDN beside pydraughts, and refusing files that are past the limits."""

import random
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from draughts import Board, Move
from draughts.PDN import PDNReader

from benchmarks.harness import Figure, command, seconds
from rlplay.errors import RlplayError
from rlplay.rules.checkers.game import CheckersGame
from rlplay.rules.checkers.pdn import MAX_BYTES, MAX_GAMES, read_pdn
from rlplay.rules.checkers.pdn_writer import format_pdn, result_of

GAMES, DIFFERENT, PEER_GAMES = 20_000, 400, 5
FILE = Path("games.pdn")


def random_game(seed: int) -> str:
    luck, game = random.Random(seed), CheckersGame()
    while not game.outcome:
        game.push(luck.choice(game.position.moves()))
    tags = {"Event": f"Game {seed}", "Black": "Random", "White": "Random"}
    return format_pdn(tags, game.moves, result_of(game.outcome), comments={5: "A comment."})


def read_with_pydraughts(text: str) -> None:
    for game in PDNReader(pdn_text=text).games:
        board = Board("english")
        for move in game.moves:
            board.push(Move(board, pdn_move=move))


def read_all() -> None:
    games = read_pdn(FILE)
    assert not any(game.error for game in games)


def be_refused() -> None:
    with suppress(RlplayError):
        read_pdn(FILE)
        raise AssertionError("the file was not refused")


def measure() -> Iterator[Figure]:
    games = [random_game(seed) for seed in range(DIFFERENT)]
    FILE.write_text("".join(games), "utf-8")
    read_all()  # compiles
    FILE.write_text("".join(games) * (GAMES // DIFFERENT), "utf-8")
    ours = seconds(read_all)
    yield Figure("read_pdn, 20,000 games", ours, "s", at_most=5)
    whole = seconds(lambda: command("checkers", "read", FILE, "--json"))
    yield Figure("rlplay checkers read --json, 20,000 games", whole, "s", at_most=5)
    theirs = seconds(lambda: read_with_pydraughts("".join(games[:PEER_GAMES])))
    yield Figure("pydraughts", PEER_GAMES / theirs, "games/s")
    yield Figure("read_pdn against pydraughts", GAMES / ours / (PEER_GAMES / theirs), "x", 2)

    for name, text in {
        "too many bytes": " " * (MAX_BYTES + 1),
        "too many tagged games": '[Event "?"]\n[FEN "B:W21:B1"]\n*\n' * (MAX_GAMES + 1),
        "too many bare games": "1. 11-15 22-18 *\n" * (MAX_GAMES + 1),
    }.items():
        FILE.write_text(text, "utf-8")
        yield Figure(f"refusing {name}", seconds(be_refused), "s", at_most=1)
