"""Driving the app in tests, as a user would."""

import asyncio
import time
from contextlib import asynccontextmanager

from rlplay.tui.app import Rlplay

SMALL, LARGE = (80, 24), (200, 60)


@asynccontextmanager
async def opened(first=None, size=SMALL):
    """A Pilot on the app. `first` makes the screen to open on top of the home screen."""
    async with Rlplay(first).run_test(size=size, notifications=True) as pilot:
        await pilot.pause()
        yield pilot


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
