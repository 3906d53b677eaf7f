"""The boards of a game so far, and the rules that end it."""

from typing import NamedTuple

import numpy as np

from rlplay.kernels import part
from rlplay.kernels.records import Ints, Record, Records, columns
from rlplay.rules.checkers.board import MAX_MOVES, Board, is_reversible, is_valid, legal_moves, play

GOING_ON, NO_MOVE, REPETITION, FORTY_MOVES = range(4)
DRAWN_AFTER_PLIES = 80
# A game has at most 24 · 7 moves by men and 23 captures, each less than 80 plies after the last.
_MAX_PLIES = (24 * 7 + 23 + 1) * DRAWN_AFTER_PLIES + 1


class Ply(Record):
    own: int
    other: int
    kings: int
    move: int  # the move that led here
    idle: int  # plies since the last capture or man's move


class Standing(Record):
    ply: int
    white_began: bool
    move_count: int
    verdict: int


@part()
class History(NamedTuple):
    plies: Records[Ply]
    now: Standing
    moves: Ints  # the legal ones are the first now.move_count

    def board_at(self, ply: int) -> Board:
        entry = self.plies[ply]
        return entry.own, entry.other, entry.kings

    def board(self) -> Board:
        return self.board_at(self.now.ply)

    def set_up(self, board: Board, white_begins: bool) -> None:
        self.now.ply, self.now.white_began = -1, white_begins
        self.append(board, 0, 0)

    def push(self, move: int) -> None:
        board = self.board()
        idle = self.plies[self.now.ply].idle + 1 if is_reversible(board, move) else 0
        self.append(play(board, move), move, idle)

    def pop(self) -> None:
        self.now.ply -= 1
        self.referee()

    def append(self, board: Board, move: int, idle: int) -> None:
        self.now.ply += 1
        entry = self.plies[self.now.ply]
        entry.own, entry.other, entry.kings = board
        entry.move, entry.idle = move, idle
        self.referee()

    def referee(self) -> None:
        """List the legal moves, and decide whether the game has ended."""
        now, board = self.now, self.board()
        now.move_count = legal_moves(board, self.moves)
        idle, occurrences = self.plies[now.ply].idle, 1
        for back in range(4, idle + 1, 2):
            occurrences += self.board_at(now.ply - back) == board
        if now.move_count == 0:
            now.verdict = NO_MOVE
        elif occurrences >= 3:
            now.verdict = REPETITION
        elif idle >= DRAWN_AFTER_PLIES:
            now.verdict = FORTY_MOVES
        else:
            now.verdict = GOING_ON

    def is_sound(self) -> bool:
        """Whether playing the moves again from the first board gives this same history."""
        if not (0 <= self.now.ply < _MAX_PLIES and is_valid(self.board_at(0))):
            return False
        again = new_history()
        again.set_up(self.board_at(0), self.now.white_began)
        played = columns(self.plies)[: self.now.ply + 1]
        for move in played["move"][1:]:
            if again.now.verdict != GOING_ON or move not in again.moves[: again.now.move_count]:
                return False
            again.push(move)
        count = again.now.move_count
        return bool(
            again.now == self.now
            and (columns(again.plies)[: len(played)] == played).all()
            and (again.moves[:count] == self.moves[:count]).all()
        )


def new_history() -> History:
    return History(Ply.array(_MAX_PLIES), Standing.new(), np.zeros(MAX_MOVES, np.int64))
