"""Driving the app in tests, as a user would."""

import asyncio
import threading
import time
from contextlib import asynccontextmanager

from textual.events import Key

from rlplay.tui.app import Rlplay
from rlplay.tui.base import BaseScreen
from rlplay.tui.live import LiveScreen

SMALL, LARGE = (80, 24), (200, 60)


@asynccontextmanager
async def opened(first=None, size=SMALL):
    """A Pilot on the app. `first` makes the screen to open on top of the home screen."""
    async with Rlplay(first).run_test(size=size, notifications=True) as pilot:
        await pilot.pause()
        yield pilot


def type_at_once(pilot, *keys):
    """As a terminal delivers a burst: with no time for one key to be handled before the next."""
    for key in keys:
        pilot.app.post_message(Key(key, key if len(key) == 1 else None))


async def until(pilot, condition, patience=240):
    """Wait for background work. The patience allows for compiling on a loaded machine."""
    deadline = time.monotonic() + patience
    while not condition():
        assert pilot.app.is_running, "the app has stopped"
        assert time.monotonic() < deadline, screen_text(pilot)
        await asyncio.sleep(0.02)
    await pilot.pause()


async def until_shown(pilot, text):
    await until(pilot, lambda: text in screen_text(pilot))


def screen_text(pilot):
    """What the top screen shows."""
    return "\n".join(strip.text for strip in pilot.app.screen._compositor.render_strips())


async def settled(pilot):
    """Wait until the screen has nothing more to work out, and any run on it is at rest."""

    def is_settled():
        screen = pilot.app.screen
        if isinstance(screen, BaseScreen) and screen.title_bar.is_waiting:
            return False
        if not isinstance(screen, LiveScreen):
            return True
        return [snapshot.steps for snapshot in screen.snapshots] == [
            run.steps for run in screen.runs
        ] and all(_audited(snapshot) for snapshot in screen.snapshots)

    if isinstance(screen := pilot.app.screen, LiveScreen):
        await until(pilot, lambda: screen.ready)
        done = threading.Event()
        screen.trainer.submit(done.set)
        await until(pilot, lambda: done.is_set() and not screen.trainer.hurrying)
    await until(pilot, is_settled)


def _audited(snapshot):
    if snapshot.bout:
        return None not in snapshot.bout.values.values()
    exact = snapshot.exact
    return (
        not snapshot.wants_truth or snapshot.diverged or (exact and exact.steps == snapshot.steps)
    )
