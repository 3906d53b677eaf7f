"""A game as a user's own code sees it: in small, hashable, printable values."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from rlplay.rules.checkers.board import Board
from rlplay.rules.checkers.pieces import Colour
from rlplay.rules.games import World
from rlplay.rules.grid import COMPASS, Cell, Grid

Place = tuple[int, int]  # column and row, from 1 at the bottom left


class WorldMove(NamedTuple):
    state: Place | str  # a name, in a world that has no map
    action: str


class CheckersMove(NamedTuple):
    """The board after the move, turned so that the mover's men go from squares 1–12 to 29–32."""

    men: tuple[int, ...]
    kings: tuple[int, ...]
    enemy_men: tuple[int, ...]
    enemy_kings: tuple[int, ...]


class GridMap:
    """What a player can see of a grid. The chances of slipping are not on it."""

    def __init__(self, grid: Grid) -> None:
        self.width, self.height = grid.width, grid.height
        self.walls = set(_places(grid, Cell.WALL))
        self.cliffs = set(_places(grid, Cell.CLIFF))
        payoffs = grid.payoffs[grid.cells == Cell.EXIT].tolist()
        self.exits = dict(zip(_places(grid, Cell.EXIT), payoffs, strict=True))
        self._grid, self._neighbours = grid, grid.neighbours()

    def ahead(self, move: WorldMove) -> Place:
        """The cell that `move` leads to if it does not slip."""
        state, action = move
        assert isinstance(state, tuple)
        if action not in COMPASS:
            return state
        cell = (self.height - state[1]) * self.width + state[0] - 1
        return _place(self._grid, int(self._neighbours[cell, COMPASS.index(action)]))


def world_moves(world: World, state: int) -> list[WorldMove]:
    name = _place(world.grid, state) if world.grid else world.layout.state_name(state)
    actions = range(world.mdp.action_counts[state])
    return [WorldMove(name, world.layout.action_name(state, action)) for action in actions]


@lru_cache(2**10)  # each is asked for as a next move, and again as a move
def checkers_move(after: Board) -> CheckersMove:
    """`after` is as the next player sees it."""
    enemy, mover, kings = map(int, after)
    return CheckersMove(
        *map(_squares, (mover & ~kings, mover & kings, enemy & ~kings, enemy & kings))
    )


_squares = lru_cache(2**12)(Colour.WHITE.squares_in)


def _place(grid: Grid, cell: int) -> Place:
    row, column = divmod(cell, grid.width)
    return column + 1, grid.height - row


def _places(grid: Grid, kind: Cell) -> Iterator[Place]:
    return (_place(grid, cell) for cell in np.flatnonzero(grid.cells == kind).tolist())
