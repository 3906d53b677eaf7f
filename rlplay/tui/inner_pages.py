"""Pages about what goes on inside an agent, and how that compares with the truth."""

import re
import textwrap
from functools import lru_cache

import numpy as np
from rich.cells import cell_len
from rich.segment import Segment
from textual.message import Message

from rlplay.agents.learner import Panel
from rlplay.agents.worlds.footing import action_label
from rlplay.text import number, printable
from rlplay.training.truth import Measures
from rlplay.tui.canvas import Line, Pens, bar, brief, count, fitted
from rlplay.tui.deck import ListPage, Page, note, stepped
from rlplay.tui.grid_picture import GridPicture, tile_rows
from rlplay.tui.grid_scale import fitting
from rlplay.tui.scene import Scene, Switched

_NO_PANEL = Panel("", "", (), ())
_FORMULA = re.compile(r"(?<=^δ = )[^=]*= ")
_RESULT = re.compile(r"(?<=[=→] )([+−]?[0-9][0-9.e+-]*)(?=$|  |;| →)")


class Update(ListPage):
    """The last update, with every number that it really used. δ is the surprise: the reward, plus
    what the next state is thought to be worth, less what was expected. Each eligible entry then
    moves by α·δ·e, to the value after the arrow. Pause, and step, to check one by hand."""

    title = "last update"
    empty = "Nothing has been learned yet."
    _cramped = False

    def heading(self, scene: Scene) -> str:
        return " · ".join(filter(None, (self.title, scene.snapshot.status)))

    def paint(self, scene: Scene, width: int, height: int, pens: Pens) -> list[Line]:
        self._cramped = bool(scene.snapshot.bout) and height < 4
        return super().paint(scene, width, height, pens)

    def _lines(self, scene: Scene, width: int) -> list[str]:
        lines = list(scene.snapshot.workings.update)
        if self._cramped and lines and len(lines[0]) >= width:  # leave room for what δ changes
            lines[0] = _FORMULA.sub("", lines[0])
            lines[0] = lines[0] if len(lines[0]) < width else lines[0].partition("  (")[0]
        return _wrapped(tuple(lines), width - 1)

    def length(self, scene: Scene, width: int) -> int:
        return len(self._lines(scene, width))

    def row(self, scene: Scene, index: int, width: int, pens: Pens) -> Line:
        text = " " + self._lines(scene, width)[index]
        line = []
        for place, piece in enumerate(_RESULT.split(text)):
            result = {"+": pens.good, "−": pens.bad}.get(piece[:1], pens.bold)
            line.append(Segment(piece, result if place % 2 else pens.text))
        return line


@lru_cache(maxsize=4)
def _wrapped(lines: tuple[str, ...], width: int) -> list[str]:
    """A line breaks before an equals sign or an arrow, and not after it."""
    return [
        piece.replace("\0", " ")
        for line in (line if line.isprintable() else printable(line) for line in lines)
        for piece in (
            [line]
            if len(line) <= width
            else textwrap.wrap(
                re.sub("(?<=[=→]) ", "\0", line),
                max(8, width),
                subsequent_indent="  ",
                break_on_hyphens=False,
            )
        )
    ]


class Trace(ListPage):
    """The eligibility trace: the recent choices that will share the credit or blame for the next
    surprise. Each fades by γλ a step, so with λ = 0 only the last one counts. In checkers the sign
    flips at each ply, since one side's gain is the other's loss."""

    title = "eligibility"
    empty = "Nothing is eligible: the trace is cleared between episodes."

    def length(self, scene: Scene, width: int) -> int:
        return len(scene.snapshot.workings.eligible)

    def row(self, scene: Scene, index: int, width: int, pens: Pens) -> Line:
        trace = scene.snapshot.workings.eligible
        name, amount, _ = trace[index]
        names = min(
            width // 2, max(13 if scene.snapshot.bout else 8, *(len(e.name) for e in trace))
        )
        share = amount / max(1.0, abs(trace[0].eligibility))
        return [
            Segment(f" {fitted(name, names)} ", pens.text),
            Segment(
                bar(share, max(0, width - names - 10)), pens.accent if amount > 0 else pens.muted
            ),
            Segment(f"{amount:z7.3f}".replace("-", "−"), pens.text),
        ]


