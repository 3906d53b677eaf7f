"""What can be done to runs while they learn: tune, steer, edit the world, ask why, start again."""

import weakref
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any, ClassVar, cast

from textual.binding import Binding, BindingType
from textual.content import Content
from textual.events import Click
from textual.widget import Widget

from rlplay.agents.settings import overlay
from rlplay.errors import RlplayError
from rlplay.rules.editing import objection_to_editing
from rlplay.rules.game_files import parse_game
from rlplay.rules.games import Game, World
from rlplay.storage.keeper import WORTH_KEEPING
from rlplay.training.run import Run
from rlplay.tui.boards import board_for
from rlplay.tui.deck import Deck
from rlplay.tui.dialogs import Notice
from rlplay.tui.editor import EditableBoard
from rlplay.tui.form import Entries, Form, toggled
from rlplay.tui.live import LiveScreen
from rlplay.tui.scene import Sight, Switched
from rlplay.tui.why import Why, answer, question_about


class Lab(LiveScreen):
    """Keys act on the run whose pane has the focus, or on the world that all of them share."""

    AUTO_FOCUS = ".board"
    VERTICAL_BREAKPOINTS = [(0, "short"), (32, "tall")]  # noqa: RUF012
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("u", "tune", "tune", tooltip="Change α, γ, ε, λ and other settings as it runs"),
        Binding("w", "why", "why", tooltip="Ask why the selected state or move is worth that"),
        Binding("e", "edit", "edit", tooltip="Edit the world while it learns, or stop editing"),
        Binding("c", "curve", "curve", tooltip="Show the next curve"),
        Binding("r", "reset(False)", "reset", tooltip="Start again, with the same luck"),
        Binding("R", "reset(True)", "reroll", show=False, tooltip="Start again, with new luck"),
        Binding("x", "command", "command", tooltip="Show the command that repeats this run"),
    ]

    def __init__(
        self, runs: Sequence[Run], speed: float | None = None, paused: bool = False
    ) -> None:
        super().__init__(runs, speed, paused)
        self.boards = [_board(run.game, side) for side, run in enumerate(runs)]
        self.curves = Deck(id="curves")
        self.editing = False
        self._symbols = [{s.name: s.symbol for s in run.declared if s.symbol} for run in runs]

    def restarted(self, runs: list[Run]) -> "Lab":
        raise NotImplementedError

    def commands(self) -> str:
        """On the training thread."""
        raise NotImplementedError

    @property
    def side(self) -> int:
        return self.focused.side if isinstance(self.focused, Sight) else 0

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action == "edit":
            return isinstance(self.boards[0], EditableBoard)
        return super().check_action(action, parameters)

    def action_back(self) -> None:
        if self.editing:
            self.action_edit()
        else:
            super().action_back()

    def dials(self) -> Content:
        """α, γ, ε and λ as they are now, and any other symbol that is not 0."""
        snapshot = self.snapshots[self.side]
        rates = snapshot.settings | snapshot.workings.rates
        return Content("  ").join(
            Content.assemble((f"{symbol} ", "$muted"), _rate(rates[name]))
            for name, symbol in self._symbols[self.side].items()
            if rates[name] or symbol in "αγελ"
        )

    def on_click(self, event: Click) -> None:
        if event.widget is self.title_bar:
            self.action_tune()

    def action_curve(self) -> None:
        self.curves.action_turn(1)

    def action_tune(self) -> None:
        if not self.snapshots:
            return
        side, snapshot = self.side, self.snapshots[self.side]
        settings = dict(snapshot.settings)
        declared = type(self.runs[side].learner).declare(snapshot.game, settings)

        def entries() -> Entries:
            return [(setting, settings[setting.name]) for setting in declared if setting.live]

        def change(name: str, given: Any) -> None:
            settings.update(overlay(declared, settings, {name: given}))
            self._set(side, name, settings[name])

        self.app.push_screen(Form(f"Tune {self.names[side]}", entries, change, aside=True))

    def _set(self, side: int, name: str, value: Any) -> None:
        self.trainer.submit(partial(self.timelines[side].do, lambda run: run.change({name: value})))

    def on_switched(self, event: Switched) -> None:
        def switch(run: Run) -> None:
            if not (features := toggled(run.settings["features"], event.feature)):
                raise RlplayError("One feature must stay on.")
            run.change({"features": features})

        self.trainer.submit(partial(self.timelines[self.side].do, switch))

    def on_asked(self) -> None:
        self.action_why()

    def action_why(self) -> None:
        side, observer = self.side, self.observers[self.side]

        def go_back(step: int | None) -> None:
            if step is not None:
                step += self.timelines[0].first - self.timelines[side].first
                self.while_paused(partial(self.trainer.go_to, step))

        def ask() -> None:
            try:
                scene = self.scene(side)._replace(snapshot=observer.snapshot())
                question = question_about(scene, observer)
                account = answer(question, observer)
            finally:
                self.call_soon(partial(self.title_bar.end_wait, "looking back"))
            self.call_soon(lambda: self.offer(Why(question, account), go_back))

        if self.snapshots:
            self.title_bar.begin_wait("looking back")
            self.while_paused(ask)

    def action_edit(self) -> None:
        world = self.runs[0].game
        if isinstance(world, World) and (objection := objection_to_editing(world)):
            self.tell(objection)
            return
        self.editing = not self.editing
        for board in self.boards:
            assert isinstance(board, EditableBoard)
            board.paints = self.editing
        self.set_focus(self.boards[self.side])
        self.select(self.scene().subject if self.editing and self.snapshots else None)
        self.refresh_bindings()

    def on_editable_board_edited(self, event: EditableBoard.Edited) -> None:
        # Every edit is logged, and a world's arrays are far larger than its text.
        world = event.world
        alive, make = (
            weakref.ref(world),
            partial(parse_game, world.source, world.name, world.address),
        )
        self.change(lambda run: run.change_world(alive() or cast(World, make())))
        self.trainer.submit(lambda: world)  # keeps it alive until then

    def action_reset(self, new_luck: bool) -> None:
        """Training that took a while, or that has a save, is kept first."""

        def start_again() -> None:
            runs: list[Run] = []
            for old in self.runs:
                seed = runs[0].seed if runs else None if new_luck else old.seed
                edited = old.biography.world_edits  # so no command may name the original
                game = replace(old.game, address=old.game.name) if edited else old.game
                runs.append(Run(game, type(old.learner), old.settings, seed, old.loans))
            notes = [
                note
                for keeper, old in zip(self.keepers, self.runs, strict=True)
                if old.origin or old.biography.seconds > WORTH_KEEPING
                for note in keeper.finish()
            ]
            self.call_soon(partial(switch, runs, notes))

        def switch(runs: list[Run], notes: list[str]) -> None:
            if self.is_active:
                for note in notes:
                    self.tell(note)
                self.paused = paused
                self.app.switch_screen(self.restarted(runs))

        paused = self.paused and not any(snapshot.diverged for snapshot in self.snapshots)
        self.while_paused(start_again)

    def action_command(self) -> None:
        def show(text: str) -> None:
            self.app.copy_to_clipboard(text.split("\n")[1])
            note = "\n\nThe first is on the clipboard, if your terminal allows that."
            self.offer(Notice("The same run from a shell", text + note))

        self.trainer.submit(lambda: self.call_soon(partial(show, self.commands())))


def _board(game: Game, side: int) -> Widget:
    if not (isinstance(game, World) and game.grid):
        return board_for(game, side)
    board = EditableBoard(game)
    board.side = side
    return board


def _rate(value: float) -> str:
    if isinstance(value, int):
        return f"{value:,}"
    return f"{value:.2f}" if value == round(value, 2) or 0.1 < value < 0.9 else f"{value:.3g}"
