"""The Watch screen: one agent learning, with all its insides on show."""

from collections.abc import Sequence
from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical

from rlplay.errors import RlplayError
from rlplay.rules.games import World
from rlplay.storage.shelf import Shelf
from rlplay.training.description import command_for
from rlplay.training.run import Run
from rlplay.training.snapshot import Snapshot
from rlplay.tui.curve_pages import curves_for
from rlplay.tui.deck import Deck, Page
from rlplay.tui.dialogs import AskText
from rlplay.tui.grid_view import DIRECTION_KEYS
from rlplay.tui.inner_pages import PanelPage, Trace, TruthPage, Update
from rlplay.tui.lab import Lab
from rlplay.tui.transport import Transport
from rlplay.tui.value_pages import ActionTable, MoveTable, QTable

_WIDE = 160


def pages_for(snapshot: Snapshot) -> list[Page]:
    """The table of values, then whatever is most particular to the agent."""
    game, learned = snapshot.game, snapshot.learned
    pages: list[Page] = [PanelPage(place) for place in range(len(snapshot.panels))]
    if learned:
        pages.append(TruthPage())
    if snapshot.traced:
        pages.insert(0 if snapshot.settings.get("lambda") else len(pages), Trace())
    if not isinstance(game, World):
        return [MoveTable(), *pages]
    if learned and not learned.tables.knows_q:  # it learns V alone, and has a panel of it
        return pages
    return [QTable() if game.grid else ActionTable(), *pages]


