"""A policy as a person writes it: a map of arrows, or lines of `state action`."""

import re

import numpy as np

from rlplay.errors import unknown
from rlplay.kernels.records import Flags
from rlplay.rules.games import World
from rlplay.rules.grid import ARROWS, COMPASS, Cell, Grid
from rlplay.rules.maps import WORD
from rlplay.rules.toml_source import Line, Source

_DIRECTIONS = {
    spelling: direction
    for spellings in (
        ARROWS,
        COMPASS,
        "^>V<",
        "URDL",
        "UP RIGHT DOWN LEFT",
        "NORTH EAST SOUTH WEST",
    )
    for direction, spelling in enumerate(spellings.split() if " " in spellings else spellings)
}


def read_arrows(world: World, text: str, label: str) -> Flags:
    """[states, max_actions]: the actions written for each state. A slash also ends a row."""
    source = Source(text, label)
    rows = (Line(found.group(), found.start()) for found in re.finditer(r"[^/\r\n]+", text))
    lines = [line for line in rows if WORD.search(line.text)]
    marked = np.zeros_like(world.legal)
    if world.grid:
        _mark_map(source, lines, world.grid, marked)
    else:
        _mark_pairs(source, lines, world, marked)
    return marked


def _mark_map(source: Source, lines: list[Line], grid: Grid, marked: Flags) -> None:
    if len(lines) != grid.height:
        raise source.error_at(0, f"it has {len(lines)} rows of arrows; the map has {grid.height}")
    for row, line in enumerate(lines):
        words = list(WORD.finditer(line.text))
        if len(words) == 1 < grid.width:
            words = list(re.finditer(r"\S", line.text))
        if len(words) != grid.width:
            problem = f"this row has {len(words)} cells; the map has {grid.width}"
            raise source.error_at(line.offset, problem)
        for column, found in enumerate(words):
            if grid.cells[row, column] > Cell.START:
                continue
            word = found.group().upper().replace("*", COMPASS)
            arrows = [word] if word in _DIRECTIONS else list(word)
            if not _DIRECTIONS.keys() >= set(arrows):
                problem = (
                    f"{found.group()[:20]!r} is not an arrow. Use ^ > v <, N E S W, or * for any"
                )
                raise source.error_at(line.offset + found.start(), problem)
            marked[row * grid.width + column, [_DIRECTIONS[arrow] for arrow in arrows]] = True


def _mark_pairs(source: Source, lines: list[Line], world: World, marked: Flags) -> None:
    layout = world.layout
    pairs = {
        _plain(f"{layout.state_name(state)} {layout.action_name(state, action)}"): (state, action)
        for state, action in np.argwhere(world.legal).tolist()
    }
    for line in lines:
        if (pair := _plain(line.text)) in pairs:
            marked[pairs[pair]] = True
        elif pair != "state action":
            raise source.error_at(line.offset, str(unknown("state and action", pair, pairs)))
    for state in np.flatnonzero((world.mdp.action_counts > 1) & ~marked.any(axis=1)).tolist():
        raise source.error_at(0, f"it gives no action for {layout.state_name(state)!r}")


def _plain(text: str) -> str:
    return " ".join(WORD.findall(text)).casefold()
