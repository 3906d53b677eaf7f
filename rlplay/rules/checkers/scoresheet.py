"""The record of a game, to be looked at from any ply."""

from collections.abc import Iterable, Mapping

from rlplay.rules.checkers.board import is_reversible
from rlplay.rules.checkers.game import CheckersGame
from rlplay.rules.checkers.pdn_writer import move_number
from rlplay.rules.checkers.position import Move, Position


class Scoresheet:
    """It may go on past a draw by repetition or by 40 moves, which real players must claim."""

    def __init__(
        self, start: Position, moves: Iterable[Move] = (), comments: Mapping[int, str] | None = None
    ) -> None:
        self.start, self.moves = start, tuple(moves)
        self.comments = dict(comments or {})  # by the plies before each
        self.positions = [start]
        for move in self.moves:
            self.positions.append(self.positions[-1].play(move))

    def move_before(self, ply: int) -> Move | None:
        return self.moves[ply - 1] if ply else None

    def label(self, ply: int) -> str:
        """The move played from the position at `ply`, with its number."""
        return f"{move_number(self.start, ply)} {self.moves[ply]}"

    def game_at(self, ply: int) -> CheckersGame:
        """The position at `ply`, with as much of its past as the rules for a draw need."""
        first = ply
        while first and self._is_kings_step(first - 1):
            first -= 1
        game = CheckersGame(self.positions[first])
        for played in range(first, ply):
            game.push(self.moves[played])
            if game.outcome and not game.outcome.winner and played + 1 < len(self.moves):
                game = CheckersGame(game.position)
        return game

    def _is_kings_step(self, ply: int) -> bool:
        return is_reversible(self.positions[ply].board, self.moves[ply].code)
