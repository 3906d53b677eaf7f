"""What is compared, and the work of one contender on one seed."""

import itertools
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np

from rlplay.agents.learner import Learner, Loans
from rlplay.agents.own.loading import use_code
from rlplay.agents.registry import AGENTS, find_agent
from rlplay.agents.settings import PRESET, Settings, tidy_names
from rlplay.errors import RlplayError, unknown
from rlplay.kernels.records import Floats, columns
from rlplay.rules.games import Game, World
from rlplay.training.run import DivergedError, Run
from rlplay.training.strength import Ladder

MAX_CONTENDERS, MAX_RUNS = 64, 20_000
Unit = Literal["steps", "episodes"]
IN_A_WORLD = {
    "return": "return per episode, discounted by γ",
    "error": "error against the exact values (RMS)",
    "regret": "regret so far",
}
IN_CHECKERS = {
    "random": "score against random play",
    "material-2": "score against a depth-2 material search",
}


class Contender(NamedTuple):
    label: str
    agent: str
    settings: Settings
    loans: Loans
    code: Path | None  # the user's file, which a worker in another process has yet to run


class Trial(NamedTuple):
    """One run. From where it diverged, its measures are NaN."""

    measures: Floats  # [measures, marks]
    score: float  # at the end: 0 is as good as random and 1 is optimal; NaN if there is none
    diverged: bool


@dataclass
class Study:
    game: Game
    contenders: list[Contender]
    seeds: range
    unit: Unit
    marks: list[int]  # the totals of steps or episodes at which each run is measured
    abandoned: bool = False

    def __post_init__(self) -> None:
        if not self.contenders:
            raise RlplayError("Name at least one agent to compare.")
        most = MAX_RUNS // len(self.contenders)
        if not 1 <= self.seeds.stop - self.seeds.start <= most:
            raise RlplayError(f"The seeds must number from 1 to {most:,}.")

    @property
    def measures(self) -> dict[str, str]:
        return IN_A_WORLD if isinstance(self.game, World) else IN_CHECKERS

    def try_out(self, job: tuple[int, int]) -> Trial:
        """Train a contender, given by its place, on a seed."""
        contender, seed = self.contenders[job[0]], job[1]
        if contender.code and contender.agent.lower() not in AGENTS:
            use_code(contender.code)
        run = Run(self.game, find_agent(contender.agent), contender.settings, seed, contender.loans)
        run.ladder = None  # it would measure at other steps than the marks
        readings = _world_readings(run) if isinstance(self.game, World) else _checkers_readings(run)
        measures = np.full((len(self.measures), len(self.marks)), np.nan)
        try:
            for place, mark in enumerate(self.marks):
                self._advance(run, mark)
                measures[:, place] = next(readings)
        except DivergedError:
            return Trial(measures, math.nan, True)
        score = run.measure().score if isinstance(self.game, World) else None
        return Trial(measures, math.nan if score is None else score, False)

    def _advance(self, run: Run, mark: int) -> None:
        while (left := mark - getattr(run, self.unit)) > 0:
            if self.abandoned:
                raise RlplayError("The comparison was stopped.")
            run.advance_briefly(**{self.unit: left})


def _world_readings(run: Run) -> Iterator[tuple[float, ...]]:
    """The return is the mean of the episodes that have ended since the last reading.

    Until the first one ends, it is what that one has earned so far.
    """
    earned, episodes, mean = 0.0, 0, 0.0
    while True:
        if not run.episodes:
            mean = float(run.progress.episode.discounted)
        elif run.episodes > episodes:
            total = float(columns(run.progress.curve)["discounted"].sum())
            mean = (total - earned) / (run.episodes - episodes)
            earned, episodes = total, run.episodes
        yield mean, run.truth.error_of(run.tables), run.regret


def _checkers_readings(run: Run) -> Iterator[tuple[float, ...]]:
    assert not isinstance(run.game, World)
    ladder = Ladder(run.game)
    while True:
        ladder.measure(run.learner.judge(), run.steps)
        yield tuple(ladder.measurements[-1].scores[rung] for rung in IN_CHECKERS)


def marks_for(game: Game, steps: int | None, episodes: int | None) -> tuple[Unit, list[int]]:
    """Evenly spaced. With no limit given, it is long enough to try each action many times."""
    if steps is not None and episodes is not None:
        raise RlplayError("Compare over steps or over episodes, not both.")
    unit: Unit = "steps" if episodes is None else "episodes"
    total = steps if episodes is None else episodes
    if total is None:
        pairs = int(game.legal.sum()) if isinstance(game, World) else 1000
        total = int(float(f"{min(max(200 * pairs, 2000), 2_000_000):.0e}"))
    if not 1 <= total <= 10**15:
        raise RlplayError(f"The {unit} must be from 1 to 10^15, not {total}.")
    count = min(total, 100 if isinstance(game, World) else 10)
    return unit, [total * (place + 1) // count for place in range(count)]


def variations(
    game: Game, agents: Sequence[tuple[type[Learner], Mapping[str, Any]]], common: Mapping[str, Any]
) -> list[tuple[str, type[Learner], Settings]]:
    """A label and settings for each agent, with each combination of the values listed.

    A `common` setting goes to those agents that have it.
    """
    common, found = tidy_names(common), {}
    declared = {PRESET.name}
    for learner, own in agents:
        given = {name: _listed(values) for name, values in (common | tidy_names(own)).items()}
        if math.prod(map(len, given.values())) > MAX_CONTENDERS:
            raise RlplayError(f"At most {MAX_CONTENDERS} contenders can be compared at once.")
        for values in itertools.product(*given.values()):
            chosen = dict(zip(given, values, strict=True))
            names = {PRESET.name}
            if not learner.objection(game):
                names |= {setting.name for setting in learner.declare(game, chosen)}
                declared |= names
            else:
                declared |= common.keys()  # its own refusal will say more
            chosen = {k: v for k, v in chosen.items() if k in names or k in tidy_names(own)}
            telling = [k for k in chosen if len(given[k]) > 1 or k in tidy_names(own)]
            label = " ".join([learner.name, *(f"{name}={chosen[name]}" for name in telling)])
            found[label] = label, learner, chosen
    if strays := [name for name in common if name not in declared]:
        raise unknown("setting", strays[0], sorted(declared))
    if len(found) > MAX_CONTENDERS:
        raise RlplayError(f"At most {MAX_CONTENDERS} contenders can be compared at once.")
    return list(found.values())


def _listed(values: Any) -> list[Any]:
    if isinstance(values, str):
        return [value.strip() for value in values.split(",") if value.strip()] or [values]
    return list(np.ravel(values).tolist()) or [values]