class PanelPage(ListPage):
    """Draws the `place`-th of whatever a Learner's `panels` returns."""

    empty = "Nothing here now."

    def __init__(self, place: int) -> None:
        super().__init__()
        self._place = place
        self._cursor: int | None = None
        self._widths: list[int] = []

    def panel(self, scene: Scene) -> Panel:
        return next(iter(scene.snapshot.panels[self._place :]), _NO_PANEL)

    def heading(self, scene: Scene) -> str:
        return self.panel(scene).title

    def help(self, scene: Scene) -> str:
        switches = "\n\nEnter or a click switches a feature on or off." * self._switches(scene)
        return self.panel(scene).help + switches

    def _switches(self, scene: Scene) -> bool:
        return any(row.feature for row in self.panel(scene).rows)

    def length(self, scene: Scene, width: int) -> int:
        """Columns never narrow again, so that changing numbers do not make them jitter."""
        panel = self.panel(scene)
        texts = [panel.headers, *(row.cells for row in panel.rows)]
        needed = [max(map(cell_len, column)) for column in zip(*texts, strict=False)]
        if len(needed) == len(self._widths):
            held = list(map(max, needed, self._widths))
            needed = held if sum(held) + len(held) < width else needed
        while needed and sum(needed) + len(needed) >= width and max(needed) > 3:
            needed[needed.index(max(needed))] -= 1
        self._widths = needed
        return len(panel.rows)

    def _text(self, cells: tuple[str, ...], width: int) -> str:
        gap = "  " if sum(self._widths) + 2 * len(self._widths) < width else " "
        return gap.join(
            fitted(cell.rjust(room * bool(place)), room)
            for place, (cell, room) in enumerate(zip(cells, self._widths, strict=False))
        )

    def header(self, scene: Scene, width: int, pens: Pens) -> Line:
        return [Segment(" " + self._text(self.panel(scene).headers, width), pens.muted)]

    def row(self, scene: Scene, index: int, width: int, pens: Pens) -> Line:
        row, selected = self.panel(scene).rows[index], index == self._cursor
        text = self._text(row.cells, width)
        pen = pens.chosen if selected else pens.muted if row.muted else pens.text
        line = [Segment("▸" if selected else " ", pens.accent), Segment(text, pen)]
        if row.bar is not None and (room := width - cell_len(text) - 3) > 1:
            line.append(Segment(" " + bar(row.bar, room), pens.signed(row.bar)))
        return line

    def followed(self, scene: Scene) -> int | None:
        return self._cursor

    def move(self, scene: Scene, by: int) -> Message | None:
        if not self._switches(scene):
            return super().move(scene, by)
        self._cursor = stepped(self._cursor, by, len(self.panel(scene).rows))
        return None

    def click(self, scene: Scene, y: int) -> Message | None:
        if not (self._switches(scene) and y and self.row_at(y) < len(self.panel(scene).rows)):
            return None
        self._cursor = self.row_at(y)
        return self.choose(scene)

    def choose(self, scene: Scene) -> Message | None:
        rows = () if self._cursor is None else self.panel(scene).rows[self._cursor :]
        return Switched(rows[0].feature) if rows and rows[0].feature else None


