"""A round robin of 32 saved checkers agents through `rlplay playoff`, and users' own agents."""

from collections.abc import Iterator

import rlplay
from benchmarks.harness import Figure, command, command_json, seconds

SAVES = 32


def train_a_class(folder: str = "class") -> None:
    """Pattern agents, the largest and slowest kind, each trained a little longer than the last."""
    run = rlplay.new_run("checkers", "td-lambda", seed=1)
    for number in range(SAVES):
        run.train(steps=100_000)
        rlplay.save(run, f"student-{number:02}", saves=folder)


def round_robin(games: int, *options: object) -> float:
    """The whole command: starting, loading, playing, rating and writing the reports."""

    def hold() -> None:
        result = command_json("playoff", "class", "--games", games, "--seed", 1, *options)
        assert result["games"] == SAVES * (SAVES - 1) // 2 * games

    return seconds(hold)


def own_agents() -> Iterator[Figure]:
    command("new", "agent")
    command("new", "features")
    for game in ("book", "checkers"):
        for agent in ("my_agent.py", "approx-q:my_features.py"):
            result = command_json("train", game, agent, "--seconds", 1, "--seed", 1)
            yield Figure(f"{agent} on {game}", result["steps"] / result["seconds"], "steps/s")


def measure() -> Iterator[Figure]:
    yield from own_agents()
    train_a_class()
    command_json("playoff", "random", "material-1", "--games", 2)  # compiles
    yield Figure("9,920 games, no look-ahead", round_robin(20, "--workers", 2), "s", at_most=10)
    deep = round_robin(20, "--depth", 6, "--workers", 2)
    yield Figure("9,920 games at depth 6", deep, "s", at_most=240)
    one, two = (round_robin(4, "--depth", 6, "--workers", count) for count in (1, 2))
    yield Figure("two cores against one, 1,984 games at depth 6", one / two, "x", at_least=1.7)
