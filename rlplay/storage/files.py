"""Writing files so that they are always whole."""

import csv
import io
import os
import secrets
from collections.abc import Iterable
from pathlib import Path

from rlplay.errors import RlplayError
from rlplay.text import printable


def write_atomically(path: Path, data: bytes) -> None:
    """Whenever the writer dies, `path` holds either all of the old bytes or all of the new."""
    draft = path.with_name(f".{secrets.token_hex(8)}.part")
    try:
        with draft.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_output(path: Path, data: bytes) -> None:
    """Write a file that the user asked for by name."""
    try:
        write_atomically(path, data)
    except (OSError, ValueError) as error:
        raise RlplayError(f"Cannot write {path}: {getattr(error, 'strerror', error)}.") from error


def write_csv(path: Path, rows: Iterable[Iterable[object]]) -> None:
    text = io.StringIO()
    csv.writer(text).writerows(map(_as_text, row) for row in rows)
    write_output(path, text.getvalue().encode())


def _as_text(cell: object) -> object:
    """A spreadsheet would run text that starts like a formula."""
    if not isinstance(cell, str):
        return cell
    return "'" * cell.lstrip().startswith(("=", "+", "-", "@")) + printable(cell)
