"""A person's hand over the board: the cursor, the piece picked up, and what has been typed."""

import re

from rlplay.playing.entry import MoveEntry
from rlplay.rules.checkers.pieces import place_of, square_in
from rlplay.rules.checkers.position import InvalidMoveError, Move, Position

_SEPARATORS = "-x, "
_LONGEST_TEXT = 30


class Hand:
    def __init__(self, position: Position) -> None:
        self.cursor: int | None = None  # it shows once a key has moved it
        self.face(position)

    def face(self, position: Position) -> None:
        self.entry, self.typed = MoveEntry(position), ""

    def move_cursor(self, rows: int, columns: int, flipped: bool) -> None:
        """It keeps to the dark squares, so going up or down it zigzags."""
        if self.cursor is None:
            self.leap(1)
            return
        row, column = place_of(self.cursor, flipped)
        column = column + 2 * columns if columns else column ^ 1
        self.cursor = square_in(row + rows, column, flipped) or self.cursor

    def leap(self, way: int) -> None:
        """To the next piece that can move, or the next square that the one in hand can go to."""
        squares = sorted(self.entry.targets or self.entry.movable)
        if squares:
            at = squares.index(self.cursor) + way if self.cursor in squares else 0
            self.cursor = squares[at % len(squares)]

    def type(self, character: str) -> bool:
        """Whether it is part of a move."""
        fits = character in "0123456789" or (bool(self.typed) and character.lower() in _SEPARATORS)
        if fits:
            self.typed = (self.typed + character)[:_LONGEST_TEXT]
        return fits

    def press(self) -> Move | None:
        """Act on what has been typed, or else on the cursor's square."""
        if text := self.typed:
            self.typed, self.cursor = "", None
            squares = [int(digits) for digits in re.findall("[0-9]+", text)]
            if not all(1 <= square <= 32 for square in squares):
                raise InvalidMoveError(f"{text} is not a move. Type one like 11-15 or 9x18x27.")
            return self.entry.spell(squares)
        move = self.entry.choose(self.cursor) if self.cursor else None
        if not move and (self.entry.path or not self.cursor):
            self.leap(1)
        return move

    def let_go(self) -> bool:
        """Whether there was anything to drop."""
        holding = bool(self.typed or self.entry.path)
        if self.cursor and self.entry.path:
            self.cursor = self.entry.path[0]
        self.face(self.entry.position)
        return holding
