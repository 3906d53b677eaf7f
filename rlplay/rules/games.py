"""The two kinds of game: a world (any small MDP, usually a grid), and checkers."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Protocol

import numpy as np

from rlplay.kernels.records import Flags
from rlplay.rules.checkers.position import Position
from rlplay.rules.grid import Grid
from rlplay.rules.mdp import Mdp


class Layout(Protocol):
    """What a world is made from."""

    def mdp(self) -> Mdp: ...
    def state_name(self, state: int) -> str: ...
    def action_name(self, state: int, action: int) -> str: ...


@dataclass(frozen=True, eq=False)
class _Described:
    name: str
    address: str  # what a command calls it: its name, or the path that it was loaded from
    about: str
    source: str  # the game file's text, which is all that a save needs to make the game again
    suggested: dict[str, Any]  # settings that suit this game, by agent


@dataclass(frozen=True, eq=False)
class World(_Described):
    layout: Layout
    gamma: float
    step_limit: int

    @cached_property
    def mdp(self) -> Mdp:
        return self.layout.mdp()

    @property
    def grid(self) -> Grid | None:
        return self.layout if isinstance(self.layout, Grid) else None

    @cached_property
    def legal(self) -> Flags:
        """[states, max_actions]: which entries of a Q-table are real actions."""
        return np.arange(self.mdp.max_actions) < self.mdp.action_counts[:, None]


@dataclass(frozen=True, eq=False)
class Checkers(_Described):
    start: Position
    random_kings: tuple[int, int] | None  # Black's and White's, scattered anew for each game


Game = World | Checkers
