import random
import threading

import pytest

import rlplay
from rlplay.playing.levels import LEVELS, Level
from rlplay.rules.checkers.pieces import Colour
from rlplay.rules.checkers.position import START, Position
from rlplay.tui.base import BACKGROUND_THREAD
from rlplay.tui.play import screen_against
from rlplay.tui.play.library import Library
from rlplay.tui.play.lobby import Lobby
from rlplay.tui.play.play_screen import PlayScreen
from tests.tui.driving import opened, screen_text, until, until_shown

GAMES = """[Event "[b]Club"] [Black "Ann"] [White "Bo"] [Result "0-1"]
1. 11-15 {The \x1bbest.} 23-19 2. 12-16 19x12 3. 9-14 22-17 0-1
[Event "Slip"] 1. 11-15 22-18 2. 9-13 *
"""


def against(run, fen=None, person=None, level="instinct"):
    start = fen and Position.from_fen(fen)
    return lambda: screen_against(run, start, person, LEVELS[level])


def moves_of(pilot):
    return [str(move) for move in pilot.app.screen.place.sheet.moves]


async def settled(pilot):
    """Wait until no thought is on its way. One answer may start the next question."""
    for _ in range(3):
        await until(pilot, lambda: all(t.name != BACKGROUND_THREAD for t in threading.enumerate()))


async def click(pilot, *squares):
    board = pilot.app.screen.table.board
    for square in squares:
        await pilot.click(board, board.offset_of(square))


@pytest.mark.parametrize("way", ["typing", "cursor", "mouse"])
async def test_a_move_is_made_and_answered(counter, way):
    async with opened(against(counter)) as pilot:
        if way == "mouse":
            await click(pilot, 11, 15)
        else:
            keys = [*"11-15"] if way == "typing" else ["up", "left", "h", "enter"]
            await pilot.press(*keys, "enter")
        await until_shown(pilot, "values for White's move 1")
        assert moves_of(pilot)[0] == "11-15"
        assert f"▸{moves_of(pilot)[1]}" in screen_text(pilot)


async def test_a_forced_jump_is_shown_and_entered_hop_by_hop(counter):
    async with opened(against(counter, "B:W6,7,14,15,32:B2,4")) as pilot:
        board = pilot.app.screen.table.board
        assert board.marks.forced == {2}
        await click(pilot, 4)
        assert "You must capture, with 2." in screen_text(pilot)
        await click(pilot, 2, 11)
        assert (board.marks.targets, 11 in board.pieces, moves_of(pilot)) == ({18}, True, [])
        await pilot.press("escape")
        await click(pilot, 2, 9, 18)
        assert moves_of(pilot)[0] == "2x9x18"


async def test_a_lost_game_is_reviewed_mended_and_played_again(counter):
    async with opened(against(counter, "B:W23:B14")) as pilot:
        screen = pilot.app.screen
        await click(pilot, 14, 18)
        await until_shown(pilot, "You lose: no move left.")
        await pilot.press("u")
        assert screen.match.ply == 0
        await pilot.press("r", "a")
        await until_shown(pilot, "Better was 14-17")
        assert "14-18??" in screen_text(pilot)
        await click(pilot, 14, 17)
        await until(pilot, lambda: len(moves_of(pilot)) == 2)
        await pilot.press("R", "y", "M")
        await until(pilot, lambda: len(moves_of(pilot)) == 1)
        assert (screen.match.person, screen.table.board.flipped) == (Colour.WHITE, True)
        assert "0 won, 0 drawn, 2 lost" in screen_text(pilot)


async def test_advice_a_new_position_and_a_draw(counter):
    async with opened(against(counter)) as pilot:
        await pilot.press("equals_sign")
        await until_shown(pilot, "would rather play on")
        await pilot.press("n", "end", "enter")
        pilot.app.screen.query_one("Input").value = "B:W:B1"
        await pilot.press("enter")
        assert "already over" in screen_text(pilot)
        pilot.app.screen.query_one("Input").value = "B:W23,32:B14,K1,K2"
        await pilot.press("enter", "i")
        await until_shown(pilot, "The coach would play")
        await pilot.press("w")
        await until_shown(pilot, "╭─ why ")
        await pilot.press("d", "down", "enter", "equals_sign")
        await until_shown(pilot, "Drawn: agreement.")
        assert "level casual" in screen_text(pilot)


async def test_keys_work_while_it_thinks_and_undo_calls_the_thought_off(counter, monkeypatch):
    thinking, choose = threading.Event(), Level.choose

    def ponder(level, player, game, luck, stop):
        thinking.set()
        while not stop():
            threading.Event().wait(0.01)
        return choose(level, player, game, luck)

    monkeypatch.setattr(Level, "choose", ponder)
    async with opened(against(counter)) as pilot:
        await click(pilot, 11, 15)
        await until(pilot, thinking.is_set)
        await pilot.press("u")
        await settled(pilot)
        assert (pilot.app.screen.match.position, moves_of(pilot)) == (START, ["11-15"])


