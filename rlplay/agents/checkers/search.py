"""Looking ahead: alpha-beta negamax over a Judge, with captures always played out.

The search keeps its own stack, one Frame a ply, so it can stop after any node and go on later. That
is how a caller holds it to a time limit. To a set depth it is exact. When `selective`, it spends
less on moves that look poor and on lines that look settled, and so sees further.
"""

from typing import NamedTuple

import numpy as np

from rlplay.agents.checkers.frames import SLIVER, WIN, Cursor, Frame, Glance, Memo, only_asks
from rlplay.agents.checkers.judge import DECIDED, Judge
from rlplay.agents.checkers.ordering import note_refutation, rank_moves, route, take_next_move
from rlplay.agents.checkers.shortcuts import is_free, judged, shorten, solved
from rlplay.kernels import compiled, compiled_once, part
from rlplay.kernels.bits import count_bits
from rlplay.kernels.records import Ints, Records
from rlplay.rules.checkers.board import (
    CAPTURED,
    MAX_MOVES,
    Board,
    fingerprint,
    is_quiet,
    is_reversible,
    legal_moves,
    play,
)
from rlplay.rules.checkers.endings import MOST_PIECES, Entries
from rlplay.rules.checkers.history import DRAWN_AFTER_PLIES, History

MAX_DEPTH = 64
ALL_NODES = 2**62
_MAX_PLIES = 128
_EXACT, _AT_LEAST, _AT_MOST = range(3)
_REDUCED, _SCOUTING, _FULL = range(3)


@part(derived=("frames", "moves", "ranks", "memos", "glances", "merit", "trail", "endings", "now"))
class Search(NamedTuple):
    judge: Judge
    frames: Records[Frame]
    moves: Ints  # [ply, move]
    ranks: Ints  # [ply, move]: the highest is tried first
    memos: Records[Memo]  # empty for a search that must not remember
    glances: Records[Glance]  # few enough to stay in the processor's cache
    merit: Ints  # by side and route: how often that move has refuted a line, less its failures
    trail: np.ndarray  # the keys of the game's last positions, then of the line in hand
    endings: Entries  # the solved endings, which only a selective search consults
    now: Cursor

    def new_game(self) -> None:
        self.now.era += np.uint64(0x9E3779B97F4A7C15)
        for index in range(len(self.merit)):
            self.merit[index] = 0
        for ply in range(_MAX_PLIES):
            self.frames[ply].killer = 0

    def aim(self, board: Board, idle: int, depth: int) -> None:
        """Make ready to search `board`; `proceed` does the work."""
        self.now.ply = 0
        _set_frame(self.frames[0], board, idle, depth, -WIN, WIN)

    def recall(self, history: History, shuffle: int) -> int:
        """Take up a game, with the positions that could recur. Returns their number."""
        idle = history.plies[history.now.ply].idle
        for back in range(1, idle + 1):
            key = fingerprint(history.board_at(history.now.ply - back))
            self.trail[DRAWN_AFTER_PLIES - back] = key ^ self.now.era
        self.now.shuffle = np.uint64(shuffle)
        return idle

    def best_move(self, history: History, depth: int, shuffle: int) -> int:
        """The best move, looking `depth` plies ahead. Depth 0 is a move at random."""
        if depth == 0 or history.now.move_count == 1:
            return int(history.moves[shuffle % history.now.move_count])
        return self.deepen(history, depth, shuffle)

    def deepen(self, history: History, depth: int, shuffle: int) -> int:
        """Search even a forced move, and return the best, with its score in frame 0."""
        idle, self.now.best_move = self.recall(history, shuffle), 0
        # Shallow searches cost little, and tell the deeper ones what to try first.
        for deepening in range(2 - depth % 2, depth + 1, 2):
            self.aim(history.board(), idle, deepening)
            proceed(self, ALL_NODES)
        return self.now.best_move


def new_search(judge: Judge, memo_bits: int = 0) -> Search:
    return Search(
        judge,
        Frame.array(_MAX_PLIES),
        np.zeros((_MAX_PLIES, MAX_MOVES), np.int64),
        np.zeros((_MAX_PLIES, MAX_MOVES), np.int64),
        Memo.array(1 << memo_bits if memo_bits else 0),
        Glance.array(2**14 if memo_bits else 0),
        np.zeros(2 * 35 * 4, np.int64),
        np.zeros(DRAWN_AFTER_PLIES + _MAX_PLIES, np.uint64),
        np.zeros(0, np.uint8),
        Cursor.new(),
    )


@compiled_once
def proceed(search: Search, nodes: int) -> bool:
    """Search up to `nodes` more positions. True when done, with the score in frame 0."""
    ply = search.now.ply
    for _ in range(nodes):
        search.now.nodes += 1
        settled = _arrive(search, ply)
        while settled:
            if ply == 0:
                return True
            ply -= 1
            settled = _absorb(search, ply, -search.frames[ply + 1].best)
        _descend(search, ply)
        ply += 1
    search.now.ply = ply
    return False


