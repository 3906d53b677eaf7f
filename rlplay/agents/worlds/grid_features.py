"""Features of a move on a grid. They read the map, as a player would, but not the slip chances."""

import numpy as np

from rlplay.kernels import Kernel
from rlplay.kernels.records import Flags, Floats, Ints, Ints32
from rlplay.rules.grid import Cell, Grid

FEATURES = {
    "bias": "1 for every move",
    "distance": "how far off the best exit is by this move: 0 there, 1 from the farthest cell",
    "danger-ahead": "1 if the move heads into a bad exit or a cliff",
    "danger-aside": "the share of its two sides on which a slip would do so",
    "danger-later": "how many cells beside danger lie on the way from there, as a share",
    "lesser-exit": "1 if the move heads into an exit that pays, but not the most",
    "bump": "1 if the move heads into a wall or the edge",
}


def grid_features(grid: Grid, gamma: float) -> Floats:
    """[states, 4, features], in the order of FEATURES. Each is from 0 to 1."""
    cells, payoffs, ahead = grid.cells.ravel(), grid.payoffs.ravel(), grid.neighbours()
    exits, walkable = cells == Cell.EXIT, cells <= Cell.START
    best = exits & (payoffs == payoffs.max(where=exits, initial=-np.inf))
    danger = (cells == Cell.CLIFF) | (exits & ~best & (payoffs <= 0))
    to_best, risks = _ways_to(best, ahead, walkable, danger[ahead].any(axis=1))

    # Taking an exit counts as heading into it, with no step left to go.
    moving = walkable[:, None]
    heads = np.where(moving, ahead, np.arange(cells.size)[:, None])
    sides = np.roll(danger[heads], 1, 1) / 2 + np.roll(danger[heads], -1, 1) / 2
    by_name = {
        "bias": 1.0,
        "distance": _as_share(to_best[heads] + moving, gamma),
        "danger-ahead": danger[heads],
        "danger-aside": sides * moving,
        "danger-later": risks[heads] / max(1, risks.max()),
        "lesser-exit": (exits & ~best & ~danger)[heads],
        "bump": moving & (heads == np.arange(cells.size)[:, None]),
    }
    features = np.zeros((cells.size + 1, 4, len(FEATURES)))
    for index, name in enumerate(FEATURES):
        features[:-1, :, index] = by_name[name]
    return features


def _as_share(steps: Floats, gamma: float) -> Floats:
    """Later steps are discounted, which gives distance the same curve as the true values.

    It is distance, and not nearness, so that dawdling far from the exit makes far places look bad.
    """
    reachable = np.isfinite(steps)
    lengths = 1 - gamma ** steps[reachable] if 0 < gamma < 1 else steps[reachable]
    shares = np.ones(steps.shape)
    shares[reachable] = lengths / (lengths.max(initial=0) or 1)
    return shares


def _ways_to(targets: Flags, ahead: Ints32, walkable: Flags, risky: Flags) -> tuple[Floats, Ints]:
    """The fewest steps, ∞ where there is no way, and the fewest risky cells on such a way."""
    distance, queue = np.where(targets, 0.0, np.inf), np.zeros(len(targets), np.int64)
    risks = np.zeros_like(queue)
    queue[: targets.sum()] = np.flatnonzero(targets)
    _spread(distance, risks, ahead, walkable, risky, queue, int(targets.sum()))
    return distance, risks


@Kernel
def _spread(
    distance: Floats,
    risks: Ints,
    ahead: Ints32,
    walkable: Flags,
    risky: Flags,
    queue: Ints,
    queued: int,
) -> None:
    """Breadth-first search outwards from the cells in `queue`."""
    done = 0
    while done < queued:
        cell = queue[done]
        done += 1
        for direction in range(4):
            neighbour = ahead[cell, direction]
            passed = risks[cell] + risky[neighbour]
            if walkable[neighbour] and distance[neighbour] > distance[cell] + 1:
                distance[neighbour], risks[neighbour] = distance[cell] + 1, passed
                queue[queued] = neighbour
                queued += 1
            elif distance[neighbour] == distance[cell] + 1:
                risks[neighbour] = min(risks[neighbour], passed)
