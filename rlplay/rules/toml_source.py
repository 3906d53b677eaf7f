"""A game file's text, and errors that say where in it they are."""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from rlplay.errors import RlplayError

MAX_CHARACTERS, MAX_LINES = 6_000_000, 200_000
MAX_OTHER_CHARACTERS = 250_000  # besides the map or the transitions
_MINUS_IN_A_VALUE = re.compile(r"([=\[,] ?)[−–](?=[0-9])")
_TABLE_OPENS = re.compile(r"""^[ \t]*(map|transitions)[ \t]*=[ \t]*("{3}|'{3})""", re.M | re.I)
_KEY_PART = r"""(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')"""
_DEEP_KEY = re.compile(rf"(?:\.[ \t]*+{_KEY_PART}[ \t]*+){{100}}")  # takes tomllib quadratic time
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
        if len(self.text) > MAX_CHARACTERS or self.text.count("\n") > MAX_LINES:
            limits = f"{MAX_CHARACTERS:,} characters or {MAX_LINES:,} lines"
            raise RlplayError(f"{self.label} is longer than {limits}.")

    def table(self) -> dict[str, Any]:
        """The keys and values, forgiving letter case, and a typographer's minus and space."""
        text, lifted = self._without_its_table()
        if len(text) - text.count("\n") > MAX_OTHER_CHARACTERS or _DEEP_KEY.search(text):
            raise RlplayError(
                f"{self.label} holds too much besides its map or transitions: the limits are "
                f"{MAX_OTHER_CHARACTERS:,} characters, and 100 parts to a key."
            )
        try:
            typed = tomllib.loads(_MINUS_IN_A_VALUE.sub(r"\1-", text.replace("\u00a0", " ")))
        except (ValueError, RecursionError) as error:
            found = re.search(r"at line ([0-9]+)", str(error))
            line = f": {text.split(chr(10))[int(found[1]) - 1][:60]!r}" if found else ""
            raise RlplayError(f"{self.label} is not valid TOML: {error}{line}.") from error
        table: dict[str, Any] = {}
        for key, value in typed.items():
            value = lifted.get(key, value)
            name = key.lower().replace("-", "_")
            if name in table:
                raise self.error_in(key, f"{name} is given twice")
            table[name] = value.lower() if name in _CHOICES and isinstance(value, str) else value
        return table

    def _without_its_table(self) -> tuple[str, dict[str, str]]:
        """The map or transitions, lifted out: tomllib would take a second over a large one."""
        if found := _TABLE_OPENS.search(self.text):
            table, closed, rest = self.text[found.end() :].partition(found[2])
            if closed and "\\" not in table and not rest.startswith(found[2][0]):
                blank = "\n" * table.count("\n")
                return self.text[: found.end()] + blank + closed + rest, {found[1]: table}
        return self.text, {}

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
        stop = "" if problem.endswith((".", "?")) else "."
        return RlplayError(f"{self.label}, line {line + 1}, column {column}: {problem}{stop}")

    def error_in(self, key: str, problem: str) -> RlplayError:
        return self.error_at(self._offset_of(key), problem)

    def _offset_of(self, key: str) -> int:
        spelling = re.escape(key).replace("_", "[_-]")
        found = re.search(rf"^[ \t\[\"']*({spelling})[\"' \t]*[=\].]", self.text, re.M | re.I)
        return found.start(1) if found else 0
