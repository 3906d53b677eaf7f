"""Playing checkers in the real app: opening it, keys while the agent thinks, and advice."""

import statistics
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import Figure, command
from benchmarks.pdn import DIFFERENT, GAMES, random_game
from benchmarks.terminal import Terminal

SAVE = "rival"


def measure() -> Iterator[Figure]:
    command("train", "checkers", "td-lambda", "--steps", 500_000, "--seed", 1, "--save", SAVE)
    as_white = "play", SAVE, "--colour", "white"
    with Terminal(*as_white, RLPLAY_CACHE="empty-cache") as terminal:
        cold = terminal.seconds_until("Your move")
        yield Figure("its first move, from a cold cache", cold, "s", at_most=15)
    with Terminal(*as_white, "--level", "expert") as terminal:
        terminal.wait_for("Your move")  # compiles
    with Terminal("play", SAVE, "--level", "master", "--fen", "B:W21-32:B1-9") as terminal:
        yield Figure("the board", terminal.seconds_until("Your move"), "s", at_most=1)
        yield Figure("its first values", terminal.seconds_until("expects"), "s")
        yield Figure("the first hint", terminal.seconds_until("would play", after="i"), "s")
        terminal.seconds_until("thinking", after="9-14\r")
        waits = []
        for _ in range(8):
            waits.append(terminal.seconds_until("Your move: 1", after="1"))
            terminal.seconds_until("thinking", after="\x7f")
        yield Figure("a key while it thinks", 1000 * statistics.median(waits), "ms", at_most=50)

    games = "".join(random_game(seed) for seed in range(DIFFERENT))
    Path("many.pdn").write_text(games * (GAMES // DIFFERENT), "utf-8")
    command("checkers", "read", "many.pdn")  # compiles
    with Terminal("play", "many.pdn") as terminal:
        yield Figure("listing 20,000 games", terminal.seconds_until("20,000 games"), "s", at_most=5)
        terminal.seconds_until("expects", after="\r")
        yield Figure("reviewing a game", terminal.seconds_until("Better was", after="a"), "s")
