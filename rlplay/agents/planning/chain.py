"""A world under one policy is a Markov chain, and its values solve V = gain + weights · V."""

from typing import Any, NamedTuple

import numpy as np

from rlplay.kernels import Kernel, compiled
from rlplay.kernels.records import Flags, Floats, Ints32
from rlplay.rules.mdp import Mdp

PRECISION = 1e-12  # relative to each value, so that far corners of a maze are right too
_NEGLIGIBLE = 1e-280  # smaller numbers are slow to multiply
_LEAK = 2e-15  # keeps the equations solvable when an exit is less likely than a rounding error


class Chain(NamedTuple):
    """Row i is the equation of state `order[i]`, already solved for its own V."""

    order: Ints32
    gain: Floats  # [rows]
    first: Ints32  # [rows + 1]
    next_state: Ints32
    weight: Floats
    slot: Ints32  # [states], scratch: where the row in hand lists each state


def new_chain(mdp: Mdp, order: Ints32) -> Chain:
    states, room = len(order), len(mdp.next_state)
    first, slot = np.zeros(states + 1, np.int32), np.empty(states, np.int32)
    return Chain(order, np.zeros(states), first, np.empty(room, np.int32), np.empty(room), slot)


@compiled
def has_moved(old: float, new: float, noise: float) -> bool:
    change = abs(new - old)
    return change == np.inf or change > PRECISION * abs(new) + noise + _NEGLIGIBLE


@Kernel
def link(chain: Chain, mdp: Mdp, policy: Floats, gamma: float, values: Floats) -> None:
    """Write the equations of `policy`. A state in which it does nothing keeps its value."""
    for state in range(len(values)):
        chain.slot[state] = -1
    end = 0
    for row, state in enumerate(chain.order):
        start, acts, gain, leaving = end, False, 0.0, 0.0
        for action in range(mdp.action_counts[state]):
            if policy[state, action] == 0:
                continue
            acts, pair = True, state * mdp.max_actions + action
            for outcome in range(mdp.first_outcome[pair], mdp.first_outcome[pair + 1]):
                chance = policy[state, action] * mdp.probability[outcome]
                gain += chance * mdp.reward[outcome]
                there = mdp.next_state[outcome]
                if there != state:
                    leaving += chance
                    if chain.slot[there] < start:
                        chain.slot[there], chain.next_state[end], chain.weight[end] = end, there, 0
                        end += 1
                    chain.weight[chain.slot[there]] += gamma * chance
        stays = 1 / (1 - gamma + gamma * leaving)
        for place in range(start, end):
            chain.weight[place] *= stays
        chain.gain[row] = values[state] if not acts else gain * stays if gain else 0.0
        chain.first[row + 1] = end


@Kernel
def relax(chain: Chain, values: Floats, sweeps: int) -> None:
    """Gauss–Seidel sweeps, until nothing moves."""
    for _ in range(sweeps):
        moved = False
        for row, state in enumerate(chain.order):
            total = chain.gain[row]
            for place in range(np.uint32(chain.first[row]), np.uint32(chain.first[row + 1])):
                total += chain.weight[place] * values[np.uint32(chain.next_state[place])]
            moved |= has_moved(values[state], total, 0.0)
            values[state] = 0.0 if abs(total) < _NEGLIGIBLE else total
        if not moved:
            return


def solve_directly(chain: Chain, gamma: float) -> Floats:
    """The values by elimination, for when γ is so near 1 that sweeps would crawl."""
    from scipy.sparse import csr_array

    size, end, rows = len(chain.order), chain.first[-1], np.argsort(chain.order)
    entries = chain.weight[:end], chain.next_state[:end], chain.first
    weights, gain = csr_array(entries, shape=(size, size))[rows], chain.gain[rows]
    values = np.where(np.isinf(gain), gain, 0.0)
    unknown = np.isfinite(values)
    if gamma == 1:
        unknown &= ~_settle_loops(weights, gain, values)
    for infinity in (np.inf, -np.inf):
        values[_leading_to(weights, values == infinity)] = infinity
    unknown &= np.isfinite(values)
    values[unknown] = _eliminate(weights, gain, unknown, _LEAK)
    return values


def _settle_loops(weights: Any, gain: Floats, values: Floats) -> Flags:
    """Find the loops that are never left. One that pays nothing is worth 0, and any other ±∞."""
    from scipy.sparse.csgraph import connected_components

    _, group = connected_components(weights, connection="strong")
    here, there = (group[states] for states in weights.nonzero())
    trapped: Flags = np.isin(group, here) & ~np.isin(group, here[here != there])
    paying = trapped & np.isin(group, group[gain != 0])
    if paying.any():
        # Barely discounted, a loop's value is its mean gain divided by the leak.
        mean_gain = 1e-10 * _eliminate(weights, gain, paying, 1e-10)
        values[paying] = np.where(mean_gain > 1e-8 * abs(gain[paying]).max(), np.inf, -np.inf)
    return trapped


def _leading_to(weights: Any, targets: Flags) -> Flags:
    from scipy.sparse.csgraph import dijkstra

    if not targets.any():
        return targets
    steps = dijkstra(weights.T, indices=np.flatnonzero(targets), min_only=True, unweighted=True)
    leading: Flags = np.isfinite(steps)
    return leading


def _eliminate(weights: Any, gain: Floats, among: Flags, leak: float) -> Floats:
    from scipy.sparse import eye_array
    from scipy.sparse.linalg import splu

    if not among.any():
        return gain[among]
    matrix = (1 + leak) * eye_array(int(among.sum())) - weights[among][:, among]
    # The diagonal dominates, so there is no need to pivot, and tiny values stay accurate.
    factors = splu(matrix.tocsc(), "MMD_AT_PLUS_A", 0.0, options={"SymmetricMode": True})
    solution: Floats = factors.solve(gain[among])
    return solution
