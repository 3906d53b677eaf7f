"""Strength in a world: mean return, which is what the agents maximise, compared on the same luck.

Counting the episodes won would reward a shortcut that gains a little often and loses much rarely.
"""

from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.special import stdtrit

from rlplay.arena.ratings import on_one_core
from rlplay.kernels.records import Floats

ELO_PER_SPREAD = 200  # Elo's own scale: one standard deviation of a player's performance


class Episode(NamedTuple):
    entrant: int
    luck: int
    heat: int  # it is measured against the others of its heat, which all had its luck
    earned: float


class Returns:
    """A least-squares fit of each return as the entrant's mean plus what the heat's luck gave.

    If everyone had every luck, these are the plain means. Ratings are the means on Elo's scale.
    """

    @on_one_core()
    def __init__(self, entrants: int, episodes: Iterable[Episode]) -> None:
        # An entrant that meets several rivals on one luck plays the same episode each time.
        table = np.array(list(dict.fromkeys(episodes)), float).reshape(-1, 4)
        self._who, self._luck, heats = table[:, :3].T.astype(int)
        who, self._earned = self._who, table[:, 3]
        self._heat = heat = np.unique(heats, return_inverse=True)[1]
        self._counts, self._sizes = np.bincount(who, None, entrants), np.bincount(heat)
        self._shape = len(self._sizes), entrants

        plain = np.bincount(who, self._earned, entrants) / np.maximum(self._counts, 1)
        together = self._products(np.asarray(self._sizes[heat] ** -0.5, float))
        self._inverse = np.linalg.pinv(np.diag(self._counts) - together, 1e-10, hermitian=True)
        self._means = plain + self._inverse @ np.bincount(who, self._surprises(plain), entrants)
        self.means: list[float] = self._means.tolist()

        played = self._counts > 0
        has_spread = played.any() and np.ptp(self._earned) > 1e-9 * abs(self._earned).max()
        self._scale = ELO_PER_SPREAD / float(self._earned.std()) if has_spread else 0.0
        zero = self._means.sum() / max(1, played.sum())
        self.elo: list[float] = ((self._means - zero) * played * self._scale).tolist()

    def interval(self, entrant: int) -> tuple[float, float]:
        reach = _reach(self._variances[entrant], self._counts[entrant]) * self._scale
        return self.elo[entrant] - reach, self.elo[entrant] + reach

    def can_tell_apart(self, one: int, other: int) -> bool:
        """A paired t-test at 95%, on every luck that both had."""
        mine, theirs = self._who == one, self._who == other
        _, here, there = np.intersect1d(self._luck[mine], self._luck[theirs], return_indices=True)
        if not len(here):
            return self._intervals_are_apart(one, other)
        pairs = np.array([self._earned[mine][here], self._earned[theirs][there]])
        leads = pairs[0] - pairs[1]
        variance = (leads.var() + np.ptp(pairs) ** 2 / len(leads)) / len(leads)
        return bool(abs(leads.mean()) > _reach(variance, len(leads)))

    def _intervals_are_apart(self, one: int, other: int) -> bool:
        lows, highs = zip(self.interval(one), self.interval(other), strict=True)
        return bool(self._counts[[one, other]].all()) and max(lows) > min(highs)

    @cached_property
    @on_one_core()
    def _variances(self) -> Floats:
        """Here and in the t-test, one more episode as far out as any is allowed for: a rare
        disaster may not have happened yet."""
        unseen = np.ptp(self._earned) ** 2 if len(self._earned) else 0.0
        scatter = self._products(self._surprises(self._means)) + unseen * np.eye(self._shape[1])
        return np.asarray(np.diag(self._inverse @ scatter @ self._inverse))

    def _surprises(self, means: Floats) -> Floats:
        """What is left of each return, without its entrant's mean and its heat's luck."""
        excess = self._earned - means[self._who]
        return np.asarray(excess - (np.bincount(self._heat, excess) / self._sizes)[self._heat])

    def _products(self, amounts: Floats) -> Floats:
        """For each two entrants, the sum over heats of the product of their amounts."""
        by_heat = csr_array((amounts, (self._heat, self._who)), self._shape)
        return np.asarray((by_heat.T @ by_heat).toarray())


def _reach(variance: float, count: int) -> float:
    return float(stdtrit(max(1, count - 1), 0.975) * np.sqrt(max(0.0, variance)))
