"""The programs that one referee has running, held to the line protocol and the clock."""

import math
from collections import Counter
from collections.abc import Container
from contextlib import suppress
from typing import NamedTuple

from rlplay.agents.checkers.player import Budget
from rlplay.arena.plan import PATIENCE_MS, Plan
from rlplay.arena.programs import START_UP_SECONDS, ForfeitError, Program, SilenceError, start
from rlplay.arena.protocol import format_request
from rlplay.errors import RlplayError
from rlplay.rules.checkers.game import CheckersGame
from rlplay.rules.checkers.position import Move

_SILENT_STARTS = 2  # after this many, nobody waits for that program again


class Reply(NamedTuple):
    move: Move
    value: float | None


def ask_for_move(program: Program, game: CheckersGame, budget: Budget, seconds: float) -> Reply:
    reply = program.ask(format_request(game, budget), seconds)
    words, value = reply.split(), None
    with suppress(ValueError, IndexError):
        value = max(-1.0, min(float(words[1]), 1.0)) if math.isfinite(float(words[1])) else None
    try:
        return Reply(game.position.parse_move(words[0] if words else ""), value)
    except RlplayError as error:
        raise ForfeitError(f"moved illegally: {reply[:60]!r} in {game.position.fen}") from error


class Seats:
    def __init__(self, plan: Plan) -> None:
        self._plan, self._budget = plan, plan.terms.budget
        self._seconds = ((plan.terms.ms or PATIENCE_MS) + plan.terms.grace_ms) / 1000
        self._programs: dict[int, Program] = {}
        self._silent_starts: Counter[int] = Counter()

    def seat(self, number: int) -> None:
        """Start the program if it is not running, and let it warm up on a move off the clock."""
        if number in self._programs:
            return
        if self._silent_starts[number] >= _SILENT_STARTS:
            raise SilenceError(f"did not start within {START_UP_SECONDS:g} s in earlier games")
        self._programs[number] = start(self._plan.entrants[number])
        try:
            self.ask(number, CheckersGame(), max(START_UP_SECONDS, self._seconds))
        except SilenceError:
            self._silent_starts[number] += 1
            raise

    def ask(self, number: int, game: CheckersGame, seconds: float | None = None) -> Reply:
        try:
            return ask_for_move(
                self._programs[number], game, self._budget, seconds or self._seconds
            )
        except ForfeitError:
            self._programs.pop(number).close()
            raise

    def clear(self, but: Container[int] = ()) -> None:
        """End the programs that are not playing, so that they take no time from those that are."""
        for number in [number for number in self._programs if number not in but]:
            self._programs.pop(number).close()
