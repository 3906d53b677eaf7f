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
    Ranking,
    Span,
    chain_of,
    has_moved,
    new_chain,
    options_of,
    relax,
    right_side,
    solve_directly,
)
from rlplay.kernels import Kernel
from rlplay.kernels.records import Flags, Floats, Ints32
from rlplay.rules.mdp import Mdp
from rlplay.rules.reach import NEVER, Ways, ways_back

_STOP = -1  # in place of a chosen action: settle for the floor
_FEWEST_SWEEPS, _MOST_SWEEPS = 10, 50  # a round; more, once the policy has had time to form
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
        rewards = self._rewards()
        safe = self.safe_states()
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
        chain = chain_of(self.mdp, self._ranking, np.ascontiguousarray(policy, float), float(gamma))
        if gamma > _SLOW_GAMMA:
            return solve_directly(chain, gamma)[self._ranking.ranks]
        values = np.zeros(len(self._ends))
        enough = math.ceil(math.log(PRECISION / 100, max(gamma, 0.1)))
        relax(chain, values, (0, len(values)), enough, False)
        return values[self._ranking.ranks]

    def one_of(self, actions: Flags, values: Floats) -> Ints32:
        """For each state, the marked action likeliest to bring the end nearer.

        At γ = 1, walking into a wall can tie for best; a policy that chose it would never finish.
        Where no end can be reached, a state with nothing more to earn stands in for one.
        """
        chosen: Ints32 = actions.argmax(axis=1).astype(np.int32)
        distance = self._ways_back.spread(self._ends, actions).distance
        if (spent := (distance == NEVER) & (values == 0)).any():
            distance = self._ways_back.spread(self._ends | spent, actions).distance
        _head_for_the_end(self.mdp, actions, distance, chosen)
        return chosen

    def _climb(self, floor: Floats, gamma: float) -> Floats:
        """Raise values from a `floor`, which must be no higher than the best, to the best."""
        values, chosen = floor[self._ranking.states], np.full(len(floor), _STOP, np.int32)
        options = options_of(self.mdp, self._ranking, gamma)
        chain = new_chain(len(floor), len(options.weight))
        margin = 8 * math.isqrt(len(values))  # some rows of a grid
        for rounds in count(1):
            # A detour round a danger runs against the ranking, so some sweeps go backwards.
            low, high = _improve(options, chosen, values, rounds % 2 == 0)
            if low >= high:
                break
            span = max(0, low - margin), min(len(values), high + margin)
            _follow(chain, options, chosen, values, span)
            relax(chain, values, span, 1, True)
            relax(chain, values, span, min(max(_FEWEST_SWEEPS, rounds), _MOST_SWEEPS), False)
            if gamma > _SLOW_GAMMA and rounds % self._rounds_between_solves == 0:
                _follow(chain, options, chosen, values, (0, len(values)))
                np.fmax(values, solve_directly(chain, gamma), out=values)
        return values[self._ranking.ranks]

    @property
    def _rounds_between_solves(self) -> int:
        return 20 + math.isqrt(len(self._ends)) // 5

    @cached_property
    def _ways_back(self) -> Ways:
        return ways_back(self.mdp)

    @cached_property
    def _ranking(self) -> Ranking:
        """Every state, nearest first to the best way to finish, or else to the best reward."""
        mdp = self.mdp
        prizes = self._ends[mdp.next_state]
        prizes |= not prizes.any()
        prizes &= mdp.reward == mdp.reward.max(where=prizes, initial=-np.inf)
        pairs = np.searchsorted(mdp.first_outcome, np.flatnonzero(prizes).astype(np.int32), "right")
        seeds = np.zeros_like(self._ends)
        seeds[(pairs - 1) // mdp.max_actions] = True
        near, distance = self._ways_back.spread(seeds)
        states = np.concatenate([np.flatnonzero(distance == NEVER).astype(np.int32), near])
        ranks = np.empty_like(states)
        ranks[states] = np.arange(len(states))
        return Ranking(states, ranks)

    def _rewards(self) -> Floats:
        return q_from(self.mdp, np.zeros(len(self._ends)), 0)

    def safe_states(self) -> Flags:
        """The states from which some policy never expects to lose, and so is worth 0 or more."""
        harmless = self._legal & (self._rewards() >= 0)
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
def _improve(options: Chain, chosen: Ints32, values: Floats, backwards: bool) -> Span:
    """One sweep of V(s) ← max Q(s, a). A tie keeps the old action, so no idle loop can form.

    It returns where values are still moving.
    """
    low, high, width = len(values), 0, len(options.gain) // len(values)
    for step in range(len(values)):
        rank = len(values) - 1 - step if backwards else step
        best, best_row = values[rank], _STOP
        for row in range(rank * width, rank * width + width):
            total = right_side(options, np.uint32(row), values)
            if total > best:
                best, best_row = total, row
        if best_row == _STOP or not has_moved(values[rank], best, 0.0):
            continue
        # Terms that cancel leave rounding errors, which must not pass for progress.
        noise = 0.0
        for term in range(options.first[best_row], options.first[best_row + 1]):
            noise += 1e-15 * options.weight[term] * abs(values[options.there[term]])
        if has_moved(values[rank], best, noise):
            held = chosen[rank]
            if held == _STOP or (
                held != best_row and has_moved(right_side(options, held, values), best, noise)
            ):
                chosen[rank] = best_row
            # A wider margin for stopping: in a large world, some value is always at the edge.
            if has_moved(values[rank], best, noise + 10 * PRECISION * abs(best)):
                low, high = min(low, rank), max(high, rank + 1)
            values[rank] = best
    return low, high


@Kernel
def _follow(chain: Chain, options: Chain, chosen: Ints32, values: Floats, span: Span) -> None:
    """Copy the chosen rows, to be swept quickly. A state that has chosen none keeps its value."""
    end = chain.first[span[0]] = 0
    for rank in range(span[0], span[1]):
        row = chosen[rank]
        chain.gain[rank] = values[rank] if row == _STOP else options.gain[row]
        if row != _STOP:
            for term in range(options.first[row], options.first[row + 1]):
                chain.there[end], chain.weight[end] = options.there[term], options.weight[term]
                end += 1
        chain.first[rank + 1] = end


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
