"""One step of look-ahead, which all planning is made of."""

import numpy as np

from rlplay.kernels import Kernel, compiled
from rlplay.kernels.records import Flags, Floats
from rlplay.rules.mdp import Mdp

TIE = 1e-9  # values this close, relative to their size, count as equal


@compiled
def backup(mdp: Mdp, values: Floats, gamma: float, state: int, action: int) -> float:
    """Q(s, a) = Σ T(s, a, s′) · [R(s, a, s′) + γ · V(s′)]"""
    pair = state * mdp.max_actions + action
    total = 0.0
    for outcome in range(mdp.first_outcome[pair], mdp.first_outcome[pair + 1]):
        future = values[mdp.next_state[outcome]]
        total += mdp.probability[outcome] * (mdp.reward[outcome] + gamma * future)
    return total


@Kernel
def back_up_all(mdp: Mdp, values: Floats, gamma: float, q: Floats) -> None:
    for state in range(len(values)):
        for action in range(mdp.action_counts[state]):
            total = backup(mdp, values, gamma, state, action)
            q[state, action] = -np.inf if np.isnan(total) else total  # ∞ − ∞


def q_from(mdp: Mdp, values: Floats, gamma: float) -> Floats:
    """[states, max_actions], with 0 where there is no such action."""
    q = np.zeros((len(values), mdp.max_actions))
    back_up_all(mdp, values, float(gamma), q)
    return q


def best_of(q: Floats, legal: Flags) -> Floats:
    """[states]: max Q, or −∞ where there is no action."""
    best = np.full(len(q), -np.inf)
    for action in range(q.shape[1]):  # NumPy is slow to reduce along a short axis
        np.maximum(best, q[:, action], out=best, where=legal[:, action])
    return best


def tied_for_best(q: Floats, legal: Flags) -> Flags:
    """[states, max_actions]: the greedy actions."""
    best = best_of(q, legal)
    good_enough = best * np.where(best > 0, 1 - TIE, 1 + TIE)
    tied: Flags = legal & (q >= good_enough[:, None])
    return tied


def evenly(actions: Flags) -> Floats:
    """The policy that picks at random among the marked actions of each state."""
    policy: Floats = actions / np.maximum(actions.sum(axis=1, keepdims=True), 1)
    return policy
