"""Choosing an action from its Q-values."""

from typing import NamedTuple

import numpy as np

from rlplay.kernels import compiled, part
from rlplay.kernels.records import Floats, Record
from rlplay.rules.luck import AGENT_STREAM, Luck, below, seeded, uniform


@compiled
def decayed(start: float, count: int, halved_after: float) -> float:
    """start · c / (c + count), where c is `halved_after`. With c = 0 it stays at `start`."""
    return start * halved_after / (halved_after + count) if halved_after else start


@compiled
def highest(options: Floats, count: int) -> float:
    best = options[0]
    for action in range(1, count):
        best = max(best, options[action])
    return float(best)


@compiled
def greedy(options: Floats, count: int, luck: Luck) -> int:
    """A best action. Ties go by chance: always taking the first would never try the others."""
    best, ties, chosen = options[0], 1, 0
    for action in range(1, count):
        option = options[action]
        ties = 1 if option > best else ties + (option == best)
        chosen = action if option >= best else chosen
        best = max(best, option)
    if ties > 1:
        for _ in range(below(luck, ties)):
            chosen -= 1
            while options[chosen] != best:
                chosen -= 1
    return chosen


class Boldness(Record):
    epsilon: float
    epsilon_decay: float


class Outlook(Record):
    episode: int
    count: int  # how many of the options are real


@part(derived=("rates",))
class EpsilonGreedy(NamedTuple):
    """With chance ε act at random; otherwise take a best action."""

    rates: Boldness
    now: Outlook
    options: Floats  # the Q-values of the present state
    luck: Luck

    def current_epsilon(self) -> float:
        return decayed(self.rates.epsilon, self.now.episode, self.rates.epsilon_decay)

    def best_value(self) -> float:
        return highest(self.options, self.now.count)

    def pick(self) -> int:
        if uniform(self.luck) < self.current_epsilon():
            return below(self.luck, self.now.count)
        return greedy(self.options, self.now.count, self.luck)

    def is_sound(self) -> bool:
        return 0 <= self.now.count <= len(self.options) and self.now.episode >= 0


def new_epsilon_greedy(max_actions: int, seed: int) -> EpsilonGreedy:
    luck = seeded(seed, AGENT_STREAM)
    return EpsilonGreedy(Boldness.new(), Outlook.new(), np.zeros(max_actions), luck)
