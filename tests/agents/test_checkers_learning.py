"""What self-play learns, against the solved endings and fixed opponents."""

import random

import numpy as np
import pytest

import rlplay
from rlplay import CheckersGame, Position, RlplayError
from rlplay.agents.checkers import patterns
from rlplay.agents.checkers.duel import duellist, match_score
from rlplay.agents.checkers.judge import material_judge, new_judge
from rlplay.agents.checkers.sparring import opening_of
from rlplay.agents.checkers.worth import square_worths
from rlplay.rules.checkers.board import ALL_SQUARES, is_quiet, turn_round
from rlplay.rules.checkers.endings import plies_to_end
from rlplay.rules.checkers.pieces import Colour, Piece


@pytest.fixture(scope="module")
def learned():
    return rlplay.train("checkers", "td-lambda", steps=700_000, seed=1)


def random_boards(count):
    luck, boards = random.Random(1), []
    while len(boards) < count:
        game = CheckersGame()
        while not game.outcome:
            boards.append(game.position.board)
            game.push(luck.choice(game.position.moves()))
    return boards


def score_against(run, depth):
    rival, opening = duellist(material_judge(), depth), opening_of(run.game, 4)
    return match_score(duellist(run.learner.judge(), 1), rival, opening, 200, seed=5)


def test_it_teaches_itself_to_beat_random_and_material_play(learned):
    assert score_against(learned, 0) >= 0.98
    assert score_against(learned, 2) >= 0.55


def test_the_ladder_records_its_rise(learned):
    first, last = learned.ladder.measurements[0], learned.ladder.measurements[-1]
    assert last.scores["material-2"] > first.scores["material-2"] + 0.3
    assert last.scores["earlier self"] > 0.5


def test_it_learns_that_a_king_is_worth_more_than_a_man(learned):
    men, kings = learned.worths
    assert np.isnan(men[28:]).all()
    assert 0 < np.mean(men[:28]) < np.mean(kings) < 2.5 * np.mean(men[:28])


def test_the_worths_of_a_judge_that_counts_pieces_are_its_weights():
    men, kings = square_worths(material_judge())
    assert (men[:28], kings) == (pytest.approx([0.25] * 28), pytest.approx([0.375] * 32))


def test_show_exports_the_worths(learned, cli):
    rlplay.save(learned, "mine")
    assert "worth on each square" in cli("show", "mine", "--csv", "worths.csv")
    table = np.genfromtxt("worths.csv", delimiter=",", skip_header=1, encoding="utf-8-sig")
    assert table[:, 2] == pytest.approx(learned.worths.kings)


def test_the_sign_flips_across_plies():
    run = rlplay.new_run("checkers", "td-lambda", {"epsilon": 0, "lambda": 0.5}, seed=2)
    run.advance(episodes=1, steps=10_000)
    last, trace = run.learner.agent.last, run.learner.eligible(4)
    assert (last.reward, last.terminated) == (1, True)
    assert [entry.eligibility for entry in trace] == [1, -0.5, 0.25, -0.125]
    quiet = [entry for entry in run.learner.eligible() if is_quiet(entry.choice)]
    assert run.learner.agent.values.q(quiet[0].choice) * quiet[0].eligibility > 0


def test_a_window_has_one_weight_for_each_way_that_its_pieces_stand():
    judge, by_sight = new_judge("patterns"), {}
    for own, other, kings in random_boards(600):
        for index in judge.indices[: judge.activate((own, other, kings))].tolist():
            name, window = patterns.describe(index), patterns.squares_seen(index)
            if name.startswith(("pieces in", "men in tall")):
                window &= ~kings if name.startswith("men") else window
                sight = name, own & window, other & window, kings & window
                assert by_sight.setdefault(sight, index) == index
    assert len(set(by_sight.values())) > 0.99 * len(by_sight) > 1000


def test_safe_steps_are_those_after_which_the_piece_cannot_be_jumped_at_once():
    for own, other, kings in filter(is_quiet, random_boards(300)):
        position, empty = Position((own, other, kings), Colour.BLACK), ALL_SQUARES & ~(own | other)
        safe = sum(
            move.path[-1] not in map(first_victim, position.play(move).moves())
            for move in position.moves()
        )
        assert patterns._safe_steps(own, own & kings, other & kings, other, empty) == min(safe, 11)


def first_victim(move):
    here, there = map(Colour.BLACK.bit_of, move.path[:2])
    return Colour.BLACK.square_at((here + there) // 2) if move.captured else None


def test_looking_ahead_begins_on_time_and_survives_slicing_and_saving():
    def new():
        return rlplay.new_run("checkers", "td-lambda", {"lookahead_after": 300}, seed=1)

    whole, pieces = new(), new()
    whole.advance(700)
    pieces.advance(300)
    assert "search" not in pieces.learner.explain()[0]
    pieces.advance(51)
    pieces = rlplay.load(rlplay.save(pieces))
    pieces.advance(349)
    assert all(np.array_equal(a, pieces.state()[name]) for name, a in whole.state().items())
    assert len(whole.learner.eligible()) == 1


def test_looking_ahead_aims_at_the_value_that_a_search_finds(learned):
    run = rlplay.load(rlplay.save(learned))
    run.change({"lookahead_after": 0, "alpha": 0})
    player, last = rlplay.player(run), run.learner.agent.last
    for _ in range(40):
        run.advance(1)
        if not last.terminated:
            game = CheckersGame(history=run.learner.env.history)
            assert last.future == pytest.approx(
                player.think(game, rlplay.Budget(3)).value, abs=1e-5
            )
            assert "3-ply search" in run.learner.explain()[0]


def test_two_cores_take_the_steps_asked_for_and_learn(cli):
    words = "train", "checkers", "td-lambda", "--seed", 1, "--cores", 2, "--save", "two"
    assert cli.json(*words, "--steps", 620_001)["steps"] == 620_001
    assert score_against(rlplay.load("two"), 0) >= 0.95
    assert "--cores 2" in cli.json("show", "two")["command"]
    episodes = rlplay.load("two").episodes
    assert cli.json("resume", "two", "--cores", 3, "--episodes", 100)["episodes"] == episodes + 100
    with pytest.raises(RlplayError, match="several cores"):
        rlplay.train("book", "td-lambda", steps=1, cores=2)


def test_a_table_wins_won_endings_against_perfect_defence():
    player = rlplay.player(
        rlplay.train("checkers-endgame", "q-learning", steps=3_000_000, seed=1), seed=0
    )
    luck, results = random.Random(0), []
    kings = [Piece(colour, king=True) for colour in (Colour.BLACK, Colour.BLACK, Colour.WHITE)]
    while len(results) < 200:
        pieces = dict(zip(luck.sample(range(1, 33), 3), kings, strict=True))
        game = CheckersGame(Position.from_pieces(pieces, Colour.BLACK))
        board = game.position.board
        if (plies_to_end(board) or 0) % 2 == 0 or not is_quiet(turn_round(board)):
            continue
        while not game.outcome:
            attacking = game.position.turn is Colour.BLACK
            game.push(player.think(game).move if attacking else best_defence(game.position))
        results.append(game.outcome.winner is Colour.BLACK)
    assert np.mean(results) >= 0.99


def best_defence(position):
    def comfort(move):
        plies = plies_to_end(position.play(move).board)
        return 1000 if plies is None else plies if plies % 2 else 2000 - plies

    return max(position.moves(), key=comfort)
