"""Opening a save file, which may have come from anyone."""

import mmap
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from rlplay.errors import RlplayError
from rlplay.storage import plain_pickle
from rlplay.storage.save_format import FIRST_KEY_AFTER_HEADER, Header, Save, from_plain, unpack
from rlplay.training.run import Origin, Run

MAX_FILE_BYTES = 2**29
_ENDING = b"u."  # how the pickle of a dict ends


class BadSaveError(RlplayError):
    def __init__(self, path: Path, reason: str) -> None:
        super().__init__(f"Cannot open {path}: {reason.rstrip('.')}.")
        self.path, self.reason = path, reason

    def __reduce__(self) -> tuple[type, tuple[Path, str]]:
        return BadSaveError, (self.path, self.reason)


def read_header(path: Path) -> Header:
    with _blamed_on(path), _mapped(path) as data:
        header = from_plain(plain_pickle.load(data, stop_at=FIRST_KEY_AFTER_HEADER), Header)
        if data[-len(_ENDING) :] != _ENDING:
            raise RlplayError("it is cut short")
        return header


def read_run(path: Path) -> Run:
    with _blamed_on(path):
        # Unpacking can be slow, and Windows cannot replace or delete a file while it is open.
        with _mapped(path) as data:
            save = from_plain(plain_pickle.load(data), Save)
        run = unpack(save)
    run.origin = Origin(path, save.revision, run.steps)
    return run


@contextmanager
def _mapped(path: Path) -> Iterator[mmap.mmap]:
    """So that a length that lies cannot make a read allocate more than the file holds."""
    size = path.stat().st_size
    if not 0 < size <= MAX_FILE_BYTES:
        raise RlplayError(f"it is over {MAX_FILE_BYTES >> 20} MiB" if size else "it is empty")
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        yield data


@contextmanager
def _blamed_on(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise BadSaveError(path, error.strerror or str(error)) from error
    except RlplayError as error:
        raise BadSaveError(path, str(error)) from error
