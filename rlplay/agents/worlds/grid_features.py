"""Features of a move on a grid. They read the map, as a player would, but not the slip chances."""

import numpy as np

from rlplay.kernels import Kernel
from rlplay.kernels.records import Flags, Floats, Ints, Ints32
from rlplay.rules.grid import Cell, Grid

FEATURES = {
    "bias": "1 for every move",
    "nearness": "γ to the power of the fewest steps to the best exit, starting with this move",
    "danger-ahead": "1 if the move heads into a bad exit or a cliff",
    "danger-aside": "the share of its two sides on which a slip would do so",
    "danger-near": "1 / the steps from where the move heads to the nearest danger",
    "lesser-exit": "1 if the move heads into an exit that pays, but not the most",
    "bump": "1 if the move heads into a wall or the edge",
}
_FADE_AT_GAMMA_ONE = 0.95


def grid_features(grid: Grid, gamma: float) -> Floats:
    """[states, 4, features], in the order of FEATURES. Each is from 0 to 1 without any scaling."""
    cells, payoffs, ahead = grid.cells.ravel(), grid.payoffs.ravel(), grid.neighbours()
    exits, walkable = cells == Cell.EXIT, cells <= Cell.START
    best = exits & (payoffs == payoffs.max(where=exits, initial=-np.inf))
    danger = (cells == Cell.CLIFF) | (exits & ~best & (payoffs <= 0))
    to_best, to_danger = (_steps_to(marked, ahead, walkable) for marked in (best, danger))

    # Taking an exit counts as heading into it, with no step left to go.
    moving = walkable[:, None]
    heads = np.where(moving, ahead, np.arange(cells.size)[:, None])
    sides = np.roll(danger[heads], 1, 1) / 2 + np.roll(danger[heads], -1, 1) / 2
    by_name = {
        "bias": 1.0,
        "nearness": (gamma if 0 < gamma < 1 else _FADE_AT_GAMMA_ONE) ** (to_best[heads] + moving),
        "danger-ahead": danger[heads],
        "danger-aside": sides * moving,
        "danger-near": ~danger[heads] * walkable[heads] / np.maximum(to_danger[heads], 1),
        "lesser-exit": (exits & ~best & ~danger)[heads],
        "bump": moving & (heads == np.arange(cells.size)[:, None]),
    }
    features = np.zeros((cells.size + 1, 4, len(FEATURES)))
    for index, name in enumerate(FEATURES):
        features[:-1, :, index] = by_name[name]
    return features


def _steps_to(targets: Flags, ahead: Ints32, walkable: Flags) -> Floats:
    """Infinite where there is no way."""
    distance, queue = np.where(targets, 0.0, np.inf), np.zeros(len(targets), np.int64)
    queue[: targets.sum()] = np.flatnonzero(targets)
    _spread(distance, ahead, walkable, queue, int(targets.sum()))
    return distance


@Kernel
def _spread(distance: Floats, ahead: Ints32, walkable: Flags, queue: Ints, queued: int) -> None:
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
