"""A person's game against an opponent, which can be wound back and forth."""

from rlplay.rules.checkers.game import CheckersGame, Outcome
from rlplay.rules.checkers.pieces import Colour
from rlplay.rules.checkers.position import Move, Position
from rlplay.rules.checkers.scoresheet import Scoresheet


class Bookmark:
    """A place in a game."""

    def __init__(self, sheet: Scoresheet, ply: int = 0) -> None:
        self.sheet, self.ply = sheet, ply

    @property
    def position(self) -> Position:
        return self.sheet.positions[self.ply]

    @property
    def at_end(self) -> bool:
        return self.ply == len(self.sheet.moves)


class Match(Bookmark):
    """Moves after `ply` are kept, for redoing, until another is played in their place."""

    def __init__(self, sheet: Scoresheet, person: Colour) -> None:
        super().__init__(sheet, len(sheet.moves))
        self.person = person
        self.outcome = CheckersGame(sheet.start, sheet.moves).outcome  # after the last move

    @property
    def persons_turn(self) -> bool:
        return self.position.turn is self.person and not (self.at_end and self.outcome)

    @property
    def opponents_turn(self) -> bool:
        """Only at the end of the moves: earlier ones are just being looked at."""
        return self.position.turn is not self.person and self.at_end and not self.outcome

    @property
    def person_has_moved(self) -> bool:
        return len(self.sheet.moves) > (self.sheet.start.turn is not self.person)

    def play(self, move: Move) -> None:
        game = CheckersGame(self.sheet.start, [*self.sheet.moves[: self.ply], move])
        self.sheet, self.outcome = Scoresheet(game.start, game.moves), game.outcome
        self.ply += 1

    def undone(self) -> int:
        """The ply of the person's turn before this one."""
        earlier = (ply for ply in reversed(range(self.ply)) if self._is_persons(ply))
        return next(earlier, self.ply)

    def redone(self) -> int:
        end = len(self.sheet.moves)
        return next((ply for ply in range(self.ply + 1, end) if self._is_persons(ply)), end)

    def resign(self) -> None:
        self.outcome = Outcome(self.person.opponent, "resignation")
        self.ply = len(self.sheet.moves)

    def agree_draw(self) -> None:
        self.outcome = Outcome(None, "agreement")

    def _is_persons(self, ply: int) -> bool:
        return self.sheet.positions[ply].turn is self.person
