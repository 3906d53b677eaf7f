"""What an agent thinks, drawn: who is ahead, what each move is worth, and why."""

from collections.abc import Sequence
from typing import NamedTuple

from rich.segment import Segment

from rlplay.playing.analyst import Analyst, Outlook, Stop
from rlplay.playing.reasons import Reason, reasons
from rlplay.rules.checkers.pdn_writer import move_number
from rlplay.rules.checkers.position import Move
from rlplay.rules.checkers.scoresheet import Scoresheet
from rlplay.tui.canvas import Canvas, Line, fitted
from rlplay.tui.dialogs import plain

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
    least_reach: float = 0.25  # the longest bar stands for the largest value, or for this


def weigh(analyst: Analyst, sheet: Scoresheet, ply: int, chosen_at: int, stop: Stop) -> Opinion:
    """The outlook at `ply`, and the values of the moves that were legal at `chosen_at`."""
    values = analyst.values(sheet, chosen_at, stop)
    played = sheet.moves[chosen_at : chosen_at + 1]
    mover, number = sheet.positions[chosen_at].turn, move_number(sheet.start, chosen_at)
    return Opinion(
        f"{analyst.name} · depth {analyst.depth}",
        analyst.outlook(sheet, ply, stop),
        f"values for {mover.value}'s move {number.rstrip('.')}" if values else "",
        [Worth(str(move), value, move in played) for move, value in values.items()],
    )


def explain(
    analyst: Analyst, sheet: Scoresheet, ply: int, move: Move, stop: Stop
) -> tuple[Opinion, list[Reason]]:
    """`move` is held against the best of the others."""
    values = analyst.values(sheet, ply, stop)
    rival = next((other for other in values if other != move), None)
    if rival is None:
        return Opinion(f"why {move}", caption="It was the only legal move."), []
    found = reasons(analyst, sheet.game_at(ply), move, rival, stop)
    lead = values[move] - values[rival]
    rating = f"{abs(lead):.3f} {'lower' if lead < 0 else 'higher'}" if lead else "the same"
    caption = f"rated {rating} by {analyst.name}"
    rows = [Worth(reason.name, reason.amount) for reason in found]
    return Opinion(f"why {move}, not {rival}", None, caption, rows, least_reach=0.01), found


def verdict(outlook: Outlook) -> str:
    leader, lead = "Black" if outlook.for_black > 0 else "White", abs(outlook.for_black)
    if outlook.plies_to_end == 0:
        return f"{leader} has won" if lead else "drawn"
    if outlook.plies_to_end:
        return f"{leader} wins in {(outlook.plies_to_end + 1) // 2}"
    words = next((words for words, least in _LEADS.items() if lead >= least), None)
    return f"{leader} {words}: +{lead:.2f}" if words else "about even"


class OpinionPane(Canvas):
    def __init__(self) -> None:
        super().__init__(classes="pane")
        self.opinion = Opinion("")

    def show(self, opinion: Opinion) -> None:
        self.opinion, self.border_title = opinion, plain(opinion.title)
        self.redraw()

    def paint(self, width: int, height: int) -> list[Line]:
        (_, outlook, caption, rows, least_reach), pens = self.opinion, self.pens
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
        names = min(max((len(row.name) for row in shown), default=0), width - 16)
        largest = max([least_reach, *(abs(row.value) for row in shown)])
        return lines + [self._row(row, row.value / largest, names, width) for row in shown]

    def _row(self, row: Worth, share: float, names: int, width: int) -> Line:
        """A bar goes left from the axis for a value below zero, and right for one above."""
        pens, reach = self.pens, max(0, min(20, (width - names - 12) // 2))
        halves = round(2 * reach * abs(share))
        whole, half = "━" * (halves // 2), halves % 2
        left, right = ("╺" * half + whole, "") if row.value < 0 else ("", whole + "╸" * half)
        name = f" {' ▸'[row.marked]}{fitted(row.name, names)}"
        return [
            Segment(name, pens.accent if row.marked else pens.text),
            Segment(
                f" {row.value:+z.3f} {left:>{reach}}".replace("-", "−"), pens.signed(row.value)
            ),
            Segment("│", pens.faint),
            Segment(right, pens.good),
        ]
