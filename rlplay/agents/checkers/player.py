"""A checkers agent at the board: it thinks to a depth or against the clock."""

import random
import time
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from rlplay.agents.checkers.frames import WIN
from rlplay.agents.checkers.judge import DECIDED, Judge, shared
from rlplay.agents.checkers.ordering import route
from rlplay.agents.checkers.search import MAX_DEPTH, Search, new_search, proceed
from rlplay.errors import RlplayError
from rlplay.kernels import InPython, Kernel
from rlplay.rules.checkers.board import fingerprint
from rlplay.rules.checkers.endings import solved_endings
from rlplay.rules.checkers.game import CheckersGame
from rlplay.rules.checkers.history import History
from rlplay.rules.checkers.position import Move, Position

_NODES_BETWEEN_LOOKS = 1500  # at the clock: about a fifth of a millisecond
_MAX_MS = 3_600_000


@dataclass(frozen=True)
class Budget:
    """How much to think: `ms` milliseconds if given, or else `depth` plies, with captures played
    out. Depth 0 is a move at random."""

    depth: int = 1
    ms: float | None = None

    def __post_init__(self) -> None:
        if not 0 <= self.depth <= MAX_DEPTH:
            raise RlplayError(f"The depth must be from 0 to {MAX_DEPTH}, not {self.depth}.")
        if self.ms is not None and not 0 < self.ms <= _MAX_MS:
            raise RlplayError(f"The time must be over 0 and at most {_MAX_MS:,} ms, not {self.ms}.")


@dataclass(frozen=True)
class Thought:
    move: Move
    value: float  # for the side to move, from −1 to +1
    plies_to_end: int | None  # if a win or a loss is proved
    depth: int
    nodes: int


@Kernel
def _search(search: Search, history: History, depth: int, shuffle: int, nodes: int) -> bool:
    """Begin a search to `depth`, or with a negative depth go on with the last one."""
    if depth >= 0:
        search.aim(history.board(), search.recall(history, shuffle), depth)
    return proceed(search, nodes)


class Player:
    """Use it on one thread at a time. Searching releases the GIL."""

    def __init__(self, judge: Judge, seed: int | None = None) -> None:
        self.judge = shared(judge)
        self._search = new_search(self.judge, memo_bits=19)
        self._stride = 4 if isinstance(judge, InPython) else _NODES_BETWEEN_LOOKS
        self._random = random.Random(seed)

    def warm_up(self) -> None:
        """Compile and solve the small endings now, so that neither is on the first move's clock."""
        self.think(CheckersGame(), Budget(ms=0.01))

    def think(
        self, game: CheckersGame, budget: Budget | None = None, stop: Callable[[], bool] = bool
    ) -> Thought:
        """The best move found within `budget`, or by the time that `stop()` turns true."""
        budget = budget or Budget()
        started, now = time.perf_counter(), self._search.now
        if game.history.now.move_count == 0:
            raise RlplayError("There is no move to play.")
        if budget.ms is None and budget.depth == 0:
            return Thought(self._random.choice(game.position.moves()), 0.0, None, 0, 0)
        depth = self._deepen(game, budget, started, stop, first_depth=1)
        score = float(now.best_score)
        move = Move.from_code(now.best_move, game.turn_at(game.plies))
        plies_to_end = round(WIN - abs(score)) if abs(score) > DECIDED else None
        return Thought(move, self.judge.as_value(score), plies_to_end, depth, int(now.nodes))

    def move_values(
        self, game: CheckersGame, depth: int = 1, stop: Callable[[], bool] = bool
    ) -> dict[Move, float]:
        """Each legal move's value to its mover at `depth`, best first. At depth 1 these are Q."""
        scores, trial = {}, CheckersGame(game.start, game.moves)
        for move in game.position.moves():
            trial.push(move)
            if trial.outcome and trial.outcome.winner is None:
                scores[move] = 0.0
            else:
                self._deepen(trial, Budget(depth - 1), 0.0, stop, first_depth=0)
                scores[move] = -float(self._search.now.best_score)
            trial.pop()
        ranked = sorted(scores, key=scores.__getitem__, reverse=True)
        return {move: self.judge.as_value(scores[move]) for move in ranked}

    def expected_line(self, position: Position, first: Move, most: int = 8) -> list[Move]:
        """`first`, then the replies that the last search thought best."""
        line, memos = [first], self._search.memos
        while len(line) < most:
            position = position.play(line[-1])
            with np.errstate(over="ignore"):
                key = fingerprint(position.board) ^ self._search.now.era
            memo, moves = memos[int(key) % len(memos)], position.moves()
            if len(moves) > 1:
                moves = [m for m in moves if memo.key == key and route(m.code) == memo.route]
            if not moves:
                break
            line.append(moves[0])
        return line

    def _deepen(
        self,
        game: CheckersGame,
        budget: Budget,
        started: float,
        stop: Callable[[], bool],
        first_depth: int,
    ) -> int:
        """Search ever deeper, leaving the answer in the cursor. Returns the depth completed."""
        timed = budget.ms is not None
        if timed and not len(self._search.endings):
            self._search = self._search._replace(endings=solved_endings())
        search, history, now = self._search, game.history, self._search.now
        if timed != now.selective:  # an exact search cannot trust what a selective one remembered
            now.selective, now.era = timed, np.uint64(self._random.getrandbits(64))
        deadline = started + (budget.ms or float("inf")) / 1000
        last_depth = budget.depth if not timed else MAX_DEPTH if history.now.move_count > 1 else 2
        shuffle, now.nodes, now.best_move = self._random.getrandbits(40), 0, 0
        for depth in range(first_depth, last_depth + 1):
            done = _search(search, history, depth, shuffle, self._stride)
            while not done:
                if depth > first_depth and (time.perf_counter() >= deadline or stop()):
                    return depth - 1
                done = _search(search, history, -1, shuffle, self._stride)
            now.best_score = search.frames[0].best
            if timed and (WIN - abs(now.best_score) <= depth or time.perf_counter() >= deadline):
                return depth
        return last_depth
