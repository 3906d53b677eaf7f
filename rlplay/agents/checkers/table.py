"""A table of positions that never outgrows its memory: a new one evicts a little-visited one."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rlplay.kernels import part
from rlplay.kernels.records import Ints32, Record
from rlplay.rules.checkers.board import Board, fingerprint

NOWHERE = -1
_BUCKET = 4  # the slots in which one position may be
_MEMORY = 10_000  # how many of the latest positions `familiarity` averages over
_MOST_VISITS = 2**31 - 1


class Acquaintance(Record):
    met: int
    stored: int
    familiarity: float  # the share of the positions met lately that were in the table


@part()
class PositionTable(NamedTuple):
    tags: NDArray[np.uint32]  # enough of each position's fingerprint to know it again
    visits: Ints32
    now: Acquaintance

    def address(self, board: Board) -> tuple[int, int]:
        key = fingerprint(board)
        high, low = np.int64(key >> np.uint64(33)), np.int64(key & np.uint64(0xFFFFFFFF))
        return int(high * (len(self.tags) // _BUCKET) >> 31) * _BUCKET, int(low) | 1

    def find(self, board: Board) -> int:
        first, tag = self.address(board)
        for slot in range(first, first + _BUCKET):
            if self.tags[slot] == tag:
                return slot
        return NOWHERE

    def meet(self, board: Board) -> int:
        """Count a visit, and return the position's slot. A new position has one visit."""
        slot, now = self.find(board), self.now
        now.met += 1
        now.familiarity += ((slot != NOWHERE) - now.familiarity) / min(now.met, _MEMORY)
        if slot == NOWHERE:
            first, tag = self.address(board)
            slot = first
            for other in range(first + 1, first + _BUCKET):
                if self.visits[other] < self.visits[slot]:
                    slot = other
            now.stored += self.visits[slot] == 0
            self.tags[slot], self.visits[slot] = tag, 0
        self.visits[slot] += self.visits[slot] < _MOST_VISITS
        return slot

    def is_sound(self) -> bool:
        return self.now.met >= 0 and bool((self.visits >= 0).all())


def new_position_table(size: int) -> PositionTable:
    size = max(1, size // _BUCKET) * _BUCKET
    return PositionTable(np.zeros(size, np.uint32), np.zeros(size, np.int32), Acquaintance.new())
