"""The list of lessons."""

from functools import partial
from typing import ClassVar

from rich.segment import Segment
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.content import Content
from textual.widgets import Static

from rlplay.training.lessons.lesson import Lesson
from rlplay.training.lessons.syllabus import LESSONS
from rlplay.training.published.check import built_in_world
from rlplay.tui.base import BaseScreen
from rlplay.tui.canvas import Line, Pens, fitted
from rlplay.tui.lesson import LessonScreen
from rlplay.tui.menu import Menu
from rlplay.tui.preview import Preview


class LessonsScreen(BaseScreen):
    HELP = """Each lesson sets up a real run, asks you to predict what will happen, and then shows
    you. They follow the lectures, so take them in order. ✓ and ✗ mark your first predictions, until
    you leave this list."""
    AUTO_FOCUS = "Menu"
    DEFAULT_CSS = """
    LessonsScreen {
        Horizontal { height: 1fr; min-height: 12; }
        Menu { width: 42; }
        Preview { width: 1fr; }
        #idea { height: auto; min-height: 7; padding: 0 1; }
    }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "begin", "begin", priority=True, tooltip="Begin this lesson"),
    ]

    def __init__(self, first: Lesson | None = None) -> None:
        super().__init__()
        self._first = first
        self.marks: dict[str, bool] = {}  # by lesson: whether the first prediction came true
        self.menu = Menu(list(LESSONS.values()), self._row, "lessons")
        self._preview, self._idea = Preview(), Static(id="idea", classes="pane")

    def compose_body(self) -> ComposeResult:
        yield Horizontal(self.menu, self._preview)
        yield self._idea

    def on_mount(self) -> None:
        if self._first:
            self.menu.index = self.menu.items.index(self._first)
            self.call_after_refresh(self.action_begin)

    def on_screen_resume(self) -> None:
        tally = f"{sum(self.marks.values())} of {len(self.marks)} predicted" * bool(self.marks)
        self.set_heading("lessons", tally)
        self.menu.redraw()
        self.on_menu_moved()

    def on_menu_moved(self) -> None:
        lesson = self.menu.items[self.menu.index]
        self._preview.show(lesson.game, built_in_world(lesson.game))
        self._idea.border_title = lesson.title
        self._idea.update(Content.assemble(lesson.idea, "\n\n", (lesson.question, "bold")))

    def on_menu_chosen(self) -> None:
        self.action_begin()

    def action_begin(self) -> None:
        self._open(self.menu.items[self.menu.index].seed)

    def _open(self, seed: int) -> None:
        if self.is_active:
            screen = LessonScreen(self.menu.items[self.menu.index], seed, self.marks)
            self.app.push_screen(screen, partial(self._go_on, screen))

    def _go_on(self, closed: LessonScreen, _: None) -> None:
        if closed.sequel == "again":
            self._open(closed.runs[0].seed + 1)
        elif closed.sequel == "next" and self.menu.index + 1 < len(self.menu.items):
            self.menu.action_move(1)
            self.action_begin()

    def _row(self, lesson: Lesson, width: int, pens: Pens) -> Line:
        right = self.marks.get(lesson.name)
        return [
            Segment(f"{self.menu.items.index(lesson) + 1:>2} ", pens.muted),
            Segment(fitted(lesson.title, width - 5), pens.text),
            Segment(
                "" if right is None else "✓" if right else "✗", pens.good if right else pens.bad
            ),
        ]
