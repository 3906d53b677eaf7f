"""A grid: its cells, and the MDP that they make.

A move goes as intended with probability 1 − noise, and slips to each side with noise / 2. Walls and
edges leave the agent where it is. Cell (row, column) is state row · width + column, and one more
state, after the last cell, is where exits lead.
"""

from dataclasses import dataclass
from enum import IntEnum
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from rlplay.kernels.records import Floats, Ints32
from rlplay.rules.mdp import Mdp

COMPASS = "NESW"
ARROWS = "↑→↓←"
EXIT_ACTION = "X"
_OFFSETS = ((-1, 0), (0, 1), (1, 0), (0, -1))


class Cell(IntEnum):
    OPEN = 0
    START = 1
    WALL = 2
    EXIT = 3
    CLIFF = 4  # pays cliff_reward and sends the agent back to the start


@dataclass(frozen=True, eq=False)
class Grid:
    cells: NDArray[np.uint8]  # [height, width], top row first
    payoffs: Floats  # [height, width], the number on each exit
    noise: float = 0.0
    step_reward: float = 0.0
    cliff_reward: float = -100.0
    rewards: Literal["exit", "enter"] = "exit"

    @property
    def height(self) -> int:
        return int(self.cells.shape[0])

    @property
    def width(self) -> int:
        return int(self.cells.shape[1])

    def state_name(self, state: int) -> str:
        """`column,row`, counting from 1 at the bottom left, as the textbook does."""
        if state == self.cells.size:
            return "end"
        row, column = divmod(state, self.width)
        return f"{column + 1},{self.height - row}"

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
                for down, right in _OFFSETS
            ],
            axis=1,
        )
        return np.where(self.cells.ravel()[there] == Cell.WALL, here[:, None], there)

    def mdp(self) -> Mdp:
        cells, payoffs = self.cells.ravel(), self.payoffs.ravel()
        end = cells.size
        starts = np.flatnonzero(cells == Cell.START).astype(np.int32)
        walkable = cells <= Cell.START
        exits = (cells == Cell.EXIT) & (self.rewards == "exit")

        turns, chances = np.array([0, -1, 1]), np.array([1 - self.noise, *[self.noise / 2] * 2])
        turns, chances = turns[chances > 0], chances[chances > 0]
        reached = self.neighbours()[:, (np.arange(4)[:, None] + turns) % 4]  # [cell, action, slip]
        pay_on_entry = np.full(end, self.step_reward)
        pay_on_entry[cells == Cell.CLIFF] = self.cliff_reward
        if self.rewards == "enter":
            pay_on_entry[cells == Cell.EXIT] = payoffs[cells == Cell.EXIT]
        reward = pay_on_entry[reached]
        reached[cells[reached] == Cell.CLIFF] = starts[0]
        probability = np.broadcast_to(chances, reached.shape).copy()

        reached[exits, 0, 0], probability[exits, 0, 0], reward[exits, 0, 0] = end, 1, payoffs[exits]
        possible = np.broadcast_to(walkable[:, None, None], reached.shape).copy()
        possible[exits, 0, 0] = True
        outcome_counts = np.concatenate([[0], possible.sum(axis=2).ravel(), [0] * 4])
        return Mdp(
            max_actions=4,
            action_counts=np.append(4 * walkable + exits, 0).astype(np.int32),
            first_outcome=np.cumsum(outcome_counts, dtype=np.int32),
            next_state=reached[possible],
            probability=probability[possible],
            reward=reward[possible],
            start_states=starts,
            start_cumulative=np.arange(1, len(starts) + 1) / len(starts),
        )
