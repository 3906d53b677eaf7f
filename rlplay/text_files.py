"""Reading a text file that a user has named."""

from pathlib import Path

from rlplay.errors import RlplayError, cannot


def read_text(path: Path, limit: int, errors: str = "strict") -> str:
    """It stops one character past `limit`, so that a huge file can be refused without delay."""
    kind = "CSV UTF-8" if path.suffix.lower() == ".csv" else "UTF-8"  # as a spreadsheet calls it
    not_text = RlplayError(f"{path} is not UTF-8 text. Save it as {kind}.")
    try:
        with path.open(encoding="utf-8-sig", errors=errors) as file:
            text = file.read(limit + 1)
    except UnicodeDecodeError as error:
        raise not_text from error
    except (OSError, ValueError) as error:
        raise cannot("read", path, error) from error
    if "\0" in text:
        raise not_text
    return text
