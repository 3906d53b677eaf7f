"""Q-values for checkers: Q(s, a) is minus what the board after the move is worth to the opponent.

Only quiet boards are learned. Where a capture must follow, the exchange is played out, and the move
is worth the quiet board at the end of it.

A player that sees one move ahead learns what boards are worth to a player that blunders. So late in
a long run, max Q(s′) comes from a short search over the learned values, which also picks the move.
"""

from typing import NamedTuple

from rlplay.agents.checkers.judge import TABLE
from rlplay.agents.checkers.search import ALL_NODES, Search, proceed
from rlplay.agents.checkers.sparring import Sparring
from rlplay.agents.td import Experience
from rlplay.kernels import part
from rlplay.kernels.records import Floats, Record
from rlplay.rules.checkers.board import is_quiet
from rlplay.rules.environment import Choice

_OUTCLASSED = -2.0  # below every value


class Foresight(Record):
    depth: int


@part(derived=("foresight",))
class Afterstates(NamedTuple):
    search: Search
    foresight: Foresight
    now: Experience

    def q(self, choice: Choice) -> float:
        judge = self.search.judge
        if is_quiet(choice):
            return -judge.as_value(judge.score(choice))
        self.search.aim(choice, 0, 0)
        proceed(self.search, ALL_NODES)
        return -judge.as_value(self.search.frames[0].best)

    def appraise(self, env: Sparring, options: Floats) -> int:
        search, count = self.search, env.action_count()
        if self.foresight.depth <= 1:
            for action in range(count):
                options[action] = self.q(env.choice(action))
            return count
        # Alpha-beta finds the best move's value, and of the others only that they are no better.
        best = search.deepen(env.history, self.foresight.depth, self.now.updates)
        value = search.judge.as_value(search.frames[0].best)
        for action in range(count):
            options[action] = value if env.history.moves[action] == best else _OUTCLASSED
        return count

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