@pytest.mark.parametrize("renamed", [False, True])
async def test_the_lobby_goes_on_with_an_unfinished_game(counter, workplace, renamed):
    async with opened(against(counter)) as pilot:
        await click(pilot, 11, 15)
        await until(pilot, lambda: len(moves_of(pilot)) == 2)
        played = moves_of(pilot)
        await pilot.press("q")
    assert pilot.app.farewells == ["Your game with counter will be here next time."]
    if renamed:
        (workplace / "saves/counter.pkl").rename(workplace / "saves/teller.pkl")
    async with opened(Lobby) as pilot:
        for row in ["▸ find a stand-in", "▸ teller"] if renamed else ["▸ go on with counter"]:
            await until_shown(pilot, row)
            await pilot.press("enter")
        await until(pilot, lambda: isinstance(pilot.app.screen, PlayScreen))
        assert moves_of(pilot) == played
        await pilot.press("p")
        await until_shown(pilot, "▸ go on with")


async def test_an_agent_that_cannot_learn_from_moves_says_so():
    run = rlplay.new_run("checkers", "policy-search", seed=1)
    async with opened(against(run)) as pilot:
        await pilot.press("t")
        await until_shown(pilot, "does not learn from single")
        assert not pilot.app.screen.series.sitting.teaching


async def test_a_file_is_opened_replayed_and_played_on_from(counter, workplace):
    (workplace / "club.pdn").write_text(GAMES, "utf-8")
    async with opened(Library) as pilot:
        await until_shown(pilot, "▸ club.pdn")
        await pilot.press("enter")
        await until_shown(pilot, "2 games · 1 with an error")
        assert "[b]Club · Ann v Bo" in screen_text(pilot)
        assert "9-13 is not legal" in screen_text(pilot)
        await pilot.press("e")
        assert "Ann v Bo" not in screen_text(pilot)
        await pilot.press("slash", "b", "o", "enter", "enter", "right")
        assert r"The \x1bbest." in screen_text(pilot)
        await pilot.press("end")
        assert "0-1: White won." in screen_text(pilot)
        await pilot.click("MoveList", offset=(8, 2))
        position = pilot.app.screen.place.position
        assert "ply 3 of 6" in screen_text(pilot)
        await pilot.press("p")
        await until_shown(pilot, "▸ counter")
        await pilot.press("enter")
        await until(pilot, lambda: isinstance(pilot.app.screen, PlayScreen))
        assert (pilot.app.screen.match.position, pilot.app.screen.match.person) == (
            position,
            Colour.WHITE,
        )


async def test_random_keys_leave_a_legal_game(counter):
    luck = random.Random(3)
    keys = [*"uriwafvgGM=,.1-5hjkl", "backspace", "tab", *["enter"] * 12]
    async with opened(against(counter)) as pilot:
        screen, longest = pilot.app.screen, 0
        for _ in range(25):
            for key in luck.choices(keys, k=6):
                pilot.app.simulate_key({"=": "equals_sign", ",": "comma"}.get(key, key))
            await pilot.pause()
            sheet = screen.match.sheet
            assert all(m in p.moves() for m, p in zip(sheet.moves, sheet.positions, strict=False))
            longest = max(longest, len(sheet.moves))
    assert longest


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["conter"], "Did you mean 'counter'"),
        (["counter", "--fen", "B:W33:B1"], "not within squares"),
        (["counter", "--fen", "W:W:B1"], "already over"),
        (["counter", "--level", "mastr"], "Did you mean 'master'"),
        (["walker", "--colour", "white"], "are for checkers"),
        (["missing.pdn"], "Cannot read"),
        (["counter", "--colour", "white"], "needs a terminal"),
    ],
)
def test_the_command_refuses_by_cause(cli, counter, words, message):
    rlplay.save(rlplay.new_run("book", "q-learning"), "walker")
    assert message in cli.refusal("play", *words)


async def test_the_board_reads_without_colours_or_unicode(counter, monkeypatch):
    monkeypatch.setenv("RLPLAY_ASCII", "1")
    monkeypatch.setenv("NO_COLOR", "1")
    async with opened(against(counter, "B:W6,K32:B2,K4"), (120, 40)) as pilot:
        await until_shown(pilot, "values for")
        text = screen_text(pilot)
        assert text.isascii()
        assert [text.count(mark) for mark in ("(b)", "(w)", "^B^", "^W^", "!")] == [1] * 5
        assert "?" not in text.replace("? help", "")


async def test_escape_closes_the_reasons_before_it_leaves_the_game(counter):
    async with opened(against(counter)) as pilot:
        game = pilot.app.screen
        await pilot.press("w")
        assert "The reasons will show" in screen_text(pilot)
        await pilot.press("escape")
        assert pilot.app.screen is game
        assert "The reasons will show" not in screen_text(pilot)
        await pilot.press("w", "p")
        assert pilot.app.screen is not game
