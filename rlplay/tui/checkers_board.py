"""A checkers board that grows to fill its room."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.color import Color
from textual.geometry import Offset, Size
from textual.message import Message
from textual.reactive import reactive
from textual.strip import Strip
from textual.widget import Widget

from rlplay.rules.checkers.pieces import Colour, Piece, place_of, square_in
from rlplay.rules.checkers.position import Move, Position
from rlplay.tui.base import is_plain
from rlplay.tui.checkers_art import CROWN, FACE, GROUND, RIM, piece_strokes
from rlplay.tui.theme import ink

# The board keeps its own colours in every theme, as a wooden one would.
_LIGHT, _DARK = Color.parse("#ecd9b4"), Color.parse("#9c6f48")
_LAST, _SELECTED = Color.parse("#bdb248"), Color.parse("#4f9bc8")
_FORCED, _HINTED = Color.parse("#e07b28"), Color.parse("#3fa892")
_GOOD, _BAD = Color.parse("#3d8fe0"), Color.parse("#f08a24")
_BRIGHT = Color.parse("#ffffff")
_INKS = {
    Colour.BLACK: {FACE: "#25232a", RIM: "#0b0a0d", CROWN: "#ffc83d"},
    Colour.WHITE: {FACE: "#fffdf6", RIM: "#cdc4b2", CROWN: "#c98500"},
}
_TALLEST_SQUARE = 9


@dataclass(frozen=True)
class Marks:
    """What is drawn on the board besides the pieces. Squares are numbered 1–32."""

    hint: Move | None = None
    selected: tuple[int, ...] = ()  # the path of the move being entered
    targets: frozenset[int] = frozenset()  # where the selected piece may go
    movable: frozenset[int] = frozenset()
    forced: frozenset[int] = frozenset()  # pieces that must capture
    cursor: int | None = None
    tints: Mapping[int, float] = field(default_factory=dict)  # −1 (orange) to +1 (blue)


class _Look(NamedTuple):
    """All that decides how one dark square is drawn."""

    piece: Piece | None
    ground: Color
    number: str
    centre: str  # a mark in the middle of an empty square
    sign: str  # says in a character what `ground` says in colour
    movable: bool
    cursor: bool


def square_size(room: Size) -> Size:
    """The largest square of which eight by eight fit in `room`."""
    height = max(1, min(room.height // 8, room.width // 16, _TALLEST_SQUARE))
    return Size(max(2, min(2 * height + 1, room.width // 8)), height)


class CheckersBoard(Widget):
    """Call `show`. With `width: auto` it is as wide as its height allows; else it is centred."""

    DEFAULT_CSS = "CheckersBoard { width: 1fr; height: 1fr; }"
    ALLOW_SELECT = False

    flipped = reactive(False)  # White at the bottom

    @dataclass
    class Clicked(Message):
        square: int

    def __init__(self, position: Position | None = None, id: str | None = None) -> None:
        super().__init__(id=id)
        self.pieces: Mapping[int, Piece] = position.pieces if position else {}
        self.last_move: Move | None = None
        self.marks = Marks()
        self._pressed: int | None = None

    def show(
        self,
        position: Position | Mapping[int, Piece],
        last_move: Move | None = None,
        marks: Marks | None = None,
    ) -> None:
        """Draw a position, or any pieces by square. Only the squares that change are redrawn."""
        before = [self._look(square) for square in range(1, 33)]
        self.pieces = position.pieces if isinstance(position, Position) else position
        self.last_move, self.marks = last_move, marks or Marks()
        size = square_size(self.size)
        for square, look in enumerate(before, 1):
            if look != self._look(square):
                self.refresh(size.region.translate(self.offset_of(square)))

    def offset_of(self, square: int) -> Offset:
        """The top left of a square, within the widget's content."""
        row, column = place_of(square, self.flipped)
        size = square_size(self.size)
        return self._corner + Offset(column * size.width, row * size.height)

    def get_content_width(self, container: Size, viewport: Size) -> int:
        return 8 * square_size(container).width

    def on_mouse_down(self, event: events.MouseDown) -> None:
        self._pressed = self._square_under(event)
        if self._pressed:
            self.post_message(self.Clicked(self._pressed))

    def on_mouse_up(self, event: events.MouseUp) -> None:
        """Dragging from one square to another is a click on each."""
        square = self._square_under(event)
        if square and self._pressed and square != self._pressed:
            self.post_message(self.Clicked(square))
        self._pressed = None

    def render_line(self, y: int) -> Strip:
        size, corner, plain = square_size(self.size), self._corner, is_plain(self)
        row, line = divmod(y - corner.y, size.height)
        if not 0 <= row < 8:
            return Strip.blank(self.size.width, self.rich_style)
        segments = [Segment(" " * corner.x, self.rich_style)]
        for column in range(8):
            if square := square_in(row, column, self.flipped):
                segments += _draw(self._look(square), size, plain)[line]
            else:
                segments.append(Segment(" " * size.width, ink(_LIGHT, _LIGHT)))
        return Strip(segments).adjust_cell_length(self.size.width, self.rich_style)

    @property
    def _corner(self) -> Offset:
        size = square_size(self.size)
        spare = self.size.width - 8 * size.width, self.size.height - 8 * size.height
        return Offset(max(0, spare[0] // 2), max(0, spare[1] // 2))

    def _square_under(self, event: events.MouseEvent) -> int | None:
        if (offset := event.get_content_offset(self)) is None:
            return None
        (x, y), size = offset - self._corner, square_size(self.size)
        return square_in(y // size.height, x // size.width, self.flipped)

    def _look(self, square: int) -> _Look:
        marks, tint = self.marks, self.marks.tints.get(square, 0.0)
        ground, sign, centre = _DARK, "", ""
        if self.last_move and square in self.last_move.path:
            ground, sign = _LAST, "'"
        if self.last_move and square in self.last_move.captured:
            centre = "×"
        if tint:
            strength = round(min(1.0, abs(tint)) * 0.9, 1)
            ground, sign = _DARK.blend(_GOOD if tint > 0 else _BAD, strength), "-+"[tint > 0]
        if square in marks.forced:
            ground, sign = _FORCED, "!"
        if marks.hint and square in marks.hint.path:
            ground, sign = _HINTED, "?"
        if square in marks.selected:
            ground, sign = _SELECTED, "*"
        if square in marks.targets:
            ground, centre = _DARK.blend(_SELECTED, 0.6), "●"
        return _Look(
            self.pieces.get(square),
            ground,
            str(square),
            centre,
            sign,
            square in marks.movable,
            square == marks.cursor,
        )


@lru_cache(maxsize=2048)
def _draw(look: _Look, size: Size, plain: bool) -> list[list[Segment]]:
    """The lines of one dark square."""
    (width, height), ground = size, look.ground
    cells = [[Segment(" ", ink(ground, ground))] * width for _ in range(height)]
    middle = (height - 1) // 2

    def write(y: int, text: str, style: Style, x: int | None = None) -> None:
        start = (width - len(text) + 1) // 2 if x is None else x
        cells[y][start : start + len(text)] = [Segment(char, style) for char in text]
        del cells[y][width:]

    paper, row, number = ground, height - 1, look.number  # the number, and where it is written
    if look.piece:
        inks = {GROUND: ground} | {n: Color.parse(c) for n, c in _INKS[look.piece.colour].items()}
        if plain:
            letter = look.piece.colour.value[0]
            name = f"^{letter}^" if look.piece.king else f"({letter.lower()})"
            name = name if width > 3 else letter if look.piece.king else letter.lower()
            face = ink(inks[FACE].get_contrast_text(1), inks[FACE], bold=True)
            for y in range(height // 4, height - height // 4):
                write(y, (name if y == middle else "").center(width - 2 * (1 + height // 4)), face)
        else:
            cells = [
                [Segment(glyph, ink(inks[over], inks[under])) for glyph, over, under in row]
                for row in piece_strokes(width, height, look.piece.king)
            ]
        paper = inks[FACE] if height in (2, 3) else ground
        if height == 3 and not plain:  # on the piece's face, clear of its edge
            row = middle
            if look.piece.king:
                paper, number = inks[CROWN], f"♛{number:>2}"
    elif look.centre:
        write(middle, "o" if plain and look.centre == "●" else look.centre, ink(_BRIGHT, ground))

    if height > 1 or not (look.piece or look.centre):
        crowned = number != look.number
        faint = paper.blend(paper.get_contrast_text(1) if paper != ground else _BRIGHT, 0.5)
        style = ink(paper.get_contrast_text(1), paper, True) if look.movable or crowned else None
        write(
            row,
            number,
            style or ink(faint, paper),
            int(look.cursor) if height > 3 else None,
        )
    if look.cursor:
        corners = [("[", "]")] * 2 if plain or height == 1 else [("┏", "┓"), ("┗", "┛")]
        for y, (left, right) in zip((0, height - 1), corners, strict=True):
            write(y, left, ink(_BRIGHT, ground, True), 0)
            write(y, right, ink(_BRIGHT, ground, True), width - 1)
    if plain and look.sign and (height > 1 or look.piece):
        write(0, look.sign, ink(_BRIGHT, ground, True), width - 1)
    return [list(Segment.simplify(line)) for line in cells]
