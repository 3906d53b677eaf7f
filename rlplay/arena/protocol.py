"""The engine line protocol: a position and a limit in, a move out. docs/own-agent.md defines it."""

import gc
import re
import sys
import time
import zlib
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from typing import TextIO

from rlplay.agents.checkers.player import Budget, Player
from rlplay.errors import RlplayError
from rlplay.kernels.records import columns
from rlplay.rules.checkers.game import CheckersGame
from rlplay.rules.checkers.history import DRAWN_AFTER_PLIES
from rlplay.rules.checkers.pieces import Colour
from rlplay.rules.checkers.position import Position
from rlplay.text import printable

NO_MOVE = "none"
_MAX_REQUEST_BYTES = 2**16
_LIMIT = re.compile(r"d([0-9]{1,9})|([0-9]{1,9}(?:\.[0-9]*)?)")
_REPLY_MS = 0.3  # kept back from the clock, to stop the search and write the move

_position = lru_cache(512)(Position.from_fen)


@lru_cache(512)
def _fen(position: Position) -> str:
    return position.fen


def format_request(game: CheckersGame, budget: Budget) -> str:
    idle = int(game.history.plies[game.plies].idle)
    *earlier, now = (_fen(game.position_at(game.plies - back)) for back in range(idle, -1, -1))
    limit = f"d{budget.depth}" if budget.ms is None else str(max(1, round(budget.ms)))
    return " ".join([now, limit, *earlier])


def parse_request(line: str, game: CheckersGame) -> Budget:
    """Set `game` to the position in `line`, with the earlier ones behind it."""
    words = line.split()
    if len(words) < 2 or not (limit := _LIMIT.fullmatch(words[1].lower())):
        raise RlplayError("Send a FEN, a space, and milliseconds or d and a depth: 100 or d6.")
    budget = Budget(int(limit[1])) if limit[1] else Budget(ms=max(float(limit[2]), _REPLY_MS))
    *earlier, now = map(_position, [*words[2:][-DRAWN_AFTER_PLIES:], words[0]])
    if any(one.turn is then.turn for one, then in zip(earlier, [*earlier, now][1:], strict=True)):
        raise RlplayError("The earlier positions must take turns, oldest first.")
    history = game.history
    history.set_up(now.board, (earlier or [now])[0].turn is Colour.WHITE)
    if earlier:
        plies = columns(history.plies)[: len(earlier)]
        plies["own"], plies["other"], plies["kings"] = zip(*(p.board for p in earlier), strict=True)
        history.now.ply = len(earlier) - 1
        history.append(now.board, 0, len(earlier))
    return budget


class Engine:
    """Answers requests for one agent. `new_player(seed)` gives it with an empty memory."""

    def __init__(self, new_player: Callable[[int], Player], with_values: bool = False) -> None:
        self._new_player, self._with_values = new_player, with_values
        self._game = CheckersGame()
        self._player = new_player(0)
        self._player.warm_up()

    def answer(self, line: str) -> str:
        started = time.perf_counter()
        budget = parse_request(line, self._game)
        if not self._game.history.now.move_count:
            return NO_MOVE
        if budget.ms is None:  # the same request then always gets the same reply
            thought = self._new_player(zlib.crc32(line.strip().encode())).think(self._game, budget)
        else:
            left = budget.ms - _REPLY_MS - 1000 * (time.perf_counter() - started)
            thought = self._player.think(self._game, replace(budget, ms=max(left, 0.01)))
        return f"{thought.move} {thought.value:.4f}" if self._with_values else str(thought.move)


def serve(answer: Callable[[str], str], replies: TextIO, forgiving: bool = True) -> None:
    """Answer each line of standard input. If `forgiving`, a bad one gets `none` and a message."""
    gc.freeze()  # a full collection takes longer than many a move
    while line := sys.stdin.buffer.readline(_MAX_REQUEST_BYTES):
        if not line.strip():
            continue
        try:
            if len(line) == _MAX_REQUEST_BYTES:
                while line and not line.endswith(b"\n"):
                    line = sys.stdin.buffer.readline(_MAX_REQUEST_BYTES)
                raise RlplayError(f"A request must be under {_MAX_REQUEST_BYTES >> 10} KiB.")
            reply = answer(line.decode("utf-8-sig", errors="replace"))
        except RlplayError as error:
            if not forgiving:
                raise
            print("rlplay:", printable(str(error)), file=sys.stderr, flush=True)
            reply = NO_MOVE
        print(reply, file=replies, flush=True)
