"""Colours and pieces, and how squares 1–32 map to bitboards, and to rows and columns."""

from enum import Enum
from typing import NamedTuple

from rlplay.rules.checkers.board import SQUARE_BITS, square_number


class Colour(Enum):
    BLACK = "Black"
    WHITE = "White"

    @property
    def opponent(self) -> "Colour":
        return Colour.WHITE if self is Colour.BLACK else Colour.BLACK

    def square_at(self, bit: int) -> int:
        """The square that `bit` stands for on a board seen by this colour."""
        return square_number(bit, self is Colour.WHITE)

    def squares_in(self, bits: int) -> tuple[int, ...]:
        return tuple(sorted(self.square_at(bit) for bit in SQUARE_BITS if bits >> bit & 1))

    def bit_of(self, square: int) -> int:
        return SQUARE_BITS[square - 1 if self is Colour.BLACK else 32 - square]


class Piece(NamedTuple):
    colour: Colour
    king: bool


def place_of(square: int, black_on_top: bool) -> tuple[int, int]:
    """The row and column of a square, from 0 at the top left."""
    row, along = divmod(square - 1 if black_on_top else 32 - square, 4)
    return row, 2 * along + 1 - row % 2


def square_in(row: int, column: int, black_on_top: bool) -> int | None:
    """None for a light square, and off the board."""
    if not (0 <= row < 8 and 0 <= column < 8 and (row + column) % 2):
        return None
    index = 4 * row + column // 2
    return index + 1 if black_on_top else 32 - index
