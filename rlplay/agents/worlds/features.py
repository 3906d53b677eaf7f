"""Where an agent gets named features of a world's states and actions, or of a board."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from rlplay.agents.checkers.footing import BUILT_IN, BoardFeatures
from rlplay.agents.learner import Learner
from rlplay.agents.worlds.grid_features import FEATURES, grid_features
from rlplay.errors import RlplayError
from rlplay.kernels.records import Floats
from rlplay.rules.games import Game, World


class FeatureSet(NamedTuple):
    meanings: dict[str, str]  # by name
    table: Callable[[], Floats]  # [states, max_actions, features], made only when it is needed


class FeatureLearner(Learner):
    """An agent that can use features. A subclass brings its own by overriding these."""

    @classmethod
    def feature_set(cls, world: World) -> FeatureSet:
        if not world.grid:
            raise RlplayError(f"the built-in features read a map, and {world.name} has none")
        return FeatureSet(FEATURES, partial(grid_features, world.grid, world.gamma))

    @classmethod
    def board_features(cls) -> BoardFeatures:
        return BUILT_IN

    @classmethod
    def lack_of_features(cls, game: Game) -> str | None:
        try:
            if isinstance(game, World):
                cls.feature_set(game)
        except RlplayError as lack:
            return str(lack)
        return None
