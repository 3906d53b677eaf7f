"""An agent as it sits down to checkers."""

import secrets

import numpy as np

from rlplay.agents.checkers.judge import frozen
from rlplay.agents.checkers.sparring import open_game, opening_of
from rlplay.agents.settings import SomeOf
from rlplay.playing.analyst import Analyst
from rlplay.rules.checkers.game import CheckersGame
from rlplay.rules.checkers.position import Position
from rlplay.rules.games import Checkers
from rlplay.rules.luck import WORLD_STREAM, seeded
from rlplay.training.run import Run


def as_it_is_now(run: Run, name: str) -> Analyst:
    """Whatever the run learns later does not reach it."""
    judge = frozen(run.learner.judge())
    features = next((s.options for s in run.declared if isinstance(s, SomeOf)), ())
    return Analyst(name, lambda: judge, features=features)


@np.errstate(over="ignore")  # the luck wraps round on purpose
def usual_start(run: Run) -> Position:
    """Where the games that it learned from began. An ending is set up at random."""
    assert isinstance(run.game, Checkers)
    game = CheckersGame()
    open_game(game.history, opening_of(run.game, 0), seeded(secrets.randbits(32), WORLD_STREAM))
    return game.position
