"""What the standings, the cross-table and the bracket share: a cursor, and pages."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from rich.segment import Segment
from textual import events
from textual.binding import Binding, BindingType
from textual.geometry import Offset, Region, clamp
from textual.message import Message

from rlplay.arena.formats import Match
from rlplay.arena.standings import Standings
from rlplay.tui.canvas import Canvas, Line, fitted


class Sheet(Canvas, can_focus=True):
    NAME: ClassVar[str]
    DEFAULT_CSS = "Sheet { width: 1fr; height: 1fr; }"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "choose", "games", tooltip="List the games under the cursor"),
        Binding("up,k", "move(0, -1)", show=False),
        Binding("down,j", "move(0, 1)", show=False),
        Binding("left,h", "move(-1, 0)", show=False),
        Binding("right,l", "move(1, 0)", show=False),
        Binding("pagedown,]", "page(1)", "next page", show=False, tooltip="Turn the page"),
        Binding("pageup,[", "page(-1)", "page back", show=False, tooltip="Turn the page back"),
    ]

    @dataclass
    class Chosen(Message):
        entrant: int
        matches: Sequence[Match]
        is_whole_record: bool = False

    def __init__(self) -> None:
        super().__init__(classes="pane")
        self.standings: Standings | None = None
        self.cursor = Offset()
        self.per_page = 1
        self.spots: dict[Region, Offset] = {}  # where a click puts the cursor

    def show(self, standings: Standings) -> None:
        self.standings = standings
        self._go(self.cursor)

    def extent(self, standings: Standings, column: int) -> Offset:
        """How many columns there are, and how many rows in `column`."""
        raise NotImplementedError

    def draw(self, standings: Standings, width: int, height: int) -> tuple[list[Line], str, str]:
        """The page that the cursor is on, a line about it, and its number."""
        raise NotImplementedError

    def chosen(self, standings: Standings) -> Chosen | None:
        raise NotImplementedError

    def paint(self, width: int, height: int) -> list[Line]:
        self.spots = {}
        if not self.standings or height < 3:
            return []
        lines, caption, page = self.draw(self.standings, width, height - 1)
        lines = [*lines, *[[]] * height][: height - 1]
        footer = fitted(f" {caption}", width - len(page) - 1)
        return [*lines, [Segment(footer, self.pens.muted), Segment(page, self.pens.accent)]]

    def page_of(self, row: int, rows: int, per_page: int) -> tuple[range, str]:
        """The rows on the same page as `row`, and that page's number if there are several."""
        self.per_page = per_page = max(1, per_page)
        page, pages = row // per_page, -(-rows // per_page)
        shown = range(page * per_page, min(rows, (page + 1) * per_page))
        return shown, f" page {page + 1}/{pages}" * (pages > 1)

    def _go(self, cursor: Offset) -> None:
        if self.standings:
            column = clamp(cursor.x, 0, self.extent(self.standings, 0).x - 1)
            row = clamp(cursor.y, 0, self.extent(self.standings, column).y - 1)
            self.cursor = Offset(column, row)
            self.redraw()

    def action_move(self, right: int, down: int) -> None:
        self._go(self.cursor + Offset(right, down))

    def action_page(self, pages: int) -> None:
        self.action_move(0, pages * self.per_page)

    def action_choose(self) -> None:
        if self.standings and (chosen := self.chosen(self.standings)):
            self.post_message(chosen)

    def on_click(self, event: events.Click) -> None:
        """The first click moves the cursor, and the second chooses."""
        if (offset := event.get_content_offset(self)) is None:
            return
        spot = next((to for region, to in self.spots.items() if region.contains(*offset)), None)
        if spot == self.cursor:
            self.action_choose()
        elif spot is not None:
            self._go(spot)

    def on_mouse_scroll_up(self) -> None:
        self.action_page(-1)

    def on_mouse_scroll_down(self) -> None:
        self.action_page(1)
