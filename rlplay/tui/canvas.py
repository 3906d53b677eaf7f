"""A widget that paints whole lines, and sends the terminal only those that changed."""

from dataclasses import dataclass
from functools import cache
from itertools import zip_longest
from operator import ne

from rich.cells import cell_len, set_cell_size
from rich.segment import Segment
from rich.style import Style
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from rlplay.text import printable
from rlplay.tui.base import is_plain, palette_of
from rlplay.tui.theme import Palette, ink

Line = list[Segment]
_NO_LINE: Line = []


@dataclass(frozen=True)
class Pens:
    """The usual styles, on a pane's background."""

    palette: Palette
    plain: bool  # whether marks must say what colours and blocks would
    text: Style
    bold: Style
    muted: Style
    faint: Style
    good: Style
    bad: Style
    accent: Style
    chosen: Style  # the row under the cursor

    def signed(self, value: float) -> Style:
        return self.good if value > 0 else self.bad if value < 0 else self.muted


@cache
def pens_for(palette: Palette, plain: bool = False) -> Pens:
    paper = palette.background
    return Pens(
        palette,
        plain,
        ink(palette.text, paper),
        ink(palette.text, paper, bold=True),
        ink(palette.muted, paper),
        ink(palette.line, paper),
        ink(palette.good, paper),
        ink(palette.bad, paper),
        ink(palette.accent, paper, bold=True),
        ink(palette.background, palette.text, bold=True),
    )


def fitted(text: str, width: int) -> str:
    """Users' text as exactly `width` cells."""
    text = text if text.isprintable() else printable(text)
    if cell_len(text) > width > 0:
        return set_cell_size(text, width - 1) + "…"
    return set_cell_size(text, max(0, width))


def brief(value: float, width: int) -> str:
    """A signed number in at most `width` cells, with as many digits as are worth reading."""
    size, sign = abs(value), "−" if value < 0 else "+"
    if size == 0:
        return "0"
    if size == float("inf"):
        return sign + "inf"[: width - 1]
    for decimals in range(min(2 if size >= 0.1 and width < 7 else 3, width - 2), -1, -1):
        digits = f"{size:.{decimals}f}"
        digits = digits.removeprefix("0") if decimals and width < 6 else digits
        if len(digits) < width:
            return sign + digits if float(digits) else "≈0"
    digits = f"{size:.0e}".replace("e+0", "e").replace("e+", "e")
    return sign + digits if len(digits) < width else sign * min(2, width)


def count(amount: float) -> str:
    """A count in at most four cells."""
    for unit in ("", "k", "M", "G", "T"):
        if amount < 999.5:
            return f"{amount:.{int(bool(unit) and amount < 9.95)}f}{unit}"
        amount /= 1000
    return "many"


def bar(share: float, width: int) -> str:
    """`share` of `width` cells. The glyph leaves a gap, so that bars do not run together."""
    return ("▆" * round(width * min(1.0, abs(share)))).ljust(width)


def _change(old: Line, new: Line, y: int, width: int) -> Region:
    """The part of a line outside which nothing has changed."""
    start, end, length = _shared(old, new), width, Segment.get_line_length(new)
    if Segment.get_line_length(old) == length:
        end = length - _shared(old[::-1], new[::-1])
    return Region(start, y, max(1, end - start), 1)


def _shared(old: Line, new: Line) -> int:
    cells = 0
    for before, after in zip(old, new, strict=False):
        if before != after:
            break
        cells += after.cell_length
    return cells


class Canvas(Widget):
    ALLOW_SELECT = False

    def __init__(self, id: str | None = None, classes: str | None = None) -> None:
        super().__init__(id=id, classes=classes)
        self._lines: list[Line] = []
        self._painted_for: object = None

    @property
    def pens(self) -> Pens:
        return pens_for(palette_of(self), is_plain(self))

    def paint(self, width: int, height: int) -> list[Line]:
        raise NotImplementedError

    def redraw(self) -> None:
        width, height = self.size
        if not (self.display and width and height):
            self._painted_for = None
            return
        before, self._lines = self._lines, self.paint(width, height)
        self._painted_for = self.size, self.app.theme
        pairs = zip_longest(before, self._lines, fillvalue=_NO_LINE)
        if changed := [_change(*pair, y, width) for y, pair in enumerate(pairs) if ne(*pair)]:
            self.refresh(*changed)

    def render_lines(self, crop: Region) -> list[Strip]:
        wanted = self.size, self.app.theme
        if wanted != self._painted_for and all(self.size):
            self._lines, self._painted_for = self.paint(*self.size), wanted
        self._paper, self._width = self.pens.text, self.size.width
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        line = self._lines[y] if y < len(self._lines) else []
        return Strip(line).adjust_cell_length(self._width, self._paper)
