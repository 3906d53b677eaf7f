"""A position that a game of checkers might begin from."""

import numpy as np

from rlplay.agents.checkers.sparring import open_game, opening_of
from rlplay.rules.checkers.game import CheckersGame
from rlplay.rules.games import Checkers
from rlplay.rules.luck import WORLD_STREAM, seeded


@np.errstate(over="ignore")  # random numbers wrap round on purpose
def sample_start(game: Checkers, seed: int = 0, random_plies: int = 0) -> CheckersGame:
    dealt = CheckersGame()
    open_game(dealt.history, opening_of(game, random_plies), seeded(seed, WORLD_STREAM))
    return dealt
