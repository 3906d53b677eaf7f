"""A game file's text, and errors that say where in it they are."""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from rlplay.errors import RlplayError

MAX_CHARACTERS = 6_000_000
LARGEST_REWARD = 1e9
MINUS_SIGNS = str.maketrans("−–—‐‑", "-----")
NUMBER = re.compile(r"[+-]?(?:[0-9]+(?:\.[0-9]+)?|\.[0-9]+)(?:[eE][+-]?[0-9]+)?")
_MINUS_IN_A_VALUE = re.compile(r"([=\[,] ?)[−–](?=[0-9])")
_CHOICES = ("kind", "rewards")  # keys whose value is one of a few words


class Line(NamedTuple):
    """One line of a map or a table."""

    text: str
    offset: int  # in the file


@dataclass(frozen=True)
class Source:
    text: str
    label: str  # what messages call the file

    def __post_init__(self) -> None:
        if len(self.text) > MAX_CHARACTERS:
            raise RlplayError(f"{self.label} is longer than {MAX_CHARACTERS:,} characters.")

    def table(self) -> dict[str, Any]:
        """The keys and values, forgiving letter case and a typographer's minus."""
        try:
            typed = tomllib.loads(_MINUS_IN_A_VALUE.sub(r"\1-", self.text))
        except (ValueError, RecursionError) as error:
            raise RlplayError(f"{self.label} is not valid TOML: {error}.") from error
        table: dict[str, Any] = {}
        for key, value in typed.items():
            name = key.lower().replace("-", "_")
            if name in table:
                raise self.error_in(key, f"{name} is given twice")
            table[name] = value.lower() if name in _CHOICES and isinstance(value, str) else value
        return table

    def lines(self, key: str, value: str) -> Iterator[Line]:
        """The lines of a string that hold more than separators."""
        start = self._offset_of(key) + len(key)
        for text in value.splitlines():
            if text.strip().strip(",; \t"):
                # Escapes make a line differ from the file; it is then placed at the last one found.
                found = self.text.find(text, start, start + len(text) + 4096)
                yield Line(text, max(found, start))
                start = found + len(text) if found >= 0 else start

    def error_at(self, offset: int, problem: str) -> RlplayError:
        line, column = self.text.count("\n", 0, offset), offset - self.text.rfind("\n", 0, offset)
        return RlplayError(
            f"{self.label}, line {line + 1}, column {column}: {problem.rstrip('.')}."
        )

    def error_in(self, key: str, problem: str) -> RlplayError:
        return self.error_at(self._offset_of(key), problem)

    def _offset_of(self, key: str) -> int:
        spelling = re.escape(key).replace("_", "[_-]")
        found = re.search(rf"^[ \t\[\"']*({spelling})[\"' \t]*[=\].]", self.text, re.M | re.I)
        return found.start(1) if found else 0


def reward_from(word: str) -> float:
    """Raises ValueError, with the reason, unless `word` is a number of a usable size."""
    if not NUMBER.fullmatch(word):
        raise ValueError(f"{word[:20]!r} is not a number")
    if abs(float(word)) > LARGEST_REWARD:
        raise ValueError(f"a reward can be at most {LARGEST_REWARD:,.0f} either side of 0")
    return float(word)
