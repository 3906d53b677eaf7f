"""What a lesson is made of, and how its result is measured."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from rlplay.agents.registry import AGENTS
from rlplay.agents.settings import Settings
from rlplay.training.published.check import built_in_world
from rlplay.training.run import FOREVER, Run


class Side(NamedTuple):
    label: str
    agent: str
    settings: Settings


class Gauge(NamedTuple):
    name: str
    read: Callable[[Run], float]
    style: str = ",.0f"


class Result(NamedTuple):
    steps: int  # where the runs stop
    outcome: int  # the option that came true
    figures: list[str]


@dataclass(frozen=True, kw_only=True)
class Lesson:
    name: str
    title: str
    idea: str
    question: str
    options: tuple[str, ...]
    answer: int  # the option that nearly always comes true
    moral: str

    game: str
    sides: tuple[Side, ...]
    steps: int = FOREVER  # it ends after these, or else with the first episode
    speed: int  # steps a second
    seed: int = 1  # the luck that it opens with
    page: str  # the title of the curve or pane that shows it best
    gauges: tuple[Gauge, ...]
    outcome: Callable[..., int]  # from each gauge's reading of each side, the option that came true

    def runs(self, seed: int) -> list[Run]:
        world = built_in_world(self.game)
        return [Run(world, AGENTS[side.agent], side.settings, seed) for side in self.sides]

    def result(self, seed: int) -> Result:
        """What `runs(seed)` will come to: a seed always goes the same way."""
        runs = self.runs(seed)
        runs[0].advance(self.steps, episodes=1 if self.steps == FOREVER else FOREVER)
        for run in runs[1:]:
            run.advance(runs[0].steps)
        readings = [[gauge.read(run) for run in runs] for gauge in self.gauges]
        figures = list(map(self._written, self.gauges, readings))
        return Result(runs[0].steps, self.outcome(*(x for row in readings for x in row)), figures)

    def _written(self, gauge: Gauge, readings: list[float]) -> str:
        numbers = [format(reading, gauge.style).replace("-", "−") for reading in readings]
        if len(numbers) > 1:
            numbers = [f"{side.label} {n}" for side, n in zip(self.sides, numbers, strict=True)]
        return f"{gauge.name}: {', '.join(numbers)}."
