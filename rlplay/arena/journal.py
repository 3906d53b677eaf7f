"""A playoff's folder: its plan, and each game as it ends, so that no interruption loses one."""

import itertools
import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path

import msgspec
from filelock import FileLock, Timeout

from rlplay.arena.event import Event
from rlplay.arena.plan import Plan, Played
from rlplay.errors import RlplayError, cannot
from rlplay.storage.files import write_output

PLAYOFFS = Path("playoffs")
PLAN, GAMES, RESULTS = "plan.json", "journal.jsonl", "results.json"
_MAX_PLAN_BYTES = 2**26
_decode_game = msgspec.json.Decoder(Played).decode


def read_plan(folder: Path) -> Plan:
    path = folder / PLAN
    try:
        if path.stat().st_size > _MAX_PLAN_BYTES:
            raise RlplayError(f"Cannot open {path}: it is over {_MAX_PLAN_BYTES >> 20} MiB.")
        return msgspec.json.decode(path.read_bytes(), type=Plan)
    except (OSError, ValueError, RecursionError) as error:
        raise cannot("open", path, error) from error


def read_event(folder: Path) -> Event:
    """A line that was cut short or damaged is left out, and so its game is played again."""
    event, games = Event(read_plan(folder)), []
    try:
        lines = (folder / GAMES).read_bytes().splitlines()
    except FileNotFoundError:
        lines = []
    except OSError as error:
        raise cannot("open", folder / GAMES, error) from error
    for line in lines:
        try:
            games.append(_decode_game(line))
        except (ValueError, RecursionError):
            continue
    event.add(games)
    return event


def holds_a_playoff(folder: Path) -> bool:
    return all(os.path.isfile(folder / name) for name in (PLAN, GAMES))


def earlier_playoffs() -> list[Path]:
    """The folders in ./playoffs, newest first."""
    plans = sorted(PLAYOFFS.glob(f"*/{PLAN}"), key=lambda path: -path.stat().st_mtime)
    return [path.parent for path in plans]


def new_folder(game: str) -> Path:
    stem = f"{re.sub(r'[^A-Za-z0-9]+', '-', game)[:40]}-{datetime.now():%Y-%m-%d-%H%M}"
    with _writing_in(PLAYOFFS):
        PLAYOFFS.mkdir(exist_ok=True)
    for number in itertools.count(1):
        folder = PLAYOFFS / (stem if number == 1 else f"{stem}-{number}")
        with _writing_in(folder), suppress(FileExistsError):
            folder.mkdir()
            break
    return folder


def write_plan(folder: Path, plan: Plan) -> None:
    with _writing_in(folder):
        folder.mkdir(parents=True, exist_ok=True)
        (folder / RESULTS).unlink(missing_ok=True)  # the cards may have changed
    write_output(folder / PLAN, msgspec.json.format(msgspec.json.encode(plan)))


@contextmanager
def recording(folder: Path) -> Iterator[Callable[[list[Played]], None]]:
    """Holds the folder against a second rlplay, and yields the way to add games."""
    with _writing_in(folder):
        lock = FileLock(folder / ".lock", timeout=0)
        lock.acquire()
    try:
        with _writing_in(folder):
            file = (folder / GAMES).open("ab")

        def record(games: list[Played]) -> None:
            with _writing_in(folder):
                # Beginning with a line end keeps these games clear of a line that was cut short.
                file.write(b"".join(b"\n" + msgspec.json.encode(game) for game in games))
                file.flush()

        with file:
            yield record
            os.fsync(file.fileno())
    finally:
        lock.release()


@contextmanager
def _writing_in(folder: Path) -> Iterator[None]:
    try:
        yield
    except Timeout as error:
        raise RlplayError(f"Another rlplay is running the playoff in {folder}.") from error
    except OSError as error:
        raise cannot("write in", folder, error) from error
