"""Named things to pick from, in a pane or in a dialog."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import ClassVar, NamedTuple, TypeVar

from rich.cells import cell_len
from rich.segment import Segment
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.message import Message

from rlplay.tui.canvas import Line, Pens, fitted
from rlplay.tui.dialogs import Dialog
from rlplay.tui.menu import Menu

T = TypeVar("T")


class Label(NamedTuple):
    name: str
    about: str
    bad: bool = False


class Choices(Menu[T]):
    """A Menu of names, each with a few words about it. One click picks."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter,right,l", "choose", "open", tooltip="Open the chosen row")
    ]

    @dataclass
    class Picked(Message):
        index: int

    def __init__(self, label: Callable[[T], Label], classes: str = "") -> None:
        super().__init__((), self._draw_row)
        self.set_classes(classes)
        self.one_click, self._label, self._names = True, label, 0

    def show(self, items: Sequence[T], index: int = 0) -> None:
        self.fill(items, index)

    def paint(self, width: int, height: int) -> list[Line]:
        near = self.items[max(0, self.index - height) : self.index + height]
        self._names = max((cell_len(self._label(item).name) for item in near), default=0)
        return super().paint(width, height)

    def _draw_row(self, item: T, width: int, pens: Pens) -> Line:
        (name, about, bad), names = self._label(item), min(self._names, width * 2 // 3)
        return [
            Segment(fitted(name, names) + "  ", pens.text),
            Segment(fitted(about, width - names - 2), pens.bad if bad else pens.muted),
        ]

    def action_choose(self) -> None:
        if self.items:
            self.post_message(self.Picked(self.index))


class Choose(Dialog[int]):
    """Closes with the place of the label that was picked."""

    AUTO_FOCUS = "Choices"
    HINT = "enter choose · esc cancel"

    def __init__(self, title: str, labels: Sequence[Label], index: int = 0) -> None:
        super().__init__(title)
        self._choices = Choices[Label](lambda label: label)
        self._choices.items, self._choices.index = list(labels), index
        self._choices.styles.height = len(labels)

    def compose_body(self) -> ComposeResult:
        yield self._choices

    def on_choices_picked(self, picked: Choices.Picked) -> None:
        self.close(picked.index)
