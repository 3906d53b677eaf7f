"""A world under one policy is a Markov chain, and its values solve V = gain + weights · V."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rlplay.kernels import Kernel, compiled
from rlplay.kernels.records import Flags, Floats, Ints32
from rlplay.rules.mdp import Mdp

PRECISION = 1e-12  # relative to each value, so that far corners of a maze are right too
_NEGLIGIBLE = 1e-280  # smaller numbers are slow to multiply
_LEAK = 2.0**-49  # keeps the equations solvable when an exit is less likely than a rounding error
Places = NDArray[np.uint32]  # unsigned, which spares a check at every look-up
Span = tuple[int, int]  # a range of ranks


class Chain(NamedTuple):
    """Equations, each already solved for its own V. States go by their rank in a Ranking."""

    gain: Floats  # [rows]
    first: Places  # [rows + 1]: where each row's terms begin
    there: Places
    weight: Floats


class Ranking(NamedTuple):
    """The order of a sweep. Equations kept in this order keep the processor's cache warm."""

    states: Ints32  # by rank
    ranks: Ints32  # by state


def new_chain(rows: int, terms: int) -> Chain:
    first = np.zeros(rows + 1, np.uint32)
    return Chain(np.empty(rows), first, np.empty(terms, np.uint32), np.empty(terms))


def chain_of(mdp: Mdp, ranking: Ranking, policy: Floats, gamma: float) -> Chain:
    """A row for each state."""
    chain = new_chain(len(policy), len(mdp.next_state))
    _link(chain, mdp, ranking, policy, gamma, np.full(len(policy), -1, np.int32))
    return chain


def options_of(mdp: Mdp, ranking: Ranking, gamma: float) -> Chain:
    """`max_actions` rows for each state: its equation under each action."""
    options = new_chain(len(mdp.first_outcome) - 1, len(mdp.next_state))
    _link_each(options, mdp, ranking, gamma, np.full(len(ranking.states), -1, np.int32))
    return options


@Kernel
def _link(
    chain: Chain, mdp: Mdp, ranking: Ranking, policy: Floats, gamma: float, slots: Ints32
) -> None:
    for row, state in enumerate(ranking.states):
        chain.gain[row], chain.first[row + 1] = 0.0, chain.first[row]
        for action in range(mdp.action_counts[state]):
            if policy[state, action]:
                _add_action(chain, row, mdp, ranking, state, action, policy[state, action], slots)
        _solve_for_itself(chain, row, gamma)


@Kernel
def _link_each(chain: Chain, mdp: Mdp, ranking: Ranking, gamma: float, slots: Ints32) -> None:
    row = 0
    for state in ranking.states:
        for action in range(mdp.max_actions):
            chain.gain[row], chain.first[row + 1] = -np.inf, chain.first[row]
            if action < mdp.action_counts[state]:
                chain.gain[row] = 0.0
                _add_action(chain, row, mdp, ranking, state, action, 1.0, slots)
                _solve_for_itself(chain, row, gamma)
            row += 1


@compiled
def _add_action(
    chain: Chain,
    row: int,
    mdp: Mdp,
    ranking: Ranking,
    state: int,
    action: int,
    share: float,
    slots: Ints32,  # where each state was last listed, so that a row lists it once
) -> None:
    pair = state * mdp.max_actions + action
    start, end = np.int64(chain.first[row]), np.int64(chain.first[row + 1])
    for outcome in range(mdp.first_outcome[pair], mdp.first_outcome[pair + 1]):
        chance = share * mdp.probability[outcome]
        chain.gain[row] += chance * mdp.reward[outcome]
        if mdp.next_state[outcome] != state:
            there = ranking.ranks[mdp.next_state[outcome]]
            if slots[there] < start:
                slots[there], chain.there[end], chain.weight[end] = end, there, 0.0
                end += 1
            chain.weight[slots[there]] += chance
    chain.first[row + 1] = end


@compiled
def _solve_for_itself(chain: Chain, row: int, gamma: float) -> None:
    """V = r + γ·(stay·V + rest) becomes V = (r + γ·rest) / (1 − γ·stay)."""
    leaving = np.float64(0)  # which, unlike Python's float, divides into infinity
    for term in range(chain.first[row], chain.first[row + 1]):
        leaving += chain.weight[term]
    scale = 1 / (1 - gamma + gamma * leaving)
    for term in range(chain.first[row], chain.first[row + 1]):
        chain.weight[term] *= gamma * scale
    if chain.gain[row]:
        chain.gain[row] *= scale


@compiled
def right_side(chain: Chain, row: int | np.uint32, values: Floats) -> float:
    total: float = chain.gain[row]
    for term in range(chain.first[row], chain.first[row + 1]):
        total += chain.weight[term] * values[chain.there[term]]
    return total


@compiled
def has_moved(old: float, new: float, noise: float) -> bool:
    change = abs(new - old)
    return (change == np.inf) | (change > PRECISION * abs(new) + noise + _NEGLIGIBLE)


@Kernel
def relax(chain: Chain, values: Floats, span: Span, sweeps: int, backwards: bool) -> None:
    """Gauss–Seidel sweeps, until nothing moves."""
    low, high = span
    for _ in range(sweeps):
        moved = False
        for step in range(high - low):
            row = np.uint32(high - 1 - step if backwards else low + step)
            total = right_side(chain, row, values)
            moved |= has_moved(values[row], total, 0.0)
            values[row] = 0.0 if abs(total) < _NEGLIGIBLE else total
        if not moved:
            return


def solve_directly(chain: Chain, gamma: float) -> Floats:
    """The values by elimination, for when γ is so near 1 that sweeps would crawl."""
    from scipy.sparse import csr_array

    gain, end = chain.gain, chain.first[-1]
    entries = chain.weight[:end], chain.there[:end].view(np.int32), chain.first.view(np.int32)
    weights = csr_array(entries, shape=(len(gain), len(gain)), copy=True)
    values = np.where(np.isinf(gain), gain, 0.0)
    unknown = np.isfinite(values)
    if gamma == 1:
        unknown &= ~_settle_loops(weights, gain, values)
    for infinity in (np.inf, -np.inf):
        values[_leading_to(weights, values == infinity)] = infinity
    unknown &= np.isfinite(values)
    solve = _eliminator(weights, unknown, _LEAK)
    leaky = solve(gain[unknown])
    values[unknown] = leaky + solve(_LEAK * leaky)  # gives back what leaked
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
        mean_gain = 1e-10 * _eliminator(weights, paying, 1e-10)(gain[paying])
        values[paying] = np.where(mean_gain > 1e-8 * abs(gain[paying]).max(), np.inf, -np.inf)
    return trapped


def _leading_to(weights: Any, targets: Flags) -> Flags:
    from scipy.sparse.csgraph import dijkstra

    if not targets.any():
        return targets
    steps = dijkstra(weights.T, indices=np.flatnonzero(targets), min_only=True, unweighted=True)
    leading: Flags = np.isfinite(steps)
    return leading


def _eliminator(weights: Any, among: Flags, leak: float) -> Callable[[Floats], Floats]:
    """From gains to values, for some of the states."""
    from scipy.sparse import eye_array
    from scipy.sparse.linalg import splu

    if not among.any():
        return np.copy
    matrix = (1 + leak) * eye_array(int(among.sum())) - weights[among][:, among]
    # The diagonal dominates, so there is no need to pivot, and tiny values stay accurate.
    factors = splu(matrix.tocsc(), "MMD_AT_PLUS_A", 0.0, options={"SymmetricMode": True})
    solve: Callable[[Floats], Floats] = factors.solve
    return solve
