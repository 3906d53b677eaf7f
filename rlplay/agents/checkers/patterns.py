"""Board patterns: one weight for each way that the pieces can stand in a window of the board.

A few more weights look at the whole board, and are picked by counting: pieces, safe steps, tempo.
Nothing here says what is good. Every weight starts at zero, and is learned.
"""

import math
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from rlplay.kernels import compiled
from rlplay.kernels.bits import count_bits, lowest_bit
from rlplay.kernels.records import Floats32, Ints32
from rlplay.rules.checkers.board import ALL_SQUARES, BITS, SQUARE_BITS, Board, is_threatened


class Group(NamedTuple):
    """A table of weights."""

    name: str
    shape: tuple[int, ...]


_STEP_COUNTS, _RANK_LEADS = 12, 31
_TALL_BITS, _KING_BITS = 18, 17
_GROUPS = (
    Group("men", ()),
    Group("kings", ()),
    Group("piece counts", (13, 13, 13, 13)),  # the men and kings of each side
    Group("safe steps", (7, _STEP_COUNTS, _STEP_COUNTS, 2)),  # pieces / 4, each side's, a threat
    Group("tempo", (25, _RANK_LEADS, 2)),  # pieces, the lead in rows, who has the opposition
    Group("king's square", (BITS, 2)),  # and whose it is
    # For each pattern, one weight that always counts, and one for each case of who has kings.
    Group("men in window", (9, 3**8, 5)),
    # Most of the 3¹² and 5⁸ patterns in these never occur, so they are hashed to save memory.
    Group("men in tall window", (6, 2**_TALL_BITS)),
    Group("pieces in window", (9, 2**_KING_BITS)),  # only where there is a king
)
*_STARTS, WEIGHT_COUNT = accumulate((math.prod(group.shape) for group in _GROUPS), initial=0)
_COUNTS, _STEPS, _TEMPO, _KING_SQUARES, _MEN_WINDOWS, _TALL_WINDOWS, _KING_WINDOWS = _STARTS[2:]
MAX_ACTIVE = 5 + 9 * 2 + 6 + 9 + 24
_TALL_AMOUNT = 1.5  # each of these patterns is met seldom, and so must learn more each time

