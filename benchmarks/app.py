"""The app, in a pseudo-terminal: how soon it opens, and how it runs, answers and rests."""

import re
import statistics
import tempfile
import time
from collections.abc import Iterator

import psutil

import rlplay
from benchmarks.harness import Figure
from benchmarks.terminal import Terminal

_STEP = r"step ([0-9,]+) "
_LEARNING = r"step [1-9]"
_TURBO_SECONDS = 3.0


def opening() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as cold, Terminal(RLPLAY_CACHE=cold) as app:
        yield Figure("home screen, cold cache", app.seconds_until("q-learning"), "s", at_most=1)
        app.press("\r\r")
        yield Figure("  then a grid learning", app.seconds_until(_LEARNING), "s", at_most=6)
    for game, agent, most in (("book", "q-learning", 6), ("checkers", "td-lambda", 15)):
        with (
            tempfile.TemporaryDirectory() as cold,
            Terminal("watch", game, agent, RLPLAY_CACHE=cold) as app,
        ):
            name = f"rlplay watch {game}, cold cache"
            yield Figure(f"{name}: first screen", app.seconds_until("last update"), "s", at_most=1)
            yield Figure(f"{name}: learning", app.seconds_until(_LEARNING), "s", at_most=most)


def _racing(game: str, agent: str, size: tuple[int, int]) -> Terminal:
    app = Terminal("watch", game, agent, "--speed", "turbo", "--seed", 1, size=size)
    app.wait_for(_LEARNING)
    while "compiling" in app.listen(0.5):
        pass
    return app


def _step_now(app: Terminal) -> tuple[int, float]:
    return int(app.wait_for(_STEP)[1].replace(",", "")), time.perf_counter()


def turbo_on(game: str, agent: str, size: tuple[int, int] = (120, 40)) -> Iterator[Figure]:
    """The headless run takes the very same steps, straight afterwards."""
    run = rlplay.new_run(game, agent, seed=1)
    run.warm_up()
    rlplay.train("book", "q-learning", steps=1).measure()  # compiles the truth
    with _racing(game, agent, size) as app:
        app.listen(2)
        first, started = _step_now(app)
        frames = len(re.findall(_STEP, app.listen(_TURBO_SECONDS)))
        last, ended = _step_now(app)
        delays = []
        for turn in range(20):
            delays.append(app.seconds_until("paused", after=" "))
            app.press(" ")
            app.listen(0.15 + turn / 500)
        memory = psutil.Process(app.process.pid).memory_info().rss
    run.train(steps=first)
    share = run.train(steps=last - first) / (ended - started)
    name = f"{game} {agent} {size[0]}x{size[1]}"
    yield Figure(f"{name}: share of headless rate", share, "", at_least=0.8)
    yield Figure("  frames", frames / _TURBO_SECONDS, "a second", at_least=20)
    yield Figure("  key answered, median of 20", 1000 * statistics.median(delays), "ms", at_most=50)
    yield Figure("  key answered, slowest", 1000 * max(delays), "ms", at_most=50)
    yield Figure("  memory", memory / 1e6, "MB", at_most=500)


def turbo() -> Iterator[Figure]:
    yield from turbo_on("frozen-lake-8x8", "q-learning")
    yield from turbo_on("four-rooms", "td-lambda", (200, 60))
    yield from turbo_on("maze:100x100:1", "r-max", (80, 24))
    yield from turbo_on("checkers", "td-lambda")
    yield from turbo_on("maze:1000x1000:1", "q-learning", (200, 60))


def resting() -> Iterator[Figure]:
    with _racing("book", "td-lambda", (120, 40)) as app:
        app.seconds_until("paused", after="t ")
        app.listen(2)
        process = psutil.Process(app.process.pid)
        process.cpu_percent()
        app.listen(5)
        yield Figure("paused: CPU", process.cpu_percent(), "%", at_most=1)
        before = app.received
        for _ in range(20):
            app.press("n")
            app.listen(0.15)
        yield Figure(
            "one step, sent to the terminal", (app.received - before) / 20e3, "kB", at_most=10
        )


def long_run() -> Iterator[Figure]:
    for game, agent in (("frozen-lake-8x8", "q-learning"), ("checkers", "td-lambda")):
        with _racing(game, agent, (120, 40)) as app:
            sizes = []
            for _ in range(2):
                app.listen(20)
                sizes.append(psutil.Process(app.process.pid).memory_info().rss / 1e6)
        yield Figure(f"{game} {agent}: memory after 40 s of turbo", sizes[1], "MB", at_most=500)
        yield Figure("  growth in the last 20 s", sizes[1] - sizes[0], "MB")


def many_saves() -> Iterator[Figure]:
    runs = [rlplay.train(game, "td-lambda", steps=20_000) for game in ("book", "checkers")]
    with tempfile.TemporaryDirectory() as folder:
        for number in range(300):
            rlplay.save(runs[number % 10 == 0], f"student-{number}", saves=folder)
        with Terminal("--saves", folder) as app:
            app.wait_for("q-learning")
            seconds = app.seconds_until("student-", after="s")
    yield Figure("saves screen, with 300", seconds, "s", at_most=1)


def measure() -> Iterator[Figure]:
    for part in (opening, turbo, resting, long_run, many_saves):
        yield from part()
