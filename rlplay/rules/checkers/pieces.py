"""Colours and pieces, and how squares 1–32 map to each side's view of the bitboards."""

from enum import Enum
from typing import NamedTuple

from rlplay.rules.checkers.board import SQUARE_BITS


class Colour(Enum):
    BLACK = "Black"
    WHITE = "White"

    @property
    def opponent(self) -> "Colour":
        return Colour.WHITE if self is Colour.BLACK else Colour.BLACK

    def square_at(self, bit: int) -> int:
        """The square that `bit` stands for on a board seen by this colour."""
        index = bit - bit // 9
        return index + 1 if self is Colour.BLACK else 32 - index

    def squares_in(self, bits: int) -> tuple[int, ...]:
        return tuple(sorted(self.square_at(bit) for bit in SQUARE_BITS if bits >> bit & 1))

    def bit_of(self, square: int) -> int:
        return SQUARE_BITS[square - 1 if self is Colour.BLACK else 32 - square]


class Piece(NamedTuple):
    colour: Colour
    king: bool
