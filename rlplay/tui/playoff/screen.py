"""A playoff as it is played, or as it is revealed to a room."""

import threading
import time
from collections.abc import Callable
from functools import partial
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.content import Content
from textual.geometry import Size, clamp

from rlplay.arena import wording
from rlplay.arena.formats import as_of
from rlplay.arena.playoff import Playoff
from rlplay.arena.reports import PAGE
from rlplay.arena.standings import Standings
from rlplay.errors import RlplayError
from rlplay.rules.games import World
from rlplay.tui.base import BaseScreen
from rlplay.tui.dialogs import Notice, plain
from rlplay.tui.playoff.bracket import Bracket
from rlplay.tui.playoff.featured import Featured, worth_featuring
from rlplay.tui.playoff.games_screen import GamesScreen
from rlplay.tui.playoff.names import short_name
from rlplay.tui.playoff.sheet import Sheet
from rlplay.tui.playoff.tables import CrossTable, StandingsSheet
from rlplay.tui.playoff.viewers import open_game

_STARTING = "starting the games"
_LOOK_SECONDS = 0.3
_LOOKS_TO_FILL_IN = 8  # even a playoff that is over at once is seen to fill in
_ROOM_FOR_BOTH = 120  # columns, for a bracket and a board
_SHARE_FOR_RATING = 0.15  # of the time, while games are being played


