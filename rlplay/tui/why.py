"""Why a state or a move is worth what it is: its history, and the updates that last changed it."""

from collections.abc import Sequence
from typing import ClassVar, NamedTuple

import numpy as np
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widgets import Static

from rlplay.agents.worlds.footing import action_label
from rlplay.errors import RlplayError
from rlplay.kernels.records import Floats
from rlplay.rules.checkers.position import Move
from rlplay.rules.mdp import Walk
from rlplay.text import number
from rlplay.training.observer import Observer
from rlplay.training.run import Run
from rlplay.training.why import Account, Change, Reading, account_of
from rlplay.tui.canvas import Canvas, Line, fitted
from rlplay.tui.chart import Chart, Series, draw_chart
from rlplay.tui.dialogs import Dialog, plain
from rlplay.tui.scene import Scene

_MOST_LINES = 4  # in the chart
_CHANGES = 4


class Question(NamedTuple):
    subject: str
    names: Sequence[str]  # of the values that `read` gives
    notes: Sequence[str]  # on each
    read: Reading


def question_about(scene: Scene, observer: Observer) -> Question:
    """On the training thread."""
    if bout := scene.snapshot.bout:
        if not bout.values or None in bout.values.values():
            raise RlplayError("There is no move with a value to ask about just now.")
        move = scene.selected if scene.selected in bout.values else next(iter(bout.values))
        assert isinstance(move, Move)
        rank = f"number {list(bout.values).index(move) + 1} of {len(bout.values)} moves"
        return Question(
            str(move),
            [str(move)],
            [rank],
            lambda _: np.array([observer.move_values(bout.position)[move]]),
        )
    world, state, learned, exact = scene.world, scene.subject, scene.learned, scene.snapshot.exact
    name, count = world.layout.state_name(state), world.mdp.action_counts[state]
    if not count:
        raise RlplayError(f"No action is ever taken in {name}, so there is nothing to learn there.")
    if not learned.tables.knows_q:
        truth = f"exact {number(exact.answer.values[state], signed=True)}" if exact else ""
        notes = [f"{truth:17}{learned.visits[state]:,.0f} visits"]
        return Question(name, ["V"], notes, lambda run: run.learner.state_values()[[state]])

    def note(action: int) -> str:
        truth = f"exact {number(exact.answer.q[state, action], signed=True)}" if exact else ""
        walk, tries = observer.timeline.run.learner.env, ""
        if isinstance(walk, Walk) and scene.snapshot.state is not None:
            tries = f"tried {walk.visits[state, action]:,}×"
        return f"{truth:17}{tries:18}{'best' * bool(learned.policy[state, action])}"

    def read(run: Run) -> Floats:
        return run.learner.q_table()[state, :count]

    names = [action_label(world, state, action) for action in range(count)]
    return Question(name, names, list(map(note, range(count))), read)


def answer(question: Question, observer: Observer) -> Account:
    """On the training thread."""
    return account_of(observer.timeline, question.read, _CHANGES)


class _History(Canvas):
    DEFAULT_CSS = "_History { height: 25vh; min-height: 5; max-height: 14; margin: 1 0; }"

    def __init__(self, question: Question, account: Account) -> None:
        super().__init__()
        self._names, self._account = question.names, account

    def paint(self, width: int, height: int) -> list[Line]:
        pens, (steps, history, _, _) = self.pens, self._account
        best_last = np.argsort(history[-1], kind="stable")[-_MOST_LINES:].tolist()
        inks = [pens.muted, pens.bad, pens.text, pens.good][-len(best_last) :]
        series = [
            Series(name, steps, history[:, column], pen, name if name in "↑→↓←" else "")
            for column, pen in zip(best_last, inks, strict=True)
            for name in [self._names[column]]
        ]
        return draw_chart(Chart(series, "steps"), width, height, pens)


class Why(Dialog[int]):
    """Closes with the step to go back to, if one was picked."""

    HINT = "↑↓ scroll · 1–4 go to that step · esc close"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter,w", "close", show=False),
        *(Binding(str(place + 1), f"go({place})", show=False) for place in range(_CHANGES)),
    ]

    def __init__(self, question: Question, account: Account) -> None:
        super().__init__(f"Why {question.subject}?")
        self._question, self._account = question, account

    def compose_body(self) -> ComposeResult:
        question, account = self._question, self._account
        room = min(20, max(map(len, question.names)))
        yield Static(
            Content("\n").join(
                Content.assemble(
                    (f"{fitted(name, room)}  {number(value, signed=True):11}", "bold"),
                    (note, "$muted"),
                )
                for name, value, note in zip(
                    question.names, account.history[-1], question.notes, strict=True
                )
            )
        )
        yield _History(question, account)
        for place, change in enumerate(account.changes, 1):
            yield Static(self._told(place, change))
        if not account.complete:
            yield Static(Content.styled("Any earlier updates are too far back to find.", "$muted"))
        elif not account.changes:
            yield Static(f"No update has changed it since step {account.steps[0]:,}.")

    def _told(self, place: int, change: Change) -> Content:
        moves = [
            f"{name} by {number(after - before, signed=True)}"
            for name, before, after in zip(
                self._question.names, change.before, change.after, strict=True
            )
            if before != after
        ]
        subject, (first, *rest) = self._question.subject, change.update or [""]
        about_it = [line for line in rest if f"({subject} " in line or f"({subject})" in line]
        about_it += [line for line in rest if line.startswith(f"{subject}:")]
        lines = "".join(f"\n  {line}" for line in [first, *(about_it or rest)[:3]])
        return Content.assemble(
            (f"{place} ", "bold $accent"),
            (plain(f"Step {change.step:,} moved {', '.join(moves[:4])}").plain, "bold"),
            plain(lines),
        )

    def action_go(self, place: int) -> None:
        if place < len(self._account.changes):
            self.close(self._account.changes[place].step)
