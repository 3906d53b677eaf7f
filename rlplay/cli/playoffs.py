"""`rlplay playoff` and `rlplay check`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

from rlplay.cli.options import Json, Scheduler, Seed, WorkerCount
from rlplay.cli.output import EXIT_INTERRUPTED, print_json, print_table, say, warn
from rlplay.errors import RlplayError

if TYPE_CHECKING:
    from rlplay.arena.playoff import Playoff
    from rlplay.arena.standings import Standings

RunCode = Annotated[
    bool, Parameter(help="Run the code in submissions, with your rights. There is no sandbox.")
]


def playoff(
    *entrants: Annotated[
        str,
        Parameter(
            help="Saves, submissions, folders of them, random or material-N; or a playoff's folder."
        ),
    ],
    engine: Annotated[
        list[str] | None, Parameter(help="A program, as NAME=COMMAND. It can be repeated.")
    ] = None,
    format: Annotated[
        str, Parameter(help="round-robin, gauntlet (the first meets the rest), knockout or league.")
    ] = "round-robin",
    games: Annotated[
        int | None, Parameter(help="Games a pairing. The default is 20, or 100 on a grid.")
    ] = None,
    depth: Annotated[int | None, Parameter(help="Plies to look ahead. The default is 1.")] = None,
    ms: Annotated[
        float | None, Parameter(help="Time a move. The default with code entrants is 10.")
    ] = None,
    grace: Annotated[float, Parameter(help="How many ms late a program's move may be.")] = 1000,
    finalists: Annotated[int | None, Parameter(help="How many reach a league's knockout.")] = None,
    game: Annotated[
        str | None, Parameter(help="The game. The default is the one that most entrants learned.")
    ] = None,
    seed: Seed = None,
    run_code: RunCode = False,
    out: Annotated[
        Path | None, Parameter(help="The folder for results. The default is one in ./playoffs.")
    ] = None,
    workers: WorkerCount = None,
    scheduler: Scheduler = None,
    watch: Annotated[bool, Parameter(help="Show it in the app.")] = False,
    present: Annotated[
        bool, Parameter(help="Show it in the app, revealing one round a key press.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Hold a tournament. The same command takes up one that was interrupted."""
    from rlplay.arena.journal import holds_a_playoff
    from rlplay.arena.playoff import Playoff
    from rlplay.arena.workers import worker_count
    from rlplay.cli.progress import progress_bar

    workers = worker_count(workers)
    if as_json and (watch or present):
        raise RlplayError("--json prints results, so it cannot go with --watch or --present.")
    if len(entrants) == 1 and not engine and holds_a_playoff(Path(entrants[0])):
        if format != "round-robin" or {games, depth, ms, finalists, game, seed, out} != {None}:
            raise RlplayError(f"The playoff in {entrants[0]} has its terms already.")
        held = Playoff.open(entrants[0])
    else:
        with progress_bar("admitting the entrants"):
            held = Playoff.enter(
                entrants,
                engines=[_name_and_command(text) for text in engine or []],
                format=format,
                games=games,
                depth=depth,
                ms=ms,
                grace_ms=grace,
                finalists=finalists,
                game=game,
                seed=seed,
                run_code=run_code,
                out=out,
            )
    if watch or present:
        from rlplay.tui.app import open_app
        from rlplay.tui.playoff.screen import PlayoffScreen

        open_app(lambda: PlayoffScreen(held, present, workers, scheduler))
    else:
        _play_out(held, workers, scheduler, as_json)


def _play_out(held: "Playoff", workers: int, scheduler: str | None, as_json: bool) -> None:
    from rlplay.arena import reports, wording
    from rlplay.cli.progress import progress_bar, stop_requests

    event = held.event
    for line in wording.set_aside(held.plan):
        warn(line)
    if event.played and not held.is_over:
        warn(f"Going on from the {event.played:,} games in {held.folder}.")
    with progress_bar("playing") as show, stop_requests() as stop:

        def watch(share: float) -> bool:
            show(share, f"{event.played:,} of {event.expected:,} games")
            return stop.is_set()

        standings = held.play(workers, scheduler, watch)
    if as_json:
        print_json(reports.as_json(standings, held.folder))
    elif held.is_over:
        _print_standings(standings)
        say(f"{len(standings.games):,} games. The report is {held.folder / reports.PAGE}")
    if not held.is_over:
        warn(f"Stopped after {event.played:,} games. Run the same command to go on.")
        sys.exit(EXIT_INTERRUPTED)


def check(
    submission: Annotated[str, Parameter(help="A save, or a folder with a submission.toml.")],
    /,
    *,
    game: Annotated[str | None, Parameter(help="The game that the playoff is for.")] = None,
    run_code: RunCode = False,
    as_json: Json = False,
) -> None:
    """Run the test that a playoff admits its entrants by."""
    from msgspec import to_builtins

    from rlplay.arena import wording
    from rlplay.arena.field import examine
    from rlplay.rules.catalog import load_game
    from rlplay.storage.shelf import Shelf

    field = examine([submission], [], load_game(game) if game else None, run_code, Shelf())
    if not field.admitted and not field.set_aside:
        raise RlplayError(f"{submission} holds no save and no submission.")
    entrants = [each.entrant for each in field.admitted]
    if as_json:
        admitted = [{"name": each.name, "card": to_builtins(each.card)} for each in entrants]
        aside = to_builtins(field.set_aside)
        print_json({"game": field.game.name, "admitted": admitted, "set_aside": aside})
    for entrant in [] if as_json else entrants:
        title = f"{entrant.name} can enter a playoff of {field.game.name}."
        print_table(title, ("", ""), wording.card_lines(entrant))
    if field.set_aside:
        reasons = (f"{aside.name} cannot enter: {aside.reason}." for aside in field.set_aside)
        raise RlplayError("\n".join(reasons))


def _name_and_command(text: str) -> tuple[str, str]:
    name, _, command = text.partition("=")
    if not name.strip() or not command.strip():
        raise RlplayError(f"--engine takes NAME=COMMAND, such as mine=./engine, not {text!r}.")
    return name, command


def _print_standings(standings: "Standings") -> None:
    from rlplay.arena import wording

    plan = standings.plan
    for each in standings.rounds:
        if each.stage == "knockout":
            print_table(each.title, ("",), ([wording.result_of(plan, m)] for m in each.matches))
    rows = wording.table_rows(standings)
    print_table(wording.headline(plan), wording.table_headers(plan), rows)
    for line in wording.closeness(standings) + wording.flags(standings):
        say(line)
