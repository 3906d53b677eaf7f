"""Draws docs/watch.svg, the README's picture, from the app: `uv run docs/make_picture.py`."""

import asyncio
import html
import os
import re
import tempfile
from pathlib import Path

os.environ["COLORTERM"] = "truecolor"

import rlplay
from rlplay.tui.app import Rlplay
from rlplay.tui.watch import WatchScreen

SIZE = 124, 40
CELL_WIDTH = 12.2  # in Rich's SVG
LONG_TRACE = 7


def steps_to_a_good_moment() -> int:
    """Well into learning, with a trail behind the agent and a real surprise."""
    run = new_run()
    run.advance(episodes=60, steps=10**6)
    while len({entry.choice[0] for entry in run.learner.eligible()}) < LONG_TRACE:
        run.advance()
    return run.steps


def new_run() -> rlplay.Run:
    return rlplay.new_run("robomouse", "td-lambda", {"lambda": 0.9, "epsilon": 0.1}, seed=3)


async def photograph() -> str:
    goal, screen = steps_to_a_good_moment(), WatchScreen(new_run(), paused=True)
    async with Rlplay(lambda: screen).run_test(size=SIZE) as pilot:
        for part in range(41):  # the error curve has a point for each pause
            steps = goal * part // 40
            while not screen.ready:
                await pilot.pause(0.05)
            screen.trainer.submit(lambda n=steps: screen.trainer.take(n - screen.runs[0].steps))
            while not ((exact := screen.snapshots[0].exact) and exact.steps == steps):
                await pilot.pause(0.02)
        await pilot.pause(0.2)
        return pilot.app.export_screenshot()


def pinned(svg: str) -> str:
    """Give each glyph its own place, so that the picture holds in any font and any viewer."""

    def pin(run: re.Match[str]) -> str:
        style, x, y, text = run.groups()
        return "".join(
            f'<text class="{style}" x="{float(x) + CELL_WIDTH * i:.1f}" y="{y}">'
            f"{html.escape(glyph)}</text>"
            for i, glyph in enumerate(html.unescape(text))
            if not glyph.isspace()
        )

    svg = re.sub(r"@font-face \{.*?\}", "", svg, flags=re.S).replace(
        "Fira Code", "DejaVu Sans Mono, Menlo, Consolas"
    )
    svg = re.sub(r"terminal-[0-9]+", "t", svg)
    return re.sub(r'<text class="(t-r\d+)" x="([\d.]+)" y="([\d.]+)"[^>]*>([^<]*)</text>', pin, svg)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as saves:
        os.environ["RLPLAY_SAVES"] = saves
        picture = pinned(asyncio.run(photograph()))
    Path(__file__).with_name("watch.svg").write_text(picture, "utf-8")
