"""Which states lead to which, whatever the chances."""

from typing import NamedTuple

import numpy as np

from rlplay.kernels import Kernel
from rlplay.kernels.records import Flags, Ints32
from rlplay.rules.mdp import Mdp

NEVER = -1


class Spread(NamedTuple):
    order: Ints32  # the states that were reached, nearest first
    distance: Ints32  # [states], or NEVER


class Ways(NamedTuple):
    """The links from state s are `links[first[s]:first[s + 1]]`. Link k leads to k // per_state."""

    first: Ints32
    links: Ints32
    per_state: int

    def spread(self, seeds: Flags, usable: Flags | None = None, every: bool = False) -> Spread:
        """Breadth-first search. A state joins by one of its `usable` links, or by `every` one."""
        unused = np.ones((len(seeds), self.per_state), bool) if usable is None else usable.copy()
        needed = unused.sum(axis=1, dtype=np.int32) if every else np.ones(len(seeds), np.int32)
        distance = np.where(seeds, 0, NEVER).astype(np.int32)
        queue = np.empty(len(seeds), np.int32)
        reached = _spread(self, unused.ravel(), needed, distance, queue)
        return Spread(queue[:reached], distance)


def ways_back(mdp: Mdp) -> Ways:
    """From each state to the (state, action) pairs that can lead to it."""
    first = np.zeros(len(mdp.action_counts) + 1, np.int32)
    ways = Ways(first, np.empty_like(mdp.next_state), mdp.max_actions)
    _list_sources(mdp, ways)
    return ways


def reachable(mdp: Mdp) -> Flags:
    """The states that an episode can come to."""
    starts = np.zeros(len(mdp.action_counts), bool)
    starts[mdp.start_states] = True
    ways = Ways(mdp.first_outcome[:: mdp.max_actions].copy(), mdp.next_state, 1)
    return ways.spread(starts).distance > NEVER


@Kernel
def _list_sources(mdp: Mdp, ways: Ways) -> None:
    first = ways.first
    for state in mdp.next_state:
        first[state] += 1
    for state in range(1, len(first)):
        first[state] += first[state - 1]
    for pair in range(len(mdp.first_outcome) - 1):
        for outcome in range(mdp.first_outcome[pair], mdp.first_outcome[pair + 1]):
            first[mdp.next_state[outcome]] -= 1
            ways.links[first[mdp.next_state[outcome]]] = pair


@Kernel
def _spread(ways: Ways, unused: Flags, needed: Ints32, distance: Ints32, queue: Ints32) -> int:
    done = queued = 0
    for seed in range(len(distance)):
        if distance[seed] == 0:
            queue[queued] = seed
            queued += 1
    while done < queued:
        here = queue[done]
        done += 1
        for place in range(ways.first[here], ways.first[here + 1]):
            link = ways.links[place]
            if unused[link]:
                unused[link] = False
                state = link // ways.per_state
                needed[state] -= 1
                if needed[state] == 0 and distance[state] == NEVER:
                    distance[state] = distance[here] + 1
                    queue[queued] = state
                    queued += 1
    return queued
