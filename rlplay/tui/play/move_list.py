"""The moves of a game, a turn to a line."""

from collections.abc import Mapping
from dataclasses import dataclass

from rich.segment import Segment
from textual import events
from textual.geometry import clamp
from textual.message import Message

from rlplay.playing.match import Bookmark
from rlplay.rules.checkers.pieces import Colour
from rlplay.tui.canvas import Canvas, Line, fitted

_NUMBER_WIDTH = 5
_WIDEST_MOVE = 18


class MoveList(Canvas):
    BORDER_TITLE = "moves"

    @dataclass
    class Picked(Message):
        ply: int

    def __init__(self, place: Bookmark) -> None:
        super().__init__(classes="pane")
        self._place = place
        self._marks: Mapping[int, str] = {}
        self._ending = ""
        self._top = 0

    def show(self, place: Bookmark, marks: Mapping[int, str], ending: str) -> None:
        """`marks` are by the ply that a move was played from. `ending` follows the last move."""
        self._place, self._marks, self._ending = place, marks, ending
        self.redraw()

    @property
    def _gap(self) -> int:
        """When White begins, Black's first place is empty."""
        return int(self._place.sheet.start.turn is Colour.WHITE)

    @property
    def _move_width(self) -> int:
        return clamp((self.size.width - _NUMBER_WIDTH) // 2, 1, _WIDEST_MOVE)

    def paint(self, width: int, height: int) -> list[Line]:
        turns = (len(self._place.sheet.moves) + self._gap + 1) // 2
        here = (self._place.ply + self._gap - 1) // 2
        self._top = clamp(here - height // 2, 0, max(0, turns + bool(self._ending) - height))
        lines = [
            [Segment(f"{turn + 1}. ".rjust(_NUMBER_WIDTH), self.pens.muted)]
            + [part for side in (0, 1) for part in self._move(2 * turn + side - self._gap)]
            for turn in range(self._top, min(turns, self._top + height))
        ]
        return [*lines, [Segment(fitted(f" {self._ending}", width), self.pens.accent)]]

    def _move(self, ply: int) -> Line:
        place, pens = self._place, self.pens
        if not 0 <= ply < len(place.sheet.moves):
            return [Segment(" " * self._move_width, pens.text)]
        mark, latest = self._marks.get(ply, ""), ply == place.ply - 1
        style = pens.bad if mark else pens.text if ply < place.ply else pens.muted
        text = f"{' ▸'[latest]}{place.sheet.moves[ply]}{mark}"
        return [Segment(fitted(text, self._move_width), pens.chosen if latest else style)]

    def on_click(self, event: events.Click) -> None:
        if (offset := event.get_content_offset(self)) is not None:
            side = offset.x >= _NUMBER_WIDTH + self._move_width
            self.post_message(self.Picked(2 * (self._top + offset.y) + side - self._gap + 1))

    def on_mouse_scroll_up(self) -> None:
        self.post_message(self.Picked(self._place.ply - 1))

    def on_mouse_scroll_down(self) -> None:
        self.post_message(self.Picked(self._place.ply + 1))
