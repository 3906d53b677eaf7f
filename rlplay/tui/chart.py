"""Line charts in Braille dots, quick enough to redraw at every frame."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from rich.segment import Segment
from rich.style import Style

from rlplay.kernels.records import Flags, Floats
from rlplay.tui.canvas import Line, Pens, brief, count, fitted

_DOT_BITS = np.array([[1, 8], [2, 16], [4, 32], [64, 128]])
_BLANK = 0x2800
_MARGIN = 7


class Series(NamedTuple):
    name: str
    x: ArrayLike
    y: ArrayLike
    pen: Style
    mark: str = ""  # one character at its end, so that lines can be told apart without colour
    short_name: str = ""  # for a legend with little room; it begins with the mark


class Chart(NamedTuple):
    series: Sequence[Series]
    unit: str  # of x
    goal: tuple[str, float] | None = None  # a level to reach, drawn dashed
    shares: bool = False  # whether y runs from 0 to 100%
    logarithmic: bool = False  # in x


def draw_chart(chart: Chart, width: int, height: int, pens: Pens) -> list[Line]:
    """Nothing, if there is nothing to plot."""
    points = [(series, *_finite(series, chart.logarithmic)) for series in chart.series]
    points = [(series, x, y) for series, x, y in points if len(x)]
    columns, roomy = width - _MARGIN - 1, height > 5
    if not points or columns < 2 or height < 2:
        return []
    first, last = min(x[0] for _, x, _ in points), max(x[-1] for _, x, _ in points)
    across = (2 * columns - 1) / (last - first or 1)
    traces = [_by_column((x - first) * across, y, columns) for _, x, y in points]
    goal = chart.goal if chart.goal and np.isfinite(chart.goal[1]) else None
    low, high = (0, 1) if chart.shares else _range(traces, goal)

    def label(value: float) -> str:
        text = f"{value:.0%}" if chart.shares else brief(value, _MARGIN - 1)
        if 0 < abs(value) < 1e-3:
            text = f"{value:+.0e}".replace("e-0", "e-").replace("-", "−")
        return text.removeprefix("+") if low >= 0 else text

    entries = [
        (series, label(trace[~np.isnan(trace)][-1]))
        for (series, _, _), trace in zip(points, traces, strict=True)
    ] + ([(Series(goal[0], (), (), pens.muted, "╌"), label(goal[1]))] if goal else [])
    legend = _legend(entries, width, height)
    rows = height - len(legend) - roomy

    def depth(y: Floats | float) -> Floats:
        share = np.clip((high - np.asarray(y)) / (high - low), 0, 1)
        return np.asarray(np.rint(share * (4 * rows - 1)))

    codes, owners = np.zeros((rows, columns + 1), np.int64), np.zeros((rows, columns + 1), np.int64)
    if goal:
        codes[int(depth(goal[1])) // 4, :columns] = _DOT_BITS[int(depth(goal[1])) % 4, 0]
    marks = {}
    for number, (trace, (series, _, _)) in enumerate(zip(traces, points, strict=True), 1):
        depths = depth(trace)
        dots = _joined(depths, 4 * rows).reshape(rows, 4, columns, 2)
        cells = np.einsum("rycx,yx->rc", dots, _DOT_BITS)
        codes[:, :columns][(cells > 0) & (owners[:, :columns] == 0)] = 0  # the goal gives way
        codes[:, :columns] |= cells
        owners[:, :columns][cells > 0] = number
        end = int(np.flatnonzero(~np.isnan(trace))[-1])
        marks[int(depths[end]) // 4, end // 2 + 1] = series.mark, number
    codes = np.where(codes > 0, codes + _BLANK, ord(" "))
    for place, (mark, number) in marks.items():
        if mark:
            codes[place], owners[place] = ord(mark), number

    styles = [pens.muted, *(series.pen for series, _, _ in points)]
    labels = {rows // 2: label((low + high) / 2)} if rows > 6 and rows % 2 else {}
    labels |= {rows - 1: label(low), 0: label(high)}
    lines = []
    for row, (glyphs, inks) in enumerate(zip(codes.tolist(), owners.tolist(), strict=True)):
        text, start = "".join(map(chr, glyphs)), 0
        line = [
            Segment(labels.get(row, "").rjust(_MARGIN - 1), pens.muted),
            Segment("┤" if row in labels else "│", pens.faint),
        ]
        for owner, run in groupby(inks):
            length = len(list(run))
            line.append(Segment(text[start : start + length], styles[owner]))
            start += length
        lines.append(line)

    ends = [count(np.exp(x) if chart.logarithmic else x) for x in (first, last)]
    if not roomy:
        aside, spare = f"{chart.unit}: {ends[1]}", width - Segment.get_line_length(legend[-1])
        return [
            *lines,
            *legend[:-1],
            legend[-1] + [Segment(aside.rjust(spare), pens.muted)] * (spare > len(aside)),
        ]
    unit = chart.unit + " (log scale)" * chart.logarithmic
    axis = ends[0] + unit.center(max(0, columns - len(ends[0] + ends[1]))) + ends[1]
    return [*legend, *lines, [Segment(" " * _MARGIN + axis, pens.muted)]]


def _finite(series: Series, logarithmic: bool) -> tuple[Floats, Floats]:
    x, y = np.asarray(series.x, float), np.asarray(series.y, float)
    kept = np.abs(y) < 1e100
    return np.log(np.maximum(x[kept], 1)) if logarithmic else x[kept], y[kept]


def _by_column(places: Floats, y: Floats, columns: int) -> Floats:
    """The line's height in each column of dots, or NaN. Points that share one are averaged."""
    bins = np.rint(places).astype(np.int64)
    counts = np.bincount(bins)
    filled = np.flatnonzero(counts)
    means = np.bincount(bins, y)[filled] / counts[filled]
    return np.interp(np.arange(2 * columns), filled, means, left=np.nan, right=np.nan)


