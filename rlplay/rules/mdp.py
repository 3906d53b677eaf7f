"""A finite Markov decision process as arrays, and an episode in one."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from rlplay.kernels import part
from rlplay.kernels.records import Floats, Ints, Ints32, Record
from rlplay.rules.environment import NO_ACTION, Choice, Step
from rlplay.rules.luck import WORLD_STREAM, Luck, deal, seeded, uniform


class Mdp(NamedTuple):
    """T(s, a, s′) and R(s, a, s′), listed by outcome.

    The outcomes of action a in state s are `first_outcome[p]` up to `first_outcome[p + 1]`, where
    p = s · max_actions + a. A state with no actions is terminal (or a wall).
    """

    max_actions: int
    action_counts: Ints32  # [states]
    first_outcome: Ints32  # [states · max_actions + 1]
    next_state: Ints32  # [outcomes]
    probability: Floats  # [outcomes]
    reward: Floats  # [outcomes]
    start_states: Ints32  # [starts]
    start_cumulative: Floats  # [starts], rising to 1


def outcomes_of(mdp: Mdp, state: int, action: int) -> list[tuple[int, float, float]]:
    """Each state that an action can lead to, once, with its probability and its mean reward."""
    pair, sums = state * mdp.max_actions + action, defaultdict[int, list[float]](lambda: [0, 0])
    for outcome in range(mdp.first_outcome[pair], mdp.first_outcome[pair + 1]):
        total, chance = sums[int(mdp.next_state[outcome])], float(mdp.probability[outcome])
        total[0] += chance
        total[1] += chance * float(mdp.reward[outcome])
    return [(there, chance, paid / chance) for there, (chance, paid) in sums.items() if chance]


class Stride(NamedTuple):
    """One step of an episode, as it is kept for showing."""

    state: int
    action: int
    reward: float


class Whereabouts(Record):
    state: int
    age: int  # steps so far in this episode
    steered: int  # the action that a person has chosen, or NO_ACTION


@part(derived=("mdp", "step_limit"))
class Walk(NamedTuple):
    """The Environment of a world."""

    mdp: Mdp
    step_limit: int
    now: Whereabouts
    luck: Luck
    visits: Ints  # [states, max_actions]

    def restart(self, hand: int) -> None:
        deal(self.luck, hand)
        draw, starts = uniform(self.luck), self.mdp.start_cumulative
        low, high = 0, len(starts) - 1
        while low < high:
            middle = (low + high) // 2
            if draw < starts[middle]:
                high = middle
            else:
                low = middle + 1
        self.now.state = self.mdp.start_states[low]
        self.now.age = 0

    def action_count(self) -> int:
        return int(self.mdp.action_counts[self.now.state])

    def choice(self, action: int) -> Choice:
        return self.now.state, action, 0

    def dictated(self) -> int:
        return self.now.steered

    def act(self, action: int) -> Step:
        mdp, now = self.mdp, self.now
        state = now.state
        pair = state * mdp.max_actions + action
        # One draw a step, whatever the action, keeps two agents' luck in line.
        draw = uniform(self.luck)
        outcome = first = mdp.first_outcome[pair]
        for candidate in range(first, mdp.first_outcome[pair + 1] - 1):
            draw -= mdp.probability[candidate]
            outcome += draw >= 0
        self.visits[state, action] += 1
        now.state = mdp.next_state[outcome]
        now.age += 1
        now.steered = NO_ACTION
        terminated = mdp.action_counts[now.state] == 0
        truncated = not terminated and now.age >= self.step_limit
        return Step((state, action, 0), action, mdp.reward[outcome], 1.0, terminated, truncated)

    def is_sound(self) -> bool:
        return 0 <= self.now.state < len(self.visits) and self.now.steered == NO_ACTION


def new_walk(mdp: Mdp, step_limit: int, seed: int) -> Walk:
    now = Whereabouts.new(state=mdp.start_states[0], steered=NO_ACTION)
    visits = np.zeros((len(mdp.action_counts), mdp.max_actions), np.int64)
    return Walk(mdp, step_limit, now, seeded(seed, WORLD_STREAM), visits)
