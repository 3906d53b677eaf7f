"""The app: its themes, its command palette, and its ways out, none of which loses work."""

import asyncio
import gc
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any, ClassVar

from textual.app import SystemCommand
from textual.binding import Binding, BindingType
from textual.filter import LineFilter
from textual.screen import Screen

from rlplay.errors import RlplayError
from rlplay.storage.autosave import STOP_SIGNALS
from rlplay.text import printable
from rlplay.training.auditor import AUDITOR_THREAD
from rlplay.tui.bars import keys_by_action
from rlplay.tui.base import BACKGROUND_THREAD, BaseScreen
from rlplay.tui.glyphs import AlwaysStyled, AsciiOnly
from rlplay.tui.home import HomeScreen
from rlplay.tui.keyboard import KeysInOrder
from rlplay.tui.places import PLACES
from rlplay.tui.theme import DARK, LIGHT, palettes_for

FirstScreen = Callable[[], BaseScreen]
_SWITCH_SECONDS = 0.0005  # Python's 5 ms would let the compiler's thread hold up each key


class Rlplay(KeysInOrder):
    TITLE = "rlplay"
    CSS_PATH = "app.tcss"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+c", "quit", show=False, priority=True),
        Binding("ctrl+t", "switch_theme", "theme", show=False, tooltip="Switch dark and light"),
        Binding(
            "ctrl+p",
            "command_palette",
            "commands",
            show=False,
            priority=True,
            tooltip="Search every command",
        ),
    ]

    def __init__(self, first: FirstScreen | None = None) -> None:
        """`first` makes a screen to open on top of the home screen."""
        self.ascii_only = bool(os.environ.get("RLPLAY_ASCII"))
        super().__init__()
        self.farewells: list[str] = []  # printed once the terminal is back to normal
        self.animation_level = "none"
        self._first = first
        self._kept: set[Screen[Any]] = set()
        self._before = [AlwaysStyled()] if self.no_color else []
        self._after = [AsciiOnly()] if self.ascii_only else []
        for palette in palettes_for(self.console.color_system):
            self.register_theme(palette.theme())
        self.theme = DARK.name

    def get_default_screen(self) -> Screen[Any]:
        return HomeScreen(warms_up=self._first is None)

    def on_mount(self) -> None:
        if self._first:
            self.push_screen(self._first())
        self.call_after_refresh(gc.enable)  # the command line turns it off, to start sooner

    def get_line_filters(self) -> Sequence[LineFilter]:
        return [*self._before, *super().get_line_filters(), *self._after]

    def get_key_display(self, binding: Binding) -> str:
        shown = super().get_key_display(binding)
        return shown.replace("⏎", "enter") if self.ascii_only else shown

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        for key, (node, binding, _, _) in keys_by_action(screen):
            if (binding.tooltip or binding.show) and binding.action != "command_palette":
                run = partial(self.run_action, binding.action, node)
                yield SystemCommand(binding.tooltip or binding.description, f"key: {key}", run)
        if isinstance(screen, BaseScreen) and not isinstance(screen, HomeScreen):
            for place in PLACES:
                visit = partial(screen.open_when_ready, place.maker)
                yield SystemCommand(f"Go to {place.title}", place.about, visit)

    def action_switch_theme(self) -> None:
        self.theme = LIGHT.name if self.current_theme.dark else DARK.name

    async def action_quit(self) -> None:
        self.exit()

    def keep_all_work(self) -> None:
        for screen in reversed(self.screen_stack):
            if isinstance(screen, BaseScreen) and screen not in self._kept:
                self._kept.add(screen)
                try:
                    self.farewells += screen.keep_work()
                except RlplayError as error:
                    self.farewells.append(f"Your work could not be kept: {error}")

    async def _shutdown(self) -> None:
        # Quitting and crashing both pass through here while the screens still exist.
        self.keep_all_work()
        await super()._shutdown()


def open_app(first: FirstScreen | None = None) -> None:
    """Run the app until the user leaves it, then say where their work went."""
    if not (sys.stdin.isatty() and sys.stderr.isatty()):
        raise RlplayError("The app needs a terminal. `rlplay --help` lists commands that do not.")
    sys.setswitchinterval(_SWITCH_SECONDS)
    app = Rlplay(first)
    asyncio.run(_run_until_stopped(app))
    for farewell in app.farewells:
        print(printable(farewell), flush=True)
    if any(thread.name in (BACKGROUND_THREAD, AUDITOR_THREAD) for thread in threading.enumerate()):
        os._exit(app.return_code or 0)  # the compiler can neither be stopped nor safely unloaded
    if app.return_code:
        sys.exit(app.return_code)


async def _run_until_stopped(app: Rlplay) -> None:
    loop = asyncio.get_running_loop()

    def stop(number: int, _: object) -> None:
        if signal.Signals(number).name != "SIGHUP":
            loop.call_soon_threadsafe(app.exit)
            return
        # The terminal has gone, and Textual would wait for ever to write to it.
        signal.signal(number, signal.SIG_IGN)
        app.keep_all_work()
        os._exit(128 + number)

    for number in STOP_SIGNALS:
        signal.signal(number, stop)
    await app.run_async()
