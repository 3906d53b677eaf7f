"""Two agents side by side, in the same game and with the same luck."""

import shlex
from collections.abc import Sequence

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical

from rlplay.text import printable
from rlplay.training.description import changed_settings, command_for
from rlplay.training.run import Run
from rlplay.training.snapshot import Snapshot
from rlplay.tui.curve_pages import SIDES, curves_for
from rlplay.tui.deck import Deck, Page
from rlplay.tui.form import spelled
from rlplay.tui.inner_pages import TruthPage, Update
from rlplay.tui.lab import Lab
from rlplay.tui.transport import Transport
from rlplay.tui.watch import pages_for


class VersusScreen(Lab):
    HELP = """Two agents take the same number of steps. In each episode, both are dealt the same
    luck, so any difference comes from how they learn. Tuning and asking why act on the side that
    has the focus. Leaving saves both."""
    DEFAULT_CSS = """
    VersusScreen {
        #sides { height: 1fr; }
        .board { height: 2fr; }
        #bottom { height: 26%; }
        &.short #sides Deck { height: 4; }
        &.short #bottom { height: 6; }
    }
    """

    def __init__(
        self, runs: Sequence[Run], speed: float | None = None, paused: bool = False
    ) -> None:
        super().__init__(runs, speed, paused)
        self.names = _told_apart(runs)
        self._decks = [Deck(side=side) for side in range(len(runs))]
        self._second_curve = Deck()
        self._curve_pages: list[Page] = []

    def compose_body(self) -> ComposeResult:
        sides = (Vertical(*pair) for pair in zip(self.boards, self._decks, strict=True))
        yield Horizontal(*sides, id="sides")
        yield Horizontal(self.curves, self._second_curve, id="bottom")
        yield Transport()

    def draw(self) -> None:
        super().draw()
        if self.snapshots:
            title = f"{self.snapshots[0].game.name} · side by side"
            self.set_heading(title, f"{SIDES[self.side]}:  " + self.dials())

    def on_descendant_focus(self) -> None:
        self.draw()

    def restarted(self, runs: list[Run]) -> "VersusScreen":
        return VersusScreen(runs, self.speed, self.paused)

    def commands(self) -> str:
        first, second = self.runs
        words = ["--versus", second.learner.name]
        for name, value in changed_settings(second).items():
            words += ["--versus-set", f"{name}={value}"]
        command, mark, remark = command_for(first, "watch").partition("  # ")
        return (
            f"To watch them from the start:\n{command} {shlex.join(words)}{mark}{remark}\n\n"
            f"To train these very agents again:\n{command_for(first)}\n{command_for(second)}"
        )

    def lay_out(self, snapshots: Sequence[Snapshot]) -> None:
        for deck, snapshot in zip(self._decks, snapshots, strict=True):
            pages = sorted(pages_for(snapshot), key=lambda page: not isinstance(page, TruthPage))
            deck.deal([*pages, Update()])
        self._curve_pages = max(map(curves_for, snapshots), key=len)
        self.on_resize()

    def on_resize(self) -> None:
        room = 1 + (self.size.width >= 116)
        self.curves.deal(self._curve_pages[::room])
        self._second_curve.deal(self._curve_pages[1::room] if room > 1 else [])


def _told_apart(runs: Sequence[Run]) -> tuple[str, ...]:
    """Each agent's name, with the settings that were changed for it alone."""
    changes = [changed_settings(run).items() for run in runs]
    return tuple(
        printable(
            " ".join(
                [run.learner.name]
                + [f"{k}={spelled(v)}" for k, v in mine if not all((k, v) in c for c in changes)]
            )
        )
        for run, mine in zip(runs, changes, strict=True)
    )
