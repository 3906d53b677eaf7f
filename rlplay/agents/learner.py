"""An agent as the rest of rlplay sees it: its settings, its compiled parts, and its inner state."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np

from rlplay.agents.checkers.judge import Judge
from rlplay.agents.loop import Agent, Progress, advance
from rlplay.agents.settings import Setting, Settings
from rlplay.errors import RlplayError
from rlplay.kernels.records import Flags, Floats
from rlplay.kernels.state import Arrays
from rlplay.rules.environment import Choice, Environment
from rlplay.rules.games import Game, World

Loans = Mapping[str, Arrays]  # what was borrowed from other saves, by the setting that names each
MAX_MEMORY_BYTES = 2**28


class Row(NamedTuple):
    cells: tuple[str, ...]
    bar: float | None = None  # −1 to 1
    muted: bool = False
    feature: str = ""  # the feature that selecting this row switches on or off


@dataclass(frozen=True)
class Panel:
    """A small table of something inside an agent. The app and `rlplay show` draw any of them."""

    title: str
    help: str
    headers: tuple[str, ...]
    rows: tuple[Row, ...]


class Eligible(NamedTuple):
    name: str
    eligibility: float
    choice: Choice


class Learner(ABC):
    """One agent on one game. All that it learns must be in `env`, `agent` or `memory`."""

    name: ClassVar[str]
    about: ClassVar[str]
    watching_speed: ClassVar[int] = 10  # steps a second at which there is something to see
    steerable: ClassVar[bool] = True  # whether it can learn from actions that it did not choose
    learns_from_records: ClassVar[bool] = True  # whether it has any use with every action given
    plans: ClassVar[bool] = False  # whether a step is a sweep of a known world, and not a move
    improves_policy: ClassVar[bool] = False  # whether its `fixed_policy` is on the way to the best
    env: Environment
    agent: Agent

    def __init__(self, game: Game, settings: Settings, seed: int, loans: Loans) -> None:
        self.game = game
        self.settings = settings

    @classmethod
    @abstractmethod
    def declare(cls, game: Game, chosen: Settings) -> list[Setting]:
        """The settings, with the defaults that suit `game` and what the user has `chosen`."""

    @classmethod
    def objection(cls, game: Game) -> str | None:
        """Why this agent does not suit `game`, if it does not."""
        return None

    @abstractmethod
    def retune(self) -> None:
        """Pass the live settings to the compiled parts."""

    def world_changed(self) -> None:
        """Hear that the world has been edited, though not how."""
        return

    def is_sound(self, playing: bool) -> bool:
        """Whether state read from a save hangs together, beyond what each part checks itself."""
        return True

    def memory(self) -> Arrays:
        """What it has learned that has no fixed size, and so cannot be inside its parts."""
        return {}

    def recall(self, saved: Arrays) -> None:
        """Take up what `memory` gave, which may come from a file."""
        if saved:
            raise RlplayError("its state does not fit its agent")

    def advance(self, progress: Progress, steps: int, episodes: int) -> None:
        advance(self.env, self.agent, progress, steps, episodes)

    def finished(self) -> bool:
        """Whether more steps have nothing to show, as when a planner's values have settled."""
        return False

    @abstractmethod
    def q_table(self) -> Floats:
        """In a world, Q as [states, max_actions]. Entries that are not legal mean nothing."""

    def state_values(self) -> Floats:
        """In a world, the value of each state; 0 where there is no action."""
        assert isinstance(self.game, World)
        best = self.q_table().max(axis=1, where=self.game.legal, initial=-np.inf)
        return np.where(self.game.mdp.action_counts > 0, best, 0.0)

    def fixed_policy(self) -> Floats | None:
        """For a passive agent, the chance of each action, as [states, max_actions]."""
        return None

    def judge(self) -> Judge:
        """In checkers, what values a board. It shares the live weights."""
        raise RlplayError(f"This {self.name} agent learned {self.game.name}, not checkers.")

    def feature_weights(self) -> dict[str, float]:
        """The weight of each named feature that is on; none if it has no named features."""
        return {}

    def rates_now(self) -> dict[str, float]:
        """The present value of each setting that decays."""
        return {}

    def explain(self, most: int = 8) -> list[str]:
        """The last update with every term that it used, for up to `most` entries."""
        return []

    def eligible(self, most: int = 64) -> list[Eligible]:
        """The strongest entries of the trace."""
        return []

    def panels(self, state: int | None = None) -> list[Panel]:
        """What else there is to see, about the selected `state` if there is one."""
        return []

    def status(self) -> str:
        """A few words on what it is doing now."""
        return ""

    def unknown_states(self) -> Flags | None:
        """For an agent that tells known states from unknown ones, the unknown ones."""
        return None