class PlayoffScreen(BaseScreen):
    HELP = """
    Each game is kept as it ends, so you can leave at any time and go on later. In presenter mode
    the results stay hidden, and each press of space reveals a round; a game that you open then
    plays itself, at a pace that a room can follow.
    """
    AUTO_FOCUS = ""
    FOREMOST = ("reveal(1)",)
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("space", "reveal(1)", "next round", tooltip="Reveal the next round"),
        Binding("backspace", "reveal(-1)", "hide", show=False, tooltip="Hide the last round"),
        Binding("tab,t", "turn(1)", "view", tooltip="Standings, cross-table or bracket"),
        Binding("shift+tab", "turn(-1)", show=False),
        Binding("p", "present", "present", tooltip="Begin or end presenter mode"),
        Binding(
            "n", "notes", "notes", tooltip="Read the findings, the rules and who was set aside"
        ),
        Binding("f", "hide_featured", "board", tooltip="Hide or show the featured game"),
        Binding("o", "open_featured", "open", show=False, tooltip="Open the featured game"),
    ]

    def __init__(
        self,
        held: Playoff,
        presenting: bool = False,
        workers: int | None = None,
        scheduler: str | None = None,
    ) -> None:
        super().__init__()
        self.held, self.presenting, self._team = held, presenting, (workers, scheduler)
        self.standings: Standings | None = None
        self._is_playing, self._leaving = not held.is_reported, threading.Event()
        self._revealed = 0 if presenting or self._is_playing else held.plan.round_count
        self._wanted = self._shown = (-1, -1)  # the games played and the rounds revealed
        self._rested_at = 0.0
        self._played_before: int | None = None  # while waiting for this sitting's first game
        format, game = held.plan.terms.format, held.stable.game
        self._sheets: list[Sheet] = [StandingsSheet()]
        self._sheets += [CrossTable()] * (format != "knockout")
        self._sheets += [Bracket()] * (format in ("knockout", "league"))
        self.sheet = self._sheets[-1 if format == "knockout" else 0]
        self._featured, self._has_board = Featured(held.stable), True
        self._wants_board: bool | None = None  # until the user says
        if isinstance(game, World) and not game.grid:
            self._has_board = self._featured.display = False

    def compose_body(self) -> ComposeResult:
        yield Horizontal(*self._sheets, *[self._featured] * self._has_board)

    def on_mount(self) -> None:
        self.action_turn(0)
        self._timer = self.set_interval(_LOOK_SECONDS, self._look)
        self._update()
        if aside := self.held.plan.set_aside:
            self.tell(f"{len(aside)} set aside. Press n for the reasons.")
        if self._is_playing:
            play = partial(self.held.play, *self._team, lambda _: self._leaving.is_set())
            self.in_background(play, self._ended, "", self._ended)
            self._played_before = self.held.event.played
            self.title_bar.begin_wait(_STARTING)

    def on_resize(self, event: events.Resize) -> None:
        room = Size(event.size.width * 2 // 5, event.size.height - 7)
        self._featured.fit(room)
        self._place_board()

    def _place_board(self) -> None:
        has_room = not isinstance(self.sheet, Bracket) or self.app.size.width >= _ROOM_FOR_BOTH
        wanted = has_room if self._wants_board is None else self._wants_board
        if self._has_board and wanted != self._featured.display:
            self._featured.display = wanted
            self._featured.pace.play()

    def on_screen_resume(self) -> None:
        self._featured.pace.play(self._has_board)

    def keep_work(self) -> list[str]:
        self._leaving.set()
        folder, played = self.held.folder, self.held.event.played
        if self.held.is_over:
            return [f"The report is {folder / PAGE}"]
        return [f"The playoff stopped after {played:,} games, and can go on from {folder}."]

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action in ("hide_featured", "open_featured"):
            return self._has_board
        return self.presenting or action != "reveal"

    def _ended(self, outcome: object) -> None:
        self._is_playing, self._rested_at = False, 0.0
        if isinstance(outcome, RlplayError):
            self.show_error(outcome, "The playoff stopped")

    def _look(self) -> None:
        rounds, before = self.held.plan.round_count, self._played_before
        if before is not None and (self.held.event.played > before or not self._is_playing):
            self._played_before = None
            self.title_bar.end_wait(_STARTING)
        if not self.presenting and (self.held.event.played or not self._is_playing):
            self._revealed = min(rounds, self._revealed - (-rounds // _LOOKS_TO_FILL_IN))
        if time.monotonic() >= self._rested_at:
            self._update()
        if not self._is_playing and self._is_up_to_date and (self.presenting or self._all_revealed):
            self._timer.pause()

    @property
    def _all_revealed(self) -> bool:
        return self._revealed >= self.held.plan.round_count

    @property
    def _is_up_to_date(self) -> bool:
        return self._shown == (self.held.event.played, self._revealed)

    @property
    def _is_won(self) -> bool:
        """Whether the standings on the screen are the last."""
        rounds = self.standings.rounds if self.standings else []
        return len(rounds) == self.held.plan.round_count and all(each.is_over for each in rounds)

    def _update(self) -> None:
        """Rate the games on a thread, one set of standings at a time."""
        self._show_heading()
        if self._wanted == self._shown and not self._is_up_to_date:
            self._wanted = self.held.event.played, self._revealed
            self.in_background(partial(self._rate, self._revealed), self._show, "")

    def _rate(self, revealed: int) -> Standings:
        started = time.monotonic()
        standings = Standings(self.held.plan, as_of(self.held.event.rounds(), revealed))
        _ = standings.too_close, standings.table_matches
        spent = time.monotonic() - started
        self._rested_at = started + spent / _SHARE_FOR_RATING * self._is_playing
        return standings

    def _show(self, standings: Standings) -> None:
        is_new_round = self._shown[1] != self._wanted[1]
        self.standings, self._shown = standings, self._wanted
        for sheet in self._sheets:
            sheet.show(standings)
        if self.presenting and is_new_round and standings.is_in_knockout:
            self.action_view(len(self._sheets) - 1)
        if not self._featured.pace.is_playing or (self.presenting and is_new_round) or self._is_won:
            self.on_featured_ended()
        if self._shown[1] != self._revealed:
            self._update()
        self._show_heading()

    def on_featured_ended(self) -> None:
        game = worth_featuring(self.standings) if self.standings and self._has_board else None
        if game and game is not self._featured.game:
            self.in_background(partial(self._featured.prepare, game), _call, "", str)
        elif not game and self._featured.game:
            self._featured.clear()

    def _show_heading(self) -> None:
        event, standings = self.held.event, self.standings
        status = f"{event.played:,} of {event.expected:,} games"
        if standings and self._is_won:
            status = f"{short_name(event.plan, standings.rows[0].entrant, 24)} wins"
        elif self.presenting:
            status = f"round {self._revealed} of {event.plan.round_count}"
        self.set_heading(wording.headline(event.plan), plain(f" {status}").stylize("bold $accent"))

    def on_sheet_chosen(self, chosen: Sheet.Chosen) -> None:
        if self.standings and self.is_active:
            games = GamesScreen(self.held.stable, self.standings, chosen, self.presenting)
            self.app.push_screen(games)

    def action_turn(self, way: int) -> None:
        self.action_view((self._sheets.index(self.sheet) + way) % len(self._sheets))

    def action_view(self, number: int) -> None:
        self.sheet = self._sheets[number]
        tabs = (
            Content.from_markup(f"[{style} @click=screen.view({at})]{sheet.NAME}[/]")
            for at, sheet in enumerate(self._sheets)
            for style in ["bold reverse" if sheet is self.sheet else "not bold $muted"]
        )
        self.sheet.border_title = Content("  ").join(tabs)
        if self.maximized:
            self.maximized = self.sheet
        for sheet in self._sheets:
            sheet.display = sheet is self.sheet
        self._place_board()
        self.sheet.focus()

    def action_present(self) -> None:
        self.presenting = not self.presenting
        self._revealed = 0 if self.presenting else self.held.plan.round_count
        self.refresh_bindings()
        self.action_reveal(0)

    def action_reveal(self, rounds: int) -> None:
        self._revealed = clamp(self._revealed + rounds, 0, self.held.plan.round_count)
        self._timer.resume()
        self._update()

    def action_notes(self) -> None:
        plan, standings = self.held.plan, self.standings
        found = wording.closeness(standings) + wording.flags(standings) if standings else []
        about = [wording.headline(plan), f"The results go to {self.held.folder}"]
        parts = (
            wording.set_aside(plan),
            found,
            [*wording.rules(plan), wording.about_elo(plan)],
            about,
        )
        self.app.push_screen(Notice("Notes", "\n\n".join("\n".join(p) for p in parts if p)))

    def action_hide_featured(self) -> None:
        self._wants_board = not self._featured.display
        self._place_board()

    def action_open_featured(self) -> None:
        if self._featured.game:
            open_game(self, self.held.stable, self._featured.game, self.presenting)


def _call(begin: Callable[[], None]) -> None:
    begin()
