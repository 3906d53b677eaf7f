import random

import pytest

from rlplay import Position
from rlplay.rules.checkers.endings import plies_to_end
from tests.rules.test_checkers_rules import random_position


def plies(position):
    return plies_to_end(position.board)


def test_every_entry_follows_from_those_of_its_moves():
    luck = random.Random(1)
    for _ in range(1500):
        position = random_position(luck, most=2)
        replies = [plies(position.play(move)) for move in position.moves()]
        if wins := [reply for reply in replies if reply is not None and reply % 2 == 0]:
            assert plies(position) == min(wins) + 1
        elif None in replies:
            assert plies(position) is None
        else:
            assert plies(position) == max(replies, default=-1) + 1


@pytest.mark.parametrize(
    ("fen", "wins"), [("B:WK32:BK1,K2", True), ("B:WK32:BK1", False), ("B:WK28,K32:BK1,K5", False)]
)
def test_textbook_results(fen, wins):
    assert (plies(Position.from_fen(fen)) is not None) == wins
