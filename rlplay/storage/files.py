"""Files that users ask for by name."""

import csv
import io
from collections.abc import Iterable
from pathlib import Path

from rlplay.atomic import write_atomically
from rlplay.errors import RlplayError
from rlplay.text import printable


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
