"""Looking back at a game for its worst moves."""

from collections.abc import Collection
from typing import NamedTuple

from rlplay.playing.analyst import Analyst, Stop
from rlplay.rules.checkers.pieces import Colour
from rlplay.rules.checkers.position import Move
from rlplay.rules.checkers.scoresheet import Scoresheet

_MARKS = {"??": 0.6, "?": 0.3, "?!": 0.15}  # by the value lost


class Slip(NamedTuple):
    ply: int  # of the position that it was played from
    better: Move
    loss: float  # on the scale where a loss is −1 and a win +1

    @property
    def mark(self) -> str:
        return next(mark for mark, least in _MARKS.items() if self.loss >= least)


def review(
    coach: Analyst, sheet: Scoresheet, sides: Collection[Colour], stop: Stop = bool
) -> list[Slip]:
    """The poor moves of `sides`, the worst first."""
    slips = []
    for ply, move in enumerate(sheet.moves):
        position = sheet.positions[ply]
        if position.turn in sides and len(position.moves()) > 1 and not stop():
            values = coach.values(sheet, ply, stop)
            better = next(iter(values))
            if (loss := values[better] - values[move]) >= min(_MARKS.values()):
                slips.append(Slip(ply, better, loss))
    return sorted(slips, key=lambda slip: -slip.loss)
