"""`approx-q` and `policy-search` over a user's feature functions."""

import re
from collections.abc import Iterable
from functools import cached_property, lru_cache
from types import ModuleType
from typing import ClassVar

import numpy as np

from rlplay.agents.checkers.footing import BoardFeatures
from rlplay.agents.learner import Learner
from rlplay.agents.own.blame import call, finite
from rlplay.agents.own.judges import judge_by_features
from rlplay.agents.own.views import CheckersMove, GridMap, checkers_move, world_moves
from rlplay.agents.policy_search import PolicySearch
from rlplay.agents.td_learners import ApproxQ
from rlplay.agents.worlds.features import FeatureLearner, FeatureSet
from rlplay.errors import RlplayError
from rlplay.rules.checkers.position import START
from rlplay.rules.games import Game, World

GRID, CHECKERS = FUNCTIONS = "grid_features", "checkers_features"
MAX_FEATURES = 256


def feature_learners(module: ModuleType, file: str) -> list[type[Learner]]:
    if not any(hasattr(module, name) for name in FUNCTIONS):
        return []
    features = _Features(module, file)
    return [
        type(
            f"Own{base.__name__}",
            (_OwnFeatures, base),
            {"name": f"{base.name}:{file}", "about": f"{base.name} over {file}.", "own": features},
        )
        for base in (ApproxQ, PolicySearch)
    ]


class _Features:
    def __init__(self, module: ModuleType, file: str) -> None:
        self._module, self._file = module, file
        self.in_world = lru_cache(4)(self._in_world)

    def objection(self, game: Game) -> str | None:
        needed = GRID if isinstance(game, World) else CHECKERS
        if not hasattr(self._module, needed):
            return f"{self._file} has no {needed} function"
        return "this game has no map" if isinstance(game, World) and not game.grid else None

    def _in_world(self, world: World) -> FeatureSet:
        """Asked once for every move, so that learning then runs at compiled speed."""
        assert world.grid
        grid, states = GridMap(world.grid), range(len(world.legal))
        rows = [self._ask(GRID, move, grid) for s in states for move in world_moves(world, s)]
        meanings = self._meanings(rows)
        table = np.zeros((*world.legal.shape, len(meanings)))
        table[world.legal] = [[row.get(name, 0.0) for name in meanings] for row in rows]
        return FeatureSet(meanings, lambda: table)

    @cached_property
    def on_board(self) -> BoardFeatures:
        first_moves = (checkers_move(START.play(move).board) for move in START.moves())
        meanings = self._meanings([self._ask(CHECKERS, move) for move in first_moves])

        def measure(move: CheckersMove) -> list[float]:
            row = self._ask(CHECKERS, move)
            if new := row.keys() - meanings.keys():
                raise RlplayError(
                    f"{CHECKERS} gave {min(new)!r} for a later move, but not for the first. "
                    "Give every feature every time, as 0 where it does not apply."
                )
            return [row.get(name, 0.0) for name in meanings]

        return BoardFeatures(meanings, lambda: judge_by_features(measure, len(meanings)))

    def _ask(self, name: str, *arguments: object) -> dict[str, float]:
        row = call(getattr(self._module, name), *arguments)
        if not isinstance(row, dict):
            raise RlplayError(f"{name} must return a dict of numbers, not {repr(row)[:60]}.")
        named = {_tidy(key): finite(value, f"The feature {key!r}") for key, value in row.items()}
        if len(named) < len(row):
            raise RlplayError(f"{name} gives two names that differ only in case or punctuation.")
        return named

    def _meanings(self, rows: Iterable[dict[str, float]]) -> dict[str, str]:
        meanings = {name: f"from {self._file}" for row in rows for name in row}
        if not 1 <= len(meanings) <= MAX_FEATURES:
            raise RlplayError(f"Give from 1 to {MAX_FEATURES} features, not {len(meanings):,}.")
        return meanings


class _OwnFeatures(FeatureLearner):
    own: ClassVar[_Features]

    @classmethod
    def objection(cls, game: Game) -> str | None:
        return cls.own.objection(game)

    @classmethod
    def feature_set(cls, world: World) -> FeatureSet:
        return cls.own.in_world(world)

    @classmethod
    def board_features(cls) -> BoardFeatures:
        return cls.own.on_board


@lru_cache(2 * MAX_FEATURES)
def _tidy(name: object) -> str:
    """As the `features` setting can spell it."""
    return re.sub(r"\W+", "-", str(name).lower()).strip("-") or "unnamed"
