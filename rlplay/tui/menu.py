"""A list to choose from, whose rows are drawn to fit its width."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, TypeVar

from rich.segment import Segment
from textual import events
from textual.binding import Binding, BindingType
from textual.geometry import clamp
from textual.message import Message

from rlplay.tui.canvas import Canvas, Line, Pens
from rlplay.tui.grid_scale import scrolled
from rlplay.tui.theme import ink

T = TypeVar("T")
_ALL_THE_WAY = 10**9


class Menu(Canvas, Generic[T], can_focus=True):
    """A click moves the cursor, and a click on the cursor chooses."""

    DEFAULT_CSS = "Menu { width: 1fr; height: 1fr; }"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up,k", "move(-1)", show=False),
        Binding("down,j", "move(1)", show=False),
        Binding("pageup", "move(-10)", show=False),
        Binding("pagedown", "move(10)", show=False),
        Binding("home", f"move({-_ALL_THE_WAY})", show=False),
        Binding("end", f"move({_ALL_THE_WAY})", show=False),
        Binding("enter", "choose", show=False),
    ]

    @dataclass
    class Moved(Message):
        menu: "Menu[Any]"

    @dataclass
    class Chosen(Message):
        menu: "Menu[Any]"

    def __init__(
        self,
        items: Sequence[T],
        row: Callable[[T, int, Pens], Line],
        title: str = "",
        id: str | None = None,
        header: Callable[[int], str] | None = None,
    ) -> None:
        super().__init__(id, "pane" if title else None)
        self.items, self.index = list(items), 0
        self.border_title = title
        self.one_click = False
        self._row, self._header, self._top = row, header, 0

    @property
    def item(self) -> T | None:
        return self.items[self.index] if self.items else None

    def fill(self, items: Sequence[T], index: int | None = None) -> None:
        self.items = list(items)
        self.index = clamp(self.index if index is None else index, 0, max(0, len(items) - 1))
        self.redraw()

    def paint(self, width: int, height: int) -> list[Line]:
        pens, palette = self.pens, self.pens.palette
        lines = [[Segment("  " + self._header(width - 3), pens.muted)]] if self._header else []
        room = height - len(lines)
        self._top = scrolled(self._top, room, len(self.items), self.index)
        for index in range(self._top, min(len(self.items), self._top + room)):
            line = [Segment("  ", pens.text), *self._row(self.items[index], width - 3, pens)]
            line = Segment.adjust_line_length(line, width - 1, pens.text)
            if index == self.index and (self.has_focus or not self.one_click):
                line[0] = Segment("▸ ", pens.accent if self.has_focus else pens.muted)
                paper = palette.value(0.45) if self.has_focus else palette.zero
                lit = ink(palette.text if self.has_focus else None, paper, bold=True)
                line = list(Segment.apply_style(line, post_style=lit))
            more_above = index == self._top > 0
            more_below = index == self._top + room - 1 < len(self.items) - 1
            lines.append([*line, Segment("▴" if more_above else "▾" * more_below, pens.muted)])
        return lines

    def watch_has_focus(self, _has_focus: bool) -> None:
        super().watch_has_focus(_has_focus)
        self.redraw()

    def action_move(self, by: int) -> None:
        before = self.index
        self.fill(self.items, self.index + by)
        if self.index != before:
            self.post_message(self.Moved(self))

    def action_choose(self) -> None:
        if self.items:
            self.post_message(self.Chosen(self))

    def on_click(self, event: events.Click) -> None:
        if (offset := event.get_content_offset(self)) is None:
            return
        row = offset.y - bool(self._header)
        if row >= 0 and (index := self._top + row) < len(self.items):
            again = index == self.index
            self.action_move(index - self.index)
            if again or self.one_click:
                self.action_choose()

    def on_mouse_scroll_up(self, event: events.MouseScrollUp) -> None:
        event.stop()
        self.action_move(-1)

    def on_mouse_scroll_down(self, event: events.MouseScrollDown) -> None:
        event.stop()
        self.action_move(1)
