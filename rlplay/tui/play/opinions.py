"""What an agent thinks, drawn: who is ahead, what each move is worth, and why."""

from collections.abc import Sequence
from typing import NamedTuple

from rich.segment import Segment
from textual.color import Color

from rlplay.playing.analyst import Outlook
from rlplay.rules.checkers.pieces import Colour
from rlplay.tui.canvas import Canvas, Line, brief, fitted
from rlplay.tui.dialogs import plain
from rlplay.tui.theme import ink

_SIDES = {Colour.BLACK: Color.parse("#403d48"), Colour.WHITE: Color.parse("#e3ddcd")}
_EIGHTHS = " ▁▂▃▄▅▆▇█"
_LEADS = {"is winning": 0.75, "is well ahead": 0.4, "is ahead": 0.12}


class Worth(NamedTuple):
    name: str
    value: float
    marked: bool = False


class Opinion(NamedTuple):
    title: str
    outlook: Outlook | None = None
    caption: str = ""
    rows: Sequence[Worth] = ()
    full_bar: float = 1.0  # the value that fills a bar


def verdict(outlook: Outlook) -> str:
    leader, lead = "Black" if outlook.for_black > 0 else "White", abs(outlook.for_black)
    if outlook.plies_to_end == 0:
        return f"{leader} has won" if lead else "drawn"
    if outlook.plies_to_end:
        return f"{leader} wins in {(outlook.plies_to_end + 1) // 2}"
    words = next((words for words, least in _LEADS.items() if lead >= least), None)
    return f"{leader} {words}  {lead:.2f}" if words else f"about even  {leader} +{lead:.2f}"


class EvaluationBar(Canvas):
    """Each side's colour rises from its own end of the board, as far as its chances go."""

    def __init__(self) -> None:
        super().__init__()
        self._for_black: float | None = None
        self._bottom = Colour.BLACK

    def show(self, for_black: float | None, bottom: Colour) -> None:
        self._for_black, self._bottom = for_black, bottom
        self.redraw()

    def paint(self, width: int, height: int) -> list[Line]:
        if self._for_black is None:
            return []
        value = self._for_black if self._bottom is Colour.BLACK else -self._for_black
        eighths = round((1 + value) / 2 * height * 8)
        style = ink(_SIDES[self._bottom], _SIDES[self._bottom.opponent])
        fills = (max(0, min(8, eighths - 8 * row)) for row in reversed(range(height)))
        return [[Segment(_EIGHTHS[fill] * width, style)] for fill in fills]


class OpinionPane(Canvas):
    def __init__(self) -> None:
        super().__init__(classes="pane")
        self.opinion = Opinion("")

    def show(self, opinion: Opinion) -> None:
        self.opinion, self.border_title = opinion, plain(opinion.title)
        self.redraw()

    def paint(self, width: int, height: int) -> list[Line]:
        (_, outlook, caption, rows, _), pens = self.opinion, self.pens
        lines = []
        if outlook:
            lines.append([Segment(f" {verdict(outlook)}", pens.bold)])
        if outlook and outlook.line:
            moves = [str(move) for move in outlook.line]
            while len(moves) > 1 and len(" ".join(moves)) > width - 9:
                moves.pop()
            lines.append([Segment(" expects ", pens.muted), Segment(" ".join(moves), pens.text)])
        if lines and height > 11:
            lines.append([])
        lines.append([Segment(fitted(f" {caption}", width), pens.muted)])
        room = max(1, height - len(lines))
        shown = list(rows[:room])
        shown[-1:] = [row for row in rows[room:] if row.marked] or shown[-1:]
        names = min(max((len(row.name) for row in shown), default=0), width - 14)
        return lines + [self._row(row, names, width) for row in shown]

    def _row(self, row: Worth, names: int, width: int) -> Line:
        """A bar goes left from the axis for a value below zero, and right for one above."""
        pens, reach = self.pens, max(0, min(20, (width - names - 11) // 2))
        halves = round(2 * reach * min(1.0, abs(row.value) / self.opinion.full_bar))
        whole, half = "█" * (halves // 2), halves % 2
        left, right = ("▐" * half + whole, "") if row.value < 0 else ("", whole + "▌" * half)
        name = f" {' ▸'[row.marked]}{fitted(row.name, names)}"
        return [
            Segment(name, pens.accent if row.marked else pens.text),
            Segment(f"{brief(round(row.value, 2), 6):>6} {left:>{reach}}", pens.signed(row.value)),
            Segment("│", pens.faint),
            Segment(right, pens.good),
        ]
