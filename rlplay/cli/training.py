"""`rlplay train` and `rlplay resume`."""

import sys
from typing import TYPE_CHECKING, Annotated, Any

from cyclopts import Parameter

from rlplay.cli.options import (
    AgentName,
    Assignments,
    GameName,
    Json,
    Preset,
    SaveName,
    Seed,
    parse_assignments,
)
from rlplay.cli.output import EXIT_INTERRUPTED, print_json, say, warn
from rlplay.errors import RlplayError

if TYPE_CHECKING:
    from rlplay.storage.autosave import Autosave
    from rlplay.training.run import Run

Steps = Annotated[
    int | None,
    Parameter(
        help="Take this many steps. Given with --episodes or --seconds, the first reached stops it."
    ),
]
Episodes = Annotated[int | None, Parameter(help="Play this many episodes.")]
Seconds = Annotated[
    float | None, Parameter(help="Learn for this long. The default is 1, or 10 on checkers.")
]
Cores = Annotated[
    str,
    Parameter(
        help="Learn checkers patterns on this many cores, or all. The seed then does not repeat."
    ),
]
NewName = Annotated[str | None, Parameter(name="--save", help="Save under this new name.")]
NoSave = Annotated[bool, Parameter(help="Throw the training away afterwards.")]
Author = Annotated[str | None, Parameter(help="Your name, for the save's card in a playoff.")]


def train(
    game: GameName,
    agent: AgentName,
    /,
    *,
    steps: Steps = None,
    episodes: Episodes = None,
    seconds: Seconds = None,
    seed: Seed = None,
    assignments: Assignments = None,
    preset: Preset = None,
    cores: Cores = "1",
    name: NewName = None,
    no_save: NoSave = False,
    author: Author = None,
    as_json: Json = False,
) -> None:
    """Train a new agent, and save it."""
    from rlplay.api import new_run

    run = new_run(game, agent, parse_assignments(assignments, preset), seed=seed)
    run.use_cores(_count_of(cores))
    _train(run, (steps, episodes, seconds), name, no_save, author, as_json)


def resume(
    save: SaveName,
    /,
    *,
    steps: Steps = None,
    episodes: Episodes = None,
    seconds: Seconds = None,
    assignments: Assignments = None,
    cores: Cores = "1",
    name: NewName = None,
    no_save: NoSave = False,
    author: Author = None,
    as_json: Json = False,
) -> None:
    """Train a saved agent further, and update its save."""
    from rlplay.api import load

    run = load(save)
    run.change(parse_assignments(assignments))
    run.use_cores(_count_of(cores))
    _train(run, (steps, episodes, seconds), name, no_save, author, as_json)


def _count_of(cores: str) -> int:
    if cores.lower() == "all":
        from rlplay.arena.workers import cores as usable_cores
        from rlplay.training.run import MAX_CORES

        return min(usable_cores(), MAX_CORES)
    if not cores.isdecimal() or len(cores) > 9:
        raise RlplayError(f"--cores takes a number or all, not {cores[:40]!r}.")
    return int(cores)


def _rescue(run: "Run", autosave: "Autosave") -> str:
    """Save what was learned before an error, and say what became of it."""
    if run.diverged:
        return (
            f"{run.origin.path} is as it was at step {run.origin.steps:,}."
            if run.origin
            else "Nothing is saved."
        )
    try:
        return f"The {run.steps:,} steps before that are saved to {autosave.after_a_fault()}"
    except RlplayError as error:
        return f"The {run.steps:,} steps before that are lost. {error}"


def _train(
    run: "Run",
    limits: tuple[int | None, int | None, float | None],
    name: str | None,
    no_save: bool,
    author: str | None,
    as_json: bool,
) -> None:
    from rlplay.cli.progress import progress_bar, stop_requests
    from rlplay.cli.showing import print_results
    from rlplay.rules.games import World
    from rlplay.storage.autosave import Autosave
    from rlplay.training.description import totals

    if no_save and name is not None:
        raise RlplayError("Give --save or --no-save, not both.")
    if limits == (None, None, None):
        limits = None, None, 1 if isinstance(run.game, World) else 10
    if author is not None:
        run.biography.author = author[:200]
    autosave = None if no_save else Autosave(run, name)
    steps_before = run.steps

    with progress_bar("compiling, once") as show:
        run.warm_up()
        with stop_requests() as stop:

            def watch(share: float) -> bool:
                show(share, " · ".join(totals(run)))
                if autosave:
                    autosave.now_and_then()
                return stop.is_set()

            try:
                spent = run.train(*limits, watch=watch)
            except RlplayError as error:
                if not autosave or run.steps == steps_before:
                    raise
                raise RlplayError(f"{error}\n{_rescue(run, autosave)}") from error
            path = autosave.now() if autosave else None

    for surprise in autosave.surprises if autosave else ():
        warn(surprise)
    if as_json:
        result: dict[str, Any] = {"steps": run.steps, "episodes": run.episodes, "seconds": spent}
        result |= {"save": path and str(path), "seed": run.seed, "settings": run.settings}
        print_json(result, run.tables if isinstance(run.game, World) else None)
    else:
        print_results(run)
        done = " and ".join(totals(run))
        say(f"{done}, after {spent:.2f} s of learning with seed {run.seed}.")
        say(f"Saved to {path}" if path else "Not saved.")
    if stop.is_set():
        warn("Stopped early.")
        sys.exit(EXIT_INTERRUPTED)
