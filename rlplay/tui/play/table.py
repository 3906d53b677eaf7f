"""The board with what belongs around it: the players, the evaluation bar and a message."""

from collections.abc import Mapping

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.geometry import Size
from textual.widgets import Static

from rlplay.rules.checkers.pieces import Colour
from rlplay.rules.checkers.position import Position
from rlplay.text import printable
from rlplay.tui.checkers_board import CheckersBoard, square_size
from rlplay.tui.play.chances import EvaluationBar

_AROUND = Size(4, 4)  # the bar and margins; the players and the message


class Table(Vertical):
    DEFAULT_CSS = """
    Table {
        Horizontal { height: auto; }
        EvaluationBar { width: 2; margin-right: 1; }
        Static { padding: 0 1 0 3; }
        .player { height: 1; text-wrap: nowrap; text-overflow: ellipsis; }
        .message { height: 1fr; padding-left: 1; }
    }
    """

    def __init__(self) -> None:
        super().__init__()
        self.board, self.bar = CheckersBoard(), EvaluationBar()
        self.message = Static(classes="message")
        self._far, self._near = Static(classes="player"), Static(classes="player")

    @property
    def bottom(self) -> Colour:
        return Colour.WHITE if self.board.flipped else Colour.BLACK

    def compose(self) -> ComposeResult:
        yield self._far
        yield Horizontal(self.bar, self.board)
        yield self._near
        yield self.message

    def fit(self, room: Size) -> None:
        square = square_size(room - _AROUND)
        self.board.styles.width = 8 * square.width
        self.board.styles.height = self.bar.styles.height = 8 * square.height
        self.styles.width = self.styles.max_width = 8 * square.width + _AROUND.width

    def show_players(self, names: Mapping[Colour, str], position: Position) -> None:
        for line, colour in ((self._near, self.bottom), (self._far, self.bottom.opponent)):
            count = sum(piece.colour is colour for piece in position.pieces.values())
            moving = colour is position.turn
            text = Content.assemble(
                (f"{' ▸'[moving]} {colour.value} ", "bold $accent" if moving else "bold"),
                (f"{count:>2}  ", "$muted"),
                printable(names[colour]),
            )
            line.update(text, layout=False)
