"""What every screen has: a title, keys, help, a way back, and work done in the background."""

import re
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from inspect import cleandoc
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar, cast

from textual.app import App, ComposeResult
from textual.binding import ActiveBinding, Binding, BindingType
from textual.content import Content
from textual.dom import DOMNode
from textual.events import Key
from textual.screen import Screen
from textual.widget import Widget

from rlplay.errors import RlplayError
from rlplay.text import printable
from rlplay.tui.bars import KeyBar, TitleBar, keys_by_action
from rlplay.tui.dialogs import Notice, Problem, plain
from rlplay.tui.theme import Palette, palettes_for

if TYPE_CHECKING:
    from rlplay.tui.app import Rlplay

T = TypeVar("T")
_OPENING = "opening"
COMPILING = "compiling, once"
BACKGROUND_THREAD = "rlplay-background"


def palette_of(node: DOMNode) -> Palette:
    return palettes_for(node.app.console.color_system)[not node.app.current_theme.dark]


def is_plain(node: DOMNode) -> bool:
    """Whether letters and signs must say what shapes and colours would."""
    return node.app.no_color or cast("Rlplay", node.app).ascii_only


def _is_everywhere(entry: tuple[str, ActiveBinding]) -> bool:
    return entry[1].binding in BaseScreen.BINDINGS or isinstance(entry[1].node, App)


def _reflowed(help: str) -> str:
    """Lines are joined, except where one is indented or begins with a label."""
    return re.sub(r"(?<=\S)\n(?!\s|\S+: )", " ", cleandoc(help))


class BaseScreen(Screen[None]):
    """`?` shows the HELP of the focused widget and of the screen, and every key that has a
    description. The command palette offers the same keys, each with its tooltip."""

    FOREMOST: ClassVar[Sequence[str]] = ()  # the actions that most deserve room in the footer
    ALLOW_SELECT = False
    ALLOW_IN_MAXIMIZED_VIEW = "TitleBar, KeyBar"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("m", "magnify", "magnify", show=False, tooltip="Let this pane fill the screen"),
        Binding("question_mark", "help", "help", tooltip="Explain the focused pane, and the keys"),
        Binding("escape", "back", "back", tooltip="Go back"),
        Binding("q", "app.quit", "quit", tooltip="Quit, keeping your work"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.title_bar = TitleBar()
        self._opening: object = None  # stands for the screen that is on its way

    def compose(self) -> ComposeResult:
        yield self.title_bar
        yield from self.compose_body()
        yield KeyBar(self.FOREMOST)

    def compose_body(self) -> ComposeResult:
        yield from ()

    def set_heading(self, title: str, status: str | Content = "") -> None:
        left = Content.assemble(("rlplay ", "bold $primary"), (printable(title), "bold"))
        self.title_bar.show(left, status if isinstance(status, Content) else plain(status))

    def keep_work(self) -> list[str]:
        """Stop working, save whatever would be lost, and say where it went.

        It is called once, on any way out: Esc, quitting, a signal, a closed terminal or a crash.
        The terminal and the widgets may be gone by then, so it must not touch them.
        """
        return []

    def tell(self, news: object) -> None:
        self.app.notify(plain(news).plain, markup=False)

    def show_error(self, error: object, title: str = "That did not work") -> None:
        self.app.push_screen(Problem(title, str(error)))

    def in_background(
        self,
        job: Callable[[], T],
        then: Callable[[T], object],
        waiting: str = COMPILING,
        failed: Callable[[RlplayError], object] | None = None,
    ) -> None:
        """Run `job` on a thread, with `waiting` in the title bar, and give its result to `then`.

        An RlplayError goes to `failed`, or is shown. Nothing is called once the screen has closed.
        """

        def finish(outcome: Callable[[], object]) -> None:
            if waiting:
                self.title_bar.end_wait(waiting)
            if self in self.app.screen_stack:
                outcome()

        def work() -> None:
            try:
                result = job()
            except Exception as caught:
                error = caught
                self.call_soon(lambda: finish(lambda: self._fail(error, failed)))
            else:
                self.call_soon(lambda: finish(lambda: then(result)))

        if waiting:
            self.title_bar.begin_wait(waiting)
        # Textual's own thread workers would make quitting wait for the compiler.
        threading.Thread(target=work, name=BACKGROUND_THREAD, daemon=True).start()

    def offer(self, screen: Screen[Any], then: Callable[[Any], None] | None = None) -> None:
        """Open a screen that took a while to make, unless the user has gone elsewhere since."""
        if self.is_active:
            self.app.clear_notifications()  # they are about what came before, and would cover it
            self.app.push_screen(screen, then)

    def open_when_ready(
        self, maker: str, arguments: Callable[[], Sequence[object]] = tuple
    ) -> None:
        """Import `maker`, which is "module:callable", and work out its arguments, both in the
        background. Then open the screen that it makes, unless Esc has called that off."""

        def arrive(outcome: Callable[[], object]) -> None:
            if self._opening is ticket:
                self._stop_opening()
                try:
                    outcome()
                except RlplayError as error:
                    self.show_error(error)

        if self._opening is None:
            self._opening = ticket = object()
            self.title_bar.begin_wait(_OPENING)
            self.in_background(
                lambda: partial(resolve_name(maker), *arguments()),
                lambda make: arrive(lambda: self.offer(make())),
                "",
                lambda error: arrive(partial(self.show_error, error)),
            )

    def _stop_opening(self) -> None:
        self._opening = None
        self.title_bar.end_wait(_OPENING)
        self.release_keys()

    @property
    def holds_keys(self) -> bool:
        """Whether keys must wait, because what they are meant for is not there yet."""
        return self._opening is not None

    def release_keys(self) -> None:
        self.app.call_later(cast("Rlplay", self.app).take_keys)

    def key_escape(self, event: Key) -> None:
        if self._opening is not None:
            event.stop()
            self._stop_opening()

    def call_soon(self, callback: Callable[[], object]) -> None:
        """From any thread, without waiting. It does nothing if the screen or the app has closed."""
        with suppress(RuntimeError):
            self.call_later(callback)

    def _fail(self, error: Exception, failed: Callable[[RlplayError], object] | None) -> None:
        if not isinstance(error, RlplayError):
            raise error
        (failed or self.show_error)(error)

    def action_back(self) -> None:
        if not self.is_active:
            return
        try:
            notes = self.keep_work()
        except RlplayError as error:
            self.show_error(error, "Your work could not be kept")
            return
        if notes:
            self.tell("\n".join(notes))
        self.dismiss()

    def action_magnify(self) -> None:
        around = self.focused.ancestors_with_self if self.focused else []
        pane = next((node for node in around if node.has_class("pane")), None)
        if self.maximized:
            self.minimize()
        elif isinstance(pane, Widget):
            self.maximized = pane

    def action_help(self) -> None:
        nodes = self.focused.ancestors_with_self if self.focused else [self]
        texts = [_reflowed(node.HELP) for node in nodes if node.HELP]
        keys = [
            Content.assemble(
                (f"{key:>9}  ", "bold $accent"),
                active.binding.tooltip or active.binding.description,
            )
            for key, active in sorted(keys_by_action(self), key=_is_everywhere)
            if active.binding.tooltip or active.binding.show
        ]
        body = Content("\n").join([*(plain(text + "\n") for text in texts), *keys])
        self.app.push_screen(Notice("Help", body))
