"""Positions and moves in the words that players use: colours and squares 1–32."""

import re
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from rlplay.errors import RlplayError
from rlplay.rules.checkers import board as bitboards
from rlplay.rules.checkers.board import Board
from rlplay.rules.checkers.fen import format_fen, parse_fen
from rlplay.rules.checkers.pieces import Colour, Piece


class InvalidMoveError(RlplayError):
    """The text is not a move at all."""


class IllegalMoveError(RlplayError):
    """The move cannot be played in this position."""


class AmbiguousMoveError(RlplayError):
    """Several jumps fit the text."""


@dataclass(frozen=True, order=True)
class Move:
    path: tuple[int, ...]
    captured: tuple[int, ...]
    code: int = field(repr=False)  # as the bitboards know it

    @classmethod
    def from_code(cls, code: int, mover: Colour) -> "Move":
        code = int(code)
        path = tuple(mover.square_at(bit) for bit in bitboards.bits_visited(code))
        return cls(path, mover.squares_in(code & bitboards.CAPTURED), code)

    def __str__(self) -> str:
        return ("x" if self.captured else "-").join(map(str, self.path))


@dataclass(frozen=True)
class Position:
    board: Board  # as `turn` sees it
    turn: Colour

    @classmethod
    def from_fen(cls, fen: str) -> "Position":
        return cls.from_pieces(*parse_fen(fen))

    @classmethod
    def from_pieces(cls, pieces: dict[int, Piece], turn: Colour) -> "Position":
        own = other = kings = 0
        for square, piece in pieces.items():
            bit = 1 << turn.bit_of(square)
            own |= bit * (piece.colour is turn)
            other |= bit * (piece.colour is not turn)
            kings |= bit * piece.king
        return cls((own, other, kings), turn)

    @cached_property
    def pieces(self) -> dict[int, Piece]:
        """What stands on each occupied square."""
        own, other, kings = self.board
        crowned = self.turn.squares_in(kings)
        return {
            square: Piece(colour, square in crowned)
            for colour, bits in ((self.turn, own), (self.turn.opponent, other))
            for square in self.turn.squares_in(bits)
        }

    @property
    def fen(self) -> str:
        return format_fen(self.pieces, self.turn)

    def moves(self) -> list[Move]:
        codes = np.empty(bitboards.MAX_MOVES, np.int64)
        count = bitboards.legal_moves(self.board, codes)
        return sorted(Move.from_code(code, self.turn) for code in codes[:count])

    def play(self, move: Move) -> "Position":
        return Position(bitboards.play(self.board, move.code), self.turn.opponent)

    def parse_move(self, text: str) -> Move:
        """The legal move that `text` names: a whole path, or the two ends of a jump."""
        if not re.fullmatch(r"[0-9]{1,2}(\s*[-x:, ]\s*[0-9]{1,2}){1,9}", text.strip().lower()):
            raise InvalidMoveError(f"{text[:40]!r} is not a move. Write it like 11-15 or 9x18x27.")
        path = tuple(map(int, re.findall(r"[0-9]+", text)))
        legal = self.moves()
        fitting = [move for move in legal if move.path == path] or [
            move for move in legal if (move.path[0], move.path[-1]) == path
        ]
        if len(fitting) > 1:
            raise AmbiguousMoveError(f"{text.strip()} could be {' or '.join(map(str, fitting))}.")
        if not fitting:
            must = f" {self.turn.value} must capture." if legal and legal[0].captured else ""
            raise IllegalMoveError(f"{text.strip()} is not legal here.{must}")
        return fitting[0]


START = Position.from_fen("B:W21-32:B1-12")
