import itertools
import random

import draughts
import pytest

from rlplay import CheckersGame, Position, RlplayError
from rlplay.rules.checkers.board import MAX_MOVES, perft
from rlplay.rules.checkers.pieces import Colour, Piece
from rlplay.rules.checkers.position import (
    START,
    AmbiguousMoveError,
    IllegalMoveError,
    InvalidMoveError,
)

PUBLISHED_PERFT = [7, 49, 302, 1469, 7361, 36768, 179740, 845931, 3963680, 18391564, 85242128]


def moves_of(fen):
    return {str(move) for move in Position.from_fen(fen).moves()}


def played(fen, *moves):
    game = CheckersGame(Position.from_fen(fen))
    for move in moves:
        game.push(game.position.parse_move(move))
    return game


def random_position(luck, most=12):
    squares = luck.sample(range(1, 33), 2 * most)
    pieces = {}
    for colour, last_row in ((Colour.BLACK, range(29, 33)), (Colour.WHITE, range(1, 5))):
        for _ in range(luck.randint(1, most)):
            square = squares.pop()
            pieces[square] = Piece(colour, square in last_row or luck.random() < 0.3)
    return Position.from_pieces(pieces, luck.choice(list(Colour)))


def test_perft_matches_the_published_series():
    assert [perft(START.board, depth) for depth in range(1, 12)] == PUBLISHED_PERFT


@pytest.mark.parametrize(
    ("fen", "moves"),
    [
        pytest.param("B:W14,23:B1,10,12", {"10x17"}, id="capture is compulsory"),
        pytest.param("B:W14,22:B9", {"9x18x25"}, id="a jump must be finished"),
        pytest.param("B:W14,16,22:B9,12", {"12x19", "9x18x25"}, id="any capture will do"),
        pytest.param("B:W26,27:B22", {"22x31"}, id="crowning ends the move"),
        pytest.param("B:WK14:B9", {"9x18"}, id="a man takes a king"),
        pytest.param("W:W18:B22,23", {"18-14", "18-15"}, id="no capture backwards"),
        pytest.param("W:WK29:B18", {"29-25"}, id="no flying king"),
        pytest.param("B:W14,15,22,23:BK10", {"10x17x26x19x10", "10x19x26x17x10"}, id="a circle"),
        pytest.param("B:WK32:B28", set(), id="blocked"),
        pytest.param("B:W12,13:B8,9", {"8-11", "9-14"}, id="no wrapping round the edge"),
    ],
)
def test_awkward_positions(fen, moves):
    assert moves_of(fen) == moves


def test_moves_and_their_results_agree_with_pydraughts():
    luck = random.Random(1)
    for _ in range(150):
        position = random_position(luck)
        theirs = draughts.Board("english", position.fen)
        by_path = {tuple(move.steps_move): move for move in theirs.legal_moves()}
        assert {move.path for move in position.moves()} == by_path.keys(), position.fen
        if by_path:
            move = luck.choice(position.moves())
            theirs.push(by_path[move.path])
            assert Position.from_fen(theirs.fen) == position.play(move)


def test_fen_round_trips():
    luck = random.Random(2)
    for _ in range(200):
        position = random_position(luck)
        assert Position.from_fen(position.fen) == position


def test_the_move_buffer_holds_a_thicket_of_captures():
    landings = (1, 2, 3, 4, 9, 10, 11, 12, 17, 18, 19, 20, 25, 26, 27, 28)
    counts = [
        len(moves_of(f"B:W6,7,8,14,15,16,22,23,24:BK{one},K{other}"))
        for one, other in itertools.combinations(landings, 2)
    ]
    assert 10 < max(counts) < MAX_MOVES / 2


def test_a_side_with_no_move_loses():
    assert played("W:WK27:B28", "27-32").outcome.winner is Colour.WHITE


def test_the_third_repetition_is_a_draw_and_the_second_is_not():
    shuffle = ["1-5", "32-28", "5-1", "28-32"]
    game = played("B:WK32:BK1", *shuffle, *shuffle[:3])
    assert game.outcome is None
    game.push(game.position.parse_move("28-32"))
    assert game.outcome == (None, "third repetition")
    game.pop()
    assert game.outcome is None


def wander(game, luck, plies):
    """King moves that neither repeat a position nor offer a capture."""
    seen = {game.position}
    for _ in range(plies):
        position = game.position
        fresh = [
            move
            for move in position.moves()
            if position.pieces[move.path[0]].king
            and position.play(move) not in seen
            and not position.play(move).moves()[0].captured
        ]
        game.push(luck.choice(fresh))
        seen.add(game.position)


def test_forty_idle_moves_each_are_a_draw_and_a_man_resets_the_count():
    game = played("B:WK30,K32,K27,21:BK1,K3,K6,12")
    wander(game, random.Random(3), 79)
    assert game.outcome is None
    wander(game, random.Random(3), 1)
    assert game.outcome.winner is None
    assert "40 moves" in game.outcome.reason
    game.pop()
    game.push(game.position.parse_move("21-17"))
    assert game.outcome is None


def test_typed_moves():
    position = Position.from_fen("B:W14,15,18,21,22,23,30:B6,7,8,10,12,13")
    assert str(position.parse_move(" 10X19x26 ")) == "10x19x26"
    assert str(Position.from_fen("B:W14,22:B9").parse_move("9-25")) == "9x18x25"
    with pytest.raises(AmbiguousMoveError):
        position.parse_move("10x26")
    with pytest.raises(IllegalMoveError, match="must capture"):
        position.parse_move("6-9")
    with pytest.raises(InvalidMoveError):
        position.parse_move("e4")


@pytest.mark.parametrize("fen", ["", "B:W1:B9", "B:W33:B1", "B:W9:B9", "B:W5-20:B1", "X:W21:B1"])
def test_impossible_positions_are_refused(fen):
    with pytest.raises(RlplayError, match="Bad FEN"):
        Position.from_fen(fen)
