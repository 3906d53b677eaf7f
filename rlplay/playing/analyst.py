"""An agent that gives its opinion of the positions in a game."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import NamedTuple

from rlplay.agents.checkers.features import FEATURES
from rlplay.agents.checkers.judge import Judge
from rlplay.agents.checkers.player import Budget, Player
from rlplay.folders import STARTERS
from rlplay.rules.checkers.game import CheckersGame
from rlplay.rules.checkers.pieces import Colour
from rlplay.rules.checkers.position import Move, Position
from rlplay.rules.checkers.scoresheet import Scoresheet
from rlplay.storage.reading import read_run

Stop = Callable[[], bool]
COACH_DEPTH = 8
_GLANCE = 4  # plies ahead, for the chart of a whole game
_SHORTEST_LINE = 4


class Outlook(NamedTuple):
    for_black: float  # from −1 to +1
    line: list[Move]  # what it expects to be played
    plies_to_end: int | None  # if it has proved a win


@dataclass(eq=False)
class Analyst:
    """Use it on one thread at a time. Its first opinion loads the judge, and may compile."""

    name: str
    judge: Callable[[], Judge]
    depth: int = 1
    features: Sequence[str] = tuple(FEATURES)  # their names, if its weights are for features
    _glances: dict[tuple[Position, Budget], float] = field(default_factory=dict, init=False)

    @cached_property
    def player(self) -> Player:
        return Player(self.judge(), seed=0)

    def values(self, sheet: Scoresheet, ply: int, stop: Stop = bool) -> dict[Move, float]:
        """Each move that is legal at `ply` and its value to the mover, best first."""
        game = sheet.game_at(ply)
        return {} if game.outcome else self.player.move_values(game, self.depth, stop)

    def outlook(self, sheet: Scoresheet, ply: int, stop: Stop = bool) -> Outlook:
        game, budget = sheet.game_at(ply), Budget(self.depth)
        if game.outcome:
            results = {Colour.BLACK: 1.0, Colour.WHITE: -1.0, None: 0.0}
            return Outlook(results[game.outcome.winner], [], 0)
        thought = self.player.think(game, budget, stop)
        sign = 1 if game.position.turn is Colour.BLACK else -1
        ahead = CheckersGame(game.start, game.moves)
        for move in self.player.expected_line(game.position, thought.move, self.depth):
            if not ahead.outcome:
                ahead.push(move)
        # A shallow search leaves a short line, which goes on as it would play both sides.
        while ahead.plies < game.plies + _SHORTEST_LINE and not ahead.outcome:
            ahead.push(self.player.think(ahead, budget, stop).move)
        return Outlook(sign * thought.value, ahead.moves[game.plies :], thought.plies_to_end)

    def course(self, sheet: Scoresheet, stop: Stop = bool) -> list[float]:
        """What each position of the game is worth to Black, at a glance."""
        budget = Budget(min(self.depth, _GLANCE))
        for position in sheet.positions:
            if stop():
                return []
            if (position, budget) not in self._glances:
                value = -1.0
                if position.moves():
                    value = self.player.think(CheckersGame(position), budget).value
                self._glances[position, budget] = value if position.turn is Colour.BLACK else -value
        return [self._glances[position, budget] for position in sheet.positions]


def new_coach() -> Analyst:
    """Hints and reviews come from the strongest starter, however weak the opponent is."""
    return Analyst("coach", _strongest_judge, COACH_DEPTH)


@cache
def _strongest_judge() -> Judge:
    return read_run(STARTERS / "champion.pkl").learner.judge()
