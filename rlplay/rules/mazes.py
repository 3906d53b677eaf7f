"""Random mazes. The same size and seed give the same maze on every machine."""

import numpy as np
from numpy.typing import NDArray

from rlplay.kernels import Kernel
from rlplay.kernels.records import Ints
from rlplay.rules.grid import OFFSETS, Cell
from rlplay.rules.luck import Luck, below, seeded, uniform

_MAZE_STREAM = 2
_WINDING = 0.75  # the chance that digging goes on from the newest room, rather than from any
_GAPS, _PITS = 0.04, 0.05  # the shares of walls that become doors, making loops, and pits
_WORTH_COMPILING = 2_500  # cells
_OPEN, _WALL, _PIT = int(Cell.OPEN), int(Cell.WALL), int(Cell.EXIT)


def dig_maze(
    width: int, height: int, seed: int, pits: bool
) -> tuple[NDArray[np.uint8], NDArray[np.float64]]:
    """Cells and payoffs: the start at the bottom left, and +1 at the top right.

    Pits pay −1. They take the place of walls, so they never block the way.
    """
    # Rooms lie on even rows and columns, so sides are odd. An even side repeats one line.
    cells = np.full((height - 1 + height % 2, width - 1 + width % 2), Cell.WALL, np.uint8)
    dig = _dig if cells.size > _WORTH_COMPILING else _dig.uncompiled
    dig(cells, np.zeros(cells.size, np.int64), seeded(seed, _MAZE_STREAM), _PITS * pits)
    for axis, side in enumerate((height, width)):
        if side % 2 == 0:
            line = min((side // 2 - 1) | 1, side - 2)
            cells = np.insert(cells, line, cells.take(line, axis), axis)
    payoffs = np.where(cells == Cell.EXIT, -1.0, 0.0)
    cells[-1, 0], cells[0, -1], payoffs[0, -1] = Cell.START, Cell.EXIT, 1
    return cells, payoffs


@Kernel
def _dig(cells: NDArray[np.uint8], rooms: Ints, luck: Luck, pits: float) -> None:
    """The growing-tree method: knock through from a room that is dug to one that is not."""
    height, width = cells.shape
    cells[height - 1, 0], rooms[0], count = _OPEN, (height - 1) * width, 1
    while count:
        place = count - 1 if uniform(luck) < _WINDING else below(luck, count)
        row, column = divmod(rooms[place], width)
        choices = down = right = 0
        for offset in OFFSETS:
            far_row, far_column = row + 2 * offset[0], column + 2 * offset[1]
            inside = 0 <= far_row < height and 0 <= far_column < width
            if inside and cells[far_row, far_column] == _WALL:
                choices += 1
                if below(luck, choices) == 0:
                    down, right = offset
        if choices:
            cells[row + down, column + right] = cells[row + 2 * down, column + 2 * right] = _OPEN
            rooms[count] = (row + 2 * down) * width + column + 2 * right
            count += 1
        else:
            count -= 1
            rooms[place] = rooms[count]
    for row in range(height):
        for column in range(1 - row % 2, width, 2):
            draw = uniform(luck)
            if cells[row, column] == _WALL and draw < _GAPS + pits:
                cells[row, column] = _OPEN if draw < _GAPS else _PIT
