import random

import pytest

from rlplay.errors import RlplayError
from rlplay.rules.checkers import pdn
from rlplay.rules.checkers.board import is_valid
from rlplay.rules.checkers.game import CheckersGame
from rlplay.rules.checkers.pdn import parse_pdn, read_pdn
from rlplay.rules.checkers.pdn_writer import format_pdn, result_of
from rlplay.rules.checkers.position import START, Position

CLEAN = '[Event "Club"]\n[Result "1-0"]\n1. 11-15 22-18 2. 15x22 25x18 1-0\n'
AFTER = "B:W18,21,23,24,26,27,28,29,30,31,32:B1,2,3,4,5,6,7,8,9,10,12"
# The man on 2 reaches 18 by way of 9 or of 11.
FORK = '[FEN "B:W6,7,14,15,32:B2"]\n'


def only(text):
    (game,) = parse_pdn(text)
    return game


def random_game(seed, start=START):
    luck, game = random.Random(seed), CheckersGame(start)
    while not game.outcome:
        game.push(luck.choice(game.position.moves()))
    return game


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.replace("\n", "\n\n"),
        CLEAN.upper(),
        CLEAN.lower(),
        CLEAN.replace("x", "-"),
        CLEAN.replace("11-15", "11x15"),
        CLEAN.replace("-", "–").replace("x", "×"),
        CLEAN.replace("\n", " "),
        CLEAN.replace("Club", 'The "Big" (one) {1-0}'),
        "Club games 1-43, 2003-2004\n\n" + CLEAN + "\nThat is all.",
        "% a note on 9-13\n" + CLEAN,
        "1.11-15 22-18 2.15x22 25x18",
        "11-15, 22-18, 15-22, 25-18.",
        "1. 11 - 15 1... 22- 18 2. 15 x 22 25x18 *",
        "1. 11-15! 22-18?! $4 2. 15x22* 25x18(!?) ½-½",
        "1. 11-15{not 9-13 (or\n10-14) 1-0}22-18 2. 15x22 25x18",
        "1. 11-15 (1. 9-13 (1. 10-14 {)} 24-19) 21-17 0-1) 22-18 2. 15x22 25x18",
        "1. 11-15Old 22-18forms the Single Corner, a 2-move opening. 2. 15x22 25x18etc.",
        '[GameType "21,B,8,8,N1,0"][FEN "B:B1-12:W21-32."] 11-15 22-18 15x22 25x18',
    ],
)
def test_every_way_of_writing_a_game_gives_the_same_game(text):
    game = only(text)
    assert (game.error, game.plies, game.final.fen) == (None, 4, AFTER)


def test_a_file_from_windows_reads_the_same(workplace):
    text = CLEAN.replace("Club", "Сергей").replace("\n", "\r\n")
    (workplace / "a.pdn").write_bytes(text.encode("utf-8-sig"))
    (game,) = read_pdn("a.pdn")
    assert (game.tags["event"], game.final.fen) == ("Сергей", AFTER)


def test_positions_need_neither_moves_nor_results():
    games = parse_pdn('[Event "a"]\n[FEN "W:W31:B5."]\n\n[Event "b"]\n[FEN "B:BK1:WK32:H0:F1"]\n')
    assert [(g.tags["event"], g.plies, g.final.fen) for g in games] == [
        ("a", 0, "W:W31:B5"),
        ("b", 0, "B:WK32:BK1"),
    ]


def test_bare_games_are_told_apart_by_their_numbers():
    assert [g.plies for g in parse_pdn("1. 11-15 22-18\n\n1. 9-13 21-17 2. 5-9")] == [2, 3]


def test_comments_stay_with_their_moves():
    game = only("{Before} 1. 11-15 {One\n two} {three} (9-13 {aside}) 22-18")
    assert game.comments == {0: "Before", 1: "One two three"}


@pytest.mark.parametrize(("reply", "path"), [("7-3", "2x9x18"), ("6-1", "2x11x18")])
def test_the_next_moves_settle_an_ambiguous_jump(reply, path):
    game = only(f"{FORK}1. 2x18 32-28 2. 18-23 {reply}")
    assert (game.error, game.plies, str(game.scoresheet().moves[0])) == (None, 4, path)


def test_a_jump_that_nothing_settles_is_reported():
    game = only(f"{FORK}1. 2x18 32-28")
    assert game.plies == 0
    assert "move 1 for Black: 2x18 is ambiguous: it could be 2x9x18 or 2x11x18" in game.error


def test_a_circle_is_the_same_either_way_round():
    game = only('[FEN "B:W6,7,14,15,32:BK2"] 2x2')
    assert (game.error, game.final.fen) == (None, "W:W32:BK2")


@pytest.mark.parametrize(
    ("bad", "plies", "message"),
    [
        ("1. 11-15 22-18 2. 9-13", 2, "move 2 for Black: 9-13 is not legal, as 15x22 must be"),
        ("1. 11-15 22-l8", 1, "move 1 for White: '22-l8' is not a move"),
        ("1. 11-15 22-180", 1, "is not a move"),
        ("1. 11-15 {open 22-18", 1, "comment is never closed"),
        ("1. 11-15 [ 22-18", 1, "never closed with ]"),
        ("1. 11-15 (22-18", 1, "variation is never closed"),
        ('[FEN "B:W1:B5"]', 0, "would be a king"),
        ("[FEN B:W21:B1]", 0, "write the tag"),
        ('[GameType "25"] 1. 11-15', 0, "another variant (Russian"),
        ("1. 32-28 18-23 2. 33-29", 0, "another variant (it has squares above 32"),
        ("1. c3-d4 f6-g5", 0, "another variant"),
        ("1. 22-18 11-15", 0, "another variant (White moves first"),
    ],
)
def test_a_bad_game_is_reported_and_the_others_load(bad, plies, message):
    first, second, third = parse_pdn(f'{CLEAN}\n[Event "Bad"]\n{bad}\n\n{CLEAN}{{note}}')
    assert (first.final.fen, third.final.fen, third.error) == (AFTER, AFTER, None)
    assert second.plies == plies
    assert second.error.startswith("Game 2")
    assert message in second.error


