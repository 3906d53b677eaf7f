import random
from functools import partial
from pathlib import Path

import pytest

from rlplay.training.lessons.syllabus import LESSONS
from rlplay.tui.lesson import LessonScreen
from rlplay.tui.lessons import LessonsScreen
from tests.tui.driving import opened, screen_text, until, until_shown


@pytest.mark.parametrize("lesson", LESSONS.values(), ids=LESSONS)
def test_each_claim_holds_over_many_seeds(lesson):
    outcomes = [lesson.result(seed).outcome for seed in range(100, 120)]
    assert outcomes.count(lesson.answer) >= 16
    assert lesson.result(lesson.seed).outcome == lesson.answer


def test_the_docs_list_every_lesson():
    page = (Path(__file__).parents[2] / "docs/lessons.md").read_text("utf-8")
    assert all(f"`{name}` | {lesson.title} |" in page for name, lesson in LESSONS.items())


def test_the_command(cli):
    assert "Breadcrumbs" in cli("lessons", "--list")
    assert "Did you mean 'cliff'" in cli.refusal("lessons", "clif")
    assert "needs a terminal" in cli.refusal("lessons", "7")


async def at_the_question(pilot, name):
    def ready():
        screen = pilot.app.screen
        here = isinstance(screen, LessonScreen) and screen.lesson.name == name
        return here and screen.prediction is None and screen.snapshots and screen.result

    await until(pilot, ready)
    return pilot.app.screen


async def at_the_result(pilot):
    screen = pilot.app.screen
    await until(pilot, lambda: screen.revealed and screen.snapshots[0].steps == screen.result.steps)


def words_shown(pilot):
    return " ".join(screen_text(pilot).replace("│", " ").split())


async def test_from_the_home_screen_through_a_lesson_and_on_to_the_next():
    async with opened() as pilot:
        await pilot.press("e")
        await until_shown(pilot, "Breadcrumbs")
        await pilot.press("enter")
        screen = await at_the_question(pilot, "credit")
        await pilot.press("space", "n", "t")
        assert screen.runs[0].steps == 0
        await pilot.press("j", "down", "enter", "t")
        await at_the_result(pilot)
        assert "✓ Yes. Only one." in screen_text(pilot)
        assert screen.snapshots[0].learned.tables.q.astype(bool).sum() == 1

        await pilot.press("r")
        assert (await at_the_question(pilot, "credit")).runs[0].seed == 2
        await pilot.press("1", "t")
        await at_the_result(pilot)
        assert "✗ Not so. Only one." in screen_text(pilot)

        await pilot.press("enter")
        await at_the_question(pilot, "planning")
        await pilot.press("escape")
        await until_shown(pilot, "1 of 1 predicted")
    assert not Path("saves").exists()


@pytest.mark.parametrize("lesson", LESSONS.values(), ids=LESSONS)
async def test_every_word_fits_a_small_terminal(lesson):
    async with opened(partial(LessonScreen, lesson, lesson.seed, {})) as pilot:
        screen = await at_the_question(pilot, lesson.name)
        assert all(w in words_shown(pilot) for w in (lesson.idea, lesson.question, *lesson.options))
        screen.action_predict(0)
        screen.action_onward()
        await at_the_result(pilot)
        assert all(words in words_shown(pilot) for words in (lesson.moral, *screen.result.figures))
        await pilot.press("c")
        assert f"─ {lesson.page}" in screen_text(pilot)


async def test_random_keys_find_no_crash():
    luck = random.Random(1)
    keys = [*"123rcbnNomjkl", "enter", "enter", "space", "tab", "home", "end"]
    async with opened(partial(LessonsScreen, LESSONS["optimism"])) as pilot:
        await at_the_question(pilot, "optimism")
        for _ in range(12):
            for key in luck.choices(keys, k=5):
                pilot.app.simulate_key(key)
            await pilot.pause()
        assert pilot.app.is_running


@pytest.mark.parametrize("size", [(80, 24), (120, 40)], ids=["80x24", "120x40"])
async def test_the_screens(snapshot, size):
    async with opened(LessonsScreen, size) as pilot:
        await until_shown(pilot, "[+1]")
        assert screen_text(pilot) == snapshot(name="list")
        await pilot.press("enter")
        screen = await at_the_question(pilot, "credit")
        await until(
            pilot, lambda: screen.snapshots[0].exact and "compiling" not in screen_text(pilot)
        )
        assert screen_text(pilot) == snapshot(name="question")