class WatchScreen(Lab):
    HELP = """An agent is learning. Tab moves between the panes, and ? explains the one that has the
    focus. Leaving saves the training, under a name that is then shown."""
    DEFAULT_CSS = """
    WatchScreen {
        #top { height: 1fr; }
        #top > .board { width: 11fr; }
        #top > Vertical { width: 9fr; }
        #inner { height: 1fr; }
        #bottom { height: 22%; min-height: 8; }
        #update { height: 7; }
        &.short #update { height: 4; }
        &.short #bottom { height: 5; min-height: 5; }
        &.short #table { height: 7fr; }
        &.short #inner { height: 5fr; }
        &.wide #top > .board { width: 2fr; }
        &.wide #top > Vertical { width: 1fr; }
        &.wide #update { height: 9; }
        &.tall.terse #update { height: 4; }
        &.checkers #top > .board { width: auto; max-width: 60%; }
        &.checkers #top > Vertical { width: 1fr; }
        &.checkers.short #table { height: 1fr; }
        &.checkers.short #inner { height: 1fr; }
        &.checkers.short #third { height: 6; }
    }
    """
    FOREMOST = ("pause", "step", "speed(1)", "turbo", "play", "save", "tune", "why", "back_a_step")
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("p", "play", "play", tooltip="Play against the agent as it is now"),
        Binding("s", "save", "save", tooltip="Save the agent under a name"),
        Binding("d", "drive", "drive", tooltip="Steer the agent by hand, or stop steering"),
        *(
            Binding(keys, f"steer({way})", show=False, priority=True)
            for way, keys in enumerate(DIRECTION_KEYS)
        ),
        *(Binding(str(n + 1), f"steer({n})", show=False) for n in range(9)),
    ]

    def __init__(self, run: Run, speed: float | None = None, paused: bool = False) -> None:
        super().__init__([run], speed, paused)
        self.driving = False
        self._decks = [Deck(id=name) for name in ("table", "inner", "third", "fourth")]
        self._more_curves = [Deck(), Deck()]
        self._pages: list[Page] = []
        self._curve_pages: list[Page] = []
        self._columns = Vertical(*self._decks[:3]), Vertical(self._decks[3])
        self._bottom = Horizontal(self.curves, *self._more_curves, id="bottom")
        self.set_class(not isinstance(run.game, World), "checkers")

    def compose_body(self) -> ComposeResult:
        yield Horizontal(self.boards[0], *self._columns, id="top")
        yield Deck([Update()], id="update")
        yield self._bottom
        yield Transport()

    def restarted(self, runs: list[Run]) -> "WatchScreen":
        return WatchScreen(runs[0], self.speed, self.paused)

    def commands(self) -> str:
        run = self.runs[0]
        return (
            f"To train this very agent again:\n{command_for(run)}\n\n"
            f"To watch it from the start:\n{command_for(run, 'watch')}"
        )

    def lay_out(self, snapshots: Sequence[Snapshot]) -> None:
        self._pages, self._curve_pages = pages_for(snapshots[0]), curves_for(snapshots[0])
        (snapshot,) = snapshots
        one_entry = snapshot.traced and not (snapshot.panels or "lambda" in snapshot.settings)
        self.set_class(one_entry, "terse")
        self.on_resize()

    def on_resize(self) -> None:
        """Deal the pages out to as many panes as there is room for. The rest become tabs."""
        if not self._pages:
            return
        (width, height), (table, *inner), curves = self.size, self._pages, self._curve_pages
        checkers = self.has_class("checkers")
        hands: list[list[Page]] = [[table], inner, [], []]
        if width >= _WIDE and not checkers:
            truth: list[Page] = [page for page in inner if isinstance(page, TruthPage)]
            inner = [page for page in inner if page not in truth]
            hands = [[table], inner[:1], inner[1:], truth]
        elif height >= 44 and not checkers:
            hands = [[table], inner[:1], inner[1:], []]
        if checkers:  # the board needs all the height there is
            hands, curves = [[table], inner, curves, []], []
            if width >= _WIDE:
                hands = [[table], inner[:1], inner[1:], hands[2]]
        for deck, hand in zip(self._decks, hands, strict=True):
            deck.deal(hand)
        charts = [self.curves, *self._more_curves]
        room = max(1, min(len(charts), width // 58))
        for place, deck in enumerate(charts):
            deck.deal(curves[place::room] if place < room else [])
        self._columns[1].display, self._bottom.display = bool(hands[3]), bool(curves)
        self.set_class(width >= _WIDE, "wide")

    def draw(self) -> None:
        super().draw()
        if self.snapshots:
            snapshot = self.snapshots[0]
            title = f"{snapshot.game.name} · {snapshot.agent}" + " · you steer" * self.driving
            self.set_heading(title, self.dials())

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action == "drive":
            return isinstance(self.runs[0].game, World) and self.runs[0].learner.steerable
        if action == "steer":
            return self.driving
        return super().check_action(action, parameters)

    def action_curve(self) -> None:
        for deck in (*self._decks, self.curves):
            if deck.pages and deck.pages[0] is self._curve_pages[0]:
                deck.action_turn(1)

    def action_back(self) -> None:
        if self.driving:
            self.action_drive()
        else:
            super().action_back()

    def action_drive(self) -> None:
        self.driving = not self.driving
        if self.driving:
            world = self.runs[0].game
            keys = "the arrow keys" if isinstance(world, World) and world.grid else "1, 2, 3…"
            self.tell(f"Steer with {keys}. It learns from your moves. Esc hands it back.")
            self.set_pace(self.speed, paused=True)
        self.select(None)

    def action_steer(self, action: int) -> None:
        def steer() -> None:
            self.timelines[0].do(lambda run: run.steer(action), takes_a_step=True)

        self.while_paused(steer)

    def action_save(self) -> None:
        run, keeper = self.runs[0], self.keepers[0]
        own = run.origin.path.stem if run.origin else None

        def check(name: str) -> None:
            if name not in keeper.saves:
                Shelf().path_for(name)

        def save(name: str | None) -> None:
            if name is not None:
                self.trainer.submit(
                    lambda: self.call_soon(partial(self.tell, f"Saved to {keeper.save_as(name)}"))
                )

        question = "A name for this agent." + " A new name makes a copy." * bool(keeper.name)
        name = keeper.name or own or Shelf().suggested_name(run)
        self.app.push_screen(AskText("Save", question, name, check), save)

    def action_play(self) -> None:
        def play() -> None:
            from rlplay.tui.play import screen_against

            try:
                self.offer(
                    screen_against(self.runs[0]), lambda _: self.set_pace(self.speed, paused)
                )
            except RlplayError as refusal:
                self.show_error(refusal)

        paused = self.paused
        self.while_paused(lambda: self.call_soon(play))
