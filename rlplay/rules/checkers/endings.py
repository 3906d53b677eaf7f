"""Every ending of up to four pieces, solved exactly by retrograde analysis.

An entry is 0 for a draw, or else 1 + the plies to the end with best play: the side to move loses if
that number of plies is even, and wins if it is odd. The 40-move count is taken to start afresh.
"""

import contextlib
import math
from functools import cache

import numpy as np
from numpy.typing import NDArray

from rlplay.atomic import write_atomically
from rlplay.folders import cache_folder
from rlplay.kernels import Kernel, compiled
from rlplay.kernels.bits import count_bits, lowest_bit
from rlplay.kernels.records import Ints
from rlplay.rules.checkers.board import (
    ALL_SQUARES,
    FAR_ROW,
    HOME_ROW,
    MAX_MOVES,
    SHIFTS,
    Board,
    bit_at,
    index_at,
    jumpers,
    legal_moves,
    play,
    turn_round,
)

Entries = NDArray[np.uint8]
MOST_PIECES = 4
DRAW = 0

_BINOMIALS = np.array([[math.comb(n, k) for n in range(33)] for k in range(MOST_PIECES + 1)])
# Where the entries for each number of pieces begin. A placement has 4 kinds of piece a square.
_STARTS = np.cumsum([0, *(math.comb(32, pieces) * 4**pieces for pieces in range(MOST_PIECES + 1))])


@compiled
def index_of(board: Board) -> int:
    """The rank of the occupied squares among all such sets, then two bits for each piece."""
    own, other, kings = board
    occupied, pieces, rank, kinds = own | other, 0, 0, 0
    while occupied:
        bit = lowest_bit(occupied)
        occupied &= occupied - 1
        kinds |= (own >> bit & 1 | (kings >> bit & 1) << 1) << 2 * pieces
        pieces += 1
        rank += _BINOMIALS[pieces, index_at(bit)]
    return int(_STARTS[pieces] + (rank << 2 * pieces | kinds))


@compiled
def _board_at(index: int, pieces: int) -> Board:
    offset = index - _STARTS[pieces]
    rank, square, own, other, kings = offset >> 2 * pieces, 31, 0, 0, 0
    for piece in range(pieces, 0, -1):
        while _BINOMIALS[piece, square] > rank:
            square -= 1
        rank -= _BINOMIALS[piece, square]
        kind, bit = offset >> 2 * (piece - 1), bit_at(square)
        own |= (kind & 1) << bit
        other |= (~kind & 1) << bit
        kings |= (kind >> 1 & 1) << bit
    return own, other, kings


@Kernel
def _solve(entries: Entries, untried: Entries, moves: Ints, pieces: int) -> None:
    """Settle the ends of games and the captures, then work backwards one ply at a time.

    `untried` counts each open position's moves that are not yet known to lose.
    """
    longest = 0
    for index in range(_STARTS[pieces], _STARTS[pieces + 1]):
        own, other, kings = board = _board_at(index, pieces)
        if (own & FAR_ROW | other & HOME_ROW) & ~kings:
            continue
        count = legal_moves(board, moves)
        if count and not jumpers(board):
            untried[index] = count
        else:
            entries[index] = _after_captures(entries, board, moves, count)
            longest = max(longest, int(entries[index]))

    entry = 1
    while entry <= longest:
        for index in range(_STARTS[pieces], _STARTS[pieces + 1]):
            if entries[index] == entry and _step_back(
                entries, untried, _board_at(index, pieces), entry
            ):
                longest = max(longest, entry + 1)
        entry += 1


@compiled
def _after_captures(entries: Entries, board: Board, moves: Ints, count: int) -> int:
    """The entry for a board whose moves, if any, all lead to endings with fewer pieces."""
    quickest_win, slowest_loss, can_draw = 255, 0, False
    for move in range(count):
        reply = int(entries[index_of(play(board, moves[move]))])
        if reply == DRAW:
            can_draw = True
        elif reply % 2:
            quickest_win = min(quickest_win, reply)
        else:
            slowest_loss = max(slowest_loss, reply)
    if quickest_win < 255:
        return quickest_win + 1
    return DRAW if can_draw else slowest_loss + 1


@compiled
def _step_back(entries: Entries, untried: Entries, board: Board, entry: int) -> bool:
    """Tell each position from which a plain step leads to `board`. True if that settles any."""
    own, other, kings = turn_round(board)
    empty, pieces, settled = ALL_SQUARES & ~(own | other), own, False
    while pieces:
        bit = lowest_bit(pieces)
        pieces &= pieces - 1
        here = 1 << bit
        for way in range(6):  # as a king in four directions, then as a man in two
            shift, as_king = SHIFTS[way % 4], way < 4
            possible = kings & here if as_king else here & (~kings | FAR_ROW)
            if possible and bit >= shift and empty >> (bit - shift) & 1:
                there = 1 << (bit - shift)
                before = index_of((own ^ here | there, other, kings & ~here | there * as_king))
                if untried[before]:
                    untried[before] = 0 if entry % 2 else untried[before] - 1
                    if not untried[before]:
                        entries[before], settled = entry + 1, True
    return settled


@cache
def solved_endings(most_pieces: int = MOST_PIECES) -> Entries:
    """The entries, by `index_of`. Four pieces take a few seconds, so they are kept on disk."""
    size = int(_STARTS[most_pieces + 1])
    path = cache_folder() / f"endings-1-{most_pieces}.bin"
    if path.is_file() and path.stat().st_size == size:
        return np.fromfile(path, np.uint8)
    entries, untried = np.zeros(size, np.uint8), np.zeros(size, np.uint8)
    for pieces in range(1, most_pieces + 1):
        _solve(entries, untried, np.zeros(MAX_MOVES, np.int64), pieces)
    with contextlib.suppress(OSError):  # it can always be solved again
        write_atomically(path, entries.tobytes())
    return entries


def plies_to_end(board: Board) -> int | None:
    """With best play, for a board of at most four pieces: odd if the side to move wins, even if it
    loses, and None if it is drawn."""
    pieces = count_bits(board[0] | board[1])
    entry = int(solved_endings(max(3, pieces))[index_of(board)])
    return None if entry == DRAW else entry - 1
