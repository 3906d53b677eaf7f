"""Features of a checkers move that a person can read. Most are the mover's less the opponent's."""

from rlplay.kernels import compiled
from rlplay.kernels.bits import count_bits
from rlplay.kernels.records import Floats32
from rlplay.rules.checkers.board import ALL_SQUARES, HOME_ROW, Board, jumpers, turn_round
from rlplay.rules.checkers.pieces import Colour

FEATURES = {
    "men": "men",
    "kings": "kings",
    "home-row": "men still guarding the home row, in halves",
    "centre": "pieces on the eight centre squares, in halves",
    "edge": "pieces on the side edges, in halves",
    "advanced": "men in the far half, in halves",
    "support": "men with a friend diagonally behind, in quarters",
    "mobility": "plain steps available, in quarters",
    "threats": "pieces that could capture if it were their turn",
    "trading": "the lead as a share of all pieces, doubled: it grows with each even trade",
    "pursuit": "how near the leader's kings are to their prey (0 to 1, negative when behind)",
}
MEN, KINGS = 0, 1
_FOR_EACH_SIDE, _TRADING, _PURSUIT = 9, 9, 10


def _squares(*squares: int) -> int:
    return sum(1 << Colour.BLACK.bit_of(square) for square in squares)


_CENTRE = _squares(10, 11, 14, 15, 18, 19, 22, 23)
_EDGE = _squares(4, 5, 12, 13, 20, 21, 28, 29)
_FAR_HALF = _squares(*range(17, 33))


@compiled
def measure(board: Board, amounts: Floats32) -> None:
    """Write each feature as the side to move has it, which is the negative of the mover's."""
    for index in range(_FOR_EACH_SIDE):
        amounts[index] = 0
    _add_side(board, 1.0, amounts)
    _add_side(turn_round(board), -1.0, amounts)
    own, other, kings = board
    lead = count_bits(own) - count_bits(other)
    amounts[_TRADING] = 2 * lead / max(1, count_bits(own | other))
    hunters, prey = (own, other) if lead > 0 else (other, own)
    amounts[_PURSUIT] = ((lead > 0) * 1 - (lead < 0) * 1) * _nearness(hunters & kings, prey)


@compiled
def _add_side(board: Board, sign: float, amounts: Floats32) -> None:
    own, other, kings = board
    men, own_kings, empty = own & ~kings, own & kings, ALL_SQUARES & ~(own | other)
    forwards = count_bits(own << 4 & empty) + count_bits(own << 5 & empty)
    backwards = count_bits(own_kings >> 4 & empty) + count_bits(own_kings >> 5 & empty)
    amounts[MEN] += sign * count_bits(men)
    amounts[KINGS] += sign * count_bits(own_kings)
    amounts[2] += sign * count_bits(men & HOME_ROW) / 2
    amounts[3] += sign * count_bits(own & _CENTRE) / 2
    amounts[4] += sign * count_bits(own & _EDGE) / 2
    amounts[5] += sign * count_bits(men & _FAR_HALF) / 2
    amounts[6] += sign * count_bits(men & (own << 4 | own << 5)) / 4
    amounts[7] += sign * (forwards + backwards) / 4
    amounts[8] += sign * count_bits(jumpers(board))


@compiled
def _nearness(hunters: int, prey: int) -> float:
    if not hunters:
        return 0.0
    within_reach, total = prey, 0
    for _ in range(7):
        spread = within_reach << 4 | within_reach << 5 | within_reach >> 4 | within_reach >> 5
        within_reach |= spread & ALL_SQUARES
        total += count_bits(hunters & within_reach)
    return total / (7 * count_bits(hunters))
