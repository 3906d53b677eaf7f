"""Outside checkers, mean return decides, however many episodes a risky policy wins."""

import itertools

import numpy as np
import pytest

from rlplay.arena import wording
from rlplay.arena.event import Event
from rlplay.arena.plan import Entrant, Plan, Played, Terms
from rlplay.arena.returns import Episode, Returns


def hold(format, policies, games):
    """Each policy maps a game's round and number to its return."""
    entrants = [Entrant(name, "random") for name in policies]
    terms = Terms(format, games, 1, 1, None, 0, 0, 2 * (format == "league"))
    event = Event(Plan("", "", False, terms, entrants, []))
    earn = [*policies.values(), lambda *_: 0.0]
    while pairings := event.unplayed():
        for f in itertools.chain(*pairings):
            one, other = (earn[side](f.round, f.number) for side in (f.black, f.white))
            event.add([Played(f, (1 + np.sign(one - other)) / 2, "", returns=(one, other))])
    return event.standings()


@pytest.mark.parametrize("format", ["round-robin", "gauntlet", "knockout", "league"])
def test_winning_most_episodes_does_not_beat_a_greater_mean(format):
    policies = {"risky": lambda _, game: 0.6 if game % 10 else -1.0, "safe": lambda *_: 0.5}
    standings = hold(format, policies, 1000)
    safe, risky = standings.rows
    assert (safe.name, risky.wins) == ("safe", 9 * safe.wins)
    assert (safe.mean_return, risky.mean_return) == pytest.approx((0.5, 0.44))
    assert safe.elo_low > risky.elo_high
    assert not standings.too_close
    assert wording.result_of(standings.plan, standings.matches[-1]) == "safe 0.50 to 0.44 risky"


def test_sitting_out_a_lucky_round_costs_nothing():
    policies = {f"e{n}": lambda round, _, n=n: 10.0 * round + n for n in range(5)}
    rows = hold("round-robin", policies, 2).rows
    assert [row.name for row in rows] == ["e4", "e3", "e2", "e1", "e0"]
    assert np.diff([row.mean_return for row in rows]) == pytest.approx([-1] * 4)


def test_a_knockout_s_winners_are_rated_above_those_they_beat():
    noise = np.random.default_rng(0).normal(size=(7, 5, 4))
    standings = hold("knockout", {f"e{n}": lambda *at, n=n: noise[n][at] for n in range(7)}, 4)
    for match in standings.matches:
        if match.other is not None:
            loser = match.one + match.other - match.winner
            assert standings.ratings.elo[match.winner] > standings.ratings.elo[loser]


def test_equals_are_seldom_told_apart_and_intervals_cover_them():
    rng, apart, covered = np.random.default_rng(1), [], []
    for _ in range(200):
        earned = rng.normal(size=(200, 3)) + 2 * rng.normal(size=(200, 1))
        fit = Returns(3, (Episode(who, n, n, x) for (n, who), x in np.ndenumerate(earned)))
        apart.append(fit.can_tell_apart(0, 1))
        covered += [low <= 0 <= high for low, high in map(fit.interval, range(3))]
    assert np.mean(apart) <= 0.06
    assert 0.94 <= np.mean(covered) < 1
