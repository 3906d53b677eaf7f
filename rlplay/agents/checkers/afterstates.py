"""Q-values for checkers: Q(s, a) is minus what the board after the move is worth to the opponent.

Only quiet boards are learned. Where a capture must follow, the exchange is played out, and the move
is worth the quiet board at the end of it.
"""

from typing import NamedTuple

from rlplay.agents.checkers.judge import TABLE
from rlplay.agents.checkers.search import ALL_NODES, Search, proceed
from rlplay.agents.td import Experience
from rlplay.kernels import part
from rlplay.kernels.records import Floats
from rlplay.rules.checkers.board import is_quiet
from rlplay.rules.environment import Choice, Environment


@part()
class Afterstates(NamedTuple):
    search: Search
    now: Experience

    def q(self, choice: Choice) -> float:
        judge = self.search.judge
        if is_quiet(choice):
            return -judge.as_value(judge.score(choice))
        self.search.aim(choice, 0, 0)
        proceed(self.search, ALL_NODES)
        return -judge.as_value(self.search.frames[0].best)

    def appraise(self, env: Environment, options: Floats) -> int:
        for action in range(env.action_count()):
            options[action] = self.q(env.choice(action))
        return env.action_count()

    def visit(self, choice: Choice) -> int:
        judge = self.search.judge
        self.now.updates += 1
        if judge.kind != TABLE or not is_quiet(choice):
            return self.now.updates - 1
        slot = judge.table.meet(choice)
        if judge.table.visits[slot] == 1:
            judge.weights[slot] = 0
        return int(judge.table.visits[slot]) - 1

    def nudge(self, choice: Choice, amount: float) -> None:
        if is_quiet(choice):
            self.search.judge.adjust(choice, -amount)

    def is_sound(self) -> bool:
        return self.now.updates >= 0
