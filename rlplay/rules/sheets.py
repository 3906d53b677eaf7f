"""Reads a CSV file as people save or type one: any separator, any letter case, a title on top."""

import csv
import io
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from rlplay.errors import RlplayError
from rlplay.rules.numerals import MINUS_SIGNS, fraction_from
from rlplay.text_files import read_text

MAX_BYTES, MAX_ROWS, MAX_NUMBER = 2**25, 500_000, 1e9
_TITLE_ROWS = 50
_NARROWED = {code + 0xFEE0: code for code in range(0x21, 0x7F)}  # as East Asian keyboards type
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")


@dataclass(frozen=True)
class SheetRow:
    path: Path
    line: int
    cells: dict[str, str]  # by column

    def error(self, problem: str) -> RlplayError:
        return RlplayError(f"{self.path}, line {self.line}: {problem}{'.' * (problem[-1] != '?')}")

    def name(self, column: str) -> str:
        if not self.cells[column]:
            raise self.error(f"the {column} is missing")
        return self.cells[column]

    def number(self, column: str) -> float:
        typed = self.name(column)
        word = typed.translate(_NARROWED).translate(MINUS_SIGNS).replace(" ", "")
        if _GROUPED.fullmatch(word):
            raise self.error(f"the comma in {typed} could mark thousands or decimals; leave it out")
        if (value := fraction_from(word.replace(",", "."))) is None:
            raise self.error(f"the {column} must be a number, not {typed[:30]!r}")
        if not abs(value) <= MAX_NUMBER:
            raise self.error(f"the {column} must be within ±{MAX_NUMBER:,.0f}")
        return value


def read_sheet(
    path: Path, forms: Sequence[Sequence[str]], synonyms: Mapping[str, str]
) -> list[SheetRow]:
    """The rows below the first header that has all the columns of one of `forms`.

    A column that `synonyms` knows goes by its usual name, and any other as it was typed.
    """
    text = _text_of(path)
    for separator in ",;\t|":
        rows = _split(path, text, separator)
        try:
            header = _find_header(rows, forms, synonyms)
        except RlplayError:  # with the wrong separator, quotes can look unbalanced
            continue
        if header:
            return _body(path, header, rows)
    wanted = " or ".join(",".join(form) for form in forms)
    raise RlplayError(f"{path} needs a header row with the columns {wanted}.")


def _text_of(path: Path) -> str:
    text = read_text(path, MAX_BYTES)
    if len(text) > MAX_BYTES or text.count("\n") > MAX_ROWS + _TITLE_ROWS:
        raise RlplayError(
            f"{path} is over the limit of {MAX_ROWS:,} rows or {MAX_BYTES >> 20} MiB."
        )
    return text


def _split(path: Path, text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    try:
        for cells in reader:
            yield reader.line_num, [" ".join(cell.split()) for cell in cells]
    except csv.Error as error:
        raise RlplayError(f"{path}, line {reader.line_num}: {error}.") from error


def _find_header(
    rows: Iterator[tuple[int, list[str]]],
    forms: Sequence[Sequence[str]],
    synonyms: Mapping[str, str],
) -> list[str]:
    usual = {_bare(name): name for form in forms for name in form} | dict(synonyms)
    for _, cells in islice(rows, _TITLE_ROWS):
        header = [usual.get(_bare(cell), cell) for cell in cells]
        if any(set(form) <= set(header) for form in forms):
            return header
    return []


def _bare(heading: str) -> str:
    return re.sub(r"[\s_#-]", "", heading.lower()).replace("′", "'").replace("’", "'")


def _body(path: Path, header: list[str], rows: Iterator[tuple[int, list[str]]]) -> list[SheetRow]:
    named = [name for name in header if name]
    if len(set(named)) < len(named):
        twice = next(name for name in named if named.count(name) > 1)
        raise RlplayError(f"{path} has two columns that stand for {twice[:30]!r}.")
    width = max(place for place, name in enumerate(header) if name) + 1
    body = []
    for line, cells in rows:
        if not any(cells) or (cells[0].startswith(("#", "```")) and not any(cells[1:])):
            continue
        padded = zip(header, cells + [""] * len(header), strict=False)
        row = SheetRow(path, line, {name: cell for name, cell in padded if name})
        if any(cells[width:]):
            raise row.error("it has more cells than the header; put quotes round any with a comma")
        if not all(_bare(cell) == _bare(name) for name, cell in row.cells.items()):
            body.append(row)
    if not body:
        raise RlplayError(f"{path} has a header, but no rows.")
    return body
