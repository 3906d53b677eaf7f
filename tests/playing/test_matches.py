import math
import random
from collections import Counter

import numpy as np
import pytest

import rlplay
from rlplay.errors import RlplayError
from rlplay.playing import kept_games
from rlplay.playing.analyst import new_coach
from rlplay.playing.entry import MoveEntry
from rlplay.playing.levels import LEVELS
from rlplay.playing.match import Match
from rlplay.playing.opponent import as_it_is_now
from rlplay.playing.reasons import reasons
from rlplay.playing.review import review
from rlplay.playing.series import Series
from rlplay.rules.checkers.game import CheckersGame
from rlplay.rules.checkers.pdn import parse_pdn, read_pdn
from rlplay.rules.checkers.pieces import Colour
from rlplay.rules.checkers.position import START, Position

BLACK, WHITE = Colour


def sheet_of(text):
    (game,) = parse_pdn(text)
    assert game.error is None
    return game.scoresheet()


def play(series, *moves):
    match = series.sitting.match
    for move in moves:
        match.play(match.position.parse_move(move))
        series.record()


def test_every_legal_move_can_be_entered_hop_by_hop_or_typed():
    luck, longest = random.Random(1), 0
    for _ in range(8):
        game = CheckersGame()
        while not game.outcome:
            for move in (legal := game.position.moves()):
                entry = MoveEntry(game.position)
                assert [entry.choose(square) for square in move.path][-1] == move
                assert MoveEntry(game.position).spell(move.path) == move
                longest = max(longest, len(move.captured))
            game.push(luck.choice(legal))
    assert longest >= 3


@pytest.mark.parametrize(
    ("fen", "squares", "reason"),
    [
        (START.fen, [1], "on 1 cannot move"),
        (START.fen, [22], "no piece on 22"),
        (START.fen, [11, 18], "can go to 15 or 16"),
        (START.fen, [11, 10], "10 is taken"),
        ("B:W6,32:B2,4", [4, 8], "must capture, with 2"),
        ("B:W6,7,14,15,32:B2", [2, 18], "must jump to 9 or 11"),
        ("B:W6,7,14,15,32:B2", [2, 9, 11], "go on to 18"),
    ],
)
def test_a_refused_move_says_why_and_leaves_nothing_in_hand(fen, squares, reason):
    entry = MoveEntry(Position.from_fen(fen))
    with pytest.raises(RlplayError, match=reason):
        entry.spell(squares)
    assert entry.path == ()


def test_undone_moves_can_be_redone_until_another_is_played():
    match = Match(sheet_of("1. 11-15 22-18 2. 15x22 25x18"), BLACK)
    match.resign()
    match.ply = match.undone()
    assert (match.ply, match.undone(), match.redone(), match.persons_turn) == (2, 0, 4, True)
    match.ply = 0
    match.play(START.parse_move("9-13"))
    assert (len(match.sheet.moves), match.outcome, match.opponents_turn) == (1, None, True)


def test_a_careless_level_slips_only_into_moves_that_look_nearly_as_good(counter):
    game = sheet_of("1. 11-15 23-19 2. 8-11 22-17").game_at(4)
    player, luck = rlplay.player(counter, 1), random.Random(1)
    values = player.move_values(game)
    chosen = Counter(LEVELS["careless"].choose(player, game, luck) for _ in range(200))
    blunders = [move for move in values if values[move] < max(values.values()) - 0.3]
    assert len(chosen) > 4
    assert 0 < len(blunders) / len(values) > 3 * sum(chosen[move] for move in blunders) / 200
    assert values[LEVELS["instinct"].choose(player, game, luck)] == max(values.values())


@pytest.mark.parametrize(
    ("fen", "plies", "accepted"),
    [
        (START.fen, 0, False),
        ("B:WK32,K31,K30:BK1", 60, False),
        ("B:WK32:BK1,K2,K3", 60, True),
        ("B:WK32,K28:BK1,K5", 60, True),
    ],
)
def test_a_draw_is_taken_when_behind_or_level_late_in_the_game(counter, fen, plies, accepted):
    game = CheckersGame(Position.from_fen(fen))
    assert LEVELS["casual"].accepts_draw(rlplay.player(counter), game, plies) == accepted


def test_the_review_finds_the_move_that_threw_the_game_away():
    sheet = sheet_of('[FEN "B:W23:B14"] 1. 14-18 23x14')
    (slip,) = review(new_coach(), sheet, [BLACK])
    assert (slip.ply, str(slip.better), slip.mark) == (0, "14-17", "??")
    assert review(new_coach(), sheet, [WHITE]) == []


