"""Curves with their bands, as an SVG for a report."""

import math
from collections.abc import Iterator, Mapping, Sequence
from html import escape
from typing import NamedTuple

import numpy as np

from rlplay.kernels.records import Floats
from rlplay.text import printable

# Okabe and Ito's colours, which colour-blind people can tell apart.
COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#8c8c8c")
_DASHES = ("none", "7 3", "2 2", "9 3 2 3", "14 4")  # for print in grey, and for many lines
_WIDTH, _HEIGHT, _LEFT, _TOP, _GAP, _ROW = 640, 170, 76, 64, 66, 20


class Line(NamedTuple):
    label: str
    mean: Floats
    low: Floats
    high: Floats


def ticks(low: float, high: float, about: int) -> Floats:
    """Round numbers from `low` or below to `high` or above."""
    if high - low <= 1e-9 * max(abs(low), abs(high)):
        low, high = low - (abs(low) or 1) / 10, high + (abs(high) or 1) / 10
    rough = (high - low) / about
    power = 10.0 ** math.floor(math.log10(rough))
    step = next(power * size for size in (1, 2, 2.5, 5, 10) if power * size >= rough * 0.999)
    first, last = math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9)
    return np.linspace(first * step, last * step, last - first + 1).round(
        12 - round(math.log10(step))
    )


def levels_for(lines: Sequence[Line], about: int) -> Floats:
    """Ticks that hold the curves. A dreadful start is left off, or it would flatten the rest."""
    shown = np.array([line[1:] for line in lines])
    later = shown[..., shown.shape[-1] // 20 :]
    if not np.isfinite(later).any():
        return ticks(0, 1, about)
    low, high = np.nanmin(shown), np.nanmax(shown)
    if high - low > 3 * (high - np.nanmin(later)) > 0:
        low = np.nanmin(later)
    return ticks(float(low), float(high), about)


def depth_of(values: Floats, levels: Floats) -> Floats:
    """0 at the top of a chart and 1 at its foot."""
    depth: Floats = (levels[-1] - values) / (levels[-1] - levels[0])
    return depth


def tick_label(value: float) -> str:
    return f"{value + 0.0:,.7g}".replace("-", "−")


def picture(caption: str, unit: str, marks: Floats, charts: Mapping[str, Sequence[Line]]) -> str:
    labels = [line.label for line in next(iter(charts.values()))]
    parts = [_text(_LEFT, 28, caption, 'font-size="16" font-weight="bold"')]
    for place, label in enumerate(labels):
        y = _TOP - 14 + place * _ROW
        parts.append(f'<path d="M{_LEFT} {y - 4}h34" {_stroke(place)}/>')
        parts.append(_text(_LEFT + 42, y, label))
    top = _TOP + len(labels) * _ROW + 12
    for title, lines in charts.items():
        parts += [f'<g transform="translate({_LEFT} {top})">', *_chart(title, marks, lines), "</g>"]
        top += _HEIGHT + _GAP
    parts.append(_text(_LEFT + _WIDTH / 2, top - _GAP + 40, unit, 'text-anchor="middle"'))
    width, height = _LEFT + _WIDTH + 44, top - 10
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
            f'viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="13" fill="#222">',
            f'<rect width="{width}" height="{height}" fill="white"/>',
            *parts,
            "</svg>\n",
        ]
    )


def _chart(title: str, marks: Floats, lines: Sequence[Line]) -> Iterator[str]:
    levels = levels_for(lines, 5)

    def points(values: Floats) -> list[str]:
        heights = _HEIGHT * depth_of(values, levels)
        places = zip(marks * (_WIDTH / marks[-1]), heights, strict=True)
        return [f"{x:.1f},{y:.1f}" for x, y in places if not math.isnan(y)]

    yield _text(0, -10, title, 'font-weight="bold"')
    for level, y in zip(levels, np.linspace(_HEIGHT, 0, len(levels)), strict=True):
        yield f'<path d="M0 {y:.1f}h{_WIDTH}" stroke="#ddd"/>'
        yield _text(-8, y + 4, tick_label(level), 'text-anchor="end"')
    for mark in ticks(0, marks[-1], 6):
        if mark <= marks[-1] and mark.is_integer():
            x = mark * _WIDTH / marks[-1]
            yield _text(x, _HEIGHT + 18, tick_label(mark), 'text-anchor="middle"')
    yield f'<svg y="-2" width="{_WIDTH}" height="{_HEIGHT + 4}"><g transform="translate(0 2)">'
    for place, line in enumerate(lines):
        outline = " ".join(points(line.low) + points(line.high)[::-1])
        yield f'<polygon points="{outline}" fill="{colour_of(place)}" opacity="0.18"/>'
    for place, line in enumerate(lines):
        yield f'<polyline points="{" ".join(points(line.mean))}" {_stroke(place)}/>'
    yield "</g></svg>"  # which cuts off whatever falls outside


def colour_of(place: int) -> str:
    return COLOURS[place % len(COLOURS)]


def _stroke(place: int) -> str:
    dashes = _DASHES[place % len(_DASHES)]
    return f'fill="none" stroke="{colour_of(place)}" stroke-width="2" stroke-dasharray="{dashes}"'


def _text(x: float, y: float, words: str, style: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" {style}>{escape(printable(words))}</text>'
