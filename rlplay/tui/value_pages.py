"""The live table of values: by cell on a grid, by action in other worlds, by move in checkers."""

import numpy as np
from rich.segment import Segment
from textual.message import Message

from rlplay.agents.worlds.footing import action_label
from rlplay.kernels.records import Ints
from rlplay.rules.checkers.position import Move
from rlplay.rules.games import World
from rlplay.rules.grid import ARROWS
from rlplay.tui.canvas import Line, Pens, bar, brief, count, fitted
from rlplay.tui.deck import ListPage, stepped
from rlplay.tui.scene import Asked, Scene, Selected
from rlplay.tui.theme import ink, legible_on


class _ByState(ListPage):
    title = "Q-table"
    lively = True

    def __init__(self) -> None:
        super().__init__()
        self._listed: tuple[World, Ints] | None = None

    def list_states(self, world: World) -> Ints:
        """The state of each row, in rising order."""
        raise NotImplementedError

    def states(self, scene: Scene) -> Ints:
        if self._listed is None or self._listed[0] is not scene.world:
            self._listed = scene.world, self.list_states(scene.world)
        return self._listed[1]

    def length(self, scene: Scene, width: int) -> int:
        return len(self.states(scene))

    def followed(self, scene: Scene) -> int | None:
        if scene.racing and scene.cursor is None:
            return None
        return int(np.searchsorted(self.states(scene), scene.subject))

    def move(self, scene: Scene, by: int) -> Message:
        acting = np.flatnonzero(scene.world.mdp.action_counts)
        here = int(np.searchsorted(acting, scene.subject))
        return Selected(int(acting[stepped(here, by * (scene.cursor is not None), len(acting))]))

    def click(self, scene: Scene, y: int) -> Message:
        states = self.states(scene)
        state = int(states[min(self.row_at(y), len(states) - 1)])
        return Asked() if state == scene.cursor else Selected(state)

    def choose(self, scene: Scene) -> Message:
        return Asked()

    def name_cell(self, scene: Scene, state: int, width: int, pens: Pens) -> Line:
        here = state == scene.snapshot.state
        pen = pens.chosen if state == scene.cursor else pens.accent if here else pens.text
        mark = "●" if here else "▸" if state == scene.cursor else " "
        name = fitted(scene.world.layout.state_name(state), width - 1)
        return [Segment(mark, pens.accent), Segment(name, pen)]

    def q_cell(self, scene: Scene, state: int, action: int, width: int, pens: Pens) -> Segment:
        learned, trace = scene.learned, scene.snapshot.workings.eligible
        q, policy = float(learned.tables.q[state, action]), learned.policy[state]
        best = policy[action] and policy.sum() < scene.world.mdp.action_counts[state]
        fresh = trace and trace[0].choice[:2] == (state, action)
        text = f"{brief(q, min(7, max(5, width - 2)))}{'*' if best else ' '}".rjust(width)
        palette = pens.palette
        paper = palette.accent if fresh else palette.value(0.7 * q / (learned.largest or 1))
        if not (q or fresh):
            return Segment(text, pens.muted)
        return Segment(text, ink(legible_on(paper), paper, bold=bool(best)))


