"""A game of checkers being played: its moves so far, and its outcome."""

from collections.abc import Iterable
from typing import NamedTuple

from rlplay.rules.checkers.history import FORTY_MOVES, NO_MOVE, REPETITION, History, new_history
from rlplay.rules.checkers.pieces import Colour
from rlplay.rules.checkers.position import START, IllegalMoveError, Move, Position

_REASONS = {
    NO_MOVE: "no move left",
    REPETITION: "third repetition",
    FORTY_MOVES: "40 moves without a capture or a man moved",
}


class Outcome(NamedTuple):
    winner: Colour | None
    reason: str


class CheckersGame:
    """A friendly view of a `History`, which kernels can play on too."""

    def __init__(
        self, start: Position = START, moves: Iterable[Move] = (), history: History | None = None
    ) -> None:
        self.history = history or new_history()
        if history is None:
            self.history.set_up(start.board, start.turn is Colour.WHITE)
        for move in moves:
            self.push(move)

    @property
    def plies(self) -> int:
        return int(self.history.now.ply)

    def turn_at(self, ply: int) -> Colour:
        return Colour.WHITE if (ply + int(self.history.now.white_began)) % 2 else Colour.BLACK

    def position_at(self, ply: int) -> Position:
        own, other, kings = map(int, self.history.board_at(ply))
        return Position((own, other, kings), self.turn_at(ply))

    def move_at(self, ply: int) -> Move:
        """The move played from the position at `ply`."""
        return Move.from_code(self.history.plies[ply + 1].move, self.turn_at(ply))

    @property
    def start(self) -> Position:
        return self.position_at(0)

    @property
    def position(self) -> Position:
        return self.position_at(self.plies)

    @property
    def moves(self) -> list[Move]:
        return [self.move_at(ply) for ply in range(self.plies)]

    @property
    def outcome(self) -> Outcome | None:
        verdict = int(self.history.now.verdict)
        if verdict not in _REASONS:
            return None
        winner = self.turn_at(self.plies).opponent if verdict == NO_MOVE else None
        return Outcome(winner, _REASONS[verdict])

    def push(self, move: Move) -> None:
        if self.outcome:
            raise IllegalMoveError(f"The game is over: {self.outcome.reason}.")
        if move.code not in self.history.moves[: self.history.now.move_count]:
            raise IllegalMoveError(f"{move} is not legal here.")
        self.history.push(move.code)

    def pop(self) -> Move:
        if not self.plies:
            raise IllegalMoveError("There is no move to take back.")
        move = self.move_at(self.plies - 1)
        self.history.pop()
        return move
