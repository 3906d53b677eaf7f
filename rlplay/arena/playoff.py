"""Sets a playoff up, or takes up one that was interrupted, and plays it."""

import operator
import secrets
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Self, cast, get_args

from msgspec.structs import replace

from rlplay.agents.checkers.player import Budget
from rlplay.agents.checkers.search import MAX_DEPTH
from rlplay.arena import journal
from rlplay.arena.event import Event
from rlplay.arena.field import Field, examine
from rlplay.arena.plan import (
    DEFAULT_MS,
    GRACE_MS,
    MAX_GAMES,
    PATIENCE_MS,
    Fixture,
    Format,
    Plan,
    Terms,
)
from rlplay.arena.referee import Referees
from rlplay.arena.reports import write_reports
from rlplay.arena.stable import Stable
from rlplay.arena.standings import Standings
from rlplay.arena.workers import Workers, cores
from rlplay.errors import RlplayError, unknown
from rlplay.rules.catalog import load_game
from rlplay.rules.games import Checkers
from rlplay.storage.shelf import Shelf
from rlplay.training.run import MAX_SEED

_QUICK_DEPTH = 3  # up to here, a game costs less than sending it to a worker
_QUICK_BATCH = 20
_SLOW_DEPTH = 10  # from here, a game takes too long to wait for after Ctrl-C
_MAX_GRACE_MS = 60_000


class Playoff:
    def __init__(self, folder: Path, event: Event, stable: Stable) -> None:
        self.folder, self.event, self.stable = folder, event, stable
        self.plan = event.plan

    @classmethod
    def enter(
        cls,
        entrants: Iterable[str | Path],
        *,
        engines: Mapping[str, str] | Iterable[tuple[str, str]] = (),
        format: str = "round-robin",
        games: int | None = None,
        depth: int | None = None,
        ms: float | None = None,
        grace_ms: float = GRACE_MS,
        finalists: int | None = None,
        game: str | Path | None = None,
        seed: int | None = None,
        run_code: bool = False,
        out: str | Path | None = None,
        saves: str | Path | None = None,
    ) -> Self:
        """Admit the entrants. If this very playoff was begun and not finished, it goes on."""
        _check(format, games, depth, ms, grace_ms, seed)
        programs = engines.items() if isinstance(engines, Mapping) else engines
        allowed_ms = (ms or (PATIENCE_MS if depth else DEFAULT_MS)) + grace_ms
        wanted = load_game(game) if game else None
        field = examine(entrants, programs, wanted, run_code, Shelf(saves), allowed_ms)
        entered = [each.entrant for each in field.admitted]
        if len(entered) < 2:
            reasons = (
                f"\n{aside.name} was set aside: {aside.reason}." for aside in field.set_aside
            )
            raise RlplayError(
                f"A playoff needs two entrants, not {len(entered)}.{''.join(reasons)}"
            )
        is_checkers = isinstance(field.game, Checkers)
        if not is_checkers and (depth not in (None, 1) or ms is not None):
            raise RlplayError(f"Agents do not look ahead in {field.game.name}: give no budget.")
        if is_checkers and games and games % 2:
            raise RlplayError(
                f"Each opening is played from both sides, so the games must be even, not {games}."
            )
        if is_checkers and depth is None and ms is None and any(e.is_code for e in entered):
            ms = DEFAULT_MS
        terms = Terms(
            cast(Format, format),
            games or (20 if is_checkers else 100),
            secrets.randbelow(1_000_000) if seed is None else operator.index(seed),
            depth or 1,
            ms,
            grace_ms,
            challenger=entered.index(field.first) if format == "gauntlet" and field.first else 0,
            finalists=_finalists(format, finalists, field),
        )
        plan = Plan(
            field.game.name, field.game.source, is_checkers, terms, entered, field.set_aside
        )
        folder = _folder_for(plan, Path(out) if out else None, any_seed=seed is None)
        journal.write_plan(folder, plan)
        minds = {n: each.mind for n, each in enumerate(field.admitted) if each.mind is not None}
        event = journal.read_event(folder)
        return cls(folder, event, Stable(event.plan, minds))

    @classmethod
    def open(cls, folder: str | Path) -> Self:
        """A playoff from its folder. A folder never causes code to run, so none of it plays on."""
        event = journal.read_event(Path(folder))
        stable = Stable(event.plan, {}, may_run_code=False)
        if event.plan.is_checkers != isinstance(stable.game, Checkers):
            raise RlplayError(f"Cannot open {folder}: its plan does not fit its game.")
        return cls(Path(folder), event, stable)

    @property
    def is_over(self) -> bool:
        return not self.event.unplayed()

    @property
    def is_reported(self) -> bool:
        return self.is_over and (self.folder / journal.RESULTS).exists()

    def play(
        self,
        workers: int | None = None,
        scheduler: str | None = None,
        watch: Callable[[float], bool | None] | None = None,
    ) -> Standings:
        """Play what is left, and write the reports when none is.

        `watch` often hears the share that is done, and can stop the playoff with True.
        """
        event, plan = self.event, self.plan
        if self.is_reported:
            return event.standings()
        has_code = any(entrant.is_code for entrant in plan.entrants)
        if has_code and not self.stable.may_run_code and not self.is_over:
            raise RlplayError("This playoff has entrants that are code. Run its command again.")
        timed = plan.terms.ms is not None
        if workers and (timed or has_code):
            workers = min(workers, cores())

        def stop() -> bool:
            return bool(watch and watch(event.played / event.expected))

        # Threads cannot be killed, and on a clock their waits for the GIL are lost thinking.
        processes = timed or plan.terms.depth >= _SLOW_DEPTH
        is_quick = not plan.is_checkers or not (
            timed or has_code or plan.terms.depth > _QUICK_DEPTH
        )
        size = _QUICK_BATCH if is_quick else 1
        with journal.recording(self.folder) as record:
            with Workers(Referees(self.stable), workers, scheduler, processes) as team:
                while (pairings := event.unplayed()) and not stop():
                    for _, games in team.run(Referees.play, _batches(pairings, size), stop):
                        record(games)
                        event.add(games)
            standings = event.standings()
            if self.is_over:
                write_reports(standings, self.folder)
        return standings


