"""Holding, presenting and looking through a playoff in the app."""

import random

import pytest

import rlplay
from rlplay.arena import journal
from rlplay.arena.plan import Played
from rlplay.arena.playoff import Playoff
from rlplay.arena.retracing import routes_of
from rlplay.storage import shelf
from rlplay.tui.playoff import pace, screen
from rlplay.tui.playoff.screen import PlayoffScreen
from rlplay.tui.playoff.setup import PlayoffSetup
from tests.tui.driving import opened, screen_text, until, until_shown


@pytest.fixture(autouse=True)
def no_waiting(monkeypatch):
    monkeypatch.setattr(screen, "_LOOK_SECONDS", 0.02)
    monkeypatch.setattr(pace, "_SECONDS", (3600, 3600, 3600, 3600, 0.01))


def thirty(format):
    """A finished playoff with made-up results, so that no change to an agent alters it."""
    held = Playoff.enter(["random"] * 30, format=format, games=4, seed=1, out=format)
    luck = random.Random(1)
    for number, entrant in enumerate(held.plan.entrants):
        entrant.name = f"[b]{number}" if number == 2 else f"student-{number:02}"
    while pairings := held.event.unplayed():
        for fixture in (fixture for pairing in pairings for fixture in pairing):
            score = luck.random() + (fixture.white - fixture.black) / 40
            score = 0.5 if 0.4 < score < 0.6 else float(score > 0.5)
            game = Played(fixture, score, "made up", str(fixture.number // 2), "11-15 22-18 15x22")
            held.event.add([game])
    held.play()
    return held


async def test_two_saves_are_ticked_played_and_stepped_through():
    for name, steps in {"ada": 30_000, "bo": 0}.items():
        rlplay.save(rlplay.train("checkers", "approx-q", steps=steps, seed=1), name)
    async with opened() as pilot:
        await pilot.press("o")
        await until_shown(pilot, "rlplay playoff ada bo")
        await pilot.press("space", "s")
        await until_shown(pilot, "needs two entrants")
        await pilot.press("escape", "f", *"saves", "enter")
        await until_shown(pilot, "[x] saves")
        await pilot.press("s")
        await until_shown(pilot, "ada wins")
        await pilot.press("enter")
        await until_shown(pilot, "--seed 1 --steps 30000")
        await pilot.press("enter")
        await until_shown(pilot, "bo · depth 1")
        assert "ada · depth 1" in screen_text(pilot)
        await pilot.press("right", "l")
        await until_shown(pilot, "ply 2 of")
        await pilot.press("escape", "escape", "escape")
        await until_shown(pilot, "earlier playoffs")
        await until(pilot, (journal.earlier_playoffs()[0] / "report.html").exists)


async def test_an_unfinished_grid_playoff_goes_on_and_its_games_replay():
    for name, steps in {"good": 20_000, "new": 0}.items():
        rlplay.save(rlplay.train("book", "q-learning", steps=steps, seed=1), name)
    Playoff.enter(["good", "new"], games=10, seed=1)
    async with opened() as pilot:
        await pilot.press("o")
        await until_shown(pilot, "unfinished")
        await pilot.press("shift+tab", "enter")
        await until_shown(pilot, "good wins")
        held = pilot.app.screen.held
        await pilot.press("tab", "enter", "enter")
        await until_shown(pilot, "step 0 of")
        await pilot.press("plus")
        await until(pilot, lambda: " to " in screen_text(pilot) or "drawn" in screen_text(pilot))
    for game in held.event.standings().games:
        routes = routes_of(held.stable, game, with_values=False)
        returns = [sum(0.9**t * step.reward for t, step in enumerate(r.strides)) for r in routes]
        assert returns == pytest.approx(game.returns)


async def test_a_presenter_reveals_one_round_a_key_press():
    held = thirty("knockout")
    winner = held.event.standings().rows[0].name
    async with opened(lambda: PlayoffScreen(held, presenting=True)) as pilot:
        shown = pilot.app.screen
        for revealed in range(1, 7):
            assert " wins" not in screen_text(pilot)
            await pilot.press("space")
            await until(pilot, lambda n=revealed: shown.standings and count_played(shown) == n)
        assert f"{winner} wins" in screen_text(pilot)
        await pilot.press("backspace")
        await until_shown(pilot, "round 5 of 6")


async def test_a_class_s_long_names_stay_distinct_in_a_bracket_of_full_width():
    held = thirty("knockout")
    for number, entrant in enumerate(held.plan.entrants):
        entrant.name = f"assignment3_submission_s{number:02}"
    async with opened(lambda: PlayoffScreen(held, presenting=True)) as pilot:
        await until_shown(pilot, "30 entrants")
        assert "featured game" not in screen_text(pilot)
        await pilot.press("space")
        await until_shown(pilot, "Quarter-finals")
        assert f"_s{pilot.app.screen.standings.order[0]:02}" in screen_text(pilot)


def count_played(shown):
    return sum(any(match.games for match in each.matches) for each in shown.standings.rounds)


async def test_thirty_entrants_fit_by_paging_and_no_key_or_click_crashes():
    held, rng = thirty("league"), random.Random(0)
    async with opened(lambda: PlayoffScreen(held)) as pilot:
        await until_shown(pilot, "page 1/2")
        pages = screen_text(pilot)
        await pilot.press("pagedown")
        assert all(each.name in pages + screen_text(pilot) for each in held.plan.entrants)
        keys = ["tab", "tab", "h", "j", "k", "l", "l", "pagedown", "pageup", "space", "p", "f", "m"]
        for _ in range(4):
            await pilot.press(*rng.choices(keys, k=4))
            await pilot.resize_terminal(*rng.choice([(80, 24), (30, 8), (130, 45)]))
            await pilot.click(offset=(rng.randrange(30), rng.randrange(2, 7)))
            if not isinstance(pilot.app.screen, PlayoffScreen):
                await pilot.press("escape")


@pytest.mark.parametrize("size", [(80, 24), (120, 40)], ids=["80x24", "120x40"])
async def test_how_the_screens_look(snapshot, size, monkeypatch, workplace):
    monkeypatch.setattr(shelf, "STARTERS", workplace / "none")
    rlplay.save(rlplay.new_run("book", "sarsa", seed=1), "new")
    league = thirty("league")
    walkers = Playoff.enter(["new", "random"], games=2, seed=1, out="walkers")
    walkers.play()
    async with opened(PlayoffSetup, size) as pilot:

        async def look(name, keys, text):
            await pilot.press(*keys.split())
            await until_shown(pilot, text)
            assert screen_text(pilot) == snapshot(name=name)

        await look("setup", "", "rlplay playoff new random")
        await pilot.app.push_screen(PlayoffScreen(league))
        await look("standings", "", "Black ")
        await look("cross-table", "tab down down", "╲")
        await look("bracket", "tab left", "Final")
        await look("games", "enter", "made up")
        await pilot.app.push_screen(PlayoffScreen(walkers))
        await until_shown(pilot, "step 0")
        await pilot.press("o")
        await look("walk", "", "step 0 of")
