"""What every benchmark shares: a figure with its target, a clock, and the real command."""

import json
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

RLPLAY = [sys.executable, "-m", "rlplay"]


@dataclass(frozen=True)
class Figure:
    name: str
    value: float
    unit: str
    at_least: float | None = None
    at_most: float | None = None

    @property
    def missed(self) -> bool:
        too_low = self.at_least is not None and self.value < self.at_least
        return too_low or (self.at_most is not None and self.value > self.at_most)

    def __str__(self) -> str:
        target = ""
        if self.at_least is not None:
            target = f"target ≥ {self.at_least:g}"
        if self.at_most is not None:
            target = f"target ≤ {self.at_most:g}"
        value = f"{self.value:,.0f}" if abs(self.value) >= 1000 else f"{self.value:.3g}"
        line = f"{self.name:60}{value:>12} {self.unit:10}{target}{'  MISSED' * self.missed}"
        return line.rstrip()


def seconds(job: Callable[[], object], repeats: int = 1) -> float:
    """The least time that `job` takes, which is the one least disturbed by other programs."""
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        job()
        times.append(time.perf_counter() - started)
    return min(times)


def command(*words: object) -> str:
    """What `rlplay WORDS` prints. Benchmarks run in an empty folder, so it may write there."""
    line = [*RLPLAY, *map(str, words)]
    done = subprocess.run(line, capture_output=True, encoding="utf-8", check=False)
    if done.returncode:
        raise RuntimeError(f"rlplay {' '.join(line[len(RLPLAY) :])} failed: {done.stderr}")
    return done.stdout


def command_json(*words: object) -> Any:
    return json.loads(command(*words, "--json"))
