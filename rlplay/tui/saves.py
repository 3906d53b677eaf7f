"""The Saves screen: list, describe, resume, play, rename and delete."""

from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import ClassVar

from rich.segment import Segment
from rich.table import Column, Table
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container
from textual.timer import Timer
from textual.widgets import Static

from rlplay.errors import RlplayError
from rlplay.rules.games import World
from rlplay.storage.reading import BadSaveError, read_run
from rlplay.storage.shelf import Listed, Shelf
from rlplay.text import printable
from rlplay.training.description import facts
from rlplay.training.run import Run
from rlplay.tui.base import BaseScreen
from rlplay.tui.canvas import Line, Pens, count, fitted
from rlplay.tui.dialogs import AskText, Confirm, Scroller, plain
from rlplay.tui.grid_view import GridPicture
from rlplay.tui.menu import Menu
from rlplay.tui.preview import Preview

Entry = Listed | BadSaveError
_LINGER_SECONDS = 0.1  # before a whole save is opened, so that holding a key down stays quick
_NOTHING = "Nothing is saved yet. Watch an agent learn: leaving it saves it here."


class SavesScreen(BaseScreen):
    HELP = """Your agents, newest first, then the starters that come with rlplay. A file that cannot
    be opened is marked ✗, and says why. Opening a save never runs code from it."""
    AUTO_FOCUS = "Menu"
    HORIZONTAL_BREAKPOINTS = [(0, "narrow"), (140, "wide")]  # noqa: RUF012
    DEFAULT_CSS = """
    SavesScreen {
        #details { layout: horizontal; height: 1fr; }
        #facts { width: 3fr; padding: 0 1; }
        Preview { width: 2fr; }
        &.wide { layout: horizontal; }
        &.wide #details { layout: vertical; }
        &.wide #facts { width: 1fr; height: 1fr; }
        &.wide Preview { width: 1fr; height: 2fr; }
    }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "resume", "resume", priority=True, tooltip="Watch it go on learning"),
        Binding("p", "play", "play", tooltip="Play against it"),
        Binding("r", "rename", "rename", tooltip="Rename it"),
        Binding("d,delete", "delete", "delete", tooltip="Delete it"),
        Binding("slash", "search", "search", tooltip="List only the saves that match some text"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self._shelf, self._search = Shelf(), ""
        self._entries: list[Entry] = []
        self._lingering: Timer | None = None
        self.menu = Menu[Entry]([], _row, "saves", header=_header)
        self._facts, self._preview = Static(), Preview()

    def compose_body(self) -> ComposeResult:
        yield self.menu
        with Container(id="details"):
            with Scroller(id="facts", classes="pane") as box:
                box.border_title = "about"
                yield self._facts
            yield self._preview

    def on_screen_resume(self) -> None:
        self._relist(self.menu.item.path if self.menu.item else None)

    def _relist(self, at: Path | None) -> None:
        listed, problems = self._shelf.listing()
        listed.sort(key=lambda save: save.header.written, reverse=True)
        listed.sort(key=lambda save: save.is_starter)
        entries: list[Entry] = [*listed, *problems]
        shown = [e for e in entries if self._search.casefold() in " ".join(_cells(e)).casefold()]
        self.menu.fill(shown, next((i for i, e in enumerate(shown) if e.path == at), None))
        matching = f" matching {self._search}" * bool(self._search)
        self.menu.border_title = plain(f"{self._shelf.folder.as_posix()}/{matching}")
        unreadable = f", {len(problems)} unreadable" * bool(problems)
        self.set_heading("saves", f"{len(listed):,} listed{unreadable}")
        self.on_menu_moved()

    def on_menu_moved(self) -> None:
        entry = self.menu.item
        if self._lingering:
            self._lingering.stop()
        if isinstance(entry, Listed):
            self._lingering = self.set_timer(_LINGER_SECONDS, partial(self._look_into, entry))
            header = entry.header
            self._tell_facts([("game", header.game), ("agent", header.agent)])
        else:
            self._fault(entry or ("Nothing matches." if self._search else _NOTHING))

    def _look_into(self, save: Listed) -> None:
        def look() -> tuple[Run, list[tuple[str, str]], GridPicture | None]:
            run = read_run(save.path)
            if not isinstance(run.game, World):
                return run, _facts_of(run), None
            tables = run.tables
            return run, _facts_of(run), GridPicture(tables.values, tables.greedy)

        def show(seen: tuple[Run, list[tuple[str, str]], GridPicture | None]) -> None:
            if self.menu.item is save:
                self._tell_facts(seen[1])
                self._preview.show(seen[0].game.name, seen[0].game, seen[2])

        def failed(problem: RlplayError) -> None:
            if self.menu.item is save:
                self._fault(problem)

        self.in_background(look, show, "", failed)

    def _tell_facts(self, pairs: list[tuple[str, str]]) -> None:
        table = Table.grid(Column(style="dim"), Column(overflow="fold"), padding=(0, 1))
        for label, text in pairs:
            table.add_row(label, Text(printable(text)))
        self._facts.update(table)

    def _fault(self, problem: object) -> None:
        self._facts.update(plain(problem))
        self._preview.show("", None)

    def on_menu_chosen(self) -> None:
        self.action_resume()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return bool(self.menu.items) or action not in ("resume", "play", "rename", "delete")

    def action_resume(self) -> None:
        if entry := self.menu.item:
            self.open_when_ready("rlplay.tui.watch:WatchScreen", lambda: [read_run(entry.path)])

    def action_play(self) -> None:
        if entry := self.menu.item:
            self.open_when_ready("rlplay.tui.play:screen_against", lambda: [read_run(entry.path)])

    def action_rename(self) -> None:
        if entry := self.menu.item:
            path = entry.path

            def rename(name: str) -> None:
                self._relist(self._shelf.rename(path, name))

            self.app.push_screen(
                AskText("Rename", f"A new name for {path.stem}.", path.stem, rename)
            )

    def action_delete(self) -> None:
        def delete(path: Path, sure: bool | None) -> None:
            try:
                if sure:
                    self._shelf.delete(path)
                    self._relist(None)
            except RlplayError as refusal:
                self.show_error(refusal)

        if entry := self.menu.item:
            question = f"Delete {entry.path}? This cannot be undone."
            self.app.push_screen(Confirm("Delete", question, "Delete"), partial(delete, entry.path))

    def action_search(self) -> None:
        question = "Part of a name, a game or an agent. Nothing lists them all."
        self.app.push_screen(AskText("Search", question, self._search), self._narrow)

    def _narrow(self, text: str | None) -> None:
        if text is not None:
            self._search, self.menu.index = text, 0
            self._relist(None)

    def action_back(self) -> None:
        if self._search:
            self._narrow("")
        else:
            super().action_back()


def _facts_of(run: Run) -> list[tuple[str, str]]:
    pairs = facts(run)
    if run.ladder and run.ladder.measurements:
        scores = run.ladder.measurements[-1].scores.items()
        pairs.insert(3, ("scores", ", ".join(f"{name} {score:.0%}" for name, score in scores)))
    return pairs


def _cells(entry: Entry) -> tuple[str, ...]:
    if isinstance(entry, BadSaveError):
        return f"✗ {entry.path.stem}", entry.reason
    header = entry.header
    when = "starter" if entry.is_starter else _age(header.written)
    return entry.name, header.game, header.agent, count(header.steps), when


def _age(written: str) -> str:
    try:
        seconds = (datetime.now(UTC) - datetime.fromisoformat(written)).total_seconds()
    except (ValueError, TypeError):
        return ""
    for unit, length in (("d", 86400), ("h", 3600), ("min", 60)):
        if seconds >= length:
            return f"{seconds // length:.0f} {unit} ago"
    return "just now"


def _columns(cells: tuple[str, ...], width: int) -> tuple[str, str]:
    name, room = cells[0], max(8, min(44, width - 50))
    if len(cells) == 2:
        return fitted(name, room), " " + fitted(cells[1], width - room - 1)
    _, game, agent, steps, when = cells
    return fitted(name, room), f" {fitted(game, 17)}{fitted(agent, 16)}{steps:>5} {when:>10}"


def _header(width: int) -> str:
    return "".join(_columns(("name", "game", "agent", "steps", "saved"), width))


def _row(entry: Entry, width: int, pens: Pens) -> Line:
    name, rest = _columns(_cells(entry), width)
    return [
        Segment(name, pens.text if isinstance(entry, Listed) else pens.bad),
        Segment(rest, pens.muted),
    ]
