"""Checkers against an agent, one game after another."""

from typing import ClassVar

from textual.binding import Binding, BindingType

from rlplay.errors import RlplayError
from rlplay.playing.levels import LEVELS
from rlplay.playing.series import Series, playable
from rlplay.rules.checkers.pieces import Colour
from rlplay.rules.checkers.position import Position
from rlplay.tui.dialogs import AskText, Confirm
from rlplay.tui.play.choices import Choose, Label
from rlplay.tui.play.game_screen import ADVICE_KEYS
from rlplay.tui.play.match_screen import MatchScreen

_NEW_GAMES = (
    Label("as Black", "you move first"),
    Label("as White", "the agent moves first"),
    Label("from here", "this position, with you to move"),
    Label("from a FEN", "any position, with you to move; M then swaps sides"),
)


class PlayScreen(MatchScreen):
    HELP = """
    Click a piece and then where it goes, use the arrows and Enter, or type a move such as 11-15.
    Enter a multi-jump hop by hop. Captures are compulsory, and pieces that have one are lit.

    Beside the board are the agent's values for the moves that it just had, from −1 for a sure loss
    to +1 for a sure win. The bar shows who it thinks is ahead.
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("d", "difficulty", "level", tooltip="Choose how hard the agent tries"),
        Binding("n", "new_game", "new", tooltip="Start a new game, as either colour or from a FEN"),
        *ADVICE_KEYS,
        Binding("M", "rematch", "rematch", tooltip="Rematch, with the colours swapped"),
        Binding("equals_sign", "offer_draw", "draw", tooltip="Offer a draw"),
        Binding("R", "resign", "resign", tooltip="Resign"),
        Binding("t", "teach", "teach", tooltip="Let a copy learn from your games"),
        Binding("p", "leave", "back", show=False),
    ]

    def __init__(self, series: Series) -> None:
        super().__init__(series)
        self.remark, self._preparing = " ".join(series.notes), False

    def on_mount(self) -> None:
        self.app.clear_notifications()  # they would cover the board
        if self.series.sitting.teaching:
            self._fetch_pupil()

    def redraw(self) -> None:
        super().redraw()
        series = self.series
        status = [f"level {series.sitting.level.name}"]
        status += ["learning from you"] * series.sitting.teaching
        status += ["{} won, {} drawn, {} lost".format(*series.score)] * any(series.score)
        self.set_heading(f"you v {series.opponent.name}", " · ".join(status))

    def record(self) -> None:
        super().record()
        self._give_lessons()

    def keep_work(self) -> list[str]:
        return super().keep_work() + self.series.farewell()

    def action_leave(self) -> None:
        self.hand.let_go()
        self.explaining = False
        self.action_back()

    def action_difficulty(self) -> None:
        levels = list(LEVELS.values())

        def take(index: int | None) -> None:
            if index is not None:
                self.series.set_level(levels[index])
                self.record()

        labels = [Label(level.name, level.about) for level in levels]
        self.app.push_screen(Choose("Level", labels, levels.index(self.series.sitting.level)), take)

    def action_new_game(self) -> None:
        def from_fen(fen: str | None) -> None:
            if fen:
                self._begin(playable(fen), None)

        def take(index: int | None) -> None:
            if index in (0, 1):
                self._begin(None, list(Colour)[index])
            elif index == 2:
                self._begin(self.match.position, None)
            elif index == 3:
                question = "The side to move, then each side's squares, like B:W21,22,K30:B1-4,K9"
                self.app.push_screen(AskText("From a FEN", question, check=playable), from_fen)

        self.app.push_screen(Choose("New game", _NEW_GAMES), take)

    def action_rematch(self) -> None:
        def take(agreed: bool | None) -> None:
            if agreed:
                self._begin(self.match.sheet.start, self.match.person.opponent)

        if self.series.is_under_way:
            self.app.push_screen(Confirm("Rematch", "Leave this game unfinished?", "Leave"), take)
        else:
            take(True)

    def _begin(self, start: Position | None, person: Colour | None) -> None:
        try:
            note = self.series.begin(start, person)
        except RlplayError as error:
            self.show_error(error)
            return
        self.table.board.flipped, self.hand.cursor = self.match.person is Colour.WHITE, None
        self.arrive(note)

    def action_resign(self) -> None:
        def take(agreed: bool | None) -> None:
            if agreed and not self.match.outcome:
                self.match.resign()
                self.record()

        if not self.match.outcome:
            self.app.push_screen(Confirm("Resign", "Give up this game?", "Resign"), take)

    def action_offer_draw(self) -> None:
        if self.match.outcome or not (self.match.persons_turn and self.match.at_end):
            self.tell("A draw can be offered on your move, in a game that is still going.")
            return
        opponent, level = self.series.opponent, self.series.sitting.level
        game = self.match.sheet.game_at(self.match.ply)

        def answer(accepted: bool) -> None:
            if accepted:
                self.match.agree_draw()
                self.record()
            else:
                self.arrive(f"{opponent.name} would rather play on.")

        self.thinker.start(
            lambda stop: level.accepts_draw(opponent.player, game, self.match.ply, stop),
            answer,
            "considering a draw",
        )

    def action_teach(self) -> None:
        self.series.set_teaching(not self.series.sitting.teaching)
        if self.series.sitting.teaching:
            self._fetch_pupil()
        self.record()

    def _fetch_pupil(self) -> None:
        def ready(name: str) -> None:
            self._preparing = False
            if self.series.sitting.teaching:
                self.series.set_teaching(True)
                self.arrive(f"{name} learns from each game that you finish.")
            self._give_lessons()

        def failed(error: RlplayError) -> None:
            self._preparing = False
            self.series.set_teaching(False)
            self.series.lessons.clear()
            self.arrive(str(error))

        if not self._preparing:
            self._preparing = True
            self.in_background(self.series.fetch_pupil, ready, failed=failed)

    def _give_lessons(self) -> None:
        def learned(notes: list[str]) -> None:
            for note in notes:
                self.tell(note)
            self.series.set_teaching(self.series.sitting.teaching)
            self.arrive(self.remark, self.hint)

        if self.series.lessons and not self._preparing:
            self.in_background(self.series.give_lessons, learned, "learning")
