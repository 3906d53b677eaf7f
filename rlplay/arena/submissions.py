"""Finds what was handed in: saves, folders of them, and folders with a manifest."""

import os
import shlex
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import msgspec

from rlplay.arena.journal import PLAYOFFS
from rlplay.errors import RlplayError
from rlplay.folders import USER_GAMES
from rlplay.storage.shelf import SUFFIX

MANIFEST = "submission.toml"
_MAX_MANIFEST_BYTES = 2**16
_ARCHIVES = (".zip", ".gz", ".tgz", ".tar", ".7z", ".rar")
_SAVES = "saves"  # where `rlplay train` puts them in a student's folder
_PICKLE_START = b"\x80\x04"
Line = Annotated[str, msgspec.Meta(max_length=200)]


class _Manifest(msgspec.Struct, forbid_unknown_fields=True):
    name: Line = ""
    author: Line = ""
    notes: Annotated[str, msgspec.Meta(max_length=4000)] = ""
    save: Line = ""
    code: Line = ""
    command: str = ""


@dataclass(frozen=True)
class Submission:
    name: str
    source: Path
    save: Path | None = None
    code: Path | None = None
    command: tuple[str, ...] = ()
    author: str = ""
    notes: str = ""
    problem: str = ""  # why it cannot be entered


def submissions_at(path: Path) -> Iterator[Submission]:
    """A save, a folder with a manifest, or a folder of those. Each student may have a folder."""
    if not path.is_dir():
        yield Submission(path.stem, path, path)
    elif _manifest_in(path):
        yield _read_folder(path)
    else:
        is_workplace = os.path.isdir(path / _SAVES)
        for item in sorted(path.glob("[!.]*")):
            if is_workplace and item.name in (USER_GAMES.name, PLAYOFFS.name):
                continue
            if is_workplace and item.name == _SAVES:
                yield from submissions_at(item)
            elif item.is_dir() and not item.name.startswith("__"):
                yield from _students_folder(item)
            elif _looks_like_a_save(item):
                yield Submission(item.stem, item, item)
            elif item.suffix.lower() in _ARCHIVES:
                yield Submission(item.name, item, problem="it is an archive; unpack it first")


def saves_of(folder: Path) -> list[Path]:
    """Those in a student's folder, or else in the saves folder within it."""
    for place in (folder, folder / _SAVES):
        if saves := sorted(filter(_looks_like_a_save, place.glob("[!.]*"))):
            return saves
    return []


def _looks_like_a_save(path: Path) -> bool:
    """By its name or by how it begins, so that neither a damaged nor a renamed one is missed."""
    if path.suffix.lower() in (SUFFIX, ".pickle"):
        return True
    if os.path.isfile(path):
        with suppress(OSError), path.open("rb") as file:
            return file.read(len(_PICKLE_START)) == _PICKLE_START
    return False


def split_command(command: str) -> tuple[str, ...]:
    """Words as a shell would split them. No shell runs it."""
    words = shlex.shlex(command, posix=True)
    words.whitespace_split, words.commenters = True, ""
    words.escape = "" if os.sep == "\\" else "\\"  # on Windows, a backslash is part of a path
    try:
        return tuple(words)
    except ValueError as error:
        raise RlplayError(f"Cannot read the command {command[:80]!r}: {error}.") from error


def _students_folder(folder: Path) -> Iterator[Submission]:
    saves = saves_of(folder)
    if _manifest_in(folder):
        yield _read_folder(folder)
    elif not saves:
        yield Submission(folder.name, folder, problem=f"it holds no save and no {MANIFEST}")
    else:
        for save in saves:
            name = folder.name if len(saves) == 1 else f"{folder.name}/{save.stem}"
            yield Submission(name, save, save)


def _manifest_in(folder: Path) -> Path | None:
    return next((path for path in folder.glob("*") if path.name.lower() == MANIFEST), None)


def _read_folder(folder: Path) -> Submission:
    name = folder.resolve().name
    try:
        manifest = _read_manifest(_manifest_in(folder) or folder / MANIFEST)
        name = manifest.name.strip() or name
        command = split_command(manifest.command)
        if command and (manifest.save or manifest.code):
            raise RlplayError(f"{MANIFEST} gives a command, so it takes no save or code")
        save = None if command else _file_in(folder, manifest.save or _only_save(folder))
        code = _file_in(folder, manifest.code) if manifest.code else None
    except (RlplayError, OSError, ValueError) as error:
        return Submission(name, folder, problem=str(error))
    return Submission(name, folder, save, code, command, manifest.author, manifest.notes)


def _read_manifest(path: Path) -> _Manifest:
    if not path.is_file() or path.stat().st_size > _MAX_MANIFEST_BYTES:
        raise RlplayError(f"{MANIFEST} must be a file of at most {_MAX_MANIFEST_BYTES >> 10} KiB")
    try:
        entries = msgspec.toml.decode(path.read_text(encoding="utf-8-sig"))
        return msgspec.convert({key.lower(): value for key, value in entries.items()}, _Manifest)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise RlplayError(f"{MANIFEST}: {error}") from error


def _only_save(folder: Path) -> str:
    saves = saves_of(folder)
    if len(saves) != 1:
        raise RlplayError(f"it holds {len(saves)} saves, and {MANIFEST} names none")
    return str(saves[0].relative_to(folder))


def _file_in(folder: Path, name: str) -> Path:
    path = (folder / name).resolve()
    if not path.exists():
        path = (folder / _SAVES / name).resolve()
    if not path.is_relative_to(folder.resolve()) or not path.is_file():
        raise RlplayError(f"{MANIFEST} names {name!r}, which is not a file in its folder")
    return path