# Nine overlapping windows of 4x4 squares, eight of them dark: three across, and three up. A tall
# window is one of these and the one above it.
_WINDOW = 0b11 | 0b11 << 4 | 0b11 << 9 | 0b11 << 13
_FIELD = 21  # bits: one integer holds the numbers of three windows side by side
_ROW_BITS = tuple(
    sum(1 << bit for square, bit in enumerate(SQUARE_BITS) if square // 4 >> place & 1)
    for place in range(3)
)  # the squares whose row number has a 1 in that place


def _half_windows(base: int) -> list[int]:
    """For each way to fill two rows, the four squares of each window as a number in `base`."""
    return [
        sum(
            int(f"{(rows >> across & 3) | (rows >> across + 2 & 12):b}", base) << across * _FIELD
            for across in range(3)
        )
        for rows in range(256)
    ]


_BASE_3, _BASE_5 = np.array(_half_windows(3)), np.array(_half_windows(5))


@compiled
def match(board: Board, indices: Ints32, amounts: Floats32) -> int:
    """List the weights that count on `board`. An amount that is not written stays at 1."""
    own, other, kings = board
    own_men, own_kings = count_bits(own & ~kings), count_bits(own & kings)
    other_men, other_kings = count_bits(other & ~kings), count_bits(other & kings)
    amounts[0], amounts[1] = own_men - other_men, own_kings - other_kings
    indices[2] = _COUNTS + ((own_men * 13 + own_kings) * 13 + other_men) * 13 + other_kings
    indices[3] = _STEPS + _freedom(board)
    indices[4] = _TEMPO + _tempo(board)

    count, crowned = 5, 1 + (own_kings > 0) + 2 * (other_kings > 0)
    for up in range(3):
        men = _windows(own & ~kings, up, 3) + 2 * _windows(other & ~kings, up, 3)
        for across in range(3):
            index = _MEN_WINDOWS + ((up * 3 + across) * 3**8 + _field(men, across)) * 5
            indices[count], indices[count + 1] = index, index + crowned
            count += 2
    for up in range(2):
        men = _tall_windows(own & ~kings, up) + 2 * _tall_windows(other & ~kings, up)
        for across in range(3):
            indices[count] = _TALL_WINDOWS + _hashed(up, across, men, _TALL_BITS)
            amounts[count] = _TALL_AMOUNT
            count += 1
    return _match_kings(board, indices, count) if kings else count


@compiled
def _match_kings(board: Board, indices: Ints32, count: int) -> int:
    own, other, kings = board
    for up in range(3):
        crowns = _windows(kings, up, 5)
        pieces = _windows(own, up, 5) + 2 * _windows(other, up, 5) + 2 * crowns
        for across in range(3):
            indices[count] = _KING_WINDOWS + _hashed(up, across, pieces, _KING_BITS)
            count += _field(crowns, across) != 0
    while kings:
        square = lowest_bit(kings)
        kings &= kings - 1
        indices[count] = _KING_SQUARES + 2 * square + (other >> square & 1)
        count += 1
    return count


@compiled
def _windows(squares: int, up: int, base: int) -> int:
    """Three windows side by side, each a number with a digit 1 for each of `squares` in it."""
    halves = _BASE_3 if base == 3 else _BASE_5
    return int(halves[squares >> 9 * up & 255] + base**4 * halves[squares >> 9 * up + 9 & 255])


@compiled
def _tall_windows(squares: int, up: int) -> int:
    return _windows(squares, up, 3) + 3**8 * int(_BASE_3[squares >> 9 * up + 18 & 255])


@compiled
def _hashed(up: int, across: int, windows: int, bits: int) -> int:
    """A place in that window's own table, by Fibonacci hashing."""
    return (
        up * 3 + across << bits | (_field(windows, across) * 0x9E3779B1 & 0xFFFFFFFF) >> 32 - bits
    )


@compiled
def _field(windows: int, across: int) -> int:
    return windows >> across * _FIELD & (1 << _FIELD) - 1


@compiled
def _freedom(board: Board) -> int:
    own, other, kings = board
    empty = ALL_SQUARES & ~(own | other)
    mine = _safe_steps(own, own & kings, other & kings, other, empty)
    theirs = _safe_steps(other & kings, other, own, own & kings, empty)
    phase = count_bits(own | other) // 4
    return ((phase * _STEP_COUNTS + mine) * _STEP_COUNTS + theirs) * 2 + is_threatened(board)


@compiled
def _safe_steps(up: int, down: int, foes_up: int, foes_down: int, empty: int) -> int:
    """How many steps do not land where they can be jumped. Pieces are split by the way they go."""
    open_along_4 = foes_down >> 4 & empty << 4 | foes_up << 4 & empty >> 4
    open_along_5 = foes_down >> 5 & empty << 5 | foes_up << 5 & empty >> 5
    along_4, along_5 = empty & ~open_along_5, empty & ~open_along_4
    steps = count_bits(up << 4 & along_4 & ~(foes_down >> 4))
    steps += count_bits(up << 5 & along_5 & ~(foes_down >> 5))
    steps += count_bits(down >> 4 & along_4 & ~(foes_up << 4))
    steps += count_bits(down >> 5 & along_5 & ~(foes_up << 5))
    return min(steps, _STEP_COUNTS - 1)


@compiled
def _tempo(board: Board) -> int:
    """How many rows further the mover's men have come, and whose turn it is when they meet."""
    own, other, kings = board
    men = (own | other) & ~kings
    lead = -7 * count_bits(other & men)
    for place in range(3):
        lead += count_bits(men & _ROW_BITS[place]) << place
    lead = min(max(lead + _RANK_LEADS // 2, 0), _RANK_LEADS - 1)
    opposition = count_bits((own | other) & _ROW_BITS[0]) & 1
    return (count_bits(own | other) * _RANK_LEADS + lead) * 2 + opposition


def _locate(index: int) -> tuple[Group, int]:
    """The table that holds the weight at `index`, and its place along that table's first axis."""
    number = int(np.searchsorted(_STARTS, index, side="right")) - 1
    group = _GROUPS[number]
    return group, (int(index) - _STARTS[number]) // math.prod(group.shape[1:])


def describe(index: int) -> str:
    """What the weight at `index` looks at."""
    group, window = _locate(index)
    return f"{group.name} {window + 1}" if index >= _MEN_WINDOWS else group.name


def squares_seen(index: int) -> int:
    """The squares that the weight at `index` looks at, as bits; none if it only counts."""
    _, place = _locate(index)
    if index >= _MEN_WINDOWS:
        window = _WINDOW | (_WINDOW << 9) * (_TALL_WINDOWS <= index < _KING_WINDOWS)
        return window << 9 * (place // 3) + place % 3
    return 1 << place if index >= _KING_SQUARES else 0
