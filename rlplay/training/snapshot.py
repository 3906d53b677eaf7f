"""What can be seen of a run at one moment. Nothing in a snapshot changes afterwards."""

from dataclasses import dataclass
from typing import NamedTuple

from rlplay.agents.checkers.worth import Worths
from rlplay.agents.learner import Eligible, Panel
from rlplay.agents.settings import Settings
from rlplay.kernels.records import Flags, Floats, Ints
from rlplay.rules.checkers.game import Outcome
from rlplay.rules.checkers.position import Move, Position
from rlplay.rules.games import Game
from rlplay.training.curve import Curve
from rlplay.training.strength import Measurement
from rlplay.training.tables import Tables
from rlplay.training.truth import Measures


class Learned(NamedTuple):
    """What an agent makes of a world. Arrays are by state."""

    steps: int  # when this was so; in a large world it can lag behind the run
    tables: Tables
    policy: Flags  # the greedy actions, or those of the fixed policy
    largest: float  # the size of the largest value or exit
    tries: Ints | None  # [states, max_actions]; a grid, which may be huge, does without
    visits: Floats
    unknown: Flags | None


class Exact(NamedTuple):
    """The truth, and how the agent compares."""

    steps: int
    answer: Tables  # the optimum, or the values of a passive agent's policy
    measures: Measures


class Audit(NamedTuple):
    steps: int
    error: float
    greedy_value: float
    regret: float


class Bout(NamedTuple):
    """The game of checkers in hand."""

    position: Position
    last_move: Move | None
    outcome: Outcome | None
    values: dict[Move, float | None]  # of the legal moves, best first; None if not known


class Workings(NamedTuple):
    update: list[str]
    eligible: list[Eligible]
    rates: dict[str, float]


@dataclass(frozen=True, eq=False)
class Snapshot:
    game: Game
    agent: str
    settings: Settings
    steps: int
    episodes: int
    first: int  # the steps that can be gone back and forward to
    last: int
    diverged: bool
    finished: bool
    traced: bool  # whether the agent has a trace at all
    status: str
    workings: Workings
    panels: list[Panel]
    curve: Curve

    state: int | None = None  # where the agent is in a world; a planner is nowhere
    learned: Learned | None = None
    wants_truth: bool = False
    exact: Exact | None = None
    audits: tuple[Audit, ...] = ()

    bout: Bout | None = None
    worths: Worths | None = None
    strength: tuple[Measurement, ...] | None = None  # None if it is not measured
