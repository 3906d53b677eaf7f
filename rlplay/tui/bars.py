"""The line above every screen, and the line of keys below it."""

from collections.abc import Iterable, Sequence
from typing import Any

from textual.binding import ActiveBinding
from textual.content import Content
from textual.events import Click
from textual.screen import Screen
from textual.widget import Widget

_PINNED = ("help", "back", "app.quit")
_SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏"


class TitleBar(Widget):
    """The screen's title on the left. On the right is its status, or what it is waiting for."""

    ALLOW_SELECT = False

    def __init__(self) -> None:
        super().__init__()
        self._left = self._right = Content()
        self._waits: list[str] = []
        self._turns = 0

    def show(self, left: Content, right: Content) -> None:
        if not (left.is_same(self._left) and right.is_same(self._right)):
            self._left, self._right = left, right
            self.refresh()

    @property
    def is_waiting(self) -> bool:
        return bool(self._waits)

    def begin_wait(self, words: str) -> None:
        self._waits.append(words)
        self.auto_refresh = 1 / 8

    def end_wait(self, words: str) -> None:
        self._waits.remove(words)
        if not self._waits:
            self.auto_refresh = None
        self.refresh()

    def render(self) -> Content:
        right = self._right
        if self._waits:
            self._turns += 1
            spinner = _SPINNER[self._turns % len(_SPINNER)]
            right = Content.styled(f"{spinner} {self._waits[-1]}…", "bold $accent")
        room = max(0, self.size.width - right.cell_length - 1)
        return self._left.truncate(room, ellipsis=True, pad=True) + " " + right


def keys_by_action(screen: Screen[Any]) -> list[tuple[str, ActiveBinding]]:
    """Each action that a key would run now, with that key as it is printed."""
    first: dict[str, ActiveBinding] = {}
    for active in screen.active_bindings.values():
        if active.enabled and active.binding.description and not active.binding.system:
            first.setdefault(active.binding.action, active)
    return [(screen.app.get_key_display(active.binding), active) for active in first.values()]


class KeyBar(Widget):
    """As many of the keys as fit. Help, back and quit always do, and help lists the rest."""

    ALLOW_SELECT = False

    def __init__(self, foremost: Sequence[str] = ()) -> None:
        """The focused widget's keys come first, then those of the actions in `foremost`."""
        super().__init__()
        self._foremost = foremost
        self._ends: list[
            tuple[int, int, str]
        ] = []  # the row and column where each key's label ends

    def on_mount(self) -> None:
        self.screen.bindings_updated_signal.subscribe(self, lambda _: self.refresh())

    def render(self) -> Content:
        shown = [entry for entry in keys_by_action(self.screen) if entry[1].binding.show]
        pinned = [entry for entry in shown if entry[1].binding.action in _PINNED]
        others = sorted((entry for entry in shown if entry not in pinned), key=self._rank)
        lines, self._ends = [], []
        for y in range(self.size.height):
            right = pinned if y == self.size.height - 1 else []
            left: list[tuple[str, ActiveBinding]] = []
            while others and _width(left + others[:1] + right) <= self.size.width + 2:
                left.append(others.pop(0))
            line = self._labelled(Content(), left, y)
            line = line.pad_right(max(0, self.size.width + 2 - _width(left + right)))
            self._ends.append((y, line.cell_length, ""))
            lines.append(self._labelled(line, right, y).rstrip())
        return Content("\n").join(lines)

    def _labelled(self, line: Content, entries: list[tuple[str, ActiveBinding]], y: int) -> Content:
        for key, active in entries:
            line += Content.assemble((key, "bold $accent"), f" {active.binding.description}  ")
            self._ends.append((y, line.cell_length, active.binding.key))
        return line

    def _rank(self, entry: tuple[str, ActiveBinding]) -> tuple[bool, int]:
        node, action = entry[1].node, entry[1].binding.action
        return isinstance(node, Screen), [*self._foremost, action].index(action)

    def on_click(self, event: Click) -> None:
        if key := next((key for y, end, key in self._ends if y == event.y and event.x <= end), ""):
            self.app.simulate_key(key)


def _width(entries: Iterable[tuple[str, ActiveBinding]]) -> int:
    return sum(len(key) + len(active.binding.description) + 3 for key, active in entries)
