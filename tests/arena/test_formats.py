"""Who meets whom, with made-up results in place of games."""

import itertools
from collections import Counter

import pytest

from rlplay.arena import wording
from rlplay.arena.event import Event
from rlplay.arena.openings import THREE_MOVE_OPENINGS, draw_ballot
from rlplay.arena.plan import EXTRA_PAIRS, Entrant, Plan, Played, Terms
from rlplay.rules.catalog import load_game


def stronger_if_lower(fixture, count):
    """Entrant 0 is the best, and shows it against the yardstick too."""
    if count in (fixture.black, fixture.white):
        won = fixture.number >= min(fixture.black, fixture.white)
        return float(won == (fixture.black != count))
    return float(fixture.black < fixture.white)


def hold(format, count, result=stronger_if_lower, games=2, finalists=0):
    entrants = [Entrant(f"e{number:02}", "random") for number in range(count)]
    event = Event(
        Plan("", "", True, Terms(format, games, 1, 1, None, 0, 0, finalists), entrants, [])
    )
    while pairings := event.unplayed():
        event.add(Played(f, result(f, count), "") for f in itertools.chain(*pairings))
    return event


@pytest.mark.parametrize("count", [2, 3, 8, 13])
def test_a_round_robin_gives_every_pair_each_colour_once(count):
    event = hold("round-robin", count)
    sides = Counter((game.fixture.black, game.fixture.white) for game in event.standings().games)
    assert sides == Counter(itertools.permutations(range(count), 2))
    for each in event.rounds():
        playing = [side for match in each.matches for side in (match.one, match.other)]
        assert len(playing) == len(set(playing))
    assert event.standings().order == list(range(count))
    assert event.played == event.expected


def test_a_gauntlet_is_one_against_the_rest():
    matches = hold("gauntlet", 4).standings().matches
    assert [(match.one, match.other) for match in matches] == [(0, 1), (0, 2), (0, 3)]


def test_a_knockout_gives_byes_to_the_top_seeds_and_keeps_them_apart():
    event = hold("knockout", 6, games=6)
    pairs = [[(m.one, m.other) for m in each.matches] for each in event.rounds()[1:]]
    assert pairs == [[(0, None), (3, 4), (1, None), (2, 5)], [(0, 3), (1, 2)], [(0, 1)]]
    assert event.standings().order == list(range(6))
    assert event.played == event.expected


def test_a_level_match_goes_on_and_then_falls_to_the_higher_seed():
    event = hold("league", 2, lambda fixture, _: 0.5 if fixture.round else fixture.black, 2, 2)
    (final,) = event.rounds()[-1].matches
    assert len(final.games) == 2 + 2 * EXTRA_PAIRS
    assert wording.result_of(event.plan, final) == "e01 4–4 e00 (higher seed)"


def test_extra_games_stop_at_the_first_pair_that_decides():
    def result(fixture, _):
        return float(fixture.black == (fixture.number > 3)) if fixture.number != 2 else 0.5

    event = hold("league", 2, lambda f, n: 0.5 if f.round and f.number < 2 else result(f, n), 2, 2)
    assert wording.result_of(event.plan, event.rounds()[-1].matches[0]).endswith("(extra games)")
    assert len(event.rounds()[-1].matches[0].games) == 4


def test_a_league_s_winner_is_the_knockout_s_and_not_the_table_s():
    def upsets(fixture, _):
        return float((fixture.black < fixture.white) == (fixture.round < 5))

    assert hold("league", 6, upsets, finalists=4).standings().order == [3, 2, 0, 1, 4, 5]


def test_level_entrants_are_placed_by_their_own_games():
    beats = {(1, 0), (0, 2), (0, 3), (1, 2), (3, 1), (2, 3)}
    event = hold("round-robin", 4, lambda f, _: float((f.black, f.white) in beats))
    assert event.standings().order == [1, 0, 2, 3]


def test_every_accepted_opening_is_legal_and_played_before_any_recurs():
    checkers = load_game("checkers")
    drawn = [draw_ballot(checkers, 7, 0, pair).moves for pair in range(156)]
    assert sorted(drawn) == sorted(set(THREE_MOVE_OPENINGS))
    assert drawn != [draw_ballot(checkers, 8, 0, pair).moves for pair in range(156)]
