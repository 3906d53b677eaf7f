"""How hard an agent tries against a person.

Its mistakes are a person's: it does not see far enough, or takes a move that looks nearly as good
as the best. It never just throws in a move at random.
"""

import math
import random
from dataclasses import dataclass

from rlplay.agents.checkers.player import Budget, Player
from rlplay.playing.analyst import Stop
from rlplay.rules.checkers.game import CheckersGame
from rlplay.rules.checkers.position import START, Move

_DRAWN_FROM = 30  # plies; before this it accepts a draw only when it is losing
# Every level varies its first moves a little, or each game would be the same.
_VARIETY, _OPENING_PIECES = 0.015, 22
_LEVEL, _LOSING = 0.1, -0.3


@dataclass(frozen=True)
class Level:
    name: str
    about: str
    budget: Budget  # against the clock, its depth is that of the values shown
    temperature: float = 0.0  # a move worth this much less is e times less likely

    def choose(
        self, player: Player, game: CheckersGame, luck: random.Random, stop: Stop = bool
    ) -> Move:
        unmoved = len(game.position.pieces.items() & START.pieces.items())
        if temperature := max(self.temperature, _VARIETY * (unmoved >= _OPENING_PIECES)):
            values = player.move_values(game, self.budget.depth, stop)
            best = max(values.values())
            # Far ahead or far behind all moves look alike, and sloppiness would never end the game.
            spread = temperature * (1 - best**2)
            if spread > 0.005:
                weights = [math.exp((value - best) / spread) for value in values.values()]
                return luck.choices(list(values), weights)[0]
        return player.think(game, self.budget, stop).move

    def accepts_draw(
        self, player: Player, game: CheckersGame, plies: int, stop: Stop = bool
    ) -> bool:
        """Whether it takes a draw offered by the side to move, after `plies` have been played."""
        value = -player.think(game, self.budget, stop).value
        pieces = len(game.position.pieces)
        return value < (_LEVEL if plies >= _DRAWN_FROM or pieces <= 12 else _LOSING)


LEVELS = {
    level.name: level
    for level in (
        Level("careless", "no look-ahead, and often not its best move", Budget(1), 0.15),
        Level("instinct", "no look-ahead: just what it has learned", Budget(1)),
        Level("casual", "looks 3 plies ahead, and slips now and then", Budget(3), 0.04),
        Level("club", "looks 5 plies ahead, and rarely slips", Budget(5), 0.015),
        Level("expert", "thinks for a twentieth of a second", Budget(7, ms=50)),
        Level("master", "thinks for a second and a half", Budget(7, ms=1500)),
    )
}
USUAL_LEVEL = LEVELS["casual"]
