"""A grid's map as text: reading it as people type it, and writing it tidily."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from rlplay.kernels.records import Floats
from rlplay.rules.grid import Cell, Grid
from rlplay.rules.numerals import MINUS_SIGNS, NUMBER, reward_from
from rlplay.rules.toml_source import Line, Source

MAX_SIDE = 1000
_SYMBOLS = {".": Cell.OPEN, "S": Cell.START, "#": Cell.WALL, "C": Cell.CLIFF}
_LEGEND = "Use . (open), S (start), # (wall), C (cliff) or a number (an exit)"
WORD = re.compile(r"[^\s,;|]+")
_UNSPACED = re.compile(r"[.#SC]|[+-]?[0-9]+")
_TIDY = MINUS_SIGNS | str.maketrans("sc", "SC")
_HAZARDS = {
    r"[,;]\s*([,;])": "this cell is empty. Write . for an open one",
    # A comma between digits, in a row that parts other cells without one.
    r"^(?=.*[^\s,][\s;|]+[^\s,]).*?[0-9](,)[0-9]": "is this one number or two? Write 0.5, or 1000",
}


def read_map(source: Source, text: str) -> tuple[NDArray[np.uint8], Floats]:
    """The cells, and the number on each exit."""
    lines = list(islice(source.lines("map", text), MAX_SIDE + 1))
    if not 0 < len(lines) <= MAX_SIDE:
        raise source.error_in("map", f"the map must have from 1 to {MAX_SIDE} rows")
    rows = [_read_row(source, line) for line in lines]
    width = Counter(map(len, rows)).most_common(1)[0][0]
    for line, row in zip(lines, rows, strict=True):
        if len(row) != width:
            extra = next(islice(_placed_words(line), width, None), (len(line.text.rstrip()), ""))
            problem = f"this row has {len(row)} cells, but others have {width}"
            raise source.error_at(line.offset + extra[0], problem)
    cells = np.array([[_SYMBOLS.get(word, Cell.EXIT) for word in row] for row in rows], np.uint8)
    payoffs = np.zeros(cells.shape)
    payoffs[cells == Cell.EXIT] = [float(w) for row in rows for w in row if w not in _SYMBOLS]
    return cells, payoffs


def write_map(grid: Grid, agent_at: int | None = None) -> str:
    words = np.empty(grid.cells.shape, object)
    for symbol, cell in _SYMBOLS.items():
        words[grid.cells == cell] = symbol
    exits = grid.cells == Cell.EXIT
    words[exits] = [repr(payoff).removesuffix(".0") for payoff in grid.payoffs[exits].tolist()]
    if agent_at is not None and agent_at < words.size:
        words.flat[agent_at] = "@"
    # Columns line up only in a map that is small enough to read.
    widths = [max(map(len, column)) * (grid.width <= 100) for column in words.T]
    return "".join(" ".join(map(str.ljust, row, widths)).rstrip() + "\n" for row in words)


def _read_row(source: Source, line: Line) -> list[str]:
    text = line.text.translate(_TIDY).rstrip(",; \t")
    words = list(islice(map(re.Match.group, WORD.finditer(text)), MAX_SIDE + 1))
    if "," in text or ";" in text:
        for pattern, problem in _HAZARDS.items():
            if found := re.search(pattern, text):
                raise source.error_at(line.offset + found.start(1), problem)
    if any(map(_objection, set(words))):
        words = []
        for column, word in islice(_placed_words(line), MAX_SIDE + 1):
            if objection := _objection(word):
                raise source.error_at(line.offset + column, objection)
            words.append(word)
    if not 0 < len(words) <= MAX_SIDE:
        raise source.error_at(line.offset, f"a row must have from 1 to {MAX_SIDE} cells")
    return words


def _placed_words(line: Line) -> Iterator[tuple[int, str]]:
    """Each cell with its column. Cells with no decimals may be run together, as in `S.#-1`."""
    for found in WORD.finditer(line.text.translate(_TIDY)):
        word = found.group()
        if NUMBER.fullmatch(word) or _UNSPACED.sub("", word) or re.search(r"[0-9]\.[0-9]", word):
            yield found.start(), word
        else:
            yield from ((found.start() + c.start(), c.group()) for c in _UNSPACED.finditer(word))


def _objection(word: str) -> str:
    if word in _SYMBOLS:
        return ""
    if not NUMBER.fullmatch(word):
        return f"{word[:20]!r} is not a cell. {_LEGEND}"
    try:
        reward_from(word)
    except ValueError as error:
        return str(error)
    return ""
