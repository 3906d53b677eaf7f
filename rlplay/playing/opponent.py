"""An agent as it sits down to checkers."""

import secrets

from rlplay.agents.checkers.judge import frozen
from rlplay.playing.analyst import Analyst
from rlplay.rules.checkers.position import Position
from rlplay.rules.games import Checkers
from rlplay.training.run import Run
from rlplay.training.starts import sample_start


def as_it_is_now(run: Run, name: str) -> Analyst:
    """Whatever the run learns later does not reach it."""
    judge = frozen(run.learner.judge())
    return Analyst(name, lambda: judge, features=run.feature_names)


def usual_start(run: Run) -> Position:
    """Where the games that it learned from began. An ending is set up at random."""
    assert isinstance(run.game, Checkers)
    return sample_start(run.game, secrets.randbits(32)).position
