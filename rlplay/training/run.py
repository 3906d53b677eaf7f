"""One agent learning one game."""

import math
import operator
import secrets
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from rlplay.agents.checkers.crew import Crew
from rlplay.agents.checkers.judge import PATTERNS
from rlplay.agents.checkers.worth import Worths, square_worths
from rlplay.agents.learner import MAX_MEMORY_BYTES, Learner, Loans
from rlplay.agents.loop import new_progress
from rlplay.agents.registry import settle
from rlplay.agents.settings import Setting, Settings, SomeOf, overlay
from rlplay.errors import RlplayError
from rlplay.kernels import InPython, state
from rlplay.rules.environment import NO_ACTION
from rlplay.rules.games import Checkers, Game, World
from rlplay.rules.mdp import Walk
from rlplay.training.curve import Curve, curve_of
from rlplay.training.regret import Ledger
from rlplay.training.strength import Ladder
from rlplay.training.tables import Tables
from rlplay.training.truth import Measures, Truth

FOREVER = 2**61
MAX_SEED = 2**63 - 1
MAX_CORES = 256
SLICE_SECONDS = 0.02
_MEMORY = "memory."


class DivergedError(RlplayError):
    """The values are growing without bound."""


class Edit(NamedTuple):
    """A setting that was changed while the run went on."""

    step: int
    name: str
    value: Any


class WorldEdit(NamedTuple):
    """The world was edited while the run went on."""

    step: int
    replaced: str  # the game file of the world before


class Origin(NamedTuple):
    """The save that a run came from or was last written to, and how far it had come then."""

    path: Path
    revision: str
    steps: int


@dataclass
class Biography:
    """What a run says about itself, besides what it has learned."""

    first_settings: Settings
    edits: list[Edit] = field(default_factory=list)
    seconds: float = 0.0  # spent learning, over its whole life
    author: str = ""
    parent: str = ""  # the save that this one was resumed from under another name
    world_edits: list[WorldEdit] = field(default_factory=list)
    cores: int = 1  # the most that it has learned on at once


