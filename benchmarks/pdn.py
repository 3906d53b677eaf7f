"""Opening 20,000 games of PDN, beside pydraughts."""

import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from draughts import Board, Move
from draughts.PDN import PDNReader

from rlplay.rules.checkers.game import CheckersGame
from rlplay.rules.checkers.pdn import read_pdn
from rlplay.rules.checkers.pdn_writer import format_pdn, result_of

GAMES, DIFFERENT, PEER_GAMES = 20_000, 400, 10


def random_game(seed: int) -> str:
    luck, game = random.Random(seed), CheckersGame()
    while not game.outcome:
        game.push(luck.choice(game.position.moves()))
    tags = {"Event": f"Game {seed}", "Black": "Random", "White": "Random"}
    return format_pdn(tags, game.moves, result_of(game.outcome), comments={5: "A comment."})


def main() -> None:
    games = [random_game(seed) for seed in range(DIFFERENT)]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "games.pdn"
        path.write_text("".join(games))
        read_pdn(path)  # compiles
        path.write_text("".join(games) * (GAMES // DIFFERENT))

        started = time.perf_counter()
        read = read_pdn(path)
        rows = [("read_pdn", GAMES, time.perf_counter() - started)]
        assert not any(game.error for game in read)

        started = time.perf_counter()
        command = [sys.executable, "-m", "rlplay", "checkers", "read", str(path), "--json"]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        rows.append(("rlplay checkers read --json", GAMES, time.perf_counter() - started))

    started = time.perf_counter()
    for game in PDNReader(pdn_text="".join(games[:PEER_GAMES])).games:
        board = Board("english")
        for move in game.moves:
            board.push(Move(board, pdn_move=move))
    rows.append(("pydraughts", PEER_GAMES, time.perf_counter() - started))

    print(f"{sum(game.plies for game in read):,} plies, each checked against the rules")
    for name, count, seconds in rows:
        print(f"{name:30}{count:>8,} games {seconds:7.2f} s {count / seconds:>10,.0f} games/s")


if __name__ == "__main__":
    main()
