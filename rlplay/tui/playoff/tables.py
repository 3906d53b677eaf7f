"""The standings, and the cross-table."""

from functools import partial

from rich.cells import cell_len
from rich.segment import Segment
from textual.geometry import Offset, Region, clamp

from rlplay.arena import wording
from rlplay.arena.standings import Standing, Standings
from rlplay.text import printable
from rlplay.tui.canvas import Line, fitted
from rlplay.tui.playoff.names import short_name
from rlplay.tui.playoff.sheet import Sheet
from rlplay.tui.theme import ink, legible_on

_NAME = 1  # its column
_ROOM_FOR_NAMES = 12
_FIRST_TO_GO = (("won", "drawn", "lost"), ("95% interval",))
_WIDEST_RANGE = 60


class StandingsSheet(Sheet):
    NAME = "standings"
    HELP = """
    A win is 1 point and a draw ½. Elo is fitted to all games at once: an entrant 200 above another
    expects three points in four. The true rating is within its interval 95 times in 100. ≈ marks
    an entrant that these games cannot tell apart from the one below it. Enter opens an entrant's
    card and its games. Outside checkers, mean return on the same luck decides the places, and Elo
    is that return on another scale.
    """

    def extent(self, standings: Standings, column: int) -> Offset:
        return Offset(1, len(standings.rows))

    def chosen(self, standings: Standings) -> Sheet.Chosen:
        entrant = standings.rows[self.cursor.y].entrant
        matches = (match for each in standings.rounds for match in each.matches)
        return self.Chosen(entrant, [m for m in matches if entrant in (m.one, m.other)], True)

    def draw(self, standings: Standings, width: int, height: int) -> tuple[list[Line], str, str]:
        rows, pens = standings.rows, self.pens
        shown, page = self.page_of(self.cursor.y, len(rows), height - 1)
        headers = [name.removeprefix("mean ") for name in wording.table_headers(standings.plan)]
        cells = [list(map(printable, row)) for row in wording.table_rows(standings)]
        widths = _widths(headers, cells, width)
        spare = min(width - sum(size + 1 for size in widths.values()) - 4, _WIDEST_RANGE)
        close = {upper.entrant for upper, _ in standings.too_close if upper.games}

        def text(texts: list[str], cursor: bool, mark: str) -> str:
            place, name, *numbers = (
                fitted(texts[at], size) if at == _NAME else texts[at].rjust(size)
                for at, size in widths.items()
            )
            return " ".join([f"{' ▸'[cursor]}{place}{mark}", name, *numbers, ""])

        lines = [[Segment(text(headers, False, " "), pens.muted)]]
        for at in shown:
            here, row = at == self.cursor.y, rows[at]
            cells[at][_NAME] = short_name(standings.plan, row.entrant, widths[_NAME])
            style = pens.chosen if here else pens.text if row.games else pens.muted
            lines.append([Segment(text(cells[at], here, " ≈"[row.entrant in close]), style)])
            lines[-1] += self._range(row, rows, spare) if spare > 9 and row.games else []
            self.spots[Region(0, len(lines) - 1, width, 1)] = Offset(0, at)
        return lines, "≈ too close to the next to call" * bool(close), page

    def _range(self, row: Standing, rows: list[Standing], width: int) -> Line:
        """The rating as a dot, and its interval as a line."""
        rated = [each for each in rows if each.games]
        least, most = min(each.elo_low for each in rated), max(each.elo_high for each in rated)
        low, elo, high = (
            round((width - 1) * (value - least) / (most - least or 1))
            for value in (row.elo_low, row.elo, row.elo_high)
        )
        drawn = f" {' ' * low}{'─' * (elo - low)}●{'─' * (high - elo)}"
        return [Segment(drawn, self.pens.signed(row.elo))]


