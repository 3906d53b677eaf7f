"""Elo ratings fitted to all games at once, with 95% intervals.

An entrant d points above another expects 1 / (1 + 10^(−d/400)) of the points, a draw being half.
The fit is the most likely set of ratings under a weak prior, which keeps an unbeaten entrant's
finite. An interval holds the ratings that the likelihood does not reject, and so is lopsided when
the score is. Games that share an opening are one observation: the likelihood is rescaled by how
much such groups really vary, which is less with many draws, and more when a pair's games go alike.
"""

import math
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import ThreadpoolController

from rlplay.kernels.records import Floats, Ints

ELO = 400 / math.log(10)  # points in one unit of log-odds
PRIOR_SPREAD = 1000  # points
_PRECISION = (ELO / PRIOR_SPREAD) ** 2
_CHI_SQUARE_95 = 3.841
_DOUBT = 2.0  # a spread measured on few games is pulled towards the usual by this much variance


_thread_pools = cache(ThreadpoolController)


@contextmanager
def on_one_core() -> Iterator[None]:
    """While games keep the cores busy, BLAS's threads spend far longer waiting than working."""
    with _thread_pools().limit(limits=1, user_api="blas"):
        yield


class Group(NamedTuple):
    """The games that two entrants played from one opening."""

    one: int
    other: int
    points: float  # one's
    games: int


class Ratings:
    """The mean rating is 0, leaving out entrants that won or lost every game: so little is known of
    those that they would blur the zero, and with it everyone's interval."""

    @on_one_core()
    def __init__(self, entrants: int, groups: Iterable[Group]) -> None:
        one, other, points, games = np.array(list(groups), float).reshape(-1, 4).T
        flip = one > other
        keys = np.where(flip, other * entrants + one, one * entrants + other).astype(int)
        points = np.where(flip, games - points, points)
        keys, pairing = np.unique(keys, return_inverse=True)
        self._size, (self._one, self._other) = entrants, np.divmod(keys, entrants)
        self._points = np.bincount(pairing, points, len(keys))
        self._games = np.bincount(pairing, games, len(keys))

        self._best = self._fit(np.zeros(entrants))
        self._least_loss = self._loss(self._best)
        expected = self._expected(self._best)
        variance = self._games * expected * (1 - expected)
        self._inverse = np.linalg.inv(self._curvature(variance))
        surprise = np.bincount(pairing, (points - games * expected[pairing]) ** 2, len(keys))
        dispersion = self._dispersion(surprise, variance, np.bincount(pairing, None, len(keys)))
        self._covariance = self._inverse @ self._curvature(variance * dispersion) @ self._inverse
        self._zero = self._zero_point()
        self.elo: list[float] = ((self._best - self._zero @ self._best) * ELO).tolist()

    @on_one_core()
    def interval(self, entrant: int) -> tuple[float, float]:
        contrast = -self._zero
        contrast[entrant] += 1
        allowed = self._allowed_loss(contrast)
        # As this rating moves, the others follow it as far as their games tie them to it.
        path = self._inverse @ contrast
        path /= math.sqrt(contrast @ path)
        ends = []
        for way in (-path, path):
            reach = math.sqrt(2 * allowed)
            for _ in range(30):
                there = self._best + reach * way
                excess = self._loss(there) - self._least_loss - allowed
                reach -= excess / float(self._slope(there) @ way)
                if abs(excess) < 1e-3:
                    break
            ends.append(float(contrast @ (self._best + reach * way) * ELO))
        return ends[0], ends[1]

    @on_one_core()
    def can_tell_apart(self, one: int, other: int) -> bool:
        """Whether the games reject, at 95%, that the two are equally strong."""
        contrast = np.zeros(self._size)
        contrast[[one, other]] = 1, -1
        most = self._least_loss + self._allowed_loss(contrast)
        path = self._inverse @ contrast
        level = self._best - path * (contrast @ self._best) / (contrast @ path)
        # One way to make them equal that the games allow settles it, with no need for the best.
        return self._loss(level) > most and self._loss(self._fit(level, contrast)) > most

    def _zero_point(self) -> Floats:
        sides = np.concatenate([self._one, self._other])
        earned = np.concatenate([self._points, self._games - self._points])
        points = np.bincount(sides, earned, self._size)
        mixed = (points > 0) & (points < np.bincount(sides, np.tile(self._games, 2), self._size))
        counted = mixed if mixed.sum() > 1 else np.ones(self._size)
        return np.asarray(counted / counted.sum())

    def _allowed_loss(self, contrast: Floats) -> float:
        scale = (contrast @ self._covariance @ contrast) / (contrast @ self._inverse @ contrast)
        return float(_CHI_SQUARE_95 / 2 * scale)

    def _dispersion(self, surprise: NDArray[Any], variance: Floats, groups: Ints) -> Floats:
        """For each pairing, its groups' variance over that of independent games with no draws."""
        inverse, one, other = self._inverse, self._one, self._other
        leverage = variance * (inverse[one, one] + inverse[other, other] - 2 * inverse[one, other])
        unexplained = variance * (1 - leverage / groups)
        usual = (surprise.sum() + _DOUBT) / (unexplained.sum() + _DOUBT)
        return np.asarray((surprise + _DOUBT * usual) / (unexplained + _DOUBT))

    def _fit(self, ratings: Floats, held: Floats | None = None) -> Floats:
        """Newton's method, leaving `held @ ratings` as it is."""
        for _ in range(100):
            expected = self._expected(ratings)
            curvature = self._curvature(self._games * expected * (1 - expected))
            step = np.linalg.solve(curvature, self._slope(ratings))
            if held is not None:
                give = np.linalg.solve(curvature, held)
                step -= give * (held @ step) / (held @ give)
            loss = self._loss(ratings)
            while self._loss(ratings - step) > loss + 1e-9:
                step /= 2
            ratings = ratings - step
            if abs(step).max() < 1e-6:
                break
        return ratings

    def _expected(self, ratings: Floats) -> Floats:
        return np.asarray(0.5 + np.tanh((ratings[self._one] - ratings[self._other]) / 2) / 2)

    def _loss(self, ratings: Floats) -> float:
        lead = ratings[self._one] - ratings[self._other]
        misfit = self._games @ np.logaddexp(0, lead) - self._points @ lead
        return float(misfit + _PRECISION / 2 * ratings @ ratings)

    def _slope(self, ratings: Floats) -> Floats:
        excess = self._games * self._expected(ratings) - self._points
        ones, others = (np.bincount(side, excess, self._size) for side in (self._one, self._other))
        return np.asarray(ones - others + _PRECISION * ratings)

    def _curvature(self, weights: Floats) -> Floats:
        matrix = np.zeros((self._size, self._size))
        matrix[self._one, self._other] = matrix[self._other, self._one] = -weights
        return np.asarray(matrix + np.diag(_PRECISION - matrix.sum(axis=1)))
