"""Finds the legal moves that written ones stand for.

A jump may be written with only some of its squares, so several may fit. Each is then tried against
the rest of the game.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rlplay.kernels import Kernel, compiled
from rlplay.kernels.bits import count_bits
from rlplay.kernels.records import Ints
from rlplay.rules.checkers.board import (
    CAPTURED,
    MAX_MOVES,
    Board,
    destination,
    jump_shift,
    legal_moves,
    origin,
    play,
    square_number,
)
from rlplay.rules.checkers.pieces import Colour
from rlplay.rules.checkers.position import Move, Position

MAX_SQUARES = 10  # in one move: nine jumps
_SETTLED = -1


def pack(path: Sequence[int]) -> int:
    """The squares of a written move in one integer, six bits each, the first lowest."""
    return sum(square << 6 * place for place, square in enumerate(path))


def unpack(written: int) -> list[int]:
    return [written >> shift & 63 for shift in range(0, written.bit_length(), 6)]


class Reading(NamedTuple):
    codes: Ints  # the moves, as far as they are legal and certain
    final: Position
    rivals: list[Move]  # the jumps that fit the next written move equally well


def read_moves(start: Position, written: list[int], in_bulk: bool) -> Reading:
    """`in_bulk` says that there are enough moves to come for compiled code to repay loading it."""
    follow = _follow if in_bulk else _follow.uncompiled
    wanted, white = np.array(written, np.int64), start.turn is Colour.WHITE
    # A path is first taken to be whole, as rlplay writes it, and only then as a short form.
    for whole in (True, False):
        stack, best = np.empty((2, len(written) + 1, 5), np.int64)
        moves = np.empty(MAX_MOVES, np.int64)
        plies, rival = follow(start.board, white, wanted, whole, stack, best, moves)
        if plies == len(written) or rival != _SETTLED:
            break
    own, other, kings, _, code = best[plies].tolist()
    turn = start.turn.opponent if plies % 2 else start.turn
    rivals = [] if rival == _SETTLED else sorted(Move.from_code(c, turn) for c in (code, rival))
    return Reading(best[:plies, 4].copy(), Position((own, other, kings), turn), rivals)


@Kernel
def _follow(
    board: Board, white: bool, written: Ints, whole: bool, stack: Ints, best: Ints, moves: Ints
) -> tuple[int, int]:
    """Leave the longest reading in `best`, and return its length. If two readings reach the end,
    return the ply at which they part, and the second one's move there.

    Each row of `stack` is a board, the first of its moves still to be tried, and the move in hand.
    """
    ply, longest = 0, -1
    stack[0, 0], stack[0, 1], stack[0, 2] = board
    stack[0, 3] = 0
    while ply >= 0:
        board = int(stack[ply, 0]), int(stack[ply, 1]), int(stack[ply, 2])
        count = 0
        if ply < len(written) and stack[ply, 3] < MAX_MOVES:
            count = _fitting(board, white != (ply % 2 == 1), int(written[ply]), whole, moves)
        if stack[ply, 3] < count:
            stack[ply, 4] = moves[stack[ply, 3]]
            stack[ply, 3] += 1 if stack[ply, 3] + 1 < count else MAX_MOVES
            board = play(board, int(stack[ply, 4]))
            ply += 1
            stack[ply, 0], stack[ply, 1], stack[ply, 2] = board
            stack[ply, 3] = 0
            continue
        if ply == longest == len(written):
            for fork in range(ply):
                if stack[fork, 4] != best[fork, 4]:
                    return fork, int(stack[fork, 4])
        if ply > longest:
            longest = ply
            for row in range(ply + 1):
                for column in range(5):
                    best[row, column] = stack[row, column]
        ply -= 1
    return longest, _SETTLED


@compiled
def _fitting(board: Board, white: bool, written: int, whole: bool, moves: Ints) -> int:
    """Leave in `moves` those that fit, one for each board that they lead to, and count them."""
    legal, count, exact = legal_moves(board, moves), 0, False
    for index in range(legal):
        move = int(moves[index])
        omitted = _omitted(move, white, written)
        if whole and omitted == 0 and not exact:
            count, exact = 0, True
        fits = omitted == 0 or (omitted > 0 and not exact)
        for earlier in range(count):
            fits = fits and moves[earlier] & CAPTURED != move & CAPTURED
        if fits:
            moves[count] = move
            count += 1
    return count


@compiled
def _omitted(move: int, white: bool, written: int) -> int:
    """How many squares of the move's path were left out, or −1 if another move was written."""
    here, omitted = origin(move), 0
    if square_number(here, white) != written & 63:
        return -1
    written >>= 6
    for jump in range(count_bits(move & CAPTURED) - 1):
        here += jump_shift(move, jump)
        if written >> 6 and square_number(here, white) == written & 63:
            written >>= 6
        else:
            omitted += 1
    return omitted if written == square_number(destination(move), white) else -1
