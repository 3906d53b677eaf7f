"""Curves with their bands, drawn in the terminal."""

import os
import string
from collections.abc import Iterator, Sequence

import numpy as np
from rich.console import Console
from rich.text import Text

from rlplay.arena.comparing.picture import Line, colour_of, depth_of, levels_for, tick_label
from rlplay.kernels.records import Floats
from rlplay.text import printable

_MARKERS = string.ascii_uppercase + string.ascii_lowercase + string.digits + "@&"
_DOTS = np.array([[0x01, 0x08], [0x02, 0x10], [0x04, 0x20], [0x40, 0x80]])  # in a Braille cell
_BLANK_BRAILLE, _MARGIN, _WIDEST = 0x2800, 11, 120


class Plotter:
    """With colour, a curve is a fine line of dots. Without, it is drawn in its own letter."""

    def __init__(self) -> None:
        self.console = Console(highlight=False)
        self.ascii = bool(os.environ.get("RLPLAY_ASCII"))
        self.fine = bool(self.console.color_system) and not (self.console.no_color or self.ascii)
        self.width = max(20, min(self.console.width, _WIDEST) - _MARGIN - 1)
        self.height = max(9, min(17, self.console.height // 3 - 4))

    def legend(self, labels: Sequence[str]) -> None:
        for place, label in enumerate(labels):
            key = "━━" if self.fine else _MARKERS[place]
            self.console.print(Text.assemble("  ", (key, colour_of(place)), " ", printable(label)))
        self.console.print()

    def chart(self, title: str, unit: str, marks: Floats, lines: Sequence[Line]) -> None:
        levels = levels_for(lines, 4)
        rows_a_level = max(1, round((self.height - 1) / (len(levels) - 1)))
        height = rows_a_level * (len(levels) - 1) + 1
        wall, tick, corner, floor = "|++-" if self.ascii else "│┤└─"
        self.console.print(Text(title, "bold"))
        for row, cells in enumerate(self._rows(marks, lines, levels, height)):
            level, between = divmod(row, rows_a_level)
            axis = wall if between else f"{tick_label(levels[-1 - level])} {tick}"
            axis = axis.replace("−", "-") if self.ascii else axis
            self.console.print(Text.assemble((axis.rjust(_MARGIN), "dim"), cells), soft_wrap=True)
        self.console.print(Text(corner.rjust(_MARGIN) + floor * self.width, "dim"))
        end = f"{marks[-1]:,} {unit}".rjust(self.width)
        self.console.print(Text("0".rjust(_MARGIN) + end + "\n", "dim"))

    def _rows(
        self, marks: Floats, lines: Sequence[Line], levels: Floats, height: int
    ) -> Iterator[Text]:
        def dot_rows(values: Floats) -> Floats:
            """For each column of dots. The first and last levels lie mid-cell, by their ticks."""
            across = np.linspace(0, marks[-1], 2 * self.width)
            sampled = np.interp(across, marks, values)
            return (2 + 4 * (height - 1) * depth_of(sampled, levels)).round()

        dots = np.arange(4 * height)[:, None]
        cells = np.full((height, self.width), " ")
        styles = np.full(cells.shape, "", object)
        widths = [np.nansum(line.high - line.low) for line in lines]
        for place in np.argsort(widths)[::-1].tolist():  # so that no band hides a narrower one
            line = lines[place]
            inside = (dot_rows(line.high) <= dots) & (dots <= dot_rows(line.low))
            shaded = inside.reshape(height, 4, self.width, 2).sum(axis=(1, 3)) >= 3
            cells[shaded], styles[shaded] = ":" if self.ascii else "░", f"dim {colour_of(place)}"
        drawn = np.zeros(cells.shape, int)
        for place, line in enumerate(lines):
            here = dot_rows(line.mean)
            before = np.append(here[0], here[:-1]) if self.fine else here
            on = (np.minimum(here, before) <= dots) & (dots <= np.maximum(here, before))
            bits = (on.reshape(height, 4, self.width, 2) * _DOTS[:, None]).sum(axis=(1, 3))
            drawn |= bits
            styles[bits > 0] = colour_of(place)
            braille = [chr(_BLANK_BRAILLE + code) for code in drawn[bits > 0]]
            cells[bits > 0] = braille if self.fine else _MARKERS[place]
        for row, row_styles in zip(cells.tolist(), styles.tolist(), strict=True):
            text = Text.assemble(*zip(row, row_styles, strict=True))
            text.rstrip()
            yield text
