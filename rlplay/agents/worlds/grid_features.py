"""Features of a move on a grid. They read the map, as a player would, but not the slip chances."""

import numpy as np

from rlplay.kernels import Kernel
from rlplay.kernels.records import Flags, Floats, Ints, Ints32
from rlplay.rules.grid import Cell, Grid

FEATURES = {
    "bias": "1 for every move",
    "nearness": "how near this cell is to the best exit, by the shortest safe path (0 to 1)",
    "closer": "+1 if the move heads towards the best exit, −1 if away from it",
    "danger-ahead": "1 if the move heads into a bad exit or a cliff",
    "danger-aside": "the share of its two sides on which a slip would do so",
    "bump": "1 if the move heads into a wall or the edge",
    "payoff": "the number on the exit that the move takes or heads into, over the largest",
}


def grid_features(grid: Grid) -> Floats:
    """[states, 4, features], in the order of FEATURES."""
    cells, payoffs, ahead = grid.cells.ravel(), grid.payoffs.ravel(), grid.neighbours()
    exits, walkable = cells == Cell.EXIT, cells <= Cell.START
    best = exits & (payoffs == payoffs.max(where=exits, initial=-np.inf))
    danger = (cells == Cell.CLIFF) | (exits & ~best & (payoffs <= 0))

    distance = np.where(best, 0, cells.size)
    queue = np.zeros(cells.size, np.int64)
    queue[: best.sum()] = np.flatnonzero(best)
    _spread(distance, ahead, walkable, queue, int(best.sum()))
    farthest = distance.max(where=distance < cells.size, initial=0) + 1
    distance = np.minimum(distance, farthest)
    payoff = payoffs / (np.abs(payoffs).max() or 1)

    by_name = {
        "bias": 1.0,
        "nearness": 1 - distance[:, None] / farthest,
        "closer": np.sign(distance[:, None] - distance[ahead]),
        "danger-ahead": danger[ahead],
        "danger-aside": np.roll(danger[ahead], 1, 1) / 2 + np.roll(danger[ahead], -1, 1) / 2,
        "bump": ahead == np.arange(cells.size)[:, None],
        "payoff": payoff[ahead],
    }
    features = np.zeros((cells.size + 1, 4, len(FEATURES)))
    for index, name in enumerate(FEATURES):
        features[:-1, :, index] = by_name[name] * walkable[:, None]
    features[np.flatnonzero(exits), 0, list(FEATURES).index("payoff")] = payoff[exits]
    return features


@Kernel
def _spread(distance: Ints, ahead: Ints32, walkable: Flags, queue: Ints, queued: int) -> None:
    """Breadth-first search outwards from the cells in `queue`."""
    done = 0
    while done < queued:
        cell = queue[done]
        done += 1
        for direction in range(4):
            neighbour = ahead[cell, direction]
            if walkable[neighbour] and distance[neighbour] > distance[cell] + 1:
                distance[neighbour] = distance[cell] + 1
                queue[queued] = neighbour
                queued += 1
