"""A picture of any game, with what an agent has learned there if that is given."""

from textual.containers import Container
from textual.widget import Widget

from rlplay.rules.games import Game, World
from rlplay.training.starts import sample_start
from rlplay.tui.checkers_board import CheckersBoard
from rlplay.tui.dialogs import plain
from rlplay.tui.grid_view import GridPicture, GridView
from rlplay.tui.state_cards import StateCards


class Preview(Container):
    DEFAULT_CLASSES = "pane"

    _shown: tuple[Game | None, GridPicture | None] = None, None

    def show(self, title: str, game: Game | None, picture: GridPicture | None = None) -> None:
        self.border_title = plain(title)
        if self._shown == (game, picture):
            return
        self._shown = game, picture
        self.remove_children()
        if game:
            self.mount(_view_of(game, picture or GridPicture()))


def _view_of(game: Game, picture: GridPicture) -> Widget:
    if not isinstance(game, World):
        return CheckersBoard(sample_start(game).position)
    view = GridView(game, browsable=False) if game.grid else StateCards(game)
    view.picture, view.can_focus = picture, False
    return view
