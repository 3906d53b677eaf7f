"""How large a grid's cells are drawn, and which of them are in view."""

import math
from typing import NamedTuple

from textual.geometry import clamp

_LARGEST = 24, 9


class Scale(NamedTuple):
    """A cell's size in characters. Height 0 is half a row, showing one cell in every `stride`."""

    width: int
    height: int
    stride: int = 1

    @property
    def size(self) -> float:
        return self.width * (self.height or 0.5) / self.stride

    def cells_in(self, width: int, height: int) -> tuple[int, int]:
        """How many columns and rows of cells fit in so many characters."""
        rows = height // self.height if self.height else 2 * height
        return max(1, width // self.width) * self.stride, max(1, rows) * self.stride


ZOOMS = (
    *(Scale(1, 0, stride) for stride in (32, 16, 8, 4, 2, 1)),
    *(Scale(*size) for size in ((2, 1), (6, 2), (8, 4), (16, 6))),
)


def fitting(columns: int, rows: int, width: int, height: int) -> Scale:
    """The largest scale that shows the whole grid, with cells that are roughly square."""
    across, down = min(width // columns, _LARGEST[0]), min(height // rows, _LARGEST[1])
    if across >= 2 and down >= 1:
        down = min(down, (across + 1) // 2)
        across = min(across, 7 if down == 1 else 3 * down + 1)
        return Scale(across, down if across > 4 else min(down, 2))
    if across == 1 and down >= 4:
        return Scale(1, 1)
    return Scale(1, 0, math.ceil(max(columns / max(1, width), rows / max(1, 2 * height))))


def scrolled(first: int, shown: int, total: int, wanted: int | None) -> int:
    """The first of `shown` items, moved if need be to bring `wanted` well into view."""
    margin = shown // 6
    if wanted is not None and not first + margin <= wanted < first + shown - margin:
        near = first <= wanted < first + shown
        low, high = wanted - shown + margin + 1, wanted - margin
        first = clamp(first, low, high) if near else wanted - shown // 2
    return clamp(first, 0, max(0, total - shown))
