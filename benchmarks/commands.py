"""Every command from start to finish, on small and large inputs, with a warm compile cache."""

import random
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import rlplay
from benchmarks.harness import Figure, command, seconds

QUICK = {
    "--help": 0.3,
    "train book q-learning --steps 10000": 1.5,
    "train robomouse approx-q --steps 10000": 1.5,
    "train checkers td-lambda --steps 10000": 1.5,
    "resume book-q-learning --steps 10000": 1.5,
    "show book-q-learning": None,
    "show champion": None,
    "solve book": None,
    "checkers moves B:W21-32:B1-12": None,
    "checkers perft 9": None,
    "playoff beginner veteran champion": None,
    "compare cliff q-learning sarsa --episodes 500": None,
    "check champion": None,
    "reference": None,
}
# The first load in a process, which is the one that a user waits for.
LOAD_CHAMPION = """
import time, rlplay.api
started = time.perf_counter()
rlplay.load("champion")
print(time.perf_counter() - started)
"""


def timed(line: str, at_most: float | None = None, note: str = "") -> Figure:
    taken = seconds(lambda: command(*line.split()), repeats=3)  # the first may compile
    return Figure(f"rlplay {line}{note}", taken, "s", at_most=at_most)


def write_episodes(rows: int) -> str:
    luck, name = random.Random(0), f"{rows}-rows.csv"
    lines = ["episode,state,action,next_state,reward"]
    for episode in range(rows // 10):
        states = [*(f"s{luck.randrange(200)}" for _ in range(10)), "end"]
        lines += [
            f"{episode},{states[n]},go,{states[n + 1]},{luck.randint(-1, 1)}" for n in range(10)
        ]
    Path(name).write_text("\n".join(lines), encoding="utf-8")
    return name


def measure() -> Iterator[Figure]:
    for line, target in QUICK.items():
        yield timed(line, target)
    loaded = subprocess.run([sys.executable, "-c", LOAD_CHAMPION], capture_output=True, check=True)
    yield Figure('rlplay.load("champion")', float(loaded.stdout), "s", at_most=0.5)

    for side in (100, 316, 1000):
        yield timed(f"train maze:{side}x{side}:1 q-learning --steps 1000000 --json")
    for rows in (1_000, 10_000, 100_000):
        yield timed(f"replay {write_episodes(rows)} q-learning --json")

    sample = rlplay.save(rlplay.load("veteran"), saves="elsewhere")
    for count in (2, 30, 300):
        shutil.rmtree("saves")
        Path("saves").mkdir()
        for number in range(count):
            shutil.copy(sample, f"saves/agent-{number}.pkl")
        yield timed("list", note=f", with {count} saves")