@pytest.mark.parametrize("agent", ["approx-q", "td-lambda"])
def test_the_reasons_add_up_to_the_difference_between_two_moves(agent):
    run = rlplay.new_run("checkers", agent, seed=1)
    weights = run.learner.judge().weights
    weights[:] = np.random.default_rng(1).normal(0, 0.05, len(weights))
    analyst, sheet = as_it_is_now(run, "it"), sheet_of("1. 11-15 23-19 2. 8-11")
    for analyst.depth in (1, 2, 3):
        (best, most), *_, (worst, least) = analyst.values(sheet, 3).items()
        total = sum(reason.amount for reason in reasons(analyst, sheet.game_at(3), best, worst))
        assert total == pytest.approx(math.atanh(most) - math.atanh(least), abs=1e-4)


def test_an_unfinished_game_is_there_next_time(counter):
    first = Series(counter, 'a "b" [c]', person=WHITE, level=LEVELS["club"])
    play(first, "11-15", "22-18")
    again = Series(counter, 'a "b" [c]').sitting
    assert again.match.sheet.moves == first.sitting.match.sheet.moves
    assert (again.opponent, again.match.person, again.level.name) == ('a "b" [c]', WHITE, "club")
    assert not Series(counter, "another").sitting.match.sheet.moves


def test_games_that_end_or_are_left_go_to_the_past_games(counter):
    play(Series(counter, "it"), "11-15")
    series = Series(counter, "it", Position.from_fen("B:W18:B14"))
    play(series, "14x23")
    series.record()
    left, won = read_pdn(kept_games.past_games_path())
    assert [(game.plies, game.tags["result"]) for game in (left, won)] == [(1, "*"), (1, "1-0")]
    assert (series.score, kept_games.all_unfinished()) == ([1, 0, 0], ([], []))


def test_a_damaged_unfinished_game_is_set_aside_and_named(counter, workplace):
    play(Series(counter, "it"), "11-15")
    (path,) = workplace.glob("saves/.unfinished/*.pdn")
    path.write_text(path.read_text().replace("11-15", "11-19"))
    assert "is not legal" in Series(counter, "it").notes[0]
    assert "11-19" in path.with_suffix(".damaged").read_text()


def test_a_copy_learns_from_each_game_and_the_original_stays_as_it_was(counter, workplace):
    original = (workplace / "saves/counter.pkl").read_bytes()
    sheet, values = sheet_of('[FEN "B:W32:B1,2,3"] 1. 1-5'), []
    for _ in range(3):  # each is a new sitting, which takes up the same copy
        series = Series(counter, "counter", sheet.start)
        series.fetch_pupil()
        series.set_teaching(True)
        series.set_level(LEVELS["instinct"])
        values.append(series.opponent.values(sheet, 0)[sheet.moves[0]])
        play(series, "1-5")
        series.sitting.match.resign()
        series.record()
        assert "counter-with-you.pkl" in series.farewell()[0]
    assert values[0] > values[1] > values[2]  # it thinks ever less of the move that lost
    pupil = rlplay.load("counter-with-you")
    assert (pupil.steps, pupil.episodes, pupil.biography.parent) == (3, 3, "counter")
    assert (workplace / "saves/counter.pkl").read_bytes() == original
    assert (counter.learner.judge().weights == rlplay.load("counter").learner.judge().weights).all()


def test_a_students_own_agent_plays_explains_itself_and_learns(cli):
    cli("new", "agent", "mine.py")
    sheet = sheet_of('[FEN "B:W32:B1,2,3"] 1. 1-5')
    series = Series(rlplay.new_run("checkers", "mine.py", seed=1), "mine", sheet.start)
    series.set_level(LEVELS["instinct"])
    series.set_teaching(True)
    play(series, "1-5")
    series.sitting.match.resign()
    series.record()
    series.give_lessons()
    series.set_teaching(True)
    values = series.opponent.values(sheet, 0)
    assert values[sheet.moves[0]] < 0
    best, *_, worst = values
    found = reasons(series.opponent, sheet.game_at(0), best, worst)
    assert sum(reason.amount for reason in found) == pytest.approx(values[best] - values[worst])


def test_two_copies_playing_one_opponent_lose_neither_game(counter):
    one, other = Series(counter, "it"), Series(counter, "it")
    play(one, "11-15")
    play(other, "9-13")
    (displaced,) = read_pdn(kept_games.past_games_path())
    assert str(displaced.scoresheet().moves[0]) == "11-15"
    one.sitting.match.resign()
    one.record()
    assert str(kept_games.unfinished("it").match.sheet.moves[0]) == "9-13"


def test_play_goes_on_where_nothing_can_be_written_and_says_so(counter, workplace, monkeypatch):
    monkeypatch.setenv("RLPLAY_SAVES", str(workplace / "saves/counter.pkl/inside"))
    series = Series(counter, "it")
    with pytest.raises(RlplayError, match="Cannot write"):
        play(series, "11-15")
    assert series.sitting.match.position.fen in series.farewell()[0]
    assert "Cannot write" in series.begin(None, None)
    assert series.sitting.match.position == START