def _widths(headers: list[str], cells: list[list[str]], width: int) -> dict[int, int]:
    """The columns that fit, by their places. Names take what the others leave."""
    columns = enumerate(zip(headers, *cells, strict=True))
    widths = {
        at: max(map(cell_len, column)) + (at > _NAME and width > 64) for at, column in columns
    }

    def left_for_names() -> int:
        return width - 2 - sum(size + 1 for at, size in widths.items() if at != _NAME)

    for names in _FIRST_TO_GO:
        if left_for_names() < min(widths[_NAME], _ROOM_FOR_NAMES):
            widths = {at: size for at, size in widths.items() if headers[at] not in names}
    return widths | {_NAME: clamp(left_for_names(), 1, widths[_NAME])}


class CrossTable(Sheet):
    NAME = "cross-table"
    HELP = """
    Each cell holds the points that its row took from its column: blue for more than half, orange
    for less. Columns are numbered by place. Below, ≈ marks two entrants that all the games
    together cannot tell apart. Enter lists the games of a cell. Outside checkers, a cell holds its
    row's lead in mean return.
    """

    def __init__(self) -> None:
        super().__init__()
        self.cursor = Offset(1, 0)
        self._cells: dict[tuple[int, int], tuple[str, float]] | None = None

    def show(self, standings: Standings) -> None:
        self._cells = None
        super().show(standings)

    def extent(self, standings: Standings, column: int) -> Offset:
        return Offset(len(standings.rows), len(standings.rows))

    def chosen(self, standings: Standings) -> Sheet.Chosen | None:
        rival, entrant = (standings.rows[at].entrant for at in self.cursor)
        match = standings.table_matches.get((entrant, rival))
        return self.Chosen(entrant, [match]) if match else None

    def draw(self, standings: Standings, width: int, height: int) -> tuple[list[Line], str, str]:
        rows, pens, digits = standings.rows, self.pens, len(str(len(standings.rows)))
        plan = standings.plan
        self._cells = cells = self._cells or wording.cross_cells(standings)
        widest = len(str(plan.terms.games - 1)) + 1
        if not plan.is_checkers:
            widest = max((len(text) for text, _ in cells.values()), default=1)
        cell = max(widest, digits) + 1
        longest = max(cell_len(printable(row.name)) for row in rows)
        names = min(longest, max(_ROOM_FOR_NAMES, width - digits - 3 - cell * len(rows)))
        margin = digits + 2 + names
        columns, _ = self.page_of(self.cursor.x, len(rows), (width - margin) // cell)
        shown, page = self.page_of(self.cursor.y, len(rows), height - 1)
        places = "".join(str(at + 1).rjust(cell) for at in columns)
        more = f"{'‹ ' * bool(columns.start)}{'more › ' * (columns.stop < len(rows))}"
        lines = [[Segment(more[-margin:].rjust(margin), pens.accent), Segment(places, pens.muted)]]
        for y in shown:
            label = f" {y + 1:>{digits}} {fitted(short_name(plan, rows[y].entrant, names), names)}"
            line = [Segment(label, pens.accent if y == self.cursor.y else pens.text)]
            for x in columns:
                left = margin + cell * (x - columns.start)
                self.spots[Region(left, len(lines), cell, 1)] = Offset(x, y)
                line.append(self._cell(standings, Offset(x, y), cell))
            lines.append(line)
        return lines, self._caption(standings, width), page

    def _cell(self, standings: Standings, at: Offset, width: int) -> Segment:
        rival, entrant = (standings.rows[place].entrant for place in at)
        met, pens = (self._cells or {}).get((entrant, rival)), self.pens
        text, style = "╲" if rival == entrant else "·", pens.faint
        if met:
            colour = pens.palette.value(met[1])
            text, style = met[0], ink(legible_on(colour), colour)
        if at == self.cursor:
            return Segment("▸" + text.rjust(width - 1), pens.chosen)
        return Segment(text.rjust(width), style)

    def _caption(self, standings: Standings, width: int) -> str:
        chosen = self.chosen(standings)
        if not chosen or not chosen.matches[0].games:
            return ""
        pair = (standings.rows[at].entrant for at in self.cursor)
        doubt = "" if standings.ratings.can_tell_apart(*pair) else "≈ "
        name = partial(short_name, standings.plan, width=max(_ROOM_FOR_NAMES, width // 2 - 11))
        return doubt + wording.score_line(standings.plan, chosen.matches[0], chosen.entrant, name)
