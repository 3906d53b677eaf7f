"""Printing. Whatever goes through here is shown as text, never as markup or escape codes."""

import json
import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, redirect_stdout
from contextvars import ContextVar
from typing import TYPE_CHECKING, Any, TextIO

from rlplay.text import alike, printable

if TYPE_CHECKING:
    from rlplay.training.tables import Tables

EXIT_INTERRUPTED = 130
_WIDEST_MAP, _LONGEST_TABLE = 24, 60


_answers = ContextVar[TextIO]("answers")


def answers() -> TextIO:
    """Standard output, even within `only_answers`."""
    return _answers.get(sys.stdout)


@contextmanager
def only_answers() -> Iterator[None]:
    """Keeps standard output for `answers()`. What a user's agent prints goes to standard error."""
    with ExitStack() as undo:
        kept = sys.stdout
        if kept is sys.__stdout__:  # worker processes inherit the descriptor, so move that too
            kept = undo.enter_context(os.fdopen(os.dup(1), "w", encoding="utf-8"))
            os.dup2(2, 1)
            undo.callback(os.dup2, kept.fileno(), 1)
        undo.callback(_answers.reset, _answers.set(kept))
        undo.enter_context(redirect_stdout(sys.stderr))
        yield


def say(line: str = "") -> None:
    print(printable(line))


def warn(line: object) -> None:
    print(printable(str(line)), file=sys.stderr)


def print_json(result: dict[str, Any], tables: "Tables | None" = None) -> None:
    """One object: `result`, and the values, policy and Q of `tables`."""
    text, write = json.dumps(result, allow_nan=False), answers().write
    if tables is None:
        write(text + "\n")
        return
    from msgspec.json import encode

    # A piece at a time, since a million states would not fit in memory as Python objects.
    write(f'{text[:-1]},{encode(tables.values_and_policy()).decode()[1:-1]},"q":{{')
    for place, piece in enumerate(tables.q_in_pieces()):
        write("," * bool(place) + encode(piece).decode()[1:-1])
    write("}}\n")


def print_table(title: str, headers: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=None, show_header=any(headers), header_style="dim", pad_edge=False)
    for header in headers:
        table.add_column(Text(printable(header)), overflow="fold")
    for row in rows:
        table.add_row(*(Text(printable(str(cell))) for cell in row))
    console = Console(width=None if sys.stdout.isatty() else 200)
    if title:
        console.print(Text(printable(title), "bold"))
    with console.capture() as captured:
        console.print(table)
    print(*(line.rstrip() for line in captured.get().splitlines()), "", sep="\n")


def print_tables(tables: "Tables") -> None:
    """Values and greedy actions, ties included: as a map if the world has one."""
    from rlplay.rules.grid import ARROWS, Cell

    world, grid = tables.world, tables.world.grid
    if max(grid.cells.shape) > _WIDEST_MAP if grid else len(tables.values) > _LONGEST_TABLE:
        say("This world is too large to print; --json gives its values.")
        return
    number = alike(tables.values.tolist())
    best = [row.nonzero()[0] for row in tables.greedy]
    if grid is None:
        names = world.layout.action_name
        rows = (
            (world.layout.state_name(s), number(value), ", ".join(names(s, a) for a in best[s]))
            for s, value in enumerate(tables.values)
        )
        print_table("", ("state", "value", "action"), rows)
        return

    def describe(state: int) -> str:
        cell = grid.cells.flat[state]
        if cell in (Cell.WALL, Cell.CLIFF):
            return "#" if cell == Cell.WALL else "cliff"
        mark = "X" if cell == Cell.EXIT else "".join(ARROWS[action] for action in best[state])
        return f"{number(tables.values[state])} {mark}"

    cells = [describe(state) for state in range(grid.cells.size)]
    width = max(map(len, cells)) + 2
    for row in range(grid.height):
        line = "".join(cell.ljust(width) for cell in cells[row * grid.width :][: grid.width])
        say(f"{grid.height - row:>2}  {line}".rstrip())
    say("    " + "".join(str(column + 1).ljust(width) for column in range(grid.width)).rstrip())
    say()
