"""The four planners as agents, so that they are watched, saved and resumed like the rest."""

import math
from dataclasses import replace
from typing import ClassVar

import numpy as np

from rlplay.agents.learner import Learner, Loans, Panel
from rlplay.agents.loop import Progress
from rlplay.agents.planning.bellman import evenly
from rlplay.agents.planning.exact import Solver
from rlplay.agents.planning.policies import POLICY, chosen_policy
from rlplay.agents.planning.sweep_working import Working
from rlplay.agents.planning.sweeps import (
    EVALUATE,
    IMPROVE,
    MAXIMISE,
    Sweeps,
    new_sweeps,
    sweep_until,
)
from rlplay.agents.settings import GAMMA, Number, Setting, Settings
from rlplay.kernels.records import Floats
from rlplay.rules.games import Game, World
from rlplay.rules.mdp import Walk, new_walk
from rlplay.text import number

EVALUATIONS = Number(
    "evaluations",
    "The most sweeps that evaluate a policy before it is improved. Fewer do, if values settle.",
    10,
    live=True,
    low=1,
    high=1e9,
    whole=True,
)


class Planner(Learner):
    """It knows T and R, and takes no walks: one step is one sweep of every state."""

    plans = True
    watching_speed = 2
    steerable = learns_from_records = False
    first_sweep: ClassVar[int] = MAXIMISE
    writes_q: ClassVar[bool] = False  # whether its updates are written out in terms of Q
    game: World
    env: Walk
    agent: Sweeps  # type: ignore[assignment]

    def __init__(self, game: Game, settings: Settings, seed: int, loans: Loans) -> None:
        super().__init__(game, settings, seed, loans)
        self._loans = loans
        self._exact: Floats | None = None
        self.env = new_walk(self.game.mdp, self.game.step_limit, seed)
        self.agent = new_sweeps(self.game.mdp, self.first_sweep, self._first_policy())
        self.agent.now.gamma = settings["gamma"]

    @classmethod
    def declare(cls, game: Game, chosen: Settings) -> list[Setting]:
        assert isinstance(game, World)
        return [GAMMA.at(game.gamma)]

    @classmethod
    def objection(cls, game: Game) -> str | None:
        if isinstance(game, World):
            return None
        return "it sweeps through every state, and checkers has far too many"

    def _first_policy(self) -> Floats:
        if POLICY.name in self.settings:
            return chosen_policy(self.game, self.settings, self._loans)
        return np.zeros(self.game.legal.shape)

    def retune(self) -> None:
        if self.agent.now.gamma != self.settings["gamma"]:
            self.agent.now.gamma = self.settings["gamma"]
            self.world_changed()

    def world_changed(self) -> None:
        self._exact = None
        self.agent.now.settled, self.agent.now.kind = False, self.first_sweep
        self.agent.values[self.game.mdp.action_counts == 0] = 0

    def advance(self, progress: Progress, steps: int, episodes: int) -> None:
        sweep_until(self.agent, progress, steps, episodes)

    def q_table(self) -> Floats:
        return self.agent.q

    def state_values(self) -> Floats:
        return self.agent.values.copy()

    def exact_values(self) -> Floats:
        """What the sweeps are heading for."""
        return Solver(self.game.mdp).optimal_values(self.settings["gamma"])

    def _exact_if_in_doubt(self) -> Floats | None:
        """Below γ = 1, sweeps always come to the answer. At 1, those that go on long may not."""
        now = self.agent.now
        patience = 20 + 4 * math.isqrt(len(self.agent.values))
        if now.gamma < 1 or (now.sweeps < patience and not now.settled):
            return None
        if self._exact is None:
            self._exact = self.exact_values()
        return self._exact

    def _unbounded(self) -> int:
        exact = self._exact_if_in_doubt()
        return 0 if exact is None else int(np.isinf(exact).sum())

    def finished(self) -> bool:
        return bool(self.agent.now.settled or self._unbounded())

    def status(self) -> str:
        now, last = self.agent.now, self.agent.latest_sweep()
        if count := self._unbounded():
            return f"values are unbounded in {count:,} of the states: set γ below 1"
        if now.settled:
            exact = self._exact_if_in_doubt()
            if exact is not None and not np.allclose(self.agent.values, exact, 1e-6, 1e-6):
                return "settled on wrong values, held up by a loop that pays 0: set γ below 1"
            return f"settled after {now.sweeps:,} sweeps"
        if not now.sweeps:
            return "every value starts at 0"
        if last.kind == IMPROVE:
            return f"sweep {now.sweeps:,}: better actions in {last.changed:,} of the states"
        return f"sweep {now.sweeps:,}: the largest change was {number(last.largest_change)}"

    def explain(self, most: int = 8) -> list[str]:
        return Working(self.game, self.agent, self.writes_q).lines(most)

    def panels(self, state: int | None = None) -> list[Panel]:
        working = Working(self.game, self.agent, self.writes_q)
        return [working.sweeps_panel(), working.backup_panel(state)]


class ValueIteration(Planner):
    name = "value-iteration"
    about = "Knows the world, and sweeps it: after k sweeps, V is the best that k steps can earn."


class QValueIteration(Planner):
    name = "q-value-iteration"
    about = "Value iteration on Q(s, a): what Q-learning does by sampling, done exactly."
    writes_q = True


class PolicyEvaluation(Planner):
    name = "policy-evaluation"
    about = "Knows the world, and sweeps it to find what each state is worth under a fixed policy."
    first_sweep = EVALUATE

    @classmethod
    def declare(cls, game: Game, chosen: Settings) -> list[Setting]:
        return [*super().declare(game, chosen), POLICY]

    def world_changed(self) -> None:
        super().world_changed()
        self.agent.policy[:] = self._first_policy()

    def fixed_policy(self) -> Floats:
        return self.agent.policy

    def exact_values(self) -> Floats:
        return Solver(self.game.mdp).policy_values(self.agent.policy, self.settings["gamma"])


class PolicyIteration(Planner):
    name = "policy-iteration"
    about = "Knows the world. Evaluates a policy, makes it greedy, and repeats until it holds."
    improves_policy = True
    first_sweep = EVALUATE

    @classmethod
    def declare(cls, game: Game, chosen: Settings) -> list[Setting]:
        first = replace(POLICY, help="The policy to start from.")
        return [*super().declare(game, chosen), first, EVALUATIONS]

    def retune(self) -> None:
        super().retune()
        self.agent.routine.evaluations = self.settings["evaluations"]
        # At γ = 1, waiting a step ties with going on to a loss, though waiting for ever is better.
        safe = Solver(self.game.mdp).safe_states() if self.settings["gamma"] == 1 else False
        self.agent.floor[:] = np.where(safe, 0.0, -np.inf)

    def world_changed(self) -> None:
        super().world_changed()
        kept = (self.agent.policy > 0) & self.game.legal
        self.agent.policy[:] = evenly(kept | (self.game.legal & ~kept.any(axis=1, keepdims=True)))

    def fixed_policy(self) -> Floats:
        """The policy being evaluated, which only an improvement changes."""
        return self.agent.policy
