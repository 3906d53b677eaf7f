"""Every agent on every kind of game, through Python; and memory over a long run."""

from collections.abc import Iterator

import psutil

import rlplay
from benchmarks.harness import Figure, command_json
from rlplay.agents.registry import AGENTS

GAMES = (
    "book",
    "random-walk",
    "maze:100x100:7",
    "maze:1000x1000:7",
    "checkers-endgame",
    "checkers",
)
SECONDS = 0.3


def measure() -> Iterator[Figure]:
    for name in GAMES:
        game = rlplay.load_game(name)
        for agent, learner in AGENTS.items():
            if not learner.objection(game):
                run = rlplay.new_run(game, agent, seed=1)
                spent = run.train(seconds=SECONDS)
                unit = "sweeps/s" if learner.plans else "steps/s"
                yield Figure(f"{agent} on {name}", run.steps / spent, unit)

    for name in ("robomouse", "checkers"):
        run = rlplay.train(name, "td-lambda", seconds=2, seed=1)
        shell = command_json("train", name, "td-lambda", "--seconds", 2, "--seed", 1, "--no-save")
        yield Figure(f"td-lambda on {name}: command / Python", shell["steps"] / run.steps, "times")
        before = psutil.Process().memory_info().rss
        run.train(steps=9 * run.steps)
        growth = (psutil.Process().memory_info().rss - before) / 1e6
        yield Figure("  memory gained in ten times the steps", growth, "MB", at_most=20)
