"""The search, against a plain minimax and the solved endings."""

import random

import numpy as np
import pytest

import rlplay
from rlplay import Budget, CheckersGame, Position
from rlplay.agents.checkers.judge import material_judge
from rlplay.agents.checkers.player import Player
from rlplay.rules.checkers.endings import plies_to_end
from rlplay.rules.checkers.pieces import Colour, Piece


@pytest.fixture(scope="module")
def judge():
    return rlplay.train("checkers", "td-lambda", steps=60_000, seed=1).learner.judge()


def minimax(judge, position, depth):
    moves = position.moves()
    if not moves:
        return -1.0
    if depth <= 0 and not moves[0].captured:
        return judge.as_value(judge.score(position.board))
    return max(-minimax(judge, position.play(move), depth - 1) for move in moves)


def random_game(seed, plies):
    luck, game = random.Random(seed), CheckersGame()
    while game.plies < plies and not game.outcome:
        game.push(luck.choice(game.position.moves()))
    return game


def scattered(luck, kinds):
    """A position with those pieces, in which Black moves first."""
    pieces = dict(zip(luck.sample(range(5, 29), len(kinds)), kinds, strict=True))
    return Position.from_pieces(pieces, Colour.BLACK)


@pytest.mark.parametrize("depth", [1, 2, 3])
def test_a_search_to_a_depth_equals_minimax(judge, depth):
    player = Player(judge, seed=0)
    for seed in range(12):
        position = random_game(seed, 4 * seed).position
        if not position.moves():
            continue
        game = CheckersGame(position)
        truth = {m: -minimax(judge, position.play(m), depth - 1) for m in position.moves()}
        thought = player.think(game, Budget(depth))
        assert thought.value == pytest.approx(max(truth.values()), abs=1e-5)
        assert truth[thought.move] == pytest.approx(thought.value, abs=1e-5)
        assert player.move_values(game, depth) == pytest.approx(truth, abs=1e-5)


def test_a_side_that_is_behind_takes_a_repetition():
    game = CheckersGame(Position.from_fen("B:WK29,K30,K31,K32:BK1,K4"))
    for move in ("1-5", "32-28", "5-1", "28-32"):
        game.push(game.position.parse_move(move))
    thought = Player(material_judge()).think(game, Budget(1))
    assert (str(thought.move), thought.value) == ("1-5", 0)


def test_the_fortieth_idle_move_is_seen_as_a_draw():
    game = CheckersGame(Position.from_fen("B:WK29,K30:BK1,K2,K3,K4"))
    player = Player(material_judge())
    assert player.think(game, Budget(2)).value > 0.5
    history = game.history
    history.plies[79] = history.plies[0]
    history.now.ply = history.plies[79].idle = 79
    history.plies[0].own = 0
    assert player.think(game, Budget(2)).value == 0


def test_against_the_clock_it_converts_won_endings_by_the_shortest_way(judge):
    luck, player, converted = random.Random(3), Player(judge, seed=0), 0
    black, white = (Piece(colour, king=True) for colour in Colour)
    for kinds in [[black, black, white], [black, Piece(Colour.BLACK, False), black, white]] * 6:
        game = CheckersGame(scattered(luck, kinds))
        plies = plies_to_end(game.position.board)
        if plies is None or plies % 2 == 0:
            continue
        while not game.outcome:
            game.push(player.think(game, Budget(ms=0.01)).move)
        assert (game.outcome.winner, game.plies) == (Colour.BLACK, plies)
        converted += 1
    assert converted >= 8


def test_it_can_be_stopped_and_still_has_a_legal_move(judge):
    looks = iter(range(20))
    thought = Player(judge).think(CheckersGame(), Budget(ms=3_600_000), lambda: next(looks) == 19)
    assert thought.move in CheckersGame().position.moves()
    assert 3 < thought.depth < 30


def test_looking_ahead_changes_no_weight(judge):
    before = judge.weights.copy()
    Player(judge).think(CheckersGame(), Budget(6))
    assert np.array_equal(before, judge.weights)
