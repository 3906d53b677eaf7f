"""Board patterns: one weight for each way that the pieces can stand in a window of the board."""

import numpy as np

from rlplay.kernels import compiled
from rlplay.kernels.bits import count_bits
from rlplay.kernels.records import Floats32, Ints
from rlplay.rules.checkers.board import Board

# Nine overlapping windows of 4x4 squares, eight of them dark. Each is this mask, shifted.
_WINDOW = 0b11 | 0b11 << 4 | 0b11 << 9 | 0b11 << 13
_WINDOW_SHIFTS = (0, 1, 2, 9, 10, 11, 18, 19, 20)
_BASE_3, _BASE_5 = (
    np.array([int(f"{byte:b}", base) for byte in range(256)], np.int32) for base in (3, 5)
)

_COUNTS = 2
_MEN_WINDOWS = _COUNTS + 13**4
_KING_WINDOWS = _MEN_WINDOWS + 9 * 3**8
WEIGHT_COUNT = _KING_WINDOWS + 9 * 5**8
MAX_ACTIVE = 21


@compiled
def _in_window(squares: int, shift: int) -> int:
    """The window's eight squares, as one byte."""
    inside = squares >> shift & _WINDOW
    return (inside | inside >> 7) & 255


@compiled
def match(board: Board, indices: Ints, amounts: Floats32) -> int:
    own, other, kings = board
    own_men, own_kings = count_bits(own & ~kings), count_bits(own & kings)
    other_men, other_kings = count_bits(other & ~kings), count_bits(other & kings)
    indices[0], amounts[0] = 0, own_men - other_men
    indices[1], amounts[1] = 1, own_kings - other_kings
    indices[2] = _COUNTS + ((own_men * 13 + own_kings) * 13 + other_men) * 13 + other_kings
    count = 3
    for window in range(9):
        shift = _WINDOW_SHIFTS[window]
        mine, theirs = _in_window(own, shift), _in_window(other, shift)
        crowned = _in_window(kings, shift)
        men = _BASE_3[mine & ~crowned] + 2 * _BASE_3[theirs & ~crowned]
        indices[count] = _MEN_WINDOWS + window * 3**8 + men
        count += 1
        if kings:
            pieces = _BASE_5[mine] + 2 * _BASE_5[theirs] + 2 * _BASE_5[crowned]
            indices[count] = _KING_WINDOWS + window * 5**8 + pieces
            count += 1
    for active in range(2, count):
        amounts[active] = 1
    return count


def describe(index: int) -> str:
    """What the weight at `index` looks at."""
    if index < _MEN_WINDOWS:
        return ("men", "kings", "piece counts")[min(index, _COUNTS)]
    if index < _KING_WINDOWS:
        return f"men in window {(index - _MEN_WINDOWS) // 3**8 + 1}"
    return f"pieces in window {(index - _KING_WINDOWS) // 5**8 + 1}"


def squares_seen(index: int) -> int:
    """The squares that the weight at `index` looks at, as bits; none if it counts pieces."""
    if index < _MEN_WINDOWS:
        return 0
    if index < _KING_WINDOWS:
        return _WINDOW << _WINDOW_SHIFTS[(index - _MEN_WINDOWS) // 3**8]
    return _WINDOW << _WINDOW_SHIFTS[(index - _KING_WINDOWS) // 5**8]
