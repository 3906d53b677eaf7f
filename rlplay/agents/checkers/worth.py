"""What a judge thinks that a man and a king are worth on each square.

No single weight says so. It is measured: on boards from random games, one of the mover's men is
lifted off, and a piece is tried on each empty square where it is in no capture.
"""

from typing import NamedTuple

import numpy as np

from rlplay.agents.checkers.judge import Judge, shared
from rlplay.agents.checkers.sparring import Opening, open_game
from rlplay.agents.learner import Panel, Row
from rlplay.kernels import Kernel, compiled
from rlplay.kernels.bits import count_bits, lowest_bit
from rlplay.kernels.records import Floats
from rlplay.rules.checkers.board import FAR_ROW, Board, bit_at, is_quiet, is_threatened
from rlplay.rules.checkers.history import History, new_history
from rlplay.rules.checkers.position import START
from rlplay.rules.luck import WORLD_STREAM, Luck, below, seeded
from rlplay.text import number

_BOARDS = 200
_OPENING = Opening(START.board, False, (0, 0), random_plies=50)


class Worths(NamedTuple):
    """For Black on squares 1 to 32, before the sum is squashed. NaN where no man can stand."""

    men: Floats
    kings: Floats


def square_worths(judge: Judge) -> Worths:
    gains = np.full((_BOARDS, 2, 32), np.nan)
    _try_squares(shared(judge), _OPENING, new_history(), seeded(0, WORLD_STREAM), gains)
    known = np.ma.masked_invalid(gains)
    # Some squares are empty mostly late in a game, when any piece counts for more.
    typical = known.mean(axis=2, keepdims=True)
    return Worths(*((known - typical).mean(axis=0) + typical.mean(axis=0)).filled(np.nan))


@Kernel
def _try_squares(
    judge: Judge, opening: Opening, history: History, luck: Luck, gains: Floats
) -> None:
    for sample in range(len(gains)):
        own, other, kings = lacking = _a_man_short(opening, history, luck)
        before = judge.score(lacking)
        for trial in range(64):
            crowned, square = divmod(trial, 32)
            here = 1 << bit_at(square)
            board = own | here, other, kings | here * crowned
            taken = (own | other | FAR_ROW * (1 - crowned)) & here
            if not taken and is_quiet(board) and not is_threatened(board):
                gains[sample, crowned, square] = judge.score(board) - before


@compiled
def _a_man_short(opening: Opening, history: History, luck: Luck) -> Board:
    """A level, peaceful board, less one of the mover's men."""
    while True:
        open_game(history, opening, luck)
        own, other, kings = board = history.board()
        men = own & ~kings
        if men and count_bits(own) == count_bits(other) and is_quiet(board):
            for _ in range(below(luck, count_bits(men))):
                men &= men - 1
            if not is_threatened(board):
                return own ^ 1 << lowest_bit(men), other, kings


def worth_panels(judge: Judge) -> list[Panel]:
    return [
        _panel(piece, worths)
        for piece, worths in zip(("man", "king"), square_worths(judge), strict=True)
    ]


def _panel(piece: str, worths: Floats) -> Panel:
    largest = np.nanmax(np.abs(worths)) or 1
    rows = (
        Row(
            (f"{4 * row + 1}–{4 * row + 4}", *(number(worth, signed=True) for worth in across)),
            float(across.mean() / largest),
        )
        for row, across in enumerate(worths.reshape(8, 4))
        if not np.isnan(across).any()
    )
    purpose = (
        f"What one more Black {piece} on each square adds to the sum of the pattern weights, on "
        f"average over {_BOARDS} boards. The value of a board is tanh of that sum. Black's home "
        "row is 1–4, and White's values are the same with the board turned round."
    )
    return Panel(
        f"a {piece}'s worth", purpose, ("squares", "1st", "2nd", "3rd", "4th"), tuple(rows)
    )
