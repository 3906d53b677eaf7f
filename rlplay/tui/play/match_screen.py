"""A person plays checkers against an agent."""

import random
import time
from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import ClassVar

from textual import events
from textual.binding import Binding, BindingType
from textual.content import Content

from rlplay.errors import RlplayError
from rlplay.playing.analyst import Stop
from rlplay.playing.entry import pieces_part_way
from rlplay.playing.match import Match
from rlplay.playing.series import Series
from rlplay.rules.checkers.pieces import Colour
from rlplay.rules.checkers.position import Move
from rlplay.tui.checkers_board import CheckersBoard, Marks
from rlplay.tui.dialogs import plain
from rlplay.tui.play.game_screen import GameScreen
from rlplay.tui.play.hand import Hand


class MatchScreen(GameScreen):
    """The moves of a match: the person's as they are entered, and the agent's replies."""

    PAUSE = 0.35  # seconds before a reply, so that the eye can follow it
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("u", "undo", "undo", tooltip="Take back your last move"),
        Binding("r", "redo", "redo", show=False, tooltip="Redo a move that you took back"),
        Binding("enter,space", "press", "move", show=False, tooltip="Pick up a piece, or hop"),
        Binding("tab", "leap(1)", "next", show=False, tooltip="Go to the next piece or landing"),
        Binding("shift+tab", "leap(-1)", show=False),
        Binding("up,k", "cursor(-1, 0)", show=False),
        Binding("down,j", "cursor(1, 0)", show=False),
        Binding("left,h", "cursor(0, -1)", show=False),
        Binding("right,l", "cursor(0, 1)", show=False),
    ]

    def __init__(self, series: Series) -> None:
        self.series, self.luck = series, random.Random()
        super().__init__(self.match, [series.opponent])
        self.hand = Hand(self.match.position)
        self._hops_shown: int | None = None  # while the agent's jump is being played out
        self.table.board.flipped = self.match.person is Colour.WHITE

    @property
    def match(self) -> Match:
        return self.series.sitting.match

    @property
    def names(self) -> Mapping[Colour, str]:
        return {self.match.person: "You", self.match.person.opponent: self.series.opponent.name}

    @property
    def sides_to_review(self) -> Collection[Colour]:
        return (self.match.person,)

    @property
    def ending(self) -> str:
        if not (outcome := self.match.outcome):
            return ""
        results = {self.match.person: "You win", self.match.person.opponent: "You lose"}
        return f"{results[outcome.winner] if outcome.winner else 'Drawn'}: {outcome.reason}."

    def prompt(self) -> Content:
        match, entry = self.match, self.hand.entry
        if self.hand.typed:
            return Content.assemble("Your move: ", (f"{self.hand.typed}_", "bold $accent"))
        if match.outcome and match.at_end:
            words = self.ending, "\na review · M rematch · u undo"
        elif match.opponents_turn:
            words = "", f"{self.series.opponent.name} is thinking…"
        elif not match.persons_turn:
            words = "Looking back.", "r forward · u back to your move"
        elif entry.path:
            going = "Keep jumping." if len(entry.path) > 1 else "Choose where it goes."
            words = going, "esc puts it back"
        elif not match.at_end:
            words = "Play another move,", "or press r to redo."
        elif entry.must_capture:
            words = "" if "must capture" in self.remark else "You must capture.", ""
        else:
            how = f"Click a piece, use the arrows and Enter, or type {entry.legal[0]}."
            words = (
                "Your move.",
                "\n= offer a draw · R resign · f flip" if match.person_has_moved else how,
            )
        lead = Content.styled(f"{words[0]} " if words[0] else "", "bold")
        return lead + plain(words[1]).stylize("$muted")

    def marks(self) -> Marks:
        entry, marks = self.hand.entry, replace(super().marks(), cursor=self.hand.cursor)
        if not self.match.persons_turn:
            return marks
        forced = entry.movable if entry.must_capture and len(entry.path) < 2 else frozenset()
        return replace(
            marks, selected=entry.path, targets=entry.targets, movable=entry.movable, forced=forced
        )

    def draw_board(self) -> None:
        sheet, ply, board = self.match.sheet, self.match.ply, self.table.board
        if self._hops_shown:
            path = sheet.moves[ply - 1].path[: self._hops_shown + 1]
            board.show(pieces_part_way(sheet.positions[ply - 1], path), None, Marks(selected=path))
        else:
            pieces = pieces_part_way(self.match.position, self.hand.entry.path)
            board.show(pieces, sheet.move_before(ply), self.marks())

    def arrive(self, remark: str = "", hint: Move | None = None) -> None:
        self.place, self.analysts = self.match, [self.series.opponent]
        self._hops_shown = None
        self.hand.face(self.match.position)
        super().arrive(remark, hint)

    def consider(self) -> None:
        if not self.match.opponents_turn:
            super().consider()
            return
        opponent, level = self.series.opponent, self.series.sitting.level
        game, due = self.match.sheet.game_at(self.match.ply), time.monotonic() + self.PAUSE

        def reply(stop: Stop) -> Move:
            move = level.choose(opponent.player, game, self.luck, stop)
            time.sleep(0 if stop() else max(0.0, due - time.monotonic()))
            return move

        self.thinker.start(reply, self._reply, "thinking")

    def _reply(self, move: Move) -> None:
        self._play(move)
        self._show_hop(1, self.match.position)

    def _show_hop(self, hops: int, after: object) -> None:
        if after is self.match.position:
            jumps = len(self.match.sheet.moves[self.match.ply - 1].captured)
            self._hops_shown = hops if hops < jumps and self.PAUSE else None
            self.draw_board()
            if self._hops_shown:
                self.set_timer(self.PAUSE, lambda: self._show_hop(hops + 1, after))

    def _play(self, move: Move) -> None:
        self.match.play(move)
        self.record()

    def record(self) -> None:
        """Keep the match, which has just changed, and show it."""
        try:
            self.series.record()
        except RlplayError as error:
            self.arrive(f"This game is not being kept. {error}")
        else:
            self.arrive()

    def _handle(self, square: int | None) -> None:
        """Act on a square that was clicked, or with None on the cursor or what was typed."""
        self._hops_shown, self.remark = None, ""
        try:
            if not self.match.persons_turn:
                self.hand.let_go()
            elif move := self.hand.entry.choose(square) if square else self.hand.press():
                self._play(move)
        except RlplayError as refusal:
            self.remark = str(refusal)
        self.redraw()

    def on_checkers_board_clicked(self, clicked: CheckersBoard.Clicked) -> None:
        self.hand.cursor, self.hand.typed = None, ""
        self._handle(clicked.square)

    def on_key(self, event: events.Key) -> None:
        if event.key == "backspace":
            self.hand.typed = self.hand.typed[:-1]
        elif not (event.is_printable and self.hand.type(event.character or "")):
            return
        event.stop()
        self.remark = ""
        self.redraw()

    def action_press(self) -> None:
        self._handle(None)

    def action_cursor(self, rows: int, columns: int) -> None:
        self.hand.move_cursor(rows, columns, self.table.board.flipped)
        self.draw_board()

    def action_leap(self, way: int) -> None:
        self.hand.leap(way)
        self.draw_board()

    def action_undo(self) -> None:
        self.action_go(self.match.undone())

    def action_redo(self) -> None:
        self.action_go(self.match.redone())

    def action_hint(self) -> None:
        if not self.match.opponents_turn:
            super().action_hint()

    def action_back(self) -> None:
        if self.hand.let_go():
            self.redraw()
        else:
            super().action_back()