class Run:
    """All of its state is plain data, so it goes the same way however it is sliced or saved."""

    def __init__(
        self,
        game: Game,
        agent: type[Learner],
        settings: Mapping[str, Any] | None = None,
        seed: int | None = None,
        loans: Loans | None = None,
    ) -> None:
        self.game = game
        self.seed = secrets.randbelow(1_000_000) if seed is None else operator.index(seed)
        if not 0 <= self.seed <= MAX_SEED:
            raise RlplayError(f"The seed must be from 0 to {MAX_SEED}, not {seed}.")
        self.loans = loans or {}
        self.learner = agent(game, settle(agent, game, settings or {}), self.seed, self.loans)
        self.progress = new_progress()
        self.biography = Biography(dict(self.settings))
        self.ladder: Ladder | None = None
        # Over a user's code, the ladder's searches would take far longer than the learning.
        if isinstance(game, Checkers) and not isinstance(self.learner.judge(), InPython):
            self.ladder = Ladder(game)
        self.origin: Origin | None = None
        self._slice_steps = 64
        self._crew: Crew | None = None
        self.ledger = Ledger()
        self._truth: Truth | None = None
        self._retune()

    @property
    def settings(self) -> Settings:
        return self.learner.settings

    @property
    def declared(self) -> list[Setting]:
        return self.learner.declare(self.game, self.settings)

    @property
    def feature_names(self) -> tuple[str, ...]:
        """In the order of their weights, those that are switched off included."""
        return next((each.options for each in self.declared if isinstance(each, SomeOf)), ())

    @property
    def steps(self) -> int:
        return int(self.progress.clock.steps)

    @property
    def episodes(self) -> int:
        return int(self.progress.clock.episodes)

    @property
    def diverged(self) -> bool:
        return bool(self.progress.clock.diverged)

    @property
    def curve(self) -> Curve:
        return curve_of(self.progress)

    @property
    def tables(self) -> Tables:
        """The values, Q-table and greedy policy as they are now."""
        if not isinstance(self.game, World):
            raise RlplayError("Checkers has too many positions to list.")
        learner = self.learner
        q, values = learner.q_table().copy(), learner.state_values()
        followed = learner.fixed_policy()
        followed = None if followed is None else followed.copy()
        return Tables(self.game, q, values, followed, knows_q=followed is None or learner.plans)

    @property
    def worths(self) -> Worths | None:
        """For checkers patterns, what a man and a king are worth on each square."""
        if isinstance(self.game, World) or self.learner.judge().kind != PATTERNS:
            return None
        return square_worths(self.learner.judge())

    @property
    def truth(self) -> Truth:
        """The exact answers for the world and γ as they are now."""
        world, gamma, truth = self.game, self.settings["gamma"], self._truth
        if not isinstance(world, World):
            raise RlplayError("Checkers is too large to solve exactly.")
        if truth is None or truth.world is not world or truth.gamma != gamma:
            truth = self._truth = Truth(world, gamma)
        return truth

    @property
    def regret(self) -> float:
        """In a world, the sum over all steps so far of V*(s) − Q*(s, a)."""
        truth, walk = self.truth, self.learner.env
        cost = truth.cost_of(walk.visits) if isinstance(walk, Walk) else 0.0
        return max(0.0, self.ledger.settle() + cost)

    def measure(self) -> Measures:
        """In a world, how far the agent is from the exact answer."""
        return self.truth.measure(self.tables, self.regret)

    def change(self, changes: Mapping[str, Any]) -> None:
        """Change live settings, such as alpha, from the next step on."""
        declared = {setting.name: setting for setting in self.declared}
        settings = overlay(declared.values(), self.settings, changes)
        changed = {name: value for name, value in settings.items() if value != self.settings[name]}
        if fixed := [name for name in changed if not declared[name].live]:
            raise RlplayError(f"{fixed[0]} cannot change once a run has begun.")
        self.biography.edits += [Edit(self.steps, *change) for change in changed.items()]
        with self._keeping_regret() if "gamma" in changed else nullcontext():
            self.learner.settings = settings
        self._retune()

    def change_world(self, world: World) -> None:
        """Go on in an edited world of the same size, with all that has been learned."""
        before, learned = self.game, state.views(self._parts())
        if not isinstance(before, World) or before.legal.shape != world.legal.shape:
            raise RlplayError("A run can move only to a world of the same size.")
        learner = type(self.learner)(world, self.settings, self.seed, self.loans)
        learner.recall(self.learner.memory())
        with self._keeping_regret():
            self.game, self.learner = world, learner
            for name, view in state.views(self._parts()).items():
                if not name.startswith("ledger."):  # which another thread may be settling
                    view[...] = learned[name]
        assert isinstance(learner.env, Walk)
        here = learner.env.now.state
        if world.mdp.action_counts[here] != before.mdp.action_counts[here]:
            self.progress.clock.playing = False  # the ground has gone from under it
        self._retune()
        learner.world_changed()
        edits = self.biography.world_edits
        if not edits or edits[-1].step != self.steps:
            edits.append(WorldEdit(self.steps, before.source))

    def use_cores(self, cores: int) -> None:
        """Learn on this many cores from now on. A seed repeats a run only on one."""
        if not 1 <= cores <= MAX_CORES:
            raise RlplayError(f"The cores must be from 1 to {MAX_CORES}, not {cores}.")
        seeds = np.random.SeedSequence([self.seed, self.steps]).generate_state(cores - 1).tolist()
        self._crew = Crew(self.learner, seeds, self.loans) if seeds else None
        self.biography.cores = max(self.biography.cores, len(seeds) + 1)

    def warm_up(self) -> None:
        """Compile, or load from the cache, all that learning will need."""
        self.learner.advance(self.progress, 0, 0)
        if self.ladder:
            self.ladder.warm_up()

    def advance(self, steps: int = 1, episodes: int = FOREVER) -> None:
        """Take `steps` more steps, or fewer if `episodes` more episodes end first."""
        last_step, last_episode = self.steps + steps, self.episodes + episodes
        while self.steps < last_step and self.episodes < last_episode and not self.diverged:
            due = self.ladder.next_due(self.steps) if self.ladder else FOREVER
            started = time.perf_counter()
            (self._crew or self.learner).advance(self.progress, min(last_step, due), last_episode)
            self.biography.seconds += time.perf_counter() - started
            if self.ladder and self.steps == due:
                self.ladder.measure(self.learner.judge(), self.steps)
        if self.diverged:
            raise DivergedError(
                f"The values diverged at step {self.steps:,}, so the run has stopped. Start again "
                f"with {', or '.join(self._cures())}."
            )

    def _cures(self) -> list[str]:
        """For divergence, in this agent's own settings."""
        cures = [f"a smaller {n}" for n in ("alpha", "lambda", "gamma") if self.settings.get(n)]
        has_other_traces = self.settings.get("traces", "replacing") != "replacing"
        return cures + ["replacing traces"] * has_other_traces or ["other settings"]

    @np.errstate(over="ignore")  # dealing the luck wraps round on purpose
    def begin_episode(self) -> None:
        """If the last episode is over, go to the start of the next, as the next step would."""
        if not self.progress.clock.playing:
            self.progress.begin_episode()
            self.learner.agent.begin(self.learner.env, self.episodes)

    def steer(self, action: int) -> None:
        """In a world, take one step with `action` in place of the agent's own, and learn from it.

        Where there is only one action, as on an exit, any `action` stands for it.
        """
        walk = self.learner.env
        if not isinstance(walk, Walk) or not self.learner.steerable:
            raise RlplayError(f"{self.learner.name} cannot learn from your moves in this game.")
        self.begin_episode()
        count = walk.action_count()
        if count > 1 and not 0 <= action < count:
            raise RlplayError(f"The action must be from 0 to {count - 1}, not {action}.")
        walk.now.steered = action if count > 1 else 0
        try:
            self.advance()
        finally:
            walk.now.steered = NO_ACTION

    def advance_briefly(self, steps: int = FOREVER, episodes: int = FOREVER) -> None:
        """Like `advance`, but return after about 20 ms, and never run past a planner's finish."""
        if self.learner.plans and not self.learner.finished():
            steps = min(steps, 1)
        before, started = self.steps, time.perf_counter()
        self.advance(min(steps, self._slice_steps), episodes)
        if self.steps - before == self._slice_steps:
            scale = SLICE_SECONDS / (time.perf_counter() - started + 1e-9)
            self._slice_steps = max(1, int(self._slice_steps * min(4.0, max(0.5, scale))))

    def train(
        self,
        steps: int | None = None,
        episodes: int | None = None,
        seconds: float | None = None,
        watch: Callable[[float], bool | None] | None = None,
    ) -> float:
        """Learn until the first of the limits given, and return the seconds that it took.

        `watch` hears the share that is done after each slice, and can stop the run with True.
        A planner that has finished does not use up its seconds.
        """
        limits = {"steps": steps, "episodes": episodes, "seconds": seconds}
        if all(limit is None for limit in limits.values()):
            raise RlplayError("Say how long to train: steps, episodes or seconds.")
        for name, limit in limits.items():
            if limit is not None and not 0 <= limit < FOREVER:
                raise RlplayError(f"The {name} must be 0 or more, and finite, not {limit}.")
        self.warm_up()
        goals = [FOREVER if limit is None else limit for limit in limits.values()]
        until_finished = self.learner.plans and steps is None and episodes is None
        begun = self.steps, self.episodes, self.biography.seconds
        while True:
            done = (
                self.steps - begun[0],
                self.episodes - begun[1],
                self.biography.seconds - begun[2],
            )
            share = max(
                so_far / goal if goal else 1.0 for so_far, goal in zip(done, goals, strict=True)
            )
            if until_finished and self.learner.finished():
                share = 1.0
            if (watch and watch(min(share, 1.0))) or share >= 1:
                return done[2]
            self.advance_briefly(math.ceil(goals[0]) - done[0], math.ceil(goals[1]) - done[1])

    def state(self) -> state.Arrays:
        """All that learning changes: live views of the parts, and the learner's memory."""
        self.ledger.settle()
        memory = {_MEMORY + name: array for name, array in self.learner.memory().items()}
        return state.views(self._parts()) | memory

    def restore(self, saved: Mapping[str, Any]) -> None:
        """Take up `saved` state, which may come from a file, and so is checked."""
        memory = {name: array for name, array in saved.items() if name.startswith(_MEMORY)}
        if sum(array.nbytes for array in memory.values()) > MAX_MEMORY_BYTES:
            raise RlplayError(f"its memory is over {MAX_MEMORY_BYTES >> 20} MiB")
        self.ledger.forget_changes()
        state.restore(self._parts(), {k: v for k, v in saved.items() if k not in memory})
        self.learner.recall({k.removeprefix(_MEMORY): np.asarray(v) for k, v in memory.items()})
        playing = bool(self.progress.clock.playing)
        if (playing and not self.learner.env.action_count()) or not self.learner.is_sound(playing):
            raise RlplayError("its episode in hand is impossible")

    def _parts(self) -> dict[str, Any]:
        parts = {"progress": self.progress, "env": self.learner.env, "agent": self.learner.agent}
        return parts | ({"ledger": self.ledger.balance} if isinstance(self.game, World) else {})

    @contextmanager
    def _keeping_regret(self) -> Iterator[None]:
        walk = self.learner.env
        before = self.truth if isinstance(walk, Walk) else None
        yield
        if before and isinstance(walk, Walk):
            self.ledger.note(before, self.truth, walk.visits)

    def _retune(self) -> None:
        self.learner.retune()
        scale = abs(self.game.mdp.reward).max() if isinstance(self.game, World) else 1
        scale = max(1, scale, abs(self.settings.get("initial", 0)), self.settings.get("bonus", 0))
        self.progress.limits.gamma = self.settings["gamma"]
        self.progress.limits.largest_error = 1e9 * scale