@compiled
def _set_frame(
    frame: Frame, board: Board, idle: int, depth: int, alpha: float, beta: float
) -> None:
    frame.own, frame.other, frame.kings = board
    frame.idle, frame.depth, frame.alpha, frame.beta = idle, depth, alpha, beta


@compiled
def _arrive(search: Search, ply: int) -> bool:
    """Settle a new node at once if possible. Otherwise list its moves, and return False."""
    frame = search.frames[ply]
    board = frame.own, frame.other, frame.kings
    key = fingerprint(board) ^ search.now.era
    here = DRAWN_AFTER_PLIES + ply
    search.trail[here] = key
    quiet = is_quiet(board)

    if ply > 0 and frame.idle >= 4:
        frame.best = 0.0
        if frame.idle >= DRAWN_AFTER_PLIES and (quiet or legal_moves(board, search.moves[ply])):
            return True
        for back in range(4, frame.idle + 1, 2):
            if search.trail[here - back] == key:
                return True  # a side that can repeat once can repeat again

    selective = search.now.selective
    if selective and ply > 0 and count_bits(frame.own | frame.other) <= MOST_PIECES:
        frame.best = solved(search, board, ply)
        return True

    if (quiet and frame.depth <= 0) or ply == _MAX_PLIES - 1:
        frame.best = judged(search, board, key)
        return True

    favourite = route(search.now.best_move) if ply == 0 else -1
    if len(search.memos) and frame.depth > 0 and ply > 0:
        memo = search.memos[key & np.uint64(len(search.memos) - 1)]
        if memo.key == key:
            favourite = int(memo.route)
            if _answers(memo, frame, ply, selective):
                return True

    if selective and quiet and only_asks(frame) and shorten(search, frame, key):
        return True

    frame.count = legal_moves(board, search.moves[ply])
    frame.best, frame.floor = ply - WIN, frame.alpha
    frame.tried, frame.stage, frame.best_move = 0, _FULL, 0
    rank_moves(search, ply, favourite)
    take_next_move(search, ply)
    return frame.count == 0


@compiled
def _answers(memo: Memo, frame: Frame, ply: int, selective: bool) -> bool:
    """Whether an earlier search of this position settles it, in which case its score is taken."""
    if memo.depth < frame.depth or (memo.depth > frame.depth and not selective):
        return False
    frame.best = _from_afar(float(memo.score), ply)
    if memo.bound == _AT_LEAST:
        return frame.best >= frame.beta
    return bool(memo.bound == _EXACT) or frame.best <= frame.alpha


@compiled
def _from_afar(score: float, plies: int) -> float:
    """A score as seen from `plies` earlier: a win is that much further off."""
    return score - plies if score > DECIDED else score + plies if score < -DECIDED else score


@compiled
def _descend(search: Search, ply: int) -> None:
    frame = search.frames[ply]
    board, move = (frame.own, frame.other, frame.kings), search.moves[ply, frame.tried]
    depth = frame.depth - 1
    if frame.stage == _REDUCED:
        depth -= 1
    elif search.now.selective and is_free(search, ply):
        depth += 1
    beta = frame.beta if frame.stage == _FULL else frame.alpha + SLIVER
    idle = frame.idle + 1 if is_reversible(board, move) else 0
    _set_frame(search.frames[ply + 1], play(board, move), idle, depth, -beta, -frame.alpha)


@compiled
def _absorb(search: Search, ply: int, score: float) -> bool:
    """Take in the score of the move in hand. True if that settles the node."""
    frame, now = search.frames[ply], search.now
    move = search.moves[ply, frame.tried]
    if score > frame.alpha and (
        frame.stage == _REDUCED or (frame.stage == _SCOUTING and score < frame.beta)
    ):
        frame.stage += 1  # better than expected: look again, properly
        return False

    if score > frame.best or frame.tried == 0:
        frame.best, frame.best_move = score, move
        frame.alpha = max(frame.alpha, score)
        if ply == 0:
            now.best_move, now.best_score = move, score
    frame.tried += 1
    if score < frame.beta and frame.tried < frame.count:
        take_next_move(search, ply)
        late = now.selective and frame.tried >= 2 and frame.depth >= 3 and not move & CAPTURED
        frame.stage = _REDUCED if late else _SCOUTING if frame.depth > 1 else _FULL
        return False

    if frame.depth > 0:
        if score >= frame.beta and not move & CAPTURED:
            note_refutation(search, ply)
        if len(search.memos):
            _remember(search, frame, ply)
    return True


@compiled
def _remember(search: Search, frame: Frame, ply: int) -> None:
    key = search.trail[DRAWN_AFTER_PLIES + ply]
    memo = search.memos[key & np.uint64(len(search.memos) - 1)]
    memo.key, memo.depth = key, np.int8(frame.depth)
    memo.score, memo.route = (
        np.float32(_from_afar(frame.best, -ply)),
        np.int16(route(frame.best_move)),
    )
    bound = _AT_MOST if frame.best <= frame.floor else _EXACT
    memo.bound = np.int8(_AT_LEAST if frame.best >= frame.beta else bound)
