"""The order in which the search tries moves. The sooner it meets the best, the less it must see."""

from typing import TYPE_CHECKING

import numpy as np

from rlplay.agents.checkers.shortcuts import judged
from rlplay.kernels import compiled
from rlplay.kernels.bits import count_bits, scramble
from rlplay.rules.checkers.board import CAPTURED, destination, fingerprint, is_quiet, origin, play

if TYPE_CHECKING:
    from rlplay.agents.checkers.search import Search

_FIRST = 2**60
_WORTH_JUDGING = 3  # from this depth, judging each move's board saves more than it costs
_PITCH = 0.05  # a move that offers a capture is tried after those this near the best so far


@compiled
def rank_moves(search: "Search", ply: int, favourite: int) -> None:
    """`favourite` is the route of the move that was best when this position was last searched."""
    frame = search.frames[ply]
    for index in range(frame.count):
        move = search.moves[ply, index]
        if route(move) == favourite:
            rank = _FIRST
        elif ply == 0:
            rank = int(np.int64(scramble(search.now.shuffle + np.uint64(move)) >> np.uint64(8)))
        elif move & CAPTURED:
            rank = 2 * count_bits(move & CAPTURED) + count_bits(move & CAPTURED & frame.kings)
        elif search.now.selective and frame.depth >= _WORTH_JUDGING:
            after, score = play((frame.own, frame.other, frame.kings), move), frame.alpha - _PITCH
            if is_quiet(after):
                score = -judged(search, after, fingerprint(after) ^ search.now.era)
            rank = int(1000 * score)
        else:
            rank = _FIRST - 1 if move == frame.killer else search.merit[_merit_index(move, ply)]
        search.ranks[ply, index] = rank


@compiled
def note_refutation(search: "Search", ply: int) -> None:
    """The plain move just tried has refuted the line, and those before it failed to."""
    frame = search.frames[ply]
    frame.killer = search.moves[ply, frame.tried - 1]
    search.merit[_merit_index(frame.killer, ply)] += frame.depth**2
    for failed in range(frame.tried - 1):
        search.merit[_merit_index(search.moves[ply, failed], ply)] -= frame.depth**2


@compiled
def route(move: int) -> int:
    """A short name for a move: its two ends."""
    return origin(move) << 6 | destination(move)


@compiled
def _merit_index(move: int, ply: int) -> int:
    shift = destination(move) - origin(move)
    return (origin(move) * 4 + (shift & 1) + 2 * (shift < 0)) * 2 + (ply & 1)


@compiled
def take_next_move(search: "Search", ply: int) -> None:
    """Bring the most promising untried move to the front."""
    frame, moves, ranks = search.frames[ply], search.moves, search.ranks
    first = top = frame.tried
    for index in range(first + 1, frame.count):
        top = index if ranks[ply, index] > ranks[ply, top] else top
    moves[ply, first], moves[ply, top] = moves[ply, top], moves[ply, first]
    ranks[ply, top] = ranks[ply, first]
