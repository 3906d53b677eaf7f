"""What is drawn on a grid, and its rows as tiles or, when cells are tiny, as pixels."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from itertools import groupby

import numpy as np
from rich.segment import Segment
from textual.color import Color

from rlplay.kernels.records import Flags, Floats, Ints
from rlplay.rules.grid import ARROWS, Cell, Grid
from rlplay.tui.canvas import Line, brief, count
from rlplay.tui.grid_scale import Scale
from rlplay.tui.grid_tiles import AGENT, FOUR_VALUES, RIVAL, Tile, draw_tile, room_in
from rlplay.tui.theme import SHADES, Palette, ink

_CONTRAST = 0.7  # an exponent below 1, so that the faint values far from a reward still show
_WALL, _UNKNOWN, _TRAIL, _AGENT, _RIVAL, _NOTHING = range(2 * SHADES + 1, 2 * SHADES + 7)


@dataclass(frozen=True, eq=False)
class GridPicture:
    """Arrays are by state. Whatever is None is left out."""

    values: Floats | None = None
    greedy: Flags | None = None  # [states, 4]
    q: Floats | None = None  # [states, 4], shown where there is room
    largest: float = 0.0  # the size of value that gets the full colour; 0 for the largest in view
    counts: bool = False  # whether `values` are visits
    agent: int | None = None
    rival: int | None = None
    trail: Mapping[int, float] = field(default_factory=dict)  # 0 to 1
    wrong: Flags | None = None
    unknown: Flags | None = None
    exits_fixed: bool = True  # whether an exit takes its colour from what it pays


@cache
def _colours(palette: Palette) -> list[Color]:
    shades = [palette.value(shade / SHADES) for shade in range(-SHADES, SHADES + 1)]
    trail, unknown = palette.zero.blend(palette.accent, 0.6), palette.background
    return [*shades, palette.line, unknown, trail, palette.accent, palette.text, palette.background]


def _shades(grid: Grid, picture: GridPicture, states: Ints) -> Ints:
    """For each of `states`, its place in `_colours`."""
    cells, payoffs = grid.cells.ravel()[states], grid.payoffs.ravel()[states]
    values = np.zeros(states.shape) if picture.values is None else picture.values[states]
    if picture.counts:
        shares = np.log1p(values) / np.log1p(max(1.0, picture.largest))
    else:
        values = np.where((cells == Cell.EXIT) & picture.exits_fixed, payoffs, values)
        largest = picture.largest or np.abs(values).max(where=np.isfinite(values), initial=0)
        shares = np.sign(values) * np.minimum(1, np.abs(values) / (largest or 1)) ** _CONTRAST
    shades: Ints = np.rint(np.nan_to_num(shares) * SHADES).astype(np.int64) + SHADES
    if picture.unknown is not None:
        shades[picture.unknown[states] & (cells != Cell.EXIT)] = _UNKNOWN
    shades[cells == Cell.CLIFF] = SHADES // 3
    shades[cells == Cell.WALL] = _WALL
    return shades


def pixel_rows(
    grid: Grid,
    picture: GridPicture,
    states: Ints,
    stride: int,
    cursor: int | None,
    palette: Palette,
    plain: bool,
) -> list[Line]:
    """Two rows of `states` to a line. Without colours or blocks, marks say the same."""
    top, left = divmod(int(states[0, 0]), grid.width)
    if stride > 1:  # a maze's walls are on a lattice, so every sample could fall on one
        for nudge in (1, grid.width - 1, 1):
            walled = grid.cells.ravel()[states] == Cell.WALL
            states = np.minimum(states + nudge * walled, grid.cells.size - 1)
    shades = _shades(grid, picture, states)
    dots = [*((state, _TRAIL) for state in picture.trail), (cursor, _RIVAL)]
    for state, shade in (*dots, (picture.rival, _RIVAL), (picture.agent, _AGENT)):
        if state is not None and state < grid.cells.size:
            row, column = (state // grid.width - top) // stride, state % grid.width - left
            if 0 <= row < shades.shape[0] and 0 <= column // stride < shades.shape[1]:
                shades[row, column // stride] = shade
    if len(shades) % 2:
        shades = np.vstack([shades, np.full(shades.shape[1], _NOTHING)])
    pairs = (shades[::2] << 8 | shades[1::2]).tolist()
    pixels = _pixels(palette, plain)
    return [
        [
            Segment(pixels[pair].text * len(list(run)), pixels[pair].style)
            for pair, run in groupby(row)
        ]
        for row in pairs
    ]


@cache
def _pixels(palette: Palette, plain: bool) -> dict[int, Segment]:
    def pixel(upper: int, lower: int) -> Segment:
        if not plain:
            return Segment("▀", ink(colours[upper], colours[lower]))
        walls = (upper == _WALL) + 2 * (lower == _WALL)
        shade = lower if upper == _WALL else upper
        glyph = " ▀▄█"[walls] if walls else "- +"[1 + np.sign(shade - SHADES)]
        for special, mark in ((_UNKNOWN, "?"), (_RIVAL, RIVAL), (_AGENT, AGENT)):
            glyph = mark if special in (upper, lower) else glyph
        return Segment(glyph, ink(palette.text, colours[shade if shade < _WALL else SHADES]))

    colours = _colours(palette)
    shades = range(len(colours))
    return {upper << 8 | lower: pixel(upper, lower) for upper in shades for lower in shades}


def tile_rows(
    grid: Grid,
    picture: GridPicture,
    states: Ints,
    scale: Scale,
    cursor: int | None,
    palette: Palette,
    plain: bool,
) -> list[Line]:
    colours, size = _colours(palette), scale[:2]
    across, _ = room_in(*size)
    digits = min(6, across - (1 if size[1] > 1 else 3) - (across > 5 and size[1] > 1))
    digits = 4 if (across == 4 and size[1] > 1) or (across == 6 and size[1] == 1) else digits
    four = size[0] >= FOUR_VALUES[0] and size[1] >= FOUR_VALUES[1] and picture.q is not None
    walkers = {picture.rival: RIVAL, picture.agent: AGENT}

    def tile_of(state: int, shade: int) -> Tile:
        cell, colour = grid.cells.item(state), colours[shade]
        if cell == Cell.WALL:
            return Tile(colour, "█" if plain else "░", cursor=state == cursor)
        if size[1] < 3 and not palette.ramp and sum(divmod(state, grid.width)) % 2:
            colour = colour.blend(palette.text, 0.035)  # there is no room for a gap
        if cell == Cell.CLIFF:
            return Tile(palette.background, "≈", cursor=state == cursor)
        mark, value, sides, best = "", "", (), ()
        if picture.values is not None and digits > 3:
            amount = float(picture.values[state])
            value = count(amount) if picture.counts else brief(amount, min(digits, 5))
        if cell == Cell.EXIT:
            mark = _payoff(float(grid.payoffs.flat[state]), across)
            value = value if grid.rewards == "exit" and size[1] > 1 else ""
        elif picture.greedy is not None:
            best = tuple(picture.greedy[state].tolist())
            mark = _arrows(best, across)
            if four and picture.q is not None:
                sides = tuple(brief(q, 5) for q in picture.q[state].tolist())  # type: ignore[assignment]
        wrong = picture.wrong is not None and picture.wrong[state] and mark != "·"
        return Tile(
            colour,
            " ",
            "?" if shade == _UNKNOWN and across < 4 else mark,
            value,
            sides,
            best if sides and mark != "·" else (False,) * len(sides),
            "S" if cell == Cell.START else "",
            "?" if shade == _UNKNOWN else "✗" if wrong else "",
            walkers.get(state, ""),
            round(picture.trail.get(state, 0.0), 1),
            state == cursor,
        )

    lines: list[Line] = []
    for row, shades in zip(states.tolist(), _shades(grid, picture, states).tolist(), strict=True):
        tiles = [
            draw_tile(tile_of(state, shade), *size, palette, " " if plain else "▄")
            for state, shade in zip(row, shades, strict=True)
        ]
        lines += [[piece for tile in tiles for piece in tile[y]] for y in range(size[1])]
    return lines


@cache
def _arrows(best: tuple[bool, ...], width: int) -> str:
    """A dot stands for no preference at all."""
    arrows = "".join(ARROWS[action] for action in (3, 0, 2, 1) if best[action])
    return "·" if len(arrows) == len(best) else arrows[: 3 if width > 4 else 1]


def _payoff(payoff: float, width: int) -> str:
    text = f"{payoff:+g}".replace("-", "−") if payoff else "0"
    text = text if len(text) <= width else brief(payoff, width)
    return f"[{text}]" if len(text) + 2 < width else text
