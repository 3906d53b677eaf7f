"""What a board is worth to the side to move: a sum of weights, picked by a table, features or
patterns. One type holds all three, so that any two agents meet in the same compiled search."""

import math
from typing import NamedTuple

import numpy as np

from rlplay.agents.checkers import features, patterns
from rlplay.agents.checkers.table import NOWHERE, PositionTable, new_position_table
from rlplay.errors import RlplayError
from rlplay.kernels import InPython, part
from rlplay.kernels.bits import count_bits
from rlplay.kernels.records import Flags, Floats32, Ints32
from rlplay.kernels.state import Arrays, restore
from rlplay.rules.checkers.board import Board

KINDS = ("table", "features", "patterns", "material")
TABLE, FEATURES, PATTERNS, MATERIAL = range(4)
DECIDED = 500.0  # a score beyond this is a win or a loss that the search has proved
_FEATURE_COUNT = len(features.FEATURES)


@part(derived=("kind", "enabled", "indices", "amounts"))
class Judge(NamedTuple):
    kind: int
    weights: Floats32
    table: PositionTable
    enabled: Flags  # which named features count
    indices: Ints32  # the weights that the last board touched,
    amounts: Floats32  # and how strongly

    def activate(self, board: Board) -> int:
        """Fill `indices` and `amounts` for `board`, and return how many there are."""
        if self.kind == PATTERNS:
            return patterns.match(board, self.indices, self.amounts)
        if self.kind == TABLE:
            slot = self.table.find(board)
            self.indices[0] = max(slot, 0)
            return 0 if slot == NOWHERE else 1
        if self.kind == MATERIAL:
            own, other, kings = board
            self.amounts[0] = count_bits(own & ~kings) - count_bits(other & ~kings)
            self.amounts[1] = count_bits(own & kings) - count_bits(other & kings)
            return 2
        features.measure(board, self.amounts)
        for index in range(_FEATURE_COUNT):
            self.amounts[index] *= self.enabled[index]
        return _FEATURE_COUNT

    def score(self, board: Board) -> float:
        total = np.float32(0)
        for active in range(self.activate(board)):
            total += self.weights[self.indices[active]] * self.amounts[active]
        return max(1 - DECIDED, min(float(total), DECIDED - 1))

    def as_value(self, score: float) -> float:
        """The expected result, from −1 to +1. A table holds that itself; a sum is squashed."""
        if abs(score) > DECIDED:
            return math.copysign(1.0, score)
        return score if self.kind == TABLE else math.tanh(score)

    def adjust(self, board: Board, amount: float) -> None:
        for active in range(self.activate(board)):
            self.weights[self.indices[active]] += np.float32(amount) * self.amounts[active]


def new_judge(kind: str, table_size: int = 0) -> Judge:
    table = new_position_table(table_size if kind == "table" else 0)
    sizes = (len(table.tags), _FEATURE_COUNT, patterns.WEIGHT_COUNT, 2)
    weights = np.zeros(sizes[KINDS.index(kind)], np.float32)
    return Judge(KINDS.index(kind), weights, table, np.ones(_FEATURE_COUNT, bool), *_scratch())


def material_judge() -> Judge:
    """Counts pieces, a king as a man and a half: the yardstick for learning."""
    judge = new_judge("material")
    judge.weights[:] = 0.25, 0.375
    return judge


def shared(judge: Judge) -> Judge:
    """The same weights, for use on another thread."""
    return judge._replace(indices=judge.indices.copy(), amounts=judge.amounts.copy())


def frozen(judge: Judge) -> Judge:
    """A copy that further learning does not change."""
    table = judge.table._replace(tags=judge.table.tags.copy())
    weights, enabled = judge.weights.copy(), judge.enabled.copy()
    return shared(judge)._replace(weights=weights, table=table, enabled=enabled)


def _scratch() -> tuple[Ints32, Floats32]:
    size = max(patterns.MAX_ACTIVE, _FEATURE_COUNT)
    return np.arange(size, dtype=np.int32), np.ones(size, np.float32)


def as_loan(judge: Judge) -> Arrays:
    """The judge as plain arrays, for a save that learns against it to carry."""
    if isinstance(judge, InPython):
        raise RlplayError("An agent that needs its own code cannot be an opponent in training.")
    kind, weights, table, enabled, *_ = frozen(judge)
    return {"kind": np.array([kind]), "weights": weights, "tags": table.tags, "enabled": enabled}


def from_loan(loan: Arrays) -> Judge:
    kinds = loan.get("kind", np.zeros(0)).tolist()
    if kinds not in ([TABLE], [FEATURES], [PATTERNS]) or "tags" not in loan:
        raise RlplayError("The opponent must be an agent that learned checkers.")
    judge = new_judge(KINDS[int(kinds[0])], loan["tags"].size)
    arrays = {"weights": judge.weights, "tags": judge.table.tags, "enabled": judge.enabled}
    restore({"kind": np.array([judge.kind]), **arrays}, loan)
    return judge
