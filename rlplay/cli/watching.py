"""`rlplay` and `rlplay watch`, which open the app."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Annotated

from cyclopts import Parameter

from rlplay.cli.options import AgentName, Assignments, GameName, Preset, Seed, parse_assignments
from rlplay.errors import RlplayError


@contextmanager
def _hurried() -> Iterator[None]:
    """Collecting garbage would delay the first screen by a fifth. The app turns it on again."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


@_hurried()
def home() -> None:
    """Open the app."""
    from rlplay.tui.app import open_app

    open_app()


@_hurried()
def watch(
    game: GameName,
    agent: AgentName,
    /,
    *,
    seed: Seed = None,
    assignments: Assignments = None,
    preset: Preset = None,
    versus: Annotated[
        str | None, Parameter(help="A second agent, to learn beside it on the same luck.")
    ] = None,
    versus_set: Annotated[
        list[str] | None, Parameter(help="A setting of the second agent, as KEY=VALUE.")
    ] = None,
    speed: Annotated[str | None, Parameter(help="Steps a second, or turbo.")] = None,
    paused: Annotated[bool, Parameter(help="Wait for a key before the first step.")] = False,
) -> None:
    """Open the app on an agent learning a game."""
    from rlplay.api import new_run
    from rlplay.tui.app import open_app
    from rlplay.tui.versus import VersusScreen
    from rlplay.tui.watch import WatchScreen

    pace = None if speed is None else _steps_a_second(speed)
    run = new_run(game, agent, parse_assignments(assignments, preset), seed=seed)
    if versus or versus_set:
        settings = parse_assignments(versus_set, preset)
        rival = new_run(run.game, versus or agent, settings, seed=run.seed)
        open_app(partial(VersusScreen, [run, rival], pace, paused))
    else:
        open_app(partial(WatchScreen, run, pace, paused))


def _steps_a_second(speed: str) -> float:
    from rlplay.training.trainer import TURBO

    if speed.lower() == "turbo":
        return TURBO
    if not (speed.isdecimal() and len(speed) < 10 and int(speed)):
        raise RlplayError(f"--speed takes steps a second, or turbo, not {speed!r}.")
    return int(speed)
