"""Q kept in a table: one weight for each state and action."""

from typing import NamedTuple

import numpy as np

from rlplay.kernels import part
from rlplay.kernels.records import Floats, Ints, Record
from rlplay.rules.environment import Choice, Environment
from rlplay.rules.games import World


class Curiosity(Record):
    bonus: float  # the k of the exploration function


@part(derived=("rates",))
class QTable(NamedTuple):
    entries: Floats  # [states, max_actions]
    visits: Ints  # [states, max_actions]
    rates: Curiosity

    def q(self, choice: Choice) -> float:
        state, action, _ = choice
        return float(self.entries[state, action])

    def appraise(self, env: Environment, options: Floats) -> int:
        """f(u, n) = u + k / (n + 1). The usual k / n has no value for an untried action."""
        state, count = env.choice(0)[0], env.action_count()
        for action in range(count):
            options[action] = self.entries[state, action]
        if self.rates.bonus:
            for action in range(count):
                options[action] += self.rates.bonus / (self.visits[state, action] + 1)
        return count

    def visit(self, choice: Choice) -> int:
        state, action, _ = choice
        self.visits[state, action] += 1
        return int(self.visits[state, action]) - 1

    def nudge(self, choice: Choice, amount: float) -> None:
        state, action, _ = choice
        self.entries[state, action] += amount

    def is_sound(self) -> bool:
        return bool((self.visits >= 0).all())


def new_q_table(world: World, initial: float) -> QTable:
    shape = world.legal.shape
    return QTable(np.full(shape, float(initial)), np.zeros(shape, np.int64), Curiosity.new())
