"""What the panes of a live run draw, and what they ask of the screen."""

from dataclasses import dataclass
from typing import NamedTuple

from textual.message import Message

from rlplay.rules.checkers.position import Move
from rlplay.rules.games import World
from rlplay.training.snapshot import Learned, Snapshot

WORLD_OVERLAYS = ("values", "visits", "truth", "error")
PATTERN_OVERLAYS = ("values", "men", "kings")


class Scene(NamedTuple):
    snapshot: Snapshot
    everyone: tuple[Snapshot, ...]  # the runs that are being watched together
    names: tuple[str, ...]  # of each of those
    selected: int | Move | None = None
    overlay: str = "values"
    racing: bool = False  # too fast to follow by eye

    @property
    def world(self) -> World:
        assert isinstance(self.snapshot.game, World)
        return self.snapshot.game

    @property
    def learned(self) -> Learned:
        assert self.snapshot.learned
        return self.snapshot.learned

    @property
    def cursor(self) -> int | None:
        return self.selected if isinstance(self.selected, int) else None

    @property
    def subject(self) -> int:
        """The state to talk about: the selected one, or else the agent's, or else the start."""
        state, mdp = self.snapshot.state, self.world.mdp
        if self.cursor is not None:
            return self.cursor
        if state is not None and mdp.action_counts[state]:
            return state
        return int(mdp.start_states[0])


class Sight:
    """A widget that a LiveScreen shows each scene of its `side`-th run to."""

    side = 0

    def present(self, scene: Scene) -> None:
        raise NotImplementedError


@dataclass
class Selected(Message):
    what: int | Move


@dataclass
class Switched(Message):
    """Switch a feature on or off."""

    feature: str


class Asked(Message):
    """Why is the selected thing worth what it is?"""
