"""The exact answers: the best values in a world, and the values of any policy.

This is modified policy iteration with Gauss–Seidel sweeps that run outwards from the best reward.
Step limits are ignored. At γ = 1 a value can be infinite: +∞ where reward can be gathered for ever,
and −∞ where nothing can stop the rewards coming without a gain.
"""

import math
from functools import cached_property
from itertools import count

import numpy as np

from rlplay.agents.planning.bellman import q_from
from rlplay.agents.planning.chain import (
    PRECISION,
    Chain,
    has_moved,
    link,
    new_chain,
    relax,
    solve_directly,
)
from rlplay.kernels import Kernel
from rlplay.kernels.records import Flags, Floats, Ints32
from rlplay.rules.mdp import Mdp
from rlplay.rules.reach import NEVER, Ways, ways_back

_SWEEPS_A_ROUND = 20
_SLOW_GAMMA = 0.995  # above this, sweeps alone can take too long
_LONGEST_WALK = 1e10  # steps; stands in for 1 / (1 − γ) at γ = 1


class Solver:
    """Answers for one world. Policies are [states, max_actions] probabilities."""

    def __init__(self, mdp: Mdp) -> None:
        self.mdp = mdp
        self._ends = mdp.action_counts == 0
        self._legal = np.arange(mdp.max_actions) < mdp.action_counts[:, None]

    def optimal_values(self, gamma: float) -> Floats:
        """V*(s) = max over a of Q*(s, a)"""
        gamma = float(gamma)
        rewards = q_from(self.mdp, np.zeros(len(self._ends)), 0)
        safe = self._can_avoid_loss(rewards)
        floor = np.where(safe, 0.0, rewards.min() / max(1 - gamma, 1 / _LONGEST_WALK))
        if gamma < 1:
            return self._climb(floor, gamma)
        doomed = ~self._can_surely_reach(safe)
        values = self._climb(np.where(doomed, -np.inf, floor), gamma)
        if doomed.any() and rewards.max() > 0:
            # If it could stop whenever it liked, only a rewarding loop would be worth +∞.
            values[self._climb(np.zeros_like(floor), gamma) == np.inf] = np.inf
        return values

    def policy_values(self, policy: Floats, gamma: float) -> Floats:
        """V(s) = Σ π(a | s) · Q(s, a)"""
        values, chain = np.zeros(len(self._ends)), new_chain(self.mdp, self._order)
        link(chain, self.mdp, np.ascontiguousarray(policy, float), float(gamma), values)
        if gamma > _SLOW_GAMMA:
            return solve_directly(chain, gamma)
        relax(chain, values, math.ceil(math.log(PRECISION / 100, max(gamma, 0.1))))
        return values

    def one_of(self, actions: Flags) -> Ints32:
        """For each state, the marked action likeliest to bring the end nearer.

        At γ = 1, walking into a wall can tie for best; a policy that chose it would never finish.
        """
        distance = self._ways_back.spread(self._ends, actions).distance
        chosen: Ints32 = actions.argmax(axis=1).astype(np.int32)
        _head_for_the_end(self.mdp, actions, distance, chosen)
        return chosen

    def _climb(self, values: Floats, gamma: float) -> Floats:
        """Raise `values`, which must start no higher than the best, until they are the best."""
        policy, chain = np.zeros(self._legal.shape), new_chain(self.mdp, self._order)
        for rounds in count(1):
            if not _improve(self.mdp, chain, policy, gamma, values):
                break
            link(chain, self.mdp, policy, gamma, values)
            relax(chain, values, _SWEEPS_A_ROUND)
            if gamma > _SLOW_GAMMA and rounds % self._rounds_between_solves == 0:
                np.fmax(values, solve_directly(chain, gamma), out=values)
        return values

    @property
    def _rounds_between_solves(self) -> int:
        return 10 + math.isqrt(len(self._ends)) // 10

    @cached_property
    def _ways_back(self) -> Ways:
        return ways_back(self.mdp)

    @cached_property
    def _order(self) -> Ints32:
        """Every state, nearest first to the best way to finish, or else to the best reward."""
        mdp = self.mdp
        prizes = self._ends[mdp.next_state]
        prizes |= not prizes.any()
        prizes &= mdp.reward == mdp.reward.max(where=prizes, initial=-np.inf)
        pairs = np.searchsorted(mdp.first_outcome, np.flatnonzero(prizes).astype(np.int32), "right")
        seeds = np.zeros_like(self._ends)
        seeds[(pairs - 1) // mdp.max_actions] = True
        near, distance = self._ways_back.spread(seeds)
        return np.concatenate([np.flatnonzero(distance == NEVER).astype(np.int32), near])

    def _can_avoid_loss(self, rewards: Floats) -> Flags:
        """The states from which some policy never expects to lose, and so is worth 0 or more."""
        harmless = self._legal & (rewards >= 0)
        losing = ~self._ends & ~harmless.any(axis=1)
        safe: Flags = self._ways_back.spread(losing, harmless, every=True).distance == NEVER
        return safe

    def _can_surely_reach(self, targets: Flags) -> Flags:
        usable = self._legal
        while True:
            lost = self._ways_back.spread(targets, usable).distance == NEVER
            lost = self._ways_back.spread(lost, usable, every=True).distance != NEVER
            risky = usable & (q_from(self.mdp, np.where(lost, np.inf, 0), 1) == np.inf)
            if not risky.any():
                sure: Flags = ~lost
                return sure
            usable = usable & ~risky


@Kernel
def _improve(mdp: Mdp, chain: Chain, policy: Floats, gamma: float, values: Floats) -> bool:
    """One sweep of V(s) ← max Q(s, a). A tie keeps the old action, so no idle loop can form."""
    moved = False
    for state in chain.order:
        best, best_action, noise, held = -np.inf, 0, 0.0, values[state]
        for action in range(mdp.action_counts[state]):
            pair = state * mdp.max_actions + action
            total = size = leaving = 0.0
            for outcome in range(mdp.first_outcome[pair], mdp.first_outcome[pair + 1]):
                chance, there = mdp.probability[outcome], mdp.next_state[outcome]
                away = chance if there != state else 0.0
                future = away * gamma * values[there] if away else 0.0
                total += chance * mdp.reward[outcome] + future
                size += abs(future)
                leaving += away
            stays = 1 / (1 - gamma + gamma * leaving)  # it tries again for as long as it stays put
            total *= stays
            if policy[state, action] and total > held:
                held = total
            if total > best:
                best, best_action, noise = total, action, PRECISION * size * stays
        # Terms that cancel leave rounding errors, which must not pass for progress.
        if best > values[state] and has_moved(values[state], best, noise):
            moved = True
            if has_moved(held, best, noise):
                for action in range(mdp.max_actions):
                    policy[state, action] = action == best_action
            values[state] = best
    return moved


@Kernel
def _head_for_the_end(mdp: Mdp, actions: Flags, distance: Ints32, chosen: Ints32) -> None:
    for state in range(len(chosen)):
        best = 0.0
        for action in range(mdp.action_counts[state]):
            pair, nearing = state * mdp.max_actions + action, 0.0
            for outcome in range(mdp.first_outcome[pair], mdp.first_outcome[pair + 1]):
                if NEVER < distance[mdp.next_state[outcome]] < distance[state]:
                    nearing += mdp.probability[outcome]
            if actions[state, action] and nearing > best:
                best, chosen[state] = nearing, action


def start_value(mdp: Mdp, values: Floats) -> float:
    """The mean of `values` over where episodes begin."""
    starts = values[mdp.start_states]
    if np.isinf(starts).any():
        return float(starts[np.isinf(starts)].min())
    return float(starts @ np.diff(mdp.start_cumulative, prepend=0))
