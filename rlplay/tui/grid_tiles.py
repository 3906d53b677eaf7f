"""How one cell of a grid is drawn, at any size."""

from functools import lru_cache
from typing import NamedTuple

from rich.segment import Segment
from rich.style import Style
from textual.color import Color

from rlplay.tui.canvas import Line
from rlplay.tui.theme import Palette, ink, legible_on

AGENT, RIVAL = "●", "◆"
FOUR_VALUES = (16, 4)  # the smallest tile that has room for a number on each side


class Tile(NamedTuple):
    colour: Color
    fill: str = " "
    mark: str = ""  # the arrows, or an exit's number
    value: str = ""
    sides: tuple[str, ...] = ()  # Q to the north, east, south and west
    best: tuple[bool, ...] = ()
    label: str = ""  # top left: what the cell is
    flag: str = ""  # top right: what is amiss
    walker: str = ""
    trail: float = 0.0
    cursor: bool = False


def room_in(width: int, height: int) -> tuple[int, int]:
    """What is left for text. A tall tile gives a column and half a row to the gap round it."""
    return (width - 1, height - 1) if height > 2 else (width, height)


def _badge(walker: str, mark: str, room: int) -> str:
    """The walker, with as much of the cell's mark as fits whole."""
    bare = mark.strip("[]")
    forms = f" {walker}{mark} ", f" {walker}{bare} ", walker + bare, f" {walker} "
    return next(form for form in forms if len(form) <= room)


@lru_cache(maxsize=4096)
def draw_tile(tile: Tile, width: int, height: int, palette: Palette, gap: str) -> list[Line]:
    across, down = room_in(width, height)
    paper = tile.colour
    if tile.cursor and across < 5:
        paper = palette.text
    if tile.walker and across < 5:
        paper = palette.accent if tile.walker == AGENT else palette.text
    elif tile.trail and (across < 5 or down == 1):
        paper = paper.blend(palette.accent, 0.6 * tile.trail)
    pen = legible_on(paper)
    strong, soft = ink(pen, paper, bold=True), ink(paper.blend(pen, 0.7), paper)
    cells = [[Segment(tile.fill, ink(paper.blend(pen, 0.4), paper))] * across for _ in range(down)]

    def write(row: int, text: str, style: Style, start: int | None = None) -> None:
        start = max(0, (across - len(text) + 1) // 2 if start is None else start)
        for column, glyph in enumerate(text[: across - start], start):
            cells[row][column] = Segment(glyph, style)

    middle = (down - 1) // 2
    mark = tile.mark if len(tile.mark) <= across else tile.mark[:1]
    if across >= 4:
        write(0, tile.label, soft, 0)
        write(0, tile.flag, ink(pen, paper), across - 1)
    elif across >= 2 and down > 1:
        write(down - 1, tile.flag or tile.label, soft)
    elif tile.label and mark in ("", "·"):
        mark = tile.label
    if tile.sides:
        north, east, south, west = zip(tile.sides, tile.best, strict=True)
        inset = int(across > 14)
        places = [(0, None), (middle, across - inset - len(east[0])), (down - 1, None)]
        for (text, best), (row, start) in zip(
            (north, east, south, west), [*places, (middle, inset)], strict=True
        ):
            write(row, text, strong if best else soft, start)
    elif down > 1:
        write(middle + 1, tile.value, ink(pen, paper))
    elif tile.value and len(mark + tile.value) < across and not tile.walker:
        mark = f"{mark}{tile.value:>{across - len(mark) - 1}}"
    own_row = middle > int(bool(tile.sides))
    if own_row or not tile.walker:
        write(middle, mark, strong)

    if tile.walker and across < 5:
        write(middle, tile.walker.center(across), strong)
    elif tile.walker:
        badge = palette.accent if tile.walker == AGENT else palette.text
        text = _badge(tile.walker, "" if own_row else mark, 4 if tile.sides else across)
        write(middle - own_row, text, ink(legible_on(badge), badge, bold=True))
    elif tile.trail and across >= 5 and down > 1:
        crumb = ink(paper.blend(palette.accent, 0.35 + 0.65 * tile.trail), paper)
        start = None if own_row else (across - len(mark) + 1) // 2 - 1
        write(middle - own_row, "○" if tile.trail > 0.5 else "◦", crumb, start)
    if tile.cursor and across >= 5:
        corners = ("┏┓", "┗┛") if down > 1 else ("[]",)
        for row, pair in zip((0, down - 1), corners, strict=False):
            write(row, pair[0], strong, 0)
            write(row, pair[1], strong, across - 1)

    lines = [list(Segment.simplify(row)) for row in cells]
    if height > 2:
        lines.insert(0, [Segment(gap * across, ink(paper, palette.background))])
        lines = [[*line, Segment(" ", ink(paper, palette.background))] for line in lines]
    return lines