class QTable(_ByState):
    """Q(s, a): what the agent expects to earn by taking each action in each cell. * marks the best,
    and the entry just updated is lit. n counts visits, and V* is the exact best value.

    It follows the agent until you select a cell. Enter asks why."""

    def list_states(self, world: World) -> Ints:
        return np.flatnonzero(world.mdp.action_counts)

    def _columns(self, scene: Scene, width: int) -> tuple[int, int, int]:
        """The widths of the name and of a value, and how many extra columns fit."""
        grid = scene.world.grid
        assert grid
        name = max(6, len(f"{grid.width},{grid.height}") + 2)
        extras = (width >= name + 33) + (width >= name + 41)
        return name, max(3, min(11, (width - name - (0, 5, 13)[extras]) // 4)), extras

    def header(self, scene: Scene, width: int, pens: Pens) -> Line:
        name, each, extras = self._columns(scene, width)
        titles = [" cell".ljust(name), *(f"{arrow}  ".rjust(each) for arrow in ARROWS)]
        return [Segment("".join(titles + ["    n", "      V*"][:extras]), pens.muted)]

    def row(self, scene: Scene, index: int, width: int, pens: Pens) -> Line:
        (name, each, extras), state = self._columns(scene, width), int(self.states(scene)[index])
        line, actions = self.name_cell(scene, state, name, pens), scene.world.mdp.action_counts
        line += [self.q_cell(scene, state, a, each, pens) for a in range(actions[state])]
        if actions[state] == 1:
            line.append(Segment(" exit".ljust(3 * each), pens.muted))
        exact, visits = scene.snapshot.exact, scene.learned.visits[state]
        best = brief(exact.answer.values[state], 7) if exact else ""
        texts = [f"{count(visits) if visits else '·':>5}", f"{best:>8}"]
        return [*line, Segment("".join(texts[:extras]), pens.muted)]


class ActionTable(_ByState):
    """Q(s, a): what the agent expects to earn by taking each action in each state. * marks the
    best, and the entry just updated is lit. n counts tries, and Q* is the exact value.

    It follows the agent until you select a state. Enter asks why."""

    def list_states(self, world: World) -> Ints:
        return np.repeat(np.arange(len(world.legal)), world.mdp.action_counts)

    def header(self, scene: Scene, width: int, pens: Pens) -> Line:
        each = _name_width(width)
        titles = fitted(" state", each) + " " + fitted("action", each) + "     Q      n     Q*"
        return [Segment(titles, pens.muted)]

    def row(self, scene: Scene, index: int, width: int, pens: Pens) -> Line:
        states, each, exact = self.states(scene), _name_width(width), scene.snapshot.exact
        state = int(states[index])
        action = index - int(np.searchsorted(states, state))
        name = self.name_cell(scene, state, each, pens)
        tries = scene.learned.tries
        assert tries is not None
        true = brief(exact.answer.q[state, action], 6) if exact else ""
        return [
            *([Segment(" " * each, pens.text)] if action and index > self.top else name),
            Segment(" " + fitted(action_label(scene.world, state, action), each), pens.text),
            self.q_cell(scene, state, action, 8, pens),
            Segment(f"{count(tries[state, action]):>5}{true:>7}", pens.muted),
        ]


def _name_width(width: int) -> int:
    """In a narrow pane, the last columns go over the edge."""
    return max(3, min(20, (width - (21 if width > 42 else 14)) // 2))


class MoveTable(ListPage):
    """The legal moves, best first, with what each is worth to its mover: +1 is a sure win, and −1 a
    sure loss. The value is that of the board after the move, with any captures played out.

    Select a move to see it on the board. Enter asks why."""

    title = "moves"
    lively = True  # it must match the board
    empty = "The game is over. The next step begins another."

    def _values(self, scene: Scene) -> dict[Move, float | None]:
        assert scene.snapshot.bout
        return scene.snapshot.bout.values

    def heading(self, scene: Scene) -> str:
        bout = scene.snapshot.bout
        return f"{bout.position.turn.value}'s moves" if bout and bout.values else self.title

    def length(self, scene: Scene, width: int) -> int:
        return len(self._values(scene))

    def followed(self, scene: Scene) -> int | None:
        moves = list(self._values(scene))
        return moves.index(scene.selected) if scene.selected in moves else None

    def row(self, scene: Scene, index: int, width: int, pens: Pens) -> Line:
        move, value = list(self._values(scene).items())[index]
        selected, half = move == scene.selected, max(0, (width - 22) // 2)
        line = [Segment("▸" if selected else " ", pens.accent)]
        line.append(Segment(fitted(str(move), 12), pens.chosen if selected else pens.text))
        if value is None:
            return [*line, Segment("      …", pens.muted)]
        return [
            *line,
            Segment(f"{brief(value, 7):>7} ", pens.signed(value)),
            Segment(bar(min(0, value), half)[::-1], pens.bad),
            Segment("│", pens.faint),
            Segment(bar(max(0, value), half), pens.good),
        ]

    def move(self, scene: Scene, by: int) -> Message | None:
        moves = list(self._values(scene))
        return Selected(moves[stepped(self.followed(scene), by, len(moves))]) if moves else None

    def click(self, scene: Scene, y: int) -> Message | None:
        moves = list(self._values(scene))[self.row_at(y) :]
        if not moves:
            return None
        return Asked() if moves[0] == scene.selected else Selected(moves[0])

    def choose(self, scene: Scene) -> Message:
        return Asked()
