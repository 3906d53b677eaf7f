"""The fit against an outside library, and the intervals against simulated truth."""

import itertools

import choix
import numpy as np
import pytest

from rlplay.arena.ratings import ELO, PRIOR_SPREAD, Group, Ratings


def simulate(rng, elo, pairs, draws=0.0, echo=0.0):
    """A round robin. With chance `echo`, a pair's second game goes as its first did."""
    for one, other in itertools.combinations(range(len(elo)), 2):
        expected = 1 / (1 + 10 ** ((elo[other] - elo[one]) / 400))
        drawn = 2 * draws * min(expected, 1 - expected)
        chances = [1 - expected - drawn / 2, drawn, expected - drawn / 2]
        for first, second in rng.choice([0, 0.5, 1], (pairs, 2), p=chances):
            yield Group(one, other, first + (first if rng.random() < echo else second), 2)


def test_the_fit_matches_choix():
    groups = list(simulate(np.random.default_rng(0), [0, 80, 150, -200, 400, 30], 10, draws=0.4))
    # For choix, each half point is a win, which doubles the likelihood; its penalty is α·|θ|².
    wins = [(g.one, g.other) for g in groups for _ in range(int(2 * g.points))]
    wins += [(g.other, g.one) for g in groups for _ in range(int(2 * (g.games - g.points)))]
    theirs = choix.opt_pairwise(6, wins, alpha=(ELO / PRIOR_SPREAD) ** 2, tol=1e-9)
    assert Ratings(6, groups).elo == pytest.approx((theirs - theirs.mean()) * ELO, abs=0.05)


def test_a_score_of_three_in_four_is_191_points():
    first, second = Ratings(2, [Group(0, 1, 1.5, 2)] * 1000).elo
    assert first - second == pytest.approx(190.8, abs=0.1)


def test_an_unbeaten_entrant_has_a_finite_rating_and_a_lopsided_interval():
    ratings = Ratings(3, [Group(0, 1, 2, 2), Group(0, 2, 2, 2), Group(1, 2, 1, 2)] * 10)
    low, high = ratings.interval(0)
    assert 100 < low < ratings.elo[0] < high < 3000
    assert high - ratings.elo[0] > ratings.elo[0] - low
    assert ratings.can_tell_apart(0, 1)
    assert not ratings.can_tell_apart(1, 2)


@pytest.mark.parametrize(("draws", "echo"), [(0, 0), (0.7, 0), (0.1, 1)])
def test_intervals_cover_the_truth_95_times_in_100(draws, echo):
    rng, hits = np.random.default_rng(1), []
    for _ in range(120):
        elo = rng.normal(0, 150, 6)
        ratings = Ratings(6, simulate(rng, elo, 10, draws, echo))
        intervals = np.array([ratings.interval(entrant) for entrant in range(6)])
        hits += list((intervals[:, 0] <= elo - elo.mean()) & (elo - elo.mean() <= intervals[:, 1]))
    assert 0.925 <= np.mean(hits) <= 0.975


def test_equals_are_seldom_told_apart():
    rng = np.random.default_rng(2)
    events = (Ratings(3, simulate(rng, [0, 0, 0], 10, 0.3, 0.5)) for _ in range(300))
    assert 0.02 <= np.mean([ratings.can_tell_apart(0, 1) for ratings in events]) <= 0.08
