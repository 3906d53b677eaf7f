"""Takes snapshots of a run, spending no more than a set share of the time on them."""

import time
from collections.abc import Callable, Hashable
from contextlib import suppress
from typing import Any, TypeVar

import numpy as np

from rlplay.agents.checkers.player import Player
from rlplay.agents.checkers.worth import Worths
from rlplay.agents.learner import Learner, Panel
from rlplay.errors import RlplayError
from rlplay.kernels import InPython
from rlplay.rules.checkers.game import CheckersGame
from rlplay.rules.checkers.history import History
from rlplay.rules.checkers.position import Move, Position
from rlplay.rules.games import Checkers, World
from rlplay.rules.mdp import Walk
from rlplay.training.auditor import Auditor
from rlplay.training.snapshot import Bout, Learned, Snapshot, Workings
from rlplay.training.starts import sample_start
from rlplay.training.timeline import Timeline

T = TypeVar("T")
SOLVED_UNASKED = 20_000  # states; the truth of a larger world takes long enough to notice
_HURRIED = 0.05  # a share of the time; with less, nobody is reading each line


class Observer:
    """Use it on the thread that advances the run. Other threads may set its public fields."""

    def __init__(self, timeline: Timeline, announce: Callable[[], None] = lambda: None) -> None:
        """`announce` is called, on any thread, when a new snapshot would show more."""
        self.timeline = timeline
        self.selected: int | None = None  # the state that panels describe, if not the agent's
        game = timeline.run.game
        self.wants_truth = isinstance(game, World) and len(game.legal) <= SOLVED_UNASKED
        self.wants_worths = False
        self._ready = False
        self._player: Player | None = None
        self._auditor = Auditor(announce)
        self._kept: dict[str, tuple[tuple[int, int, Hashable], float, float, Any]] = {}
        self._share = 1.0

    def warm_up(self) -> None:
        """Until this is done, snapshots lack the truth, and on checkers the values and panels.

        It can run on any thread, while the run learns.
        """
        run = self.timeline.run
        if isinstance(run.game, Checkers):
            with suppress(RlplayError):  # an agent need not be able to value a board
                player = Player(run.learner.judge())
                if not isinstance(player.judge, InPython):
                    player.move_values(CheckersGame())
                    run.worths  # noqa: B018
                self._player = player
        self._ready = True

    @np.errstate(all="ignore")  # diverging values are shown as they are
    def snapshot(self, share: float = 1.0) -> Snapshot:
        """Each costly part is reused until it would take no more than `share` of the time."""
        timeline, run, self._share = self.timeline, self.timeline.run, share
        learner, env = run.learner, run.learner.env
        state = int(env.now.state) if isinstance(env, Walk) and not learner.plans else None
        seen: dict[str, Any] = {}
        if isinstance(run.game, World):
            learned = seen["learned"] = self._sparingly(self._learned, weight=3)
            if self._ready and self.wants_truth and not run.diverged:
                if learned.steps == run.steps:
                    self._auditor.consider(timeline, learned.tables, share < 1)
                seen["exact"] = self._auditor.exact
            seen["wants_truth"] = self.wants_truth
            seen["audits"] = self._auditor.audits
        else:
            seen["bout"] = self._sparingly(self._bout, self._ready)
            if self._ready and self.wants_worths:
                seen["worths"] = self._sparingly(self._worths)
            seen["strength"] = tuple(run.ladder.measurements) if run.ladder else None
        return Snapshot(
            run.game,
            learner.name,
            run.settings,
            run.steps,
            run.episodes,
            timeline.first,
            timeline.last,
            run.diverged,
            learner.finished(),
            type(learner).eligible is not Learner.eligible,
            learner.status(),
            self._sparingly(self._workings, share < _HURRIED),
            self._sparingly(self._panels, (self.selected, self._ready)),
            run.curve,
            state,
            **seen,
        )

    def _sparingly(self, work: Callable[[], T], detail: Hashable = None, weight: int = 1) -> T:
        run, started = self.timeline.run, time.perf_counter()
        moment = run.steps, self.timeline.changes, detail
        kept = self._kept.get(work.__name__)
        if kept:
            when, ended, cost, result = kept
            too_soon = started - ended < cost * (1 / self._share - 1) / weight
            if when == moment or (too_soon and when[1:] == moment[1:]):
                return result  # type: ignore[no-any-return]
        used = time.thread_time()
        result = work()
        ended = time.perf_counter()
        # The wall clock counts waiting for other threads, and on Windows the other is coarse.
        cost = min(ended - started, time.thread_time() - used)
        self._kept[work.__name__] = moment, ended, cost, result
        return result

    def _panels(self) -> list[Panel]:
        learner = self.timeline.run.learner
        waiting = isinstance(learner.game, Checkers) and not self._ready
        return [] if waiting else learner.panels(self.selected)

    def _workings(self) -> Workings:
        learner, most = self.timeline.run.learner, 8 if self._share < _HURRIED else 64
        return Workings(learner.explain(most), learner.eligible(2 * most), learner.rates_now())

    def _learned(self) -> Learned:
        run = self.timeline.run
        tables, env, unknown = run.tables, run.learner.env, run.learner.unknown_states()
        sizes, grid = np.abs(tables.values), tables.world.grid
        largest = sizes.max(where=np.isfinite(sizes), initial=0)
        tries = env.visits if isinstance(env, Walk) else np.zeros(tables.q.shape, np.int64)
        return Learned(
            run.steps,
            tables,
            tables.greedy,
            float(max(largest, np.abs(grid.payoffs).max() if grid else 0)),
            None if grid else tries.copy(),
            np.einsum("sa->s", tries).astype(float),
            None if unknown is None else unknown.copy(),
        )

    def _worths(self) -> Worths | None:
        return self.timeline.run.worths

    def _bout(self) -> Bout:
        run = self.timeline.run
        history = getattr(run.learner.env, "history", None)
        assert isinstance(history, History)
        assert isinstance(run.game, Checkers)
        game = CheckersGame(history=history) if run.steps else sample_start(run.game)
        last_move = game.move_at(game.plies - 1) if game.plies else None
        values = {} if game.outcome else self.move_values(game.position)
        return Bout(game.position, last_move, game.outcome, values)

    def move_values(self, position: Position) -> dict[Move, float | None]:
        if self._player is None:
            return dict.fromkeys(position.moves())
        return dict(self._player.move_values(CheckersGame(position)))
