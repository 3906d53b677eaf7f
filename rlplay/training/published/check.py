"""One published result and ours."""

from typing import NamedTuple

import numpy as np

from rlplay.rules.catalog import built_in_game
from rlplay.rules.games import World

RUSSELL_NORVIG = "Russell and Norvig, Artificial Intelligence: A Modern Approach"
SUTTON_BARTO = "Sutton and Barto, Reinforcement Learning: An Introduction"
CS188 = "UC Berkeley CS188"
GYMNASIUM = "Gymnasium"
UNPUBLISHED = "No figure in print: worked out by an independent solver"

Rows = list[list[float | None]]  # None is a wall


class Check(NamedTuple):
    source: str
    name: str
    published: Rows
    ours: Rows
    tolerance: float  # the published rounding, or for learning the spread between runs

    @property
    def gap(self) -> float:
        ours, published = (np.array(rows, float) for rows in (self.ours, self.published))
        return float(np.abs(ours - published)[~np.isnan(published)].max())

    @property
    def agrees(self) -> bool:
        return self.gap <= self.tolerance + 1e-9


def rows_of(text: str) -> Rows:
    """Numbers, with / between rows and # for a wall."""
    return [[None if w == "#" else float(w) for w in row.split()] for row in text.split("/")]


def built_in_world(name: str) -> World:
    world = built_in_game(name)
    assert isinstance(world, World)
    return world
