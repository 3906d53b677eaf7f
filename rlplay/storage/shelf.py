"""The folder of saves: finding, listing, writing, renaming and deleting them by name."""

import itertools
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

from filelock import FileLock

from rlplay.atomic import write_atomically
from rlplay.errors import RlplayError, unknown
from rlplay.folders import STARTERS, rescue_folder, saves_folder
from rlplay.storage import plain_pickle
from rlplay.storage.reading import BadSaveError, read_header, read_run
from rlplay.storage.save_format import Header, pack, to_plain
from rlplay.training.run import Origin, Run

SUFFIX = ".pkl"
YARDSTICK = re.compile(r"random|material-([1-9][0-9]?)")  # entrants that need no save
_MAX_NAME_BYTES = 200
# What Windows refuses is refused everywhere, so that a class can swap files.
_FORBIDDEN = re.compile(r'[<>:"/\\|?*]|^[. ]|[. ]$|^(con|prn|aux|nul|com\d|lpt\d)(\.|$)', re.I)


class CannotWriteError(RlplayError):
    """The folder is read-only, or the disk is full."""


@dataclass(frozen=True)
class Listed:
    path: Path
    header: Header

    @property
    def name(self) -> str:
        return self.path.stem

    @property
    def is_starter(self) -> bool:
        return _is_starter(self.path)


class Kept(NamedTuple):
    path: Path
    surprise: str  # why it is not where one would expect, or ""


def saves_in(folder: Path) -> list[Path]:
    return sorted(path for path in folder.glob("[!.]*") if path.suffix.lower() == SUFFIX)


def check_file_name(kind: str, name: str, names: Iterable[str]) -> None:
    """Refuse a name that cannot be a file's, or is one of `names`."""
    too_long = len(name.encode(errors="replace")) > _MAX_NAME_BYTES
    if not name or not name.isprintable() or too_long or _FORBIDDEN.search(name):
        raise RlplayError(
            f"{name[:80]!r} cannot name a {kind}. Use up to {_MAX_NAME_BYTES} characters, none "
            'of < > : " / \\ | ? *, and no dot or space at either end.'
        )
    if _folded(name) in map(_folded, names):
        raise RlplayError(f"There is already a {kind} called {name!r}. Choose another name.")


def free_file_name(wanted: str, names: Iterable[str]) -> str:
    stem = _FORBIDDEN.sub("-", "".join(filter(str.isprintable, wanted))[:48]) or "agent"
    taken = set(map(_folded, names))
    numbered = (f"{stem}-{number}" for number in itertools.count(2))
    return next(n for n in itertools.chain([stem], numbered) if _folded(n) not in taken)


def _folded(name: str) -> str:
    """On macOS, names that differ only in case or in how accents are encoded are one file."""
    return normalize("NFD", name).casefold()


