"""One lesson: read, predict, watch the run, and see what came true."""

from collections.abc import Sequence
from functools import partial
from typing import ClassVar, Literal

from rich.segment import Segment
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.widgets import Static

from rlplay.training.description import command_for
from rlplay.training.lessons.lesson import Lesson, Result
from rlplay.training.lessons.syllabus import LESSONS
from rlplay.training.snapshot import Snapshot
from rlplay.tui.boards import board_for
from rlplay.tui.canvas import Line, Pens, fitted
from rlplay.tui.curve_pages import curves_for
from rlplay.tui.deck import Deck, Page
from rlplay.tui.dialogs import Notice
from rlplay.tui.inner_pages import Update
from rlplay.tui.live import LiveScreen
from rlplay.tui.menu import Menu
from rlplay.tui.transport import Transport
from rlplay.tui.watch import pages_for

_FOR_RUNNING = {"pause", "step", "episode", "back_a_step", "speed", "turbo", "scrub", "again"}


class LessonScreen(LiveScreen):
    KEEPS = False
    HELP = """Choose what you think will happen, and the run begins. It is a real run, and the
    result is measured from it. Afterwards you can go back through it, let it go on, or try other
    luck. On a small terminal, c swaps the words for the curves."""
    AUTO_FOCUS = "Menu"
    VERTICAL_BREAKPOINTS = [(0, "short"), (36, "tall")]  # noqa: RUF012
    DEFAULT_CSS = """
    LessonScreen {
        #boards { height: 3fr; }
        #boards .board { width: 1fr; }
        #boards.stacked { layout: vertical; }
        #boards.stacked .board { height: 1fr; }
        #decks { height: 2fr; max-height: 20; }
        #words { height: auto; padding: 0 1; }
        #words Menu { height: auto; }
        &.short #decks { height: 8; }
        &.short.reading #decks, &.short.watching #moral { display: none; }
    }
    """
    FOREMOST = ("onward", "again", "pause", "step", "speed(1)", "swap")
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "onward", "go on", priority=True, tooltip="Predict, skip ahead, or go on"),
        Binding("r", "again", "reroll", tooltip="Take this lesson again, with other luck"),
        Binding("c", "swap", "curves", tooltip="Swap the words for the curves, or back"),
        Binding("x", "command", "command", tooltip="Show the command that repeats this run"),
        *(Binding(str(n + 1), f"predict({n})", show=False) for n in range(4)),
    ]

    def __init__(self, lesson: Lesson, seed: int, marks: dict[str, bool]) -> None:
        super().__init__(lesson.runs(seed), lesson.speed, paused=True)
        self.lesson, self._marks = lesson, marks
        self.names = tuple(side.label for side in lesson.sides)
        self.prediction: int | None = None
        self.revealed = False
        self.sequel: Literal["again", "next"] | None = None
        self.result: Result | None = None
        self._decks = [Deck(side=side) for side in range(len(self.runs))]
        self._lead, self._moral = Static(), Static(id="moral")
        self._options = Menu(lesson.options, self._option_row)
        self._options.styles.height = len(lesson.options)
        self._words = Vertical(self._lead, self._moral, self._options, id="words", classes="pane")
        self._grid = self.runs[0].tables.world.grid
        self._commands = "\n".join(command_for(run, "watch") for run in self.runs)
        self.add_class("reading")

    def compose_body(self) -> ComposeResult:
        boards = [board_for(run.game, side) for side, run in enumerate(self.runs)]
        is_long = self._grid and self._grid.width > 4 * self._grid.height
        yield Horizontal(*boards, id="boards", classes="stacked" if is_long else None)
        yield Horizontal(*self._decks, id="decks")
        yield self._words
        yield Transport()

    def on_mount(self) -> None:
        lesson, seed = self.lesson, self.runs[0].seed
        number = list(LESSONS).index(lesson.name) + 1
        self.set_heading(f"lesson {number} · {lesson.title}", f"{lesson.game} · seed {seed}")
        self._say("predict", Content(lesson.idea), Content.styled(lesson.question, "bold"))
        self.in_background(partial(lesson.result, seed), self._rehearsed)

    def lay_out(self, snapshots: Sequence[Snapshot]) -> None:
        """The page that the lesson is about comes first. A curve shows both runs, so only once."""
        for side, (deck, snapshot) in enumerate(zip(self._decks, snapshots, strict=True)):
            curves: list[Page] = [] if side else curves_for(snapshot)
            pages, scene = [Update(), *pages_for(snapshot), *curves], self.scene(side)
            deck.deal(sorted(pages, key=lambda page: self.lesson.page not in page.heading(scene)))

    def draw(self) -> None:
        super().draw()
        if self.result and not self.revealed and self.snapshots:
            steps = [run.steps for run in self.snapshots]
            if min(steps) >= self.result.steps:
                self._reveal(self.result)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action in _FOR_RUNNING:
            return self.prediction is not None and self.result is not None
        if action == "swap":
            return self.revealed and self.has_class("short")
        return super().check_action(action, parameters)

    def set_pace(self, speed: float, paused: bool) -> None:
        """Nothing moves before the prediction, not even by the mouse."""
        super().set_pace(speed, paused or self.prediction is None or not self.result)

    def on_menu_chosen(self) -> None:
        self.action_predict(self._options.index)

    def action_predict(self, option: int) -> None:
        if self.prediction is None and option < len(self.lesson.options):
            self.prediction, self._options.display = option, False
            guess = Content.assemble(("You predict: ", "$muted"), self.lesson.options[option])
            self._say("watch", guess, Content(self.lesson.question))
            self._show_words(False)
            self._start()

    def action_onward(self) -> None:
        if self.prediction is None:
            self.on_menu_chosen()
        elif self.revealed:
            self._leave_for("next")
        elif result := self.result:
            self.while_paused(lambda: self.trainer.take(result.steps - self.trainer.bound_for))

    def action_again(self) -> None:
        self._leave_for("again")

    def action_swap(self) -> None:
        self._show_words(not self.has_class("reading"))

    def action_command(self) -> None:
        self.offer(Notice("The same runs from a shell", self._commands))

    def _rehearsed(self, result: Result) -> None:
        self.result = result
        self._start()

    def _start(self) -> None:
        self.refresh_bindings()
        self.set_pace(self.speed, paused=False)

    def _reveal(self, result: Result) -> None:
        lesson, right = self.lesson, self.prediction == result.outcome
        self.revealed = True
        self._marks.setdefault(lesson.name, right)
        self.while_paused(partial(self.trainer.go_to, result.steps))  # it may have run past
        verdict = ("✓ Yes. ", "bold $success") if right else ("✗ Not so. ", "bold $error")
        lead = Content.assemble(verdict, (f"{lesson.options[result.outcome]}.", "bold"))
        if result.outcome != lesson.answer:
            lead += f" That was rare luck. Usually: {lesson.options[lesson.answer]}."
        figures = Content.styled(" ".join(result.figures), "$accent")
        self._say("result", lead, Content.assemble(figures, "\n", lesson.moral))
        self._show_words(True)
        self.refresh_bindings()

    def _say(self, stage: str, lead: Content, more: Content) -> None:
        self._words.border_title = stage
        self._lead.update(lead)
        self._moral.update(more)

    def _show_words(self, reading: bool) -> None:
        self.set_class(reading, "reading")
        self.set_class(not reading, "watching")

    def _leave_for(self, sequel: Literal["again", "next"]) -> None:
        self.sequel, self.selected = sequel, None
        self.action_back()

    def _option_row(self, option: str, width: int, pens: Pens) -> Line:
        number = self.lesson.options.index(option) + 1
        return [Segment(f"{number}  ", pens.accent), Segment(fitted(option, width - 3), pens.text)]