def _range(traces: list[Floats], goal: tuple[str, float] | None) -> tuple[float, float]:
    """A few dreadful early episodes must not flatten all the rest."""
    heights = np.concatenate(traces)
    heights = np.sort(heights[~np.isnan(heights)])
    low, high, usual = heights[0], heights[-1], heights[len(heights) // 12]
    if goal:
        low, high = min(low, goal[1]), max(high, goal[1])
        low = min(max(low, usual - 2 * (high - usual)), goal[1]) if usual < high else low
    elif low > 0:
        low = 0
    return (low, high) if high - low > 1e-9 * abs(high) else (low, low + max(1, abs(low)))


def _joined(depths: Floats, rows: int) -> Flags:
    """[rows, columns] of dots: each column reaches to the height of the one before."""
    before = np.append(depths[0], depths[:-1])
    before = np.where(np.isnan(before), depths, before + np.sign(depths - before))
    levels = np.arange(rows)[:, None]
    return np.asarray(
        (levels >= np.minimum(before, depths)) & (levels <= np.maximum(before, depths))
    )


def _legend(entries: Sequence[tuple[Series, str]], width: int, height: int) -> list[Line]:
    """Each series with its last value: by name if all fit, or else by short name, or by mark."""
    full, short, bare = [], [], []
    for series, value in entries:
        mark, name = series.mark or "─", fitted(series.name, 40).strip()
        label = mark if name == mark else f"{mark} {name}"
        full.append(Segment(f" {label} {value} ", series.pen))
        short.append(Segment(f" {series.short_name or mark} {value} ", series.pen))
        bare.append(Segment(f" {mark} {value}", series.pen))
    for pieces, most in ((full, max(1, height // 4)), (short, (height - 1) // 2)):
        lines: list[Line] = [[]]
        for piece in pieces:
            if lines[-1] and Segment.get_line_length([*lines[-1], piece]) > width + 1:
                lines.append([])
            lines[-1].append(piece)
        if len(lines) <= most:
            return lines
    return [bare]
