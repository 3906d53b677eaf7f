"""What the search keeps: a Frame for each ply of the line in hand, and what it remembers."""

import numpy as np

from rlplay.kernels import compiled
from rlplay.kernels.records import Record

WIN = 1000.0  # less the plies that it takes
SLIVER = 2.0**-20  # the width of a window that only asks "is it better?"


class Frame(Record):
    own: int
    other: int
    kings: int
    idle: int
    depth: int
    alpha: float
    beta: float
    floor: float  # alpha, as it was on arrival
    best: float
    best_move: int
    count: int
    tried: int
    stage: int  # how thoroughly the move in hand is being searched
    killer: int  # the last move that refuted a line at this ply


class Memo(Record):
    """An entry of the transposition table."""

    key: np.uint64
    score: np.float32
    route: np.int16
    depth: np.int8
    bound: np.int8


class Glance(Record):
    """The judge's score for a board met lately. Each deepening meets most of them again."""

    key: np.uint64
    score: float


class Cursor(Record):
    ply: int
    nodes: int
    selective: bool
    best_move: int  # at the root, so far
    best_score: float
    shuffle: np.uint64  # orders the root's moves, and so breaks ties
    era: np.uint64  # mixed into every key: changing it empties the table at no cost


@compiled
def only_asks(frame: Frame) -> bool:
    return frame.beta - frame.alpha <= 2 * SLIVER
