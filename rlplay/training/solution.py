"""Planning in a known world, from start to finish: what `rlplay solve` gives."""

import time
from dataclasses import dataclass

import numpy as np

from rlplay.agents.learner import Loans
from rlplay.agents.planning.bellman import best_of, q_from
from rlplay.agents.planning.exact import Solver, start_value
from rlplay.agents.planning.planners import (
    Planner,
    PolicyEvaluation,
    PolicyIteration,
    QValueIteration,
    ValueIteration,
)
from rlplay.agents.planning.policies import chosen_policy
from rlplay.agents.settings import Settings
from rlplay.errors import RlplayError, unknown
from rlplay.kernels.records import Flags
from rlplay.rules.game_files import parse_game
from rlplay.rules.games import World
from rlplay.training.run import Run
from rlplay.training.tables import Tables

METHODS: dict[str, type[Planner]] = {
    "value": ValueIteration,
    "q-value": QValueIteration,
    "policy": PolicyIteration,
    "evaluate": PolicyEvaluation,
}
MOST_SWEEPS = 10**7


@dataclass(frozen=True, kw_only=True)
class Solution(Tables):
    gamma: float
    seconds: float  # spent planning, without compiling

    @property
    def start_value(self) -> float:
        """The mean value of where episodes begin."""
        return start_value(self.world.mdp, self.values)

    @property
    def unbounded(self) -> Flags:
        """[states]: where rewards add up without end, which can happen only at γ = 1."""
        return np.isinf(self.values)

    @property
    def warning(self) -> str:
        """Why some values are unbounded, if any are."""
        causes = {
            np.inf: "a loop gathers reward for ever",
            -np.inf: "the episode may never end, and rewards go on coming without a gain",
        }
        found = [
            f"from {self._some_of(self.values == infinity)}, {cause}"
            for infinity, cause in causes.items()
            if (self.values == infinity).any()
        ]
        advice = "Set gamma below 1 for finite values."
        return f"Values are unbounded at γ = 1: {'; '.join(found)}. {advice}" if found else ""

    def _some_of(self, marked: Flags) -> str:
        first, others = int(marked.argmax()), int(marked.sum()) - 1
        return self.world.layout.state_name(first) + f" and {others:,} more" * bool(others)


def find_method(name: str) -> type[Planner]:
    """By its short name, or by the name that it has as an agent."""
    planners = METHODS | {planner.name: planner for planner in METHODS.values()}
    if name.lower() not in planners:
        raise unknown("method", name, METHODS)
    return planners[name.lower()]


def solve_by_sweeps(run: Run, sweeps: int) -> Solution:
    if not 0 <= sweeps <= MOST_SWEEPS:
        raise RlplayError(f"The sweeps must be from 0 to {MOST_SWEEPS:,}, not {sweeps}.")
    seconds = run.train(steps=sweeps)
    tables, gamma = run.tables, run.settings["gamma"]
    parts = tables.world, tables.q, tables.values, tables.followed
    return Solution(*parts, gamma=gamma, seconds=seconds)


def solve_exactly(
    world: World, planner: type[Planner], settings: Settings, loans: Loans
) -> Solution:
    """Where `planner`'s sweeps are heading, found by a quicker way."""
    gamma, mdp = settings["gamma"], world.mdp
    _warm_up(planner)
    started, solver = time.perf_counter(), Solver(mdp)
    policy = chosen_policy(world, settings, loans) if planner is PolicyEvaluation else None
    values = solver.optimal_values(gamma) if policy is None else solver.policy_values(policy, gamma)
    q = q_from(mdp, values, gamma)
    if policy is None:  # so that V is max Q to the last digit
        np.copyto(values, best_of(q, world.legal), where=np.isfinite(values) & world.legal[:, 0])
    seconds = time.perf_counter() - started
    return Solution(world, q, values, policy, gamma=gamma, seconds=seconds)


def _warm_up(planner: type[Planner]) -> None:
    """Compile, or load from the cache, by solving a world of two cells."""
    world = parse_game('kind = "grid"\nmap = "S 1"', "")
    assert isinstance(world, World)
    solver = Solver(world.mdp)
    solver.optimal_values(0.5)
    if planner is PolicyEvaluation:
        solver.policy_values(world.legal / 4, 0.5)