def test_a_real_game_may_go_on_after_a_third_repetition():
    game = only('[FEN "B:WK32:BK1"] ' + "1-5 32-28 5-1 28-32 " * 4)
    sheet = game.scoresheet()
    assert (game.error, game.plies) == (None, 16)
    assert all(sheet.game_at(ply).outcome is None for ply in range(16))
    assert all(sheet.game_at(ply).position == sheet.positions[ply] for ply in range(17))


@pytest.mark.parametrize("bulk", [0, 10**9])
def test_what_is_written_reads_back_compiled_or_not(bulk, monkeypatch):
    monkeypatch.setattr(pdn, "_BULK", bulk)
    kings = Position.from_fen("W:WK14,K15,K22,K23,31:BK1,K2,K3,K4,5,12")
    games = [random_game(seed, kings if seed % 2 else START) for seed in range(12)]
    name = 'A "B" \\ ]\n[FEN "x"] 1-0'
    text = "".join(
        format_pdn({"Black": name}, game.moves, result_of(game.outcome), game.start, {1: "} 9-13"})
        for game in games
    )
    for game, read in zip(games, parse_pdn(text), strict=True):
        assert (read.error, list(read.scoresheet().moves)) == (None, game.moves)
        assert read.tags["black"] == name.replace("\n", "\\n")


def test_one_nil_is_a_win_for_black():
    game = CheckersGame(Position.from_fen("B:W6:B2"))
    game.push(game.position.parse_move("2x9"))
    assert result_of(game.outcome) == "1-0"


def test_pydraughts_reads_and_plays_what_is_written():
    from draughts import Board, Move
    from draughts.PDN import PDNReader

    games = [random_game(seed) for seed in range(2)]
    text = "".join(format_pdn({}, g.moves, result_of(g.outcome), comments={1: "Hm"}) for g in games)
    for game, theirs in zip(games, PDNReader(pdn_text=text).games, strict=True):
        assert (theirs.variant, theirs.game_ending) == ("english", result_of(game.outcome))
        assert theirs.moves == list(map(str, game.moves))
        board = Board("english")
        for move in theirs.moves[:30]:
            board.push(Move(board, pdn_move=move))
        assert Position.from_fen(board.fen) == game.position_at(30)


def mangled(text, luck):
    chars, odd = list(text), '[]{}()"\\%*-x:,.KWB0123456789 \n\0٣²é'
    for _ in range(luck.randint(1, 5)):
        at = luck.randrange(len(chars))
        chars[at : at + luck.randint(0, 2)] = luck.choices(odd, k=luck.randint(0, 3))
    return "".join(chars)


def test_fuzzed_pdn_gives_legal_games_or_errors(monkeypatch):
    monkeypatch.setattr(pdn, "_BULK", 0)  # so that the bounds checks watch
    luck, errors = random.Random(1), 0
    text = f"{FORK}1. 2x18 {{a}} 32-28 (7-3) 2. 18-23 7-3 *\n{CLEAN}"
    for _ in range(2000):
        for game in parse_pdn(mangled(text, luck)):
            errors += game.error is not None
            if game.start:
                sheet = game.scoresheet()
                assert all(
                    m in p.moves() for m, p in zip(sheet.moves, sheet.positions, strict=False)
                )
                assert sheet.positions[-1] == game.final
    assert 500 < errors < 3500


def test_fuzzed_fen_gives_a_valid_position_or_an_error():
    luck, read = random.Random(2), 0
    for _ in range(5000):
        try:
            position = Position.from_fen(mangled("W:W18,K15,21-24:BK30,K26,2-4.", luck))
        except RlplayError:
            continue
        read += 1
        assert is_valid(position.board)
        assert Position.from_fen(position.fen) == position
    assert read > 50


def test_the_command_lists_each_game(cli, workplace):
    (workplace / "a.pdn").write_text(CLEAN.replace("Club", "\x1b[2J") + "1. 11-15 9-13", "utf-8")
    good, bad = cli.json("checkers", "read", "a.pdn")["games"]
    assert (good["plies"], good["final_fen"], good["error"]) == (4, AFTER, None)
    assert "Game 2, move 1 for White" in bad["error"]
    printed = cli("checkers", "read", "a.pdn")
    assert "1 read, 1 with an error" in printed
    assert "\x1b" not in printed


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (None, "Cannot read"),
        (b"Dear diary", "no game"),
        (CLEAN.encode("utf-16"), "Save it as UTF-8"),
        (b'[GameType "20"] 32-28', "another variant"),
        (b" " * 2000, "Split it"),
    ],
)
def test_the_command_refuses_a_file_by_its_cause(cli, workplace, monkeypatch, data, message):
    monkeypatch.setattr(pdn, "MAX_BYTES", 1000)
    if data:
        (workplace / "a.pdn").write_bytes(data)
    assert message in cli.refusal("checkers", "read", "a.pdn")
