"""A knockout's bracket. When it does not fit, the view follows the cursor, a page at a time."""

from functools import partial

from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style
from textual.geometry import Offset, Region, clamp

from rlplay.arena import wording
from rlplay.arena.formats import Match, Round, knockout_title
from rlplay.arena.plan import Plan
from rlplay.arena.standings import Standings
from rlplay.text import printable
from rlplay.tui.canvas import Line, fitted
from rlplay.tui.playoff.names import short_name
from rlplay.tui.playoff.sheet import Sheet
from rlplay.tui.theme import ink

_GUTTER = 3
_NARROWEST, _WIDEST_NAME = 18, 28
_TALLEST = 6  # lines for one match of the first round in view


class Bracket(Sheet):
    NAME = "bracket"
    HELP = """
    Each entrant has its seed before it and its points after it. The winner is in bold, and * marks
    a match that stayed level and went to the higher seed. Enter lists a match's games. Outside
    checkers, mean return takes the place of points.
    """

    def extent(self, standings: Standings, column: int) -> Offset:
        rounds = _knockout(standings)
        first = len(rounds[0].matches) if rounds else 1
        return Offset(first.bit_length(), first >> column)

    def chosen(self, standings: Standings) -> Sheet.Chosen | None:
        match = _match_at(_knockout(standings), self.cursor)
        return self.Chosen(match.one, [match]) if match else None

    def show(self, standings: Standings) -> None:
        """The cursor goes to each new round."""
        if not self.standings or _latest(standings) != _latest(self.standings):
            self.cursor = Offset(_latest(standings), 0)
        super().show(standings)

    def action_move(self, right: int, down: int) -> None:
        """Right goes to where the winner does."""
        row = self.cursor.y
        super().action_move(right, down or (row // 2 - row if right > 0 else row))

    def draw(self, standings: Standings, width: int, height: int) -> tuple[list[Line], str, str]:
        if not (rounds := _knockout(standings)):
            return self._field(standings.plan, width, height), "", ""
        count, matches = self.extent(standings, 0)
        room = min(matches, 1 << max(0, ((height - 1) // 2).bit_length() - 1))  # a power of two
        for_returns = 0 if standings.plan.is_checkers else 3
        narrowest = _NARROWEST + for_returns
        across = clamp((width - 1 + _GUTTER) // (narrowest + _GUTTER), 1, room.bit_length())
        first = min(self.cursor.x, count - across)
        rise = self.cursor.x - first
        shown, page = self.page_of(self.cursor.y << rise, matches >> first, room)
        self.per_page = max(1, room >> rise)
        pitch = min(_TALLEST, max(1, (height - 1) // len(shown) // 2) * 2)
        longest = max(cell_len(printable(each.name)) for each in standings.plan.entrants)
        wanted = max(_NARROWEST, min(longest, _WIDEST_NAME) + 10) + for_returns
        size = min((width - 1 + _GUTTER) // across - _GUTTER, wanted)

        lines: list[Line] = [[Segment(" ", self.pens.text)] for _ in range(pitch * len(shown) + 1)]
        for step in range(across):
            title = knockout_title(2 * matches >> first + step)
            earlier, later = first > 0 and not step, step + 1 == across < count - first
            title = f"{' ‹'[earlier]}{' ' * earlier}{title}{' ›' * later}"
            lines[0].append(Segment(fitted(title, size + _GUTTER), self.pens.muted))
            y, span = 1, pitch << step
            for row in range(shown.start >> step, shown.stop >> step):
                at, x = Offset(first + step, row), 1 + step * (size + _GUTTER)
                self.spots[Region(x, y + span // 2 - 1, size, 2)] = at
                for line, part in enumerate(self._block(rounds, at, size, span), y):
                    link = _link(line - y, span, row % 2) if step + 1 < across else ""
                    lines[line] += [*part, Segment(link, self.pens.faint)]
                y += span
        return lines, self._caption(standings, rounds, width), page

    def _field(self, plan: Plan, width: int, height: int) -> list[Line]:
        """Before the draw: who has entered, in columns."""
        count, stage = len(plan.entrants), "table" if plan.terms.format == "league" else "seeding"
        across = clamp(-(-count // max(1, height - 2)), 1, max(1, width // _NARROWEST))
        down, size = -(-count // across), max(1, (width - 1) // across - 2)
        title = f" {count} entrants. The draw follows the {stage}."
        rows = (
            "".join(f" {fitted(short_name(plan, at, size), size)} " for at in range(y, count, down))
            for y in range(min(down, height))
        )
        names = ([Segment(row, self.pens.text)] for row in rows)
        return [[Segment(fitted(title, width), self.pens.bold)], [], *names]

    def _block(self, rounds: list[Round], at: Offset, width: int, height: int) -> list[Line]:
        """One match's two lines, in the middle of `height`."""
        blank: list[Line] = [[Segment(" " * width, self.pens.text)]] * (height // 2 - 1)
        match = _match_at(rounds, at)
        if at.x:
            feeders = (_match_at(rounds, Offset(at.x - 1, 2 * at.y + side)) for side in (0, 1))
            sides = [feeder.winner if feeder else None for feeder in feeders]
        else:
            sides = [match.one, match.other] if match else []
        brace = "▸▸" if at == self.cursor else "╭╰"
        slots = [
            [
                Segment(mark, self.pens.accent if at == self.cursor else self.pens.faint),
                self._slot(rounds[0], match, entrant, width - 1, at == self.cursor),
            ]
            for mark, entrant in zip(brace, sides, strict=True)
        ]
        return [*blank, *slots, *blank]

    def _slot(
        self, first: Round, match: Match | None, entrant: int | None, width: int, here: bool
    ) -> Segment:
        assert self.standings
        pens, winner = self.pens, match.winner if match else None
        paper = ink(None, pens.palette.zero) if here else Style()
        if entrant is None:
            return Segment(fitted("   bye" if match else "   ·", width), pens.muted + paper)
        score = ""
        if match and match.games:
            score = " " + "*" * (match.is_level and winner == entrant)
            score += wording.score_of(match, entrant)
        seed = f"{first.seeds.index(entrant) + 1:>2} "
        name = seed + short_name(self.standings.plan, entrant, width - len(seed + score))
        style = pens.text if winner is None else pens.bold if winner == entrant else pens.muted
        is_champion = winner == entrant and match and match.round == _final_round(first)
        style = pens.accent if is_champion else style
        return Segment(fitted(name, width - len(score)) + score, style + paper)

    def _caption(self, standings: Standings, rounds: list[Round], width: int) -> str:
        match = _match_at(rounds, self.cursor)
        name = partial(short_name, standings.plan, width=max(12, width // 2 - 17))
        return wording.result_of(standings.plan, match, name) if match and match.is_over else ""


def _knockout(standings: Standings) -> list[Round]:
    return [each for each in standings.rounds if each.stage == "knockout"]


def _latest(standings: Standings) -> int:
    begun = [each for each in _knockout(standings) if any(match.games for match in each.matches)]
    return max(0, len(begun) - 1)


def _final_round(first: Round) -> int:
    return first.matches[0].round + len(first.matches).bit_length() - 1


def _match_at(rounds: list[Round], at: Offset) -> Match | None:
    return rounds[at.x].matches[at.y] if at.x < len(rounds) else None


def _link(line: int, height: int, is_lower: int) -> str:
    """The line from a match to its winner's place, at the edge between it and its neighbour."""
    towards_edge = height // 2 - 1 - line if is_lower else line - height // 2
    last = height // 2 - 1
    if towards_edge < 0:
        return " " * _GUTTER
    if last == 0:
        return " ──"
    if towards_edge == 0:
        return "─╯ " if is_lower else "─╮ "
    return " │ " if towards_edge < last else " ╭─" if is_lower else " ╰─"