class Shelf:
    """The user's saves, with the starters beside them."""

    def __init__(self, folder: Path | str | None = None) -> None:
        self.folder = Path(folder or saves_folder())

    def paths(self) -> dict[str, Path]:
        return {path.stem: path for path in saves_in(STARTERS) + saves_in(self.folder)}

    def listing(self) -> tuple[list[Listed], list[BadSaveError]]:
        """The saves that look whole, and what is wrong with each of the others."""
        listed, problems = [], []
        for path in self.paths().values():
            try:
                listed.append(Listed(path, read_header(path)))
            except BadSaveError as problem:
                problems.append(problem)
        return listed, problems

    def find(self, name: str | Path) -> Path:
        """The file for a starter's name, a save's name, or a path."""
        paths = self.paths()
        if isinstance(name, str) and name in paths:
            return paths[name]
        for path in (Path(name), self.folder / name):
            if os.path.isfile(path):
                return path
        raise unknown("save", str(name), paths)

    def load(self, name: str | Path) -> Run:
        return read_run(self.find(name))

    def path_for(self, name: str) -> Path:
        """Where a new save called `name` would go, if that name is allowed and free."""
        name = name.removesuffix(SUFFIX)
        _check_save_name(name, self.paths())
        return self.folder / (name + SUFFIX)

    def free_name(self, wanted: str) -> str:
        return free_file_name(wanted + "-agent" * _is_reserved(wanted), self.paths())

    def suggested_name(self, run: Run) -> str:
        stem = run.origin.path.stem if run.origin else f"{run.game.name}-{run.learner.name}"
        return self.free_name(stem)

    def save(self, run: Run, name: str | None = None) -> Path:
        """Write a new save, under a name that is free; or with no name, update the run's own.

        A run has no save of its own if it came from a starter, or if that file has changed since.
        It then gets a new one.
        """
        own = run.origin.path if name is None and run.origin else None
        if own and not _is_starter(own):
            with writing_in(own.parent):
                if _is_unchanged(run):
                    return _write(run, own)
        with writing_in(self.folder):
            return self._write_new(run, self.suggested_name(run) if name is None else name)

    def _save_near(self, run: Run, wanted: str) -> Path:
        """The name is picked while the folder is held, or another writer could take it first."""
        with writing_in(self.folder):
            return self._write_new(run, self.free_name(wanted))

    def _write_new(self, run: Run, name: str) -> Path:
        path = self.path_for(name)
        if run.origin:
            run.biography.parent = run.origin.path.stem
        return _write(run, path)

    def keep(self, run: Run, name: str | None = None) -> Kept:
        """Like `save`, but if the name or the folder fails, the training is kept somewhere else."""
        before = run.origin.path if run.origin and name is None else None
        try:
            path = self.save(run, name)
        except CannotWriteError as error:
            wanted = name or self.suggested_name(run)
            return Kept(Shelf(rescue_folder())._save_near(run, wanted), str(error))
        except RlplayError as error:
            if name is None:
                raise
            return Kept(self._save_near(run, name), str(error))
        moved = before and path != before and not _is_starter(before)
        return Kept(path, f"{before} changed while this run went on." if moved else "")

    def rename(self, name: str | Path, new_name: str) -> Path:
        path, new_name = self._own(name), new_name.removesuffix(SUFFIX)
        with writing_in(self.folder):
            itself = path.resolve()
            others = (stem for stem, other in self.paths().items() if other.resolve() != itself)
            _check_save_name(new_name, others)
            return path.rename(self.folder / (new_name + SUFFIX))

    def delete(self, name: str | Path) -> None:
        path = self._own(name)
        with writing_in(path.parent):
            path.unlink()

    def _own(self, name: str | Path) -> Path:
        path = self.find(name)
        if _is_starter(path):
            raise RlplayError(
                f"{path.stem} is a starter: it comes with rlplay, and stays as it is."
            )
        return path


def _is_reserved(name: str) -> bool:
    return bool(YARDSTICK.fullmatch(_folded(name)))


def _check_save_name(name: str, names: Iterable[str]) -> None:
    if _is_reserved(name):
        raise RlplayError(f"{name!r} is the name of a built-in opponent. Choose another name.")
    check_file_name("save", name, names)


def _is_starter(path: Path) -> bool:
    return path.parent.resolve() == STARTERS.resolve()


def _is_unchanged(run: Run) -> bool:
    try:
        return (
            run.origin is not None and read_header(run.origin.path).revision == run.origin.revision
        )
    except BadSaveError:
        return False


def _write(run: Run, path: Path) -> Path:
    save = pack(run)
    write_atomically(path, plain_pickle.dumps(to_plain(save)))
    run.origin = Origin(path, save.revision, run.steps)
    return path


@contextmanager
def writing_in(folder: Path) -> Iterator[None]:
    """Holds the folder, so that another rlplay cannot take a name between check and write."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / ".lock", timeout=60):
            yield
    except OSError as error:
        raise CannotWriteError(f"Cannot write in {folder}: {error.strerror or error}.") from error
