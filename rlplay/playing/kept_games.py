"""A person's games, as PDN beside the saves: an unfinished one for each opponent, and the rest."""

import hashlib
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path

from rlplay.atomic import write_atomically
from rlplay.errors import RlplayError
from rlplay.folders import saves_folder
from rlplay.playing.levels import LEVELS, Level
from rlplay.playing.match import Match
from rlplay.rules.checkers.pdn import read_pdn
from rlplay.rules.checkers.pdn_writer import format_pdn, result_of
from rlplay.rules.checkers.pieces import Colour
from rlplay.storage.shelf import writing_in
from rlplay.text import printable


@dataclass
class Sitting:
    """A match, and how it is being played."""

    opponent: str
    match: Match
    level: Level
    teaching: bool = False  # whether a copy of the opponent learns from it
    written: bytes = b""  # its file, as last read or written

    @property
    def pdn(self) -> str:
        person, sheet = self.match.person, self.match.sheet
        tags = {
            "Event": "rlplay",
            "Date": f"{date.today():%Y.%m.%d}",
            person.value: "You",
            person.opponent.value: self.opponent,
            "You": person.value,
            "Level": self.level.name,
            "Teaching": "yes" if self.teaching else "no",
        }
        return format_pdn(tags, sheet.moves, result_of(self.match.outcome), sheet.start)


def past_games_path() -> Path:
    return saves_folder() / "my-games.pdn"


def keep(sitting: Sitting) -> None:
    """Make it the unfinished game with its opponent. Any other goes to the past games."""
    path, pdn = _path_for(sitting.opponent), sitting.pdn.encode()
    with writing_in(path.parent):
        if (there := _contents(path)) not in (b"", sitting.written):
            _add_to_past_games(there)
        write_atomically(path, pdn)
    sitting.written = pdn


def put_away(sitting: Sitting) -> None:
    """Add a game that has ended, or been left for another, to the past games."""
    _add_to_past_games(sitting.pdn.encode())
    _forget(sitting)


def unfinished(opponent: str) -> Sitting | None:
    path = _path_for(opponent)
    return _read(path) if path.is_file() else None


def all_unfinished() -> tuple[list[Sitting], list[RlplayError]]:
    """The games, the latest first, and what is wrong with any that cannot be read."""
    sittings, problems = [], []
    for path in sorted(_unfinished_folder().glob("*.pdn"), key=lambda path: -path.stat().st_mtime):
        try:
            sittings.append(_read(path))
        except RlplayError as problem:
            problems.append(problem)
    return sittings, problems


def hand_over(sitting: Sitting, opponent: str) -> None:
    """Make it the unfinished game with another opponent."""
    keep(replace(sitting, opponent=opponent))
    _forget(sitting)


def _forget(sitting: Sitting) -> None:
    """The file stays if another rlplay has put its own game there since."""
    path = _path_for(sitting.opponent)
    with writing_in(path.parent):
        if _contents(path) == sitting.written:
            path.unlink(missing_ok=True)


def _add_to_past_games(pdn: bytes) -> None:
    path = past_games_path()
    with writing_in(path.parent):
        write_atomically(path, _contents(path) + pdn)


def _contents(path: Path) -> bytes:
    return path.read_bytes() if path.exists() else b""


def _unfinished_folder() -> Path:
    return saves_folder() / ".unfinished"


def _path_for(opponent: str) -> Path:
    digest = hashlib.sha256(printable(opponent).encode()).hexdigest()[:16]  # a safe file name
    return _unfinished_folder() / f"{digest}.pdn"


def _read(path: Path) -> Sitting:
    try:
        game = read_pdn(path)[0]
        you, level = game.tags.get("you"), game.tags.get("level", "")
        if game.error or you not in ("Black", "White") or level not in LEVELS:
            raise RlplayError(game.error or "Its tags You and Level are wrong.")
        person = Colour(you)
        match = Match(game.scoresheet(), person)
    except RlplayError as error:
        with writing_in(path.parent):
            aside = path.replace(path.with_suffix(".damaged"))
        raise RlplayError(f"An unfinished game is damaged, and is now {aside}. {error}") from error
    opponent = game.tags.get(person.opponent.value.lower(), "?")
    teaching = game.tags.get("teaching") == "yes"
    return Sitting(opponent, match, LEVELS[level], teaching, _contents(path))
