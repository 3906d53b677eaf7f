"""A move being entered one square at a time."""

from collections.abc import Sequence

from rlplay.rules.checkers.pieces import Piece
from rlplay.rules.checkers.position import IllegalMoveError, Move, Position


class MoveEntry:
    def __init__(self, position: Position) -> None:
        self.position = position
        self.legal = position.moves()
        self.path: tuple[int, ...] = ()

    @property
    def movable(self) -> frozenset[int]:
        return frozenset(move.path[0] for move in self.legal)

    @property
    def must_capture(self) -> bool:
        return any(move.captured for move in self.legal)

    @property
    def targets(self) -> frozenset[int]:
        """Where the piece in hand may land next."""
        return frozenset(move.path[len(self.path)] for move in self._possible())

    def choose(self, square: int) -> Move | None:
        """Pick up a piece, put it down, or hop. The move is returned once it is whole."""
        if square in self.targets:
            self.path += (square,)
            return next((move for move in self.legal if move.path == self.path), None)
        if len(ending_here := [move for move in self._possible() if move.path[-1] == square]) == 1:
            return ending_here[0]
        if square in self.movable:
            self.path = () if self.path == (square,) else (square,)
            return None
        raise IllegalMoveError(self._why_not(square))

    def spell(self, squares: Sequence[int]) -> Move | None:
        """Choose typed squares: a move from its first square, or the rest of the one in hand."""
        before = self.path
        if len(squares) > 1 and squares[0] not in self.targets:
            self.path = self.path if self.path[-1:] == tuple(squares[:1]) else ()
            squares = squares[bool(self.path) :]
        try:
            for place, square in enumerate(squares, 1):
                if place > 1 and square in self.movable - self.targets - {self.path[0]}:
                    raise IllegalMoveError(f"Square {square} is taken.")
                move = self.choose(square)
                if not self.path or (move and place < len(squares)):
                    raise IllegalMoveError("That is not a legal move.")
        except IllegalMoveError:
            self.path = before
            raise
        return move

    def _possible(self) -> list[Move]:
        hops = len(self.path)
        return [move for move in self.legal if hops and move.path[:hops] == self.path]

    def _why_not(self, square: int) -> str:
        piece = self.position.pieces.get(square)
        own = piece is not None and piece.colour is self.position.turn
        if len(self.path) > 1:
            return f"Finish the jump: go on to {_either(self.targets)}."
        if self.must_capture and not (self.path and not own):
            return f"You must capture, with {_either(self.movable)}."
        if own:
            return f"The piece on {square} cannot move."
        if self.path:
            verb = "must jump" if self.must_capture else "can go"
            return f"The piece on {self.path[0]} {verb} to {_either(self.targets)}."
        return f"You have no piece on {square}."


def _either(squares: frozenset[int]) -> str:
    return " or ".join(map(str, sorted(squares)))


def pieces_part_way(position: Position, path: Sequence[int]) -> dict[int, Piece]:
    """The board in the middle of a jump. As on a real one, captured pieces stay until it ends."""
    pieces = dict(position.pieces)
    if path:
        pieces[path[-1]] = pieces.pop(path[0])
    return pieces
