"""A round piece in block characters, at any size.

The piece is drawn finely, 8 by 8 dots to a character, and each character is then the block glyph
and two inks that come nearest to its dots.
"""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

GROUND, RIM, FACE, CROWN = _INKS = range(4)
_DOTS = 8
_CROWN_DRAWN_FROM = 4  # rows; a smaller king wears a glyph


class Stroke(NamedTuple):
    glyph: str
    ink: int
    paper: int


def _blocks() -> dict[str, NDArray[np.bool_]]:
    y, x = np.indices((_DOTS, _DOTS))
    top, left = y < _DOTS // 2, x < _DOTS // 2
    return (
        {" ": y < 0}
        | {glyph: y >= _DOTS - eighths for eighths, glyph in enumerate("▁▂▃▄▅▆▇", 1)}
        | {glyph: x < eighths for eighths, glyph in zip((2, 4, 6), "▎▌▊", strict=True)}
        | {"▘": top & left, "▝": top & ~left, "▖": ~top & left, "▗": ~top & ~left}
    )


def _dots(width: int, height: int, king: bool) -> NDArray[np.int64]:
    """The ink of each dot. x and y run from −1 to 1 across the piece."""
    radius = {2: 0.94, 3: 0.86}.get(height, 0.84)
    rows, columns = np.indices((height * _DOTS, width * _DOTS)) + 0.5
    y = (2 * rows / (height * _DOTS) - 1) / radius
    x = abs(2 * columns / (width * _DOTS) - 1) / min(radius, 0.84)
    inks = np.where(np.hypot(x, y) <= 1, FACE, GROUND)
    if height >= _CROWN_DRAWN_FROM:
        inks[(inks == FACE) & (np.hypot(x * 1.05, y + 0.12) > 0.9) & (y > 0)] = RIM
        peaks = -0.5 + 0.5 * np.minimum(x, abs(0.56 - x)) / 0.28
        inks[king & (x < 0.56 - 0.12 * (y + 0.5)) & (y > peaks) & (y < 0.36)] = CROWN
    return inks


@cache
def piece_strokes(width: int, height: int, king: bool) -> list[list[Stroke]]:
    """The characters of a square of that size with a piece on it, row by row."""
    if height == 1:
        bare = [Stroke(" ", GROUND, GROUND)] * (width // 2)
        return [[*bare, Stroke("♛" if king else "●", FACE, GROUND), *bare][:width]]
    blocks = _blocks()
    masks = np.array([mask.ravel() for mask in blocks.values()])
    cells = _dots(width, height, king).reshape(height, _DOTS, width, _DOTS).swapaxes(1, 2)
    inked = (cells.reshape(height, width, -1, 1) == np.array(_INKS)).astype(int)
    inside, outside = masks @ inked, ~masks @ inked  # [row, column, glyph, ink]
    best = (inside.max(axis=3) + outside.max(axis=3)).argmax(axis=2)
    glyphs = list(blocks)
    strokes = [
        [
            Stroke(
                glyphs[glyph], int(inside[y, x, glyph].argmax()), int(outside[y, x, glyph].argmax())
            )
            for x, glyph in enumerate(row)
        ]
        for y, row in enumerate(best)
    ]
    if king and height < _CROWN_DRAWN_FROM:
        _put_on_crown(strokes)
    return strokes


def _put_on_crown(strokes: list[list[Stroke]]) -> None:
    """Too small to draw, the crown is a glyph on a band of its colour across the piece."""
    band = strokes[(len(strokes) - 1) // 2]
    for x, (glyph, ink, paper) in enumerate(band):
        band[x] = Stroke(glyph, CROWN if ink == FACE else ink, CROWN if paper == FACE else paper)
    band[len(band) // 2] = Stroke("♛", FACE, CROWN)
