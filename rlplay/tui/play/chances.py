"""Who is ahead: now, as a bar beside the board, and all through the game, as a chart.

Each side's colour rises from its own end of the board, as far as its chances go.
"""

from bisect import bisect_left
from collections.abc import Collection, Sequence

from rich.segment import Segment
from textual import events
from textual.color import Color

from rlplay.rules.checkers.pieces import Colour
from rlplay.tui.canvas import Canvas, Line
from rlplay.tui.play.move_list import MoveList
from rlplay.tui.theme import ink

_SIDES = {Colour.BLACK: Color.parse("#403d48"), Colour.WHITE: Color.parse("#e3ddcd")}
_EIGHTHS = " ▁▂▃▄▅▆▇█"


def _columns(for_black: Sequence[float], bottom: Colour, height: int) -> list[Line]:
    sign = 1 if bottom is Colour.BLACK else -1
    levels = [round((1 + sign * value) * 4 * height) for value in for_black]
    style = ink(_SIDES[bottom], _SIDES[bottom.opponent])
    return [
        [Segment("".join(_EIGHTHS[max(0, min(8, level - 8 * row))] for level in levels), style)]
        for row in reversed(range(height))
    ]


class EvaluationBar(Canvas):
    def __init__(self) -> None:
        super().__init__()
        self._for_black: float | None = None
        self._bottom = Colour.BLACK

    def show(self, for_black: float | None, bottom: Colour) -> None:
        self._for_black, self._bottom = for_black, bottom
        self.redraw()

    def paint(self, width: int, height: int) -> list[Line]:
        if self._for_black is None:
            return []
        return _columns([self._for_black] * width, self._bottom, height)


class Course(Canvas):
    BORDER_TITLE = "who was ahead"

    def __init__(self) -> None:
        super().__init__(classes="pane")
        self._for_black: Sequence[float] = ()  # by ply
        self._bottom, self._ply = Colour.BLACK, 0
        self._slips: Collection[int] = ()

    def show(
        self, for_black: Sequence[float], bottom: Colour, ply: int, slips: Collection[int]
    ) -> None:
        self._for_black, self._bottom, self._ply, self._slips = for_black, bottom, ply, slips
        self.redraw()

    def _ply_at(self, column: int) -> int:
        return column * max(len(self._for_black), self.size.width // 2) // self.size.width

    def paint(self, width: int, height: int) -> list[Line]:
        plies = [ply for ply in map(self._ply_at, range(width)) if ply < len(self._for_black)]
        marks = {ply + 1: "?" for ply in self._slips} | {self._ply: "▲"}
        under = [" "] * len(plies)
        for ply, mark in marks.items() if plies else ():
            under[min(bisect_left(plies, ply), len(plies) - 1)] = mark
        chart = _columns([self._for_black[ply] for ply in plies], self._bottom, height - 1)
        return [*chart, [Segment("".join(under), self.pens.accent)]]

    def on_click(self, event: events.Click) -> None:
        if (offset := event.get_content_offset(self)) is not None:
            self.post_message(MoveList.Picked(self._ply_at(offset.x)))
