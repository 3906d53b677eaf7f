"""What playing a game and replaying one share: the board, the moves, and an agent's advice."""

from collections.abc import Collection, Mapping

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.geometry import Size, clamp
from textual.widget import Widget

from rlplay.playing.analyst import Analyst, new_coach
from rlplay.playing.match import Bookmark
from rlplay.playing.reasons import Reason, by_square
from rlplay.playing.review import Slip, review
from rlplay.rules.checkers.pieces import Colour
from rlplay.rules.checkers.position import Move
from rlplay.rules.checkers.scoresheet import Scoresheet
from rlplay.tui.base import BaseScreen
from rlplay.tui.checkers_board import Marks
from rlplay.tui.dialogs import plain
from rlplay.tui.play.chances import Course
from rlplay.tui.play.move_list import MoveList
from rlplay.tui.play.opinions import Opinion, OpinionPane, explain, weigh
from rlplay.tui.play.table import Table
from rlplay.tui.play.thinker import Thinker

_NARROWEST_SIDE = 34
_CHART_FROM = 34  # rows
# Each screen puts these among its own, in the order that suits its footer.
ADVICE_KEYS = [
    Binding("i", "hint", "hint", tooltip="Ask the coach for a move"),
    Binding("w", "why", "why", tooltip="Why this move? Show the weights that decided it"),
    Binding("a", "review", "review", tooltip="Review the game, or go to the next poor move"),
    Binding("f", "flip", "flip", tooltip="Flip the board"),
    Binding("v", "hide_values", "values", tooltip="Hide or show the agent's values"),
    Binding("comma", "step(-1)", "earlier", show=False, tooltip="Go back one ply"),
    Binding("full_stop", "step(1)", "later", show=False, tooltip="Go forward one ply"),
    Binding("home,g", "go(0)", "start", show=False, tooltip="Go to the start of the game"),
    Binding("end,G", "go(99999)", "end", show=False, tooltip="Go to the end of the game"),
    Binding("y", "copy_fen", "copy FEN", show=False, tooltip="Copy this position as FEN"),
]


