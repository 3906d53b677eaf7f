"""Stepping through a game that has been played."""

from collections.abc import Mapping, Sequence
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.content import Content

from rlplay.playing.analyst import Analyst
from rlplay.playing.match import Bookmark
from rlplay.rules.checkers.pieces import Colour
from rlplay.rules.checkers.scoresheet import Scoresheet
from rlplay.tui.dialogs import Notice, plain
from rlplay.tui.play.game_screen import ADVICE_KEYS, GameScreen
from rlplay.tui.play.lobby import Lobby

_SURE_TO_FIT = 110  # characters of a comment, under the board


class GameViewer(GameScreen):
    HELP = """
    Step through the game. Beside the board are the values of the moves that the last mover had,
    from −1 for a sure loss to +1 for a sure win, with the one played marked ▸.
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left,h", "step(-1)", "earlier", tooltip="Go back one ply"),
        Binding("right,l,space", "step(1)", "later", tooltip="Go forward one ply"),
        Binding("up,k", "step(-2)", show=False),
        Binding("down,j", "step(2)", show=False),
        *ADVICE_KEYS,
        Binding("p", "play_on", "play on", tooltip="Play an agent from this position"),
        Binding("c", "comment", "comment", show=False, tooltip="Read the whole comment"),
    ]

    def __init__(
        self,
        sheet: Scoresheet,
        title: str,
        names: Mapping[Colour, str],
        ending: str = "",
        analysts: Sequence[Analyst] = (),
    ) -> None:
        """With no `analysts`, the coach gives the values. Of two, Black's comes first."""
        super().__init__(Bookmark(sheet), list(analysts))
        self._title, self._names, self._ending = title, names, ending

    @property
    def names(self) -> Mapping[Colour, str]:
        return self._names

    @property
    def ending(self) -> str:
        return self._ending

    @property
    def _comment(self) -> str:
        return self.place.sheet.comments.get(self.place.ply, "")

    def prompt(self) -> Content:
        return plain(self._comment or (self._ending if self.place.at_end else ""))

    def redraw(self) -> None:
        super().redraw()
        status = f"ply {self.place.ply} of {len(self.place.sheet.moves)}"
        self.set_heading(
            self._title, "c whole comment · " * (len(self._comment) > _SURE_TO_FIT) + status
        )

    def action_comment(self) -> None:
        self.app.push_screen(Notice("Comment", self._comment or "There is none on this move."))

    def action_play_on(self) -> None:
        self.app.push_screen(Lobby(self.place.position))
