"""Whole games between two searches, at compiled speed."""

from typing import NamedTuple

from rlplay.agents.checkers.judge import Judge, shared
from rlplay.agents.checkers.search import Search, new_search
from rlplay.agents.checkers.sparring import Opening, open_game
from rlplay.kernels import Kernel
from rlplay.rules.checkers.history import GOING_ON, NO_MOVE, History, new_history
from rlplay.rules.luck import WORLD_STREAM, Luck, below, deal, seeded

_DEEP = 4  # from this depth, remembering positions saves more than it costs


class Duellist(NamedTuple):
    search: Search
    depth: int  # 0 plays at random


def duellist(judge: Judge, depth: int) -> Duellist:
    return Duellist(new_search(shared(judge), 15 if depth >= _DEEP else 0), depth)


@Kernel
def duel(
    history: History, opening: Opening, first: Duellist, second: Duellist, luck: Luck, hand: int
) -> int:
    """Play a game into `history`, and return 1, 0 or −1 as `first`, who moves first, fared.

    `hand` fixes the opening's random plies and how ties are broken.
    """
    deal(luck, hand)
    open_game(history, opening, luck)
    first.search.new_game()
    second.search.new_game()
    while history.now.verdict == GOING_ON:
        mover = second if history.now.ply % 2 else first
        history.push(mover.search.best_move(history, mover.depth, below(luck, 2**40)))
    if history.now.verdict != NO_MOVE:
        return 0
    return 1 if history.now.ply % 2 else -1


def match_score(one: Duellist, other: Duellist, opening: Opening, games: int, seed: int) -> float:
    """The share of the points that `one` takes, playing each opening from both sides."""
    history, luck = new_history(), seeded(seed, WORLD_STREAM)
    lead = sum(
        duel(history, opening, one, other, luck, hand)
        - duel(history, opening, other, one, luck, hand)
        for hand in range(games // 2)
    )
    return 0.5 + lead / (2 * games)