def _batches(pairings: list[list[Fixture]], size: int) -> Iterator[list[Fixture]]:
    return (each[at : at + size] for each in pairings for at in range(0, len(each), size))


def _check(
    format: str,
    games: int | None,
    depth: int | None,
    ms: float | None,
    grace_ms: float,
    seed: int | None,
) -> None:
    if format not in get_args(Format):
        raise unknown("format", format, get_args(Format))
    if depth is not None and ms is not None:
        raise RlplayError("Give a depth or a time, not both.")
    Budget(depth or 1, ms)
    ranges = {
        "games": (games, 1, MAX_GAMES),
        "depth": (depth, 1, MAX_DEPTH),
        "grace": (grace_ms, 0, _MAX_GRACE_MS),
        "seed": (seed, 0, MAX_SEED),
    }
    for name, (value, low, high) in ranges.items():
        if value is not None and not low <= value <= high:
            raise RlplayError(f"The {name} must be from {low} to {high:,}, not {value}.")


def _finalists(format: str, wanted: int | None, field: Field) -> int:
    count = len(field.admitted)
    if format != "league":
        if wanted is not None:
            raise RlplayError("Only a league has finalists.")
        return 0
    if wanted is not None and not 2 <= wanted <= count:
        raise RlplayError(f"The finalists must number from 2 to {count}, not {wanted}.")
    return wanted or (8 if count >= 16 else 4 if count > 4 else 2)


def _folder_for(plan: Plan, out: Path | None, any_seed: bool) -> Path:
    """Where `plan` was begun, whose seed it then takes; or else a new place."""
    unfinished = (f for f in journal.earlier_playoffs() if not (f / journal.RESULTS).exists())
    for folder in [out] if out else unfinished:
        with suppress(RlplayError):
            earlier = journal.read_plan(folder)
            terms = replace(plan.terms, seed=earlier.terms.seed) if any_seed else plan.terms
            if _essence(earlier, earlier.terms) == _essence(plan, terms):
                plan.terms = terms
                return folder
    if out and out.is_dir() and any(out.glob("[!.]*")):
        what = (
            "a playoff with other entrants or terms" if (out / journal.PLAN).exists() else "files"
        )
        raise RlplayError(f"{out} already holds {what}. Choose a new folder.")
    return out or journal.new_folder(plan.game)


def _essence(plan: Plan, terms: Terms) -> object:
    """What decides the games. Moving the files changes none of it."""
    return plan.game_source, terms, [(e.name, e.kind, e.digest, e.command) for e in plan.entrants]
