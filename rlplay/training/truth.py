"""How far a learner is from the exact answer. The learner itself never sees any of this."""

import math
from functools import cached_property
from typing import NamedTuple

import numpy as np

from rlplay.agents.planning.bellman import evenly, q_from
from rlplay.agents.planning.exact import Solver, start_value
from rlplay.kernels.records import Flags, Floats, Ints
from rlplay.rules.games import World
from rlplay.rules.reach import reachable
from rlplay.training.tables import Tables


class Measures(NamedTuple):
    """States that no episode can reach are left out. At γ = 1 a value can be ±∞."""

    error: float  # root mean square, against Q*; for a passive learner, against its policy's V
    wrong: Flags  # [states]: where some greedy action is not optimal
    greedy_value: float  # at the start, with ties broken at random; or the fixed policy's value
    optimal_value: float
    random_value: float
    score: float | None  # 0 is as good as random and 1 is optimal; None if there is no optimum
    regret: float


class Truth:
    """The exact answers for one world and one γ, each worked out when it is first needed."""

    def __init__(self, world: World, gamma: float) -> None:
        self.world, self.gamma = world, gamma
        self._solver = Solver(world.mdp)
        self._evaluated: tuple[Floats, Floats] | None = None

    @cached_property
    def optimal(self) -> Tables:
        values = self._solver.optimal_values(self.gamma)
        return Tables(self.world, q_from(self.world.mdp, values, self.gamma), values)

    @cached_property
    def optimal_value(self) -> float:
        return start_value(self.world.mdp, self.optimal.values)

    @cached_property
    def random_value(self) -> float:
        values = self._solver.policy_values(evenly(self.world.legal), self.gamma)
        return start_value(self.world.mdp, values)

    @cached_property
    def gaps(self) -> Floats:
        """V*(s) − Q*(s, a): what each action throws away. 0 where that has no finite answer."""
        q, values = self.optimal.q, self.optimal.values[:, None]
        counted = self.world.legal & ~self.optimal.greedy & np.isfinite(q) & np.isfinite(values)
        gaps: Floats = np.subtract(values, q, out=np.zeros_like(q), where=counted)
        return gaps

    @cached_property
    def _in_play(self) -> Flags:
        return reachable(self.world.mdp) & (self.world.mdp.action_counts > 0)

    def values_of(self, policy: Floats) -> Floats:
        """The exact value of each state. Asking about the same policy again costs nothing."""
        evaluated = self._evaluated
        if evaluated is None or not np.array_equal(evaluated[0], policy):
            evaluated = policy.copy(), self._solver.policy_values(policy, self.gamma)
            self._evaluated = evaluated
        return evaluated[1]

    def cost_of(self, visits: Ints) -> float:
        """The regret of having taken each action so many times."""
        return float(np.einsum("sa,sa->", visits, self.gaps)) if visits.any() else 0.0

    def error_of(self, tables: Tables) -> float:
        if (policy := tables.followed) is None:
            learned, exact = tables.q, self.optimal.q
            counted = self.world.legal & self._in_play[:, None]
        else:
            learned, exact, counted = tables.values, self.values_of(policy), self._in_play
        counted = counted & np.isfinite(exact)
        errors = learned[counted] - exact[counted]
        return math.sqrt(np.mean(errors**2)) if errors.size else math.inf

    def score_of(self, value: float) -> float | None:
        """(V − V_random) / (V* − V_random), at the start."""
        best, random = self.optimal_value, self.random_value
        if math.isinf(best):
            return None
        if math.isinf(random):
            return float(math.isfinite(value))
        if math.isclose(best, random, rel_tol=1e-9):
            return 1.0
        return min(1.0, (value - random) / (best - random))

    def measure(self, tables: Tables, regret: float) -> Measures:
        """`tables` are copies, so this can run on any thread while the learner goes on."""
        policy = evenly(tables.greedy) if tables.followed is None else tables.followed
        value = start_value(self.world.mdp, self.values_of(policy))
        wrong = self._in_play & ((policy > 0) & ~self.optimal.greedy).any(axis=1)
        exact = self.optimal_value, self.random_value
        return Measures(self.error_of(tables), wrong, value, *exact, self.score_of(value), regret)
