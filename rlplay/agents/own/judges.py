"""Checkers judges that ask a user's code. The usual search runs over them, uncompiled."""

from collections.abc import Callable, Sequence

import numpy as np

from rlplay.agents.checkers.judge import DECIDED, Judge, new_judge
from rlplay.agents.own.views import CheckersMove, checkers_move
from rlplay.kernels import PARTS, InPython
from rlplay.rules.checkers.board import Board


def judge_by_value(value: Callable[[CheckersMove], float]) -> Judge:
    class OwnValues(Judge, InPython):
        def score(self, board: Board) -> float:
            return max(1 - DECIDED, min(-value(checkers_move(board)), DECIDED - 1))

        def as_value(self, score: float) -> float:
            return max(-1.0, min(score, 1.0))

    return OwnValues(*new_judge("material"))


def judge_by_features(measure: Callable[[CheckersMove], Sequence[float]], count: int) -> Judge:
    class OwnFeatures(Judge, InPython):
        def activate(self, board: Board) -> int:
            # A judge speaks for the side to move, and the features for the side that has moved.
            self.amounts[:] = np.negative(measure(checkers_move(board))) * self.enabled
            return count

    PARTS[OwnFeatures] = PARTS[Judge]
    return OwnFeatures(*new_judge("features"))._replace(
        weights=np.zeros(count, np.float32),
        enabled=np.ones(count, bool),
        indices=np.arange(count, dtype=np.uint32),
        amounts=np.zeros(count, np.float32),
    )
