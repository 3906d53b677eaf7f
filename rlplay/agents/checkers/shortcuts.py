"""What a search against the clock does to see further, at the price of being exact."""

from typing import TYPE_CHECKING

import numpy as np

from rlplay.agents.checkers.frames import WIN, Frame, only_asks
from rlplay.agents.checkers.judge import DECIDED
from rlplay.kernels import compiled
from rlplay.rules.checkers.board import CAPTURED, Board, is_threatened
from rlplay.rules.checkers.endings import DRAW, index_of

if TYPE_CHECKING:
    from rlplay.agents.checkers.search import Search

# A ply is dropped for each such margin by which a board is clear of the window.
_MARGIN_ABOVE, _MARGIN_BELOW = 0.12, 0.25
_HOPE_IN_A_DRAW = 1 / 16  # of the judge's score, so that it still presses a fallible opponent


@compiled
def judged(search: "Search", board: Board, key: np.uint64) -> float:
    if not search.now.selective:
        return search.judge.score(board)
    glance = search.glances[key & np.uint64(len(search.glances) - 1)]
    if glance.key != key:
        glance.key, glance.score = key, search.judge.score(board)
    return glance.score


@compiled
def solved(search: "Search", board: Board, ply: int) -> float:
    entry = int(search.endings[index_of(board)])
    if entry == DRAW:
        return search.judge.score(board) * _HOPE_IN_A_DRAW
    win = WIN - ply - (entry - 1)
    return -win if entry % 2 else win


@compiled
def shorten(search: "Search", frame: Frame, key: np.uint64) -> bool:
    """Look less far where the judge is clear about the answer. True if no depth is left."""
    board = frame.own, frame.other, frame.kings
    frame.best = judged(search, board, key)
    if abs(frame.beta) > DECIDED:
        return False
    margins = (frame.alpha - frame.best) / _MARGIN_BELOW
    if frame.best > frame.beta:
        margins = 0 if is_threatened(board) else (frame.best - frame.beta) / _MARGIN_ABOVE
    frame.depth -= min(int(margins), frame.depth // 2 + 1)
    return frame.depth <= 0


@compiled
def is_free(search: "Search", ply: int) -> bool:
    """Whether this move costs no depth: a forced one, on the main line or after a capture."""
    frame = search.frames[ply]
    if frame.count > 1 or ply == 0:
        return frame.count == 1
    previous = search.moves[ply - 1, search.frames[ply - 1].tried]
    return not only_asks(frame) or bool(previous & CAPTURED)
