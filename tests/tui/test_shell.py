import threading

import pytest
from rich.cells import cell_len
from textual.widgets import Static

from rlplay.errors import RlplayError
from rlplay.tui.base import BACKGROUND_THREAD, BaseScreen
from rlplay.tui.dialogs import AskText, Confirm
from rlplay.tui.glyphs import to_ascii
from tests.tui.driving import opened, screen_text, until, until_shown


class Desk(BaseScreen):
    HELP = "A desk to work at."
    kept = 0

    def compose_body(self):
        yield Static("α → ● 漢", classes="pane")

    def keep_work(self):
        self.kept += 1
        return ["Kept in [b]the drawer"]


@pytest.mark.parametrize("key", ["q", "ctrl+c", "ctrl+q"])
async def test_quitting_keeps_work_once_and_says_where(key):
    async with opened(Desk) as pilot:
        desk = pilot.app.screen
        await pilot.press(key)
    assert (desk.kept, pilot.app.farewells) == (1, ["Kept in [b]the drawer"])


async def test_going_back_keeps_work_once_and_says_where():
    async with opened(Desk) as pilot:
        desk = pilot.app.screen
        await pilot.press("escape")
        await until_shown(pilot, "Kept in [b]the drawer")
    assert desk.kept == 1


async def test_a_crash_keeps_work():
    desk = Desk()

    async def crash():
        async with opened(lambda: desk) as pilot:
            desk.call_later(lambda: 1 / 0)
            await pilot.pause()

    with pytest.raises(ZeroDivisionError):
        await crash()
    assert desk.kept == 1


async def test_help_explains_the_screen_and_its_keys():
    async with opened(Desk) as pilot:
        await pilot.press("?")
        assert "A desk to work at." in screen_text(pilot)
        assert "Quit, keeping your work" in screen_text(pilot)


async def test_q_quits_from_help():
    async with opened(Desk) as pilot:
        await pilot.press("?", "q")
    assert pilot.app.return_code == 0


async def test_escape_calls_off_a_screen_that_is_opening():
    loaded = threading.Event()
    async with opened(Desk) as pilot:
        desk, before = pilot.app.screen, set(threading.enumerate())
        desk.open_when_ready(f"{__name__}:Desk", lambda: loaded.wait(240) and [])
        (loader,) = (t for t in set(threading.enumerate()) - before if t.name == BACKGROUND_THREAD)
        await pilot.press("escape")
        loaded.set()
        await until(pilot, lambda: not loader.is_alive())
        assert pilot.app.screen is desk
        assert not desk.title_bar.is_waiting


async def test_a_background_error_is_shown_as_text():
    def job():
        raise RlplayError("No [red]such\x1b thing")

    async with opened(Desk) as pilot:
        pilot.app.screen.in_background(job, print)
        await until_shown(pilot, r"No [red]such\x1b thing")


async def test_dialogs_give_their_answers():
    def check(text):
        if text != "ab":
            raise RlplayError("Too short.")

    answers = []
    async with opened(Desk) as pilot:
        await pilot.app.push_screen(AskText("Name", "Which?", check=check), answers.append)
        await pilot.press("a", "enter")
        assert "Too short." in screen_text(pilot)
        await pilot.press("b", "enter")
        for key in ("y", "enter"):
            await pilot.app.push_screen(Confirm("Delete", "Really?"), answers.append)
            await pilot.press(key)
    assert answers == ["ab", True, False]


async def test_ascii_and_no_color_reach_every_widget(monkeypatch):
    monkeypatch.setenv("RLPLAY_ASCII", "1")
    monkeypatch.setenv("NO_COLOR", "1")
    async with opened(Desk) as pilot:
        assert "a > @ ??" in screen_text(pilot)
        assert screen_text(pilot).isascii()


def test_ascii_keeps_every_width():
    text = "".join(char for char in map(chr, range(32, 0x3100)) if char.isprintable())
    assert len(to_ascii(text)) == sum(map(cell_len, text))
