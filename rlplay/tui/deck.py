"""A pane that holds pages, and shows them as tabs when it has more than one."""

import random
import textwrap
import time
from collections.abc import Sequence
from inspect import cleandoc
from typing import ClassVar

from rich.cells import cell_len
from rich.segment import Segment
from textual import events
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.geometry import clamp
from textual.message import Message

from rlplay.text import printable
from rlplay.tui.canvas import Canvas, Line, Pens
from rlplay.tui.grid_scale import scrolled
from rlplay.tui.scene import Scene, Sight

_BETWEEN_TABS = " · "
_RACING_SECONDS = 0.25
_jitter = random.Random()  # the module's own generator may be on loan to a user's agent


def note(text: str, width: int, pens: Pens) -> list[Line]:
    return [[Segment(f" {line}", pens.muted)] for line in textwrap.wrap(text, max(1, width - 2))]


class Page:
    """Its docstring is its help."""

    title = ""
    lively = False  # whether it is worth redrawing at every frame while a run races

    def heading(self, scene: Scene) -> str:
        return self.title

    def help(self, scene: Scene) -> str:
        return cleandoc(self.__doc__ or "")

    def paint(self, scene: Scene, width: int, height: int, pens: Pens) -> list[Line]:
        raise NotImplementedError

    def move(self, scene: Scene, by: int) -> Message | None:
        return None

    def click(self, scene: Scene, y: int) -> Message | None:
        return None

    def choose(self, scene: Scene) -> Message | None:
        return None


class ListPage(Page):
    """Rows, of which only those in view are ever made. With nothing to select, it scrolls."""

    empty = ""

    def __init__(self) -> None:
        self.top = self._headed = 0

    def length(self, scene: Scene, width: int) -> int:
        raise NotImplementedError

    def header(self, scene: Scene, width: int, pens: Pens) -> Line:
        return []

    def row(self, scene: Scene, index: int, width: int, pens: Pens) -> Line:
        raise NotImplementedError

    def followed(self, scene: Scene) -> int | None:
        """The row to keep in view."""
        return None

    def paint(self, scene: Scene, width: int, height: int, pens: Pens) -> list[Line]:
        if not (length := self.length(scene, width)):
            return note(self.empty, width, pens)
        header = self.header(scene, width, pens)
        self._headed = int(bool(header))
        room = height - self._headed
        self.top = scrolled(self.top, room, length, self.followed(scene))
        shown = range(self.top, min(length, self.top + room))
        return [header] * self._headed + [self.row(scene, i, width, pens) for i in shown]

    def move(self, scene: Scene, by: int) -> Message | None:
        self.top += by
        return None

    def row_at(self, y: int) -> int:
        return self.top + max(0, y - self._headed)


class Deck(Canvas, Sight, can_focus=True):
    DEFAULT_CLASSES = "pane"
    DEFAULT_CSS = "Deck { width: 1fr; height: 1fr; }"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up,k", "move(-1)", show=False),
        Binding("down,j", "move(1)", show=False),
        Binding("pageup,K", "leap(-1)", show=False),
        Binding("pagedown,J", "leap(1)", show=False),
        Binding("left,h", "turn(-1)", show=False),
        Binding("right,l", "turn(1)", "tab", show=False, tooltip="Turn to this pane's next tab"),
        Binding("enter", "choose", show=False),
    ]

    def __init__(self, pages: Sequence[Page] = (), side: int = 0, id: str | None = None) -> None:
        super().__init__(id)
        self.side = side
        self._scene: Scene | None = None
        self._tabs: list[tuple[int, str]] = []
        self._due = 0.0
        self.pages: list[Page] = []
        self.deal(pages)

    def deal(self, pages: Sequence[Page]) -> None:
        """A deck with no pages is hidden."""
        if list(pages) != self.pages or not pages:
            self.pages, self._turned_to, self._tabs, self._due = list(pages), 0, [], 0.0
            self.display = bool(pages)
            if self._scene:
                self.present(self._scene)

    @property
    def page(self) -> Page:
        return self.pages[self._turned_to]

    @property
    def HELP(self) -> str:  # type: ignore[override]
        return self.page.help(self._scene) if self._scene and self.pages else ""

    def present(self, scene: Scene) -> None:
        before, self._scene, now = self._scene, scene, time.monotonic()
        racing_on = scene.racing and before and before.racing and before.selected == scene.selected
        if self.pages and (not racing_on or self.page.lively or now >= self._due):
            self._due = now + _RACING_SECONDS * _jitter.uniform(0.5, 1.5)  # not all in one frame
            self._label(scene)
            self.redraw()

    def on_resize(self) -> None:
        if self._scene and self.pages:
            self._label(self._scene)

    def _label(self, scene: Scene) -> None:
        tabs = [(i, printable(page.heading(scene))) for i, page in enumerate(self.pages)]
        room = self.size.width - 6
        while tabs[0][0] < self._turned_to and room < sum(
            cell_len(title + _BETWEEN_TABS) for i, title in tabs if i <= self._turned_to
        ):
            del tabs[0]
        if (labelled := [*tabs, (self._turned_to, "")]) != self._tabs:
            self._tabs = labelled
            titles = (
                Content.styled(title, "" if i == self._turned_to else "not bold $muted")
                for i, title in tabs
            )
            self.border_title = Content.styled(_BETWEEN_TABS, "$line").join(titles)

    def paint(self, width: int, height: int) -> list[Line]:
        if not (self._scene and self.pages):
            return []
        return self.page.paint(self._scene, width, height, self.pens)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return self._scene is not None and len(self.pages) > (action == "turn")

    def action_turn(self, by: int) -> None:
        if self._scene and self.pages:
            self._turned_to, self._due = (self._turned_to + by) % len(self.pages), 0.0
            self.present(self._scene)

    def action_move(self, by: int) -> None:
        if self._scene:
            self._answer(self.page.move(self._scene, by))

    def action_leap(self, by: int) -> None:
        self.action_move(by * max(1, self.size.height - 2))

    def action_choose(self) -> None:
        if self._scene:
            self._answer(self.page.choose(self._scene))

    def _answer(self, message: Message | None) -> None:
        if message:
            self.post_message(message)
        self.redraw()

    def on_click(self, event: events.Click) -> None:
        if self._scene and (offset := event.get_content_offset(self)) is not None:
            self._answer(self.page.click(self._scene, offset.y))
        elif event.y == 0:
            end = 2 + self.gutter.left
            for index, title in self._tabs[:-1]:
                if event.x < (end := end + cell_len(title + _BETWEEN_TABS)):
                    self.action_turn(index - self._turned_to)
                    return

    def on_mouse_scroll_up(self) -> None:
        self.action_move(-1)

    def on_mouse_scroll_down(self) -> None:
        self.action_move(1)


def stepped(index: int | None, by: int, length: int) -> int:
    """Where a cursor goes. The first key press only brings it out."""
    return 0 if index is None else clamp(index + by, 0, length - 1)