class GameScreen(BaseScreen):
    """The panes weigh the move just played. While the coach points to a move, they weigh that."""

    AUTO_FOCUS = ""
    DEFAULT_CSS = """
    GameScreen {
        #game { align-horizontal: center; }
        #side { width: 1fr; max-width: 72; }
        OpinionPane { height: 3fr; max-height: 17; }
        MoveList { height: 2fr; }
        Course { height: 9; }
        OpinionPane.-maximized { max-height: 100%; }
    }
    """

    def __init__(self, place: Bookmark, analysts: list[Analyst]) -> None:
        super().__init__()
        self.place, self.analysts, self.coach = place, analysts, new_coach()
        self.table, self.move_list = Table(), MoveList(place)
        self.course = Course()
        self.panes = [OpinionPane() for _ in analysts or [self.coach]]
        self.thinker, self._reviewer = Thinker(self), Thinker(self)
        self.hint: Move | None = None
        self.tints: Mapping[int, float] = {}
        self.remark = ""  # said under the board until the position changes
        self.explaining = self._hiding = False
        self._reviewed: tuple[Scoresheet, list[Slip]] | None = None

    @property
    def names(self) -> Mapping[Colour, str]:
        raise NotImplementedError

    @property
    def ending(self) -> str:
        """How the game ended, if it has."""
        raise NotImplementedError

    @property
    def sides_to_review(self) -> Collection[Colour]:
        return tuple(Colour)

    def prompt(self) -> Content:
        """What is said under the board, after any remark."""
        raise NotImplementedError

    def compose_body(self) -> ComposeResult:
        side = Vertical(*self.panes, self.course, self.move_list, id="side")
        yield Horizontal(self.table, side, id="game")

    def on_mount(self) -> None:
        self.arrive(self.remark)

    def on_resize(self) -> None:
        self._lay_out()

    def watch_maximized(self) -> None:
        self._lay_out()

    def _lay_out(self) -> None:
        self.table.fit(self.size - Size(0 if self.maximized else _NARROWEST_SIDE, 2))
        self.course.display = self.size.height >= _CHART_FROM or self.maximized is self.course

    def action_magnify(self) -> None:
        """No pane has the focus, so each takes a turn."""
        turns: list[Widget | None] = [None, self.panes[0], self.move_list, self.course, self.table]
        self.maximized = turns[(turns.index(self.maximized) + 1) % len(turns)]

    def keep_work(self) -> list[str]:
        self.thinker.cancel()
        self._reviewer.cancel()
        return []

    def arrive(self, remark: str = "", hint: Move | None = None) -> None:
        """Show the position that the place has just moved to."""
        self.remark, self.hint, self.tints = remark, hint, {}
        self.redraw()
        self.consider()

    def redraw(self) -> None:
        self.draw_board()
        self.table.show_players(self.names, self.place.position)
        said = [plain(self.remark).stylize("$accent")] if self.remark else []
        self.table.message.update(Content("\n").join([*said, self.prompt()]), layout=False)
        self.move_list.show(self.place, {slip.ply: slip.mark for slip in self._slips}, self.ending)

    def draw_board(self) -> None:
        last, marks = self.place.sheet.move_before(self.place.ply), self.marks()
        self.table.board.show(self.place.position, last, marks)

    def marks(self) -> Marks:
        return Marks(hint=self.hint, tints=self.tints)

    def consider(self) -> None:
        """Fill the panes, in the background."""
        sheet, ply, hint = self.place.sheet, self.place.ply, self.hint
        analysts = self.analysts if self.analysts and not hint else [self.coach]
        chosen_at = ply if hint or not ply else ply - 1
        move = hint or sheet.move_before(ply)
        if self.explaining and move:
            mover = sheet.positions[chosen_at].turn  # of two analysts, Black's comes first
            analyst = analysts[-(mover is Colour.WHITE)]
            self.thinker.start(
                lambda stop: explain(analyst, sheet, chosen_at, move, stop), self._show_reasons
            )
        elif self._hiding and not hint:
            self._show_opinions([Opinion("values", caption="Hidden. Press v to see them.")])
            self._show_course([])
        else:
            self.thinker.start(
                lambda stop: [weigh(each, sheet, ply, chosen_at, stop) for each in analysts],
                self._show_weighed,
            )

    def _show_weighed(self, opinions: list[Opinion]) -> None:
        self._show_opinions(opinions)
        sheet, analyst = self.place.sheet, (self.analysts or [self.coach])[0]
        self.thinker.start(lambda stop: analyst.course(sheet, stop), self._show_course)

    def _show_course(self, for_black: list[float]) -> None:
        slips = [slip.ply for slip in self._slips]
        self.course.show(for_black, self.table.bottom, self.place.ply, slips)

    def _show_opinions(self, opinions: list[Opinion]) -> None:
        for number, pane in enumerate(self.panes):
            pane.display = number < len(opinions)
            pane.show(opinions[min(number, len(opinions) - 1)])
        values = [opinion.outlook.for_black for opinion in opinions if opinion.outlook]
        self.table.bar.show(sum(values) / len(values) if values else None, self.table.bottom)

    def _show_reasons(self, explained: tuple[Opinion, list[Reason]]) -> None:
        self._show_opinions([explained[0]])
        self.tints = by_square(explained[1])
        if self.tints and not self.remark:
            self.remark = "Patterns on blue squares were for the move, and on orange against it."
        self.redraw()

    @property
    def _slips(self) -> list[Slip]:
        reviewed = self._reviewed
        return reviewed[1] if reviewed and reviewed[0] is self.place.sheet else []

    def on_move_list_picked(self, picked: MoveList.Picked) -> None:
        self.action_go(picked.ply)

    def action_go(self, ply: int) -> None:
        ply = clamp(ply, 0, len(self.place.sheet.moves))
        if ply != self.place.ply:
            self.place.ply = ply
            self.arrive()

    def action_step(self, plies: int) -> None:
        self.action_go(self.place.ply + plies)

    def action_flip(self) -> None:
        self.table.board.flipped = not self.table.board.flipped
        self.arrive(self.remark, self.hint)

    def action_hide_values(self) -> None:
        self._hiding, self.explaining = not self._hiding, False
        self.arrive(hint=self.hint)

    def action_why(self) -> None:
        self.explaining = not self.explaining
        waiting = self.explaining and not (self.hint or self.place.ply)
        self.arrive("The reasons will show once there is a move." if waiting else "", self.hint)

    def action_back(self) -> None:
        if self.explaining:
            self.action_why()
        else:
            super().action_back()

    def action_hint(self) -> None:
        sheet, ply = self.place.sheet, self.place.ply

        def point(values: dict[Move, float]) -> None:
            best = next(iter(values), None)
            self.arrive(f"The coach would play {best}." if best else "The game is over.", best)

        if self.hint:
            self.arrive()
        else:
            self.thinker.start(lambda stop: self.coach.values(sheet, ply, stop), point, "thinking")

    def action_copy_fen(self) -> None:
        self.app.copy_to_clipboard(self.place.position.fen)
        self.tell(f"Copied {self.place.position.fen}")

    def action_review(self) -> None:
        sheet, sides = self.place.sheet, self.sides_to_review

        def begin(slips: list[Slip]) -> None:
            self._reviewed = sheet, slips
            if sheet is self.place.sheet:
                self._show_slip(0)

        if self._reviewed and self._reviewed[0] is sheet:
            plies = [slip.ply for slip in self._slips]
            here = self.place.ply
            self._show_slip(plies.index(here) + 1 if self.hint and here in plies else 0)
        else:
            self._reviewer.has_answered = self.thinker.has_answered
            self._reviewer.start(
                lambda stop: review(new_coach(), sheet, sides, stop), begin, "reviewing"
            )

    def _show_slip(self, rank: int) -> None:
        if not (slips := self._slips):
            self.arrive("The coach finds no poor move.")
            return
        rank %= len(slips)
        slip = slips[rank]
        self.place.ply = slip.ply
        played = f"{self.place.sheet.label(slip.ply)}{slip.mark} lost {slip.loss:.2f}"
        further = f" Press a for the next ({rank + 1} of {len(slips)})." * (len(slips) > 1)
        self.arrive(f"{played}. Better was {slip.better}.{further}", slip.better)
