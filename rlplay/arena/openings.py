"""How playoff games begin, so that two agents that always choose alike do not repeat one game."""

import hashlib
from functools import cache
from typing import NamedTuple

from rlplay.rules.checkers.position import START, Position
from rlplay.rules.games import Checkers
from rlplay.training.starts import sample_start

# The 156 three-move openings that the American Checker Federation accepts, as CheckerBoard lists
# them: the first two moves, then each third move.
_THIRD_MOVES = {
    "9-13 21-17": "5-9 6-9",
    "9-13 22-17": "13x22",
    "9-13 22-18": "6-9 10-14 10-15 11-15 11-16 12-16",
    "9-13 23-18": "5-9 6-9 10-15 11-15 11-16 12-16",
    "9-13 23-19": "5-9 6-9 10-14 10-15 11-16",
    "9-13 24-19": "5-9 6-9 10-14 11-15 11-16",
    "9-13 24-20": "5-9 6-9 10-14 10-15 11-15 11-16",
    "9-14 22-17": "5-9 6-9 11-15 11-16",
    "9-14 22-18": "5-9 10-15 11-15 11-16",
    "9-14 23-18": "14x23",
    "9-14 23-19": "5-9 11-16 14-18",
    "9-14 24-19": "5-9 11-15 11-16",
    "9-14 24-20": "5-9 10-15 11-15 11-16",
    "10-14 22-17": "7-10 9-13 11-15 11-16 14-18",
    "10-14 22-18": "6-10 7-10 11-15 11-16 12-16",
    "10-14 23-18": "14x23",
    "10-14 23-19": "6-10 7-10 11-15 11-16 14-18",
    "10-14 24-19": "6-10 7-10 11-16 14-18",
    "10-14 24-20": "6-10 7-10 11-15 11-16 14-18",
    "10-15 21-17": "6-10 7-10 9-13 11-16 15-18",
    "10-15 22-17": "6-10 7-10 9-13 11-16 15-19",
    "10-15 22-18": "15x22",
    "10-15 23-18": "6-10 7-10 9-14 11-16 12-16",
    "10-15 23-19": "6-10 7-10 11-16",
    "10-15 24-19": "15x24",
    "10-15 24-20": "6-10 7-10 15-19",
    "11-15 21-17": "8-11 9-13 9-14 15-19",
    "11-15 22-17": "8-11 9-13 15-18 15-19",
    "11-15 22-18": "15x22",
    "11-15 23-18": "8-11 9-14 10-14 12-16 15-19",
    "11-15 23-19": "8-11 9-13 9-14",
    "11-15 24-19": "15x24",
    "11-15 24-20": "8-11 12-16 15-18",
    "11-16 21-17": "7-11 8-11 9-13 9-14 16-20",
    "11-16 22-17": "7-11 8-11 9-13 16-20",
    "11-16 22-18": "7-11 8-11 16-19 16-20",
    "11-16 23-18": "7-11 8-11 9-14 10-14 16-20",
    "11-16 23-19": "16x23",
    "11-16 24-19": "7-11 8-11 16-20",
    "11-16 24-20": "7-11 16-19",
    "12-16 21-17": "9-13 9-14 16-19 16-20",
    "12-16 22-17": "16-19 16-20",
    "12-16 22-18": "16-19 16-20",
    "12-16 23-18": "16-19 16-20",
    "12-16 24-19": "16-20",
    "12-16 24-20": "8-12 10-15",
}
THREE_MOVE_OPENINGS = tuple(
    f"{two} {third}" for two, thirds in _THIRD_MOVES.items() for third in thirds.split()
)
_RANDOM_PLIES = 4


class Ballot(NamedTuple):
    start: Position
    moves: str
    position: Position  # after the moves: the entrants play on from here


def lot(*key: object) -> int:
    """A random number that depends on `key` alone, on every machine and in every release."""
    return int.from_bytes(hashlib.sha256(repr(key).encode()).digest()[:7])


def draw_ballot(game: Checkers, seed: int, round_number: int, pair: int) -> Ballot:
    """The opening of a round's `pair`th pair of games. None recurs until all have been played."""
    if game.start == START and not game.random_kings:
        return _three_moves(_shuffled(seed, round_number)[pair % len(THREE_MOVE_OPENINGS)])
    plies = 0 if game.random_kings else _RANDOM_PLIES
    start = sample_start(game, lot(seed, round_number, pair), plies).position
    return Ballot(start, "", start)


@cache
def _shuffled(seed: int, round_number: int) -> list[str]:
    return sorted(THREE_MOVE_OPENINGS, key=lambda moves: lot(seed, round_number, moves))


@cache
def _three_moves(moves: str) -> Ballot:
    position = START
    for move in moves.split():
        position = position.play(position.parse_move(move))
    return Ballot(START, moves, position)
