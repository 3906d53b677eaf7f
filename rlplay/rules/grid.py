"""A grid: its cells, and the MDP that they make.

A move goes as intended with probability 1 − noise, and slips to each side with noise / 2. Walls and
edges leave the agent where it is. Cell (row, column) is state row · width + column, and one more
state, after the last cell, is where exits lead.
"""

import re
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rlplay.errors import RlplayError
from rlplay.kernels.records import Floats, Ints32
from rlplay.rules.mdp import Mdp

COMPASS = "NESW"
ARROWS = "↑→↓←"
EXIT_ACTION = "X"
OFFSETS = ((-1, 0), (0, 1), (1, 0), (0, -1))
_NORTH, _SOUTH = 0, 2


class Cell(IntEnum):
    OPEN = 0
    START = 1
    WALL = 2
    EXIT = 3
    CLIFF = 4  # pays cliff_reward and sends the agent back to the first start


class Teleport(NamedTuple):
    """Every action in one cell leads to another. Both are given by name."""

    origin: str
    destination: str
    reward: float


class GridError(RlplayError):
    def __init__(self, key: str, problem: str) -> None:
        super().__init__(problem)
        self.key = key  # the part of a grid file that is at fault


@dataclass(frozen=True, eq=False)
class Grid:
    cells: NDArray[np.uint8]  # [height, width], top row first
    payoffs: Floats  # [height, width], the number on each exit
    noise: float = 0.0
    step_reward: float = 0.0
    cliff_reward: float = -100.0
    rewards: Literal["exit", "enter"] = "exit"
    bump_reward: float | None = None  # in place of step_reward, for walking into a wall or the edge
    wind: tuple[int, ...] = ()  # how many cells a move from each column is blown north
    teleports: tuple[Teleport, ...] = ()

    def __post_init__(self) -> None:
        if not (self.cells <= Cell.START).any():
            raise GridError("map", "The map needs a cell to stand on: an S or a dot.")
        if (self.cells == Cell.CLIFF).any() and not (self.cells == Cell.START).any():
            raise GridError("map", "A cliff sends the agent back to the start, so mark one with S.")
        if self.wind and len(self.wind) != self.width:
            problem = (
                f"The wind has {len(self.wind)} numbers, but the map has {self.width} columns."
            )
            raise GridError("wind", problem)
        origins = set()
        for origin, destination, _ in self.teleports:
            here, there = self.state_at(origin), self.state_at(destination)
            if self.cells.flat[here] > Cell.START or here in origins:
                raise GridError("teleports", f"{origin} must be open, and have only one teleport.")
            if self.cells.flat[there] > Cell.START:
                raise GridError(
                    "teleports", f"A teleport leads to {destination}, which is not open."
                )
            origins.add(here)

    @cached_property
    def height(self) -> int:
        return int(self.cells.shape[0])

    @cached_property
    def width(self) -> int:
        return int(self.cells.shape[1])

    def is_end(self, state: int) -> bool:
        """Whether `state` is the one past the cells, which an agent reaches by leaving an exit."""
        return state == self.cells.size

    def state_name(self, state: int) -> str:
        """`column,row`, counting from 1 at the bottom left, as the textbook does."""
        if self.is_end(state):
            return "end"
        row, column = divmod(state, self.width)
        return f"{column + 1},{self.height - row}"

    def state_at(self, name: str) -> int:
        found = re.fullmatch(r"\(?\s*([0-9]{1,9})\s*,\s*([0-9]{1,9})\s*\)?", name.strip())
        column, row = map(int, found.groups()) if found else (0, 0)
        if not (1 <= column <= self.width and 1 <= row <= self.height):
            corner = f"{self.width},{self.height}"
            raise GridError("teleports", f"{name[:20]!r} is not a cell from 1,1 to {corner}.")
        return (self.height - row) * self.width + column - 1

    def starts(self) -> Ints32:
        """Episodes begin on a random S, or on any open cell if there is none."""
        marked = self.cells == Cell.START
        return np.flatnonzero(marked if marked.any() else self.cells == Cell.OPEN).astype(np.int32)

    def action_name(self, state: int, action: int) -> str:
        return EXIT_ACTION if self.cells.flat[state] == Cell.EXIT else COMPASS[action]

    def neighbours(self) -> Ints32:
        """[cells, 4]: the cell that each direction leads to when nothing slips."""
        here = np.arange(self.cells.size, dtype=np.int32)
        rows, columns = np.divmod(here, self.width)
        there = np.stack(
            [
                np.clip(rows + down, 0, self.height - 1) * self.width
                + np.clip(columns + right, 0, self.width - 1)
                for down, right in OFFSETS
            ],
            axis=1,
        )
        return np.where(self.cells.ravel()[there] == Cell.WALL, here[:, None], there)

    def mdp(self) -> Mdp:
        cells, payoffs, end = self.cells.ravel(), self.payoffs.ravel(), self.cells.size
        walkable = cells <= Cell.START
        exits = (cells == Cell.EXIT) & (self.rewards == "exit")
        landing, pay = self._moves()

        turns, chances = np.array([0, -1, 1]), np.array([1 - self.noise, *[self.noise / 2] * 2])
        turns, chances = turns[chances > 0], chances[chances > 0]
        headings = (np.arange(4)[:, None] + turns) % 4  # [action, slip]
        possible = np.zeros((end, *headings.shape), bool)
        possible[walkable] = possible[exits, 0, 0] = True
        landing[exits], pay[exits] = end, payoffs[exits, None]
        counts = np.append(4 * walkable + exits, 0).astype(np.int32)
        lengths = np.zeros((end + 1, 4), np.int32)
        lengths[:-1][walkable], lengths[:-1][exits, 0] = len(turns), 1
        first_outcome = np.cumsum(np.append(np.int32(0), lengths), dtype=np.int32)
        probability = np.broadcast_to(chances, possible.shape)[possible]
        probability[first_outcome[4 * np.flatnonzero(exits)]] = 1
        starts = self.starts()
        return Mdp(
            max_actions=4,
            action_counts=counts,
            first_outcome=first_outcome,
            next_state=landing.take(headings, axis=1)[possible],
            probability=probability,
            reward=pay.take(headings, axis=1)[possible],
            start_states=starts,
            start_cumulative=np.arange(1, len(starts) + 1) / len(starts),
        )

    def _moves(self) -> tuple[Ints32, Floats]:
        """[cells, 4]: where heading each way ends up, and what it pays."""
        cells, ahead = self.cells.ravel(), self.neighbours()
        here = np.arange(cells.size, dtype=np.int32)
        landing = self._blown(ahead) if any(self.wind) else ahead.copy()
        pay_on_entry = np.where(cells == Cell.CLIFF, self.cliff_reward, float(self.step_reward))
        if self.rewards == "enter":
            pay_on_entry = np.where(cells == Cell.EXIT, self.payoffs.ravel(), pay_on_entry)
        pay = pay_on_entry[landing]
        if self.bump_reward is not None:
            pay[(ahead == here[:, None]) & (landing == ahead)] = self.bump_reward
        landing[cells[landing] == Cell.CLIFF] = self.starts()[0]
        for origin, destination, reward in self.teleports:
            landing[self.state_at(origin)] = self.state_at(destination)
            pay[self.state_at(origin)] = reward
        return landing, pay

    def _blown(self, ahead: Ints32) -> Ints32:
        """A move's sideways part comes first. Then it rises or falls, until something blocks it."""
        landing = ahead.copy()
        landing[:, _NORTH] = landing[:, _SOUTH] = np.arange(len(ahead))
        rise = np.tile(self.wind, self.height)[:, None] - np.array(OFFSETS)[:, 0]
        for cells_risen in range(abs(rise).max()):
            onward = ahead[landing, np.where(rise > 0, _NORTH, _SOUTH)]
            landing = np.where(abs(rise) > cells_risen, onward, landing)
        return landing
