"""Regret that stays right when γ or the world changes during a run.

A run keeps only how often it took each action, and prices those visits by the truth of today. The
ledger holds the difference between that and what they cost when they were taken.
"""

import threading
from typing import NamedTuple

import numpy as np

from rlplay.kernels.records import Ints, Record
from rlplay.training.truth import Truth


class Balance(Record):
    regret: float


class _Change(NamedTuple):
    before: Truth
    after: Truth
    pairs: Ints  # the actions taken so far, as indices into a flat Q-table
    counts: Ints


class Ledger:
    """A change is only noted. Pricing it takes a solve, which can wait, or go on another thread."""

    def __init__(self) -> None:
        self.balance = Balance.new()
        self._unpriced: list[_Change] = []
        self._lock = threading.Lock()

    def note(self, before: Truth, after: Truth, visits: Ints) -> None:
        pairs = np.flatnonzero(visits)
        if len(pairs):
            self._unpriced.append(_Change(before, after, pairs, visits.ravel()[pairs]))

    def settle(self) -> float:
        """The balance, with every change priced. Any thread may call this."""
        while waiting := self._unpriced[:1]:
            before, after, pairs, counts = change = waiting[0]
            amount = float(counts @ (before.gaps.ravel()[pairs] - after.gaps.ravel()[pairs]))
            with self._lock:
                if self._unpriced and self._unpriced[0] is change:
                    self.balance.regret += amount
                    del self._unpriced[0]
        return float(self.balance.regret)

    def forget_changes(self) -> None:
        with self._lock:
            self._unpriced.clear()
