"""A list to pick from, however long: only the rows in view are ever made."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import ClassVar, Generic, NamedTuple, TypeVar

from rich.cells import cell_len
from rich.segment import Segment
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.geometry import clamp
from textual.message import Message

from rlplay.tui.canvas import Canvas, Line, fitted
from rlplay.tui.dialogs import Dialog

T = TypeVar("T")


class Label(NamedTuple):
    name: str
    about: str
    bad: bool = False


class Choices(Canvas, Generic[T], can_focus=True):
    DEFAULT_CSS = "Choices { height: 1fr; }"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter,right,l", "pick", "open", tooltip="Open the chosen row"),
        Binding("up,k", "move(-1)", show=False),
        Binding("down,j", "move(1)", show=False),
        Binding("pageup", "page(-1)", show=False),
        Binding("pagedown", "page(1)", show=False),
        Binding("home,g", "page(-999999)", show=False),
        Binding("end,G", "page(999999)", show=False),
    ]

    @dataclass
    class Picked(Message):
        index: int

    def __init__(self, label: Callable[[T], Label], classes: str | None = None) -> None:
        super().__init__(classes=classes)
        self.items: Sequence[T] = ()
        self.index = self._top = 0
        self._label = label

    def show(self, items: Sequence[T], index: int = 0) -> None:
        self.items, self.index = items, index
        self.redraw()

    def paint(self, width: int, height: int) -> list[Line]:
        self._top = clamp(self._top, self.index - height + 1, self.index)
        self._top = clamp(self._top, 0, max(0, len(self.items) - height))
        labels = [self._label(item) for item in self.items[self._top : self._top + height]]
        names = min(max((cell_len(label.name) for label in labels), default=0), width // 2)
        pens, lines = self.pens, []
        for index, (name, about, bad) in enumerate(labels, self._top):
            here = index == self.index
            styles = (pens.chosen,) * 2 if here else (pens.text, pens.bad if bad else pens.muted)
            left = f"{' ▸'[here]} {fitted(name, names)}  "
            right = fitted(about, width - names - 4)
            lines.append([Segment(left, styles[0]), Segment(right, styles[1])])
        return lines

    def action_move(self, rows: int) -> None:
        self.show(self.items, clamp(self.index + rows, 0, max(0, len(self.items) - 1)))

    def action_page(self, pages: int) -> None:
        self.action_move(pages * self.size.height)

    def action_pick(self) -> None:
        if self.items:
            self.post_message(self.Picked(self.index))

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        if offset is not None and self._top + offset.y < len(self.items):
            self.show(self.items, self._top + offset.y)
            self.action_pick()

    def on_mouse_scroll_up(self) -> None:
        self.action_move(-3)

    def on_mouse_scroll_down(self) -> None:
        self.action_move(3)


class Choose(Dialog[int]):
    """Closes with the place of the label that was picked."""

    AUTO_FOCUS = "Choices"
    DEFAULT_CSS = "Choose .dialog { background: $background !important; }"
    HINT = "enter choose · esc cancel"

    def __init__(self, title: str, labels: Sequence[Label], index: int = 0) -> None:
        super().__init__(title)
        self._choices = Choices[Label](lambda label: label)
        self._choices.items, self._choices.index = labels, index
        self._choices.styles.height = len(labels)

    def compose_body(self) -> ComposeResult:
        yield self._choices

    def on_choices_picked(self, picked: Choices.Picked) -> None:
        self.close(picked.index)
