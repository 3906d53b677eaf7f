"""Files that users ask for by name."""

import csv
import io
import os
from collections.abc import Iterable
from pathlib import Path

from rlplay.atomic import write_atomically
from rlplay.errors import RlplayError, cannot
from rlplay.text import printable


def check_replaceable(path: Path, suffix: str) -> None:
    """A slip of the hand must not put a table in place of a save or a program."""
    target = Path(os.path.realpath(path))
    if os.path.isfile(target) and target.stat().st_size and target.suffix.lower() != suffix:
        raise RlplayError(
            f"{path} exists and is not a {suffix} file, so it stays as it is. Choose another name."
        )


def write_output(path: Path, data: bytes, suffix: str = "") -> None:
    """Write a file that the user asked for by name, in place only of one with the same `suffix`."""
    try:
        check_replaceable(path, suffix or path.suffix.lower())
        if path.exists() and not path.is_file():  # a pipe or a device must not be replaced
            path.write_bytes(data)
        else:
            write_atomically(Path(os.path.realpath(path)), data)  # nor must a link
    except (OSError, ValueError) as error:
        raise cannot("write", path, error) from error


def write_csv(path: Path, rows: Iterable[Iterable[object]]) -> None:
    text = io.StringIO()
    csv.writer(text).writerows(map(_as_text, row) for row in rows)
    write_output(path, text.getvalue().encode(), ".csv")


def _as_text(cell: object) -> object:
    """A spreadsheet would run text that starts like a formula."""
    if not isinstance(cell, str):
        return cell
    return "'" * cell.lstrip().startswith(("=", "+", "-", "@")) + printable(cell)