class TruthPage(Page):
    """How the agent compares with the exact answer, which it cannot see. It follows changes to γ
    and to the world.

    policy: the exact value, at the start, of always doing what the agent thinks best.
    score: that value, where 0% is acting at random and 100% is the optimum.
    behind: how far that value is below the best. It is shown where a high score would flatter.
    wrong: states where it might not take a best action, marked ✗. Best means best for an agent that
    never explores. SARSA allows for its own random moves, so its safer way counts as wrong.
    error: the root mean square of Q − Q*, or for a fixed policy, of V less its exact value.
    regret: all that it has lost so far by not taking best actions."""

    title = "truth"

    def paint(self, scene: Scene, width: int, height: int, pens: Pens) -> list[Line]:
        if not (exact := scene.snapshot.exact):
            return note(awaiting_truth(scene), width, pens)
        measures, passive = exact.measures, not scene.learned.tables.knows_q
        regret = measures.regret
        pairs = [
            ("policy", brief(measures.greedy_value, 7), "best", brief(measures.optimal_value, 7)),
            (*_standing(measures), "wrong", f"{int(measures.wrong.sum()):,}"),
            (
                "error",
                number(measures.error) if measures.error < 1e100 else "inf",
                "regret",
                count(regret) if regret > 99 else f"{regret:z.2f}",
            ),
        ]
        lines = [
            [
                Segment(f" {left:<7}", pens.muted),
                Segment(f"{first:<10}", pens.bold),
                Segment(f"{right:<7}", pens.muted),
                Segment(second, pens.bold),
            ]
            for left, first, right, second in pairs
        ]
        if height > 4:
            lines += [*[[]] * (height > 8), *self._subject(scene, passive, pens)]
        return [*lines, *self._answer(scene, width - 2, height - len(lines) - 2, pens)][:height]

    def _answer(self, scene: Scene, width: int, height: int, pens: Pens) -> list[Line]:
        """The exact values and policy, on the board's own colour scale, if there is room."""
        grid, exact = scene.world.grid, scene.snapshot.exact
        if not (grid and exact and 2 * grid.width <= width and grid.height <= height):
            return []
        picture = GridPicture(exact.answer.values, exact.answer.greedy, None, scene.learned.largest)
        states = np.arange(grid.cells.size).reshape(grid.cells.shape)
        scale = fitting(grid.width, grid.height, width, height)
        rows = tile_rows(grid, picture, states, scale, scene.cursor, pens.palette, pens.plain)
        title = [Segment(" the exact answer", pens.muted)]
        return [[], title, *([Segment(" ", pens.text), *row] for row in rows)]

    def _subject(self, scene: Scene, passive: bool, pens: Pens) -> list[Line]:
        exact = scene.snapshot.exact
        assert exact
        world, mine, true = scene.world, scene.learned.tables, exact.answer
        state = (
            int(world.mdp.start_states[0])
            if scene.racing and scene.cursor is None
            else scene.subject
        )
        rows = [("V", mine.values[state], true.values[state])]
        for action in range(0 if passive else min(60, world.mdp.action_counts[state])):
            name = f"Q {action_label(world, state, action)}"
            rows.append((name, mine.q[state, action], true.q[state, action]))
        place = fitted(world.layout.state_name(state), 10)
        return [
            [Segment(f" {place}{'learned':>9}{'exact':>9}", pens.muted)],
            *(
                [
                    Segment(f" {fitted(name, 10)}{brief(learned, 7):>9}", pens.text),
                    Segment(f"{brief(answer, 7):>9}", pens.muted),
                ]
                for name, learned, answer in rows
            ),
        ]


def _standing(measures: Measures) -> tuple[str, str]:
    """Where acting at random is ruinous, any policy scores nearly 100%, so the gap says more."""
    gap = measures.optimal_value - measures.greedy_value
    if (measures.score or 0) > 0.95 and 0.05 * abs(measures.optimal_value) < gap and gap > 1e-6:
        return "behind", "by " + brief(gap, 6).removeprefix("+")
    return "score", _percent(measures.score)


def _percent(score: float | None) -> str:
    """Only the optimum is called 100%."""
    if score is None:
        return "none"
    if score < -9.99:
        return "<−999%"
    return ">99%" if 0.99 < score < 1 - 1e-9 else f"{score:z.0%}".replace("-", "−")


def awaiting_truth(scene: Scene) -> str:
    if scene.snapshot.diverged:
        return "The values have diverged."
    if not scene.snapshot.wants_truth:
        return "A world this large is solved only if you ask: press o until it shows the truth."
    return "Working out the exact answer…"
