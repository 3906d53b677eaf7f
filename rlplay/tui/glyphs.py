"""Every screen draws in Unicode. These filters adapt each line to the terminal on its way out.

Use only glyphs that are listed here: each is one cell wide, and none turns into an emoji.
"""

import unicodedata

from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style
from textual.color import Color
from textual.filter import LineFilter

_STAND_INS = {
    "^": "↑▲▴⌃",
    "v": "↓▼▾",
    ">": "→▸►›❯»",
    "<": "←◂◄‹«",
    "-": "−–—─━╌┄╴╶╸╺▔",
    "_": "▁▂",
    "|": "│┃║╎┆▏▎▕▊‖",
    "+": "┌┐└┘├┤┬┴┼╭╮╰╯┏┓┗┛┣┫┳┻╋╔╗╚╝±✚✓",
    "#": "█▉▋▌▍▐▓▇▆▅▃■",
    ":": "░▒",
    '"': "▀“”",
    ",": "▄",
    ".": "·∙…⋯▖▗▘▝",
    "@": "●◉",
    "o": "○◦•◌◎◯",
    "*": "★◆◇✱",
    "x": "×✗╳",
    "K": "♛♚♔♕",
    "'": "′‘’",
    "~": "≈",
    "=": "═≡½¼",
    "/": "╱",
    "\\": "╲",
    "a": "α",
    "g": "γ",
    "d": "δ",
    "e": "ε⏎",
    "l": "λ",
    "p": "π",
    "S": "Σ",
    "D": "Δ",
}
_BRAILLE = range(0x2801, 0x2900)


class _AsciiTable(dict[int, str]):
    def __missing__(self, code: int) -> str:
        """Accents are dropped, and anything else keeps its width as question marks."""
        plain = unicodedata.normalize("NFKD", chr(code))[0]
        width = cell_len(chr(code))
        self[code] = plain if plain.isascii() and width == 1 else "?" * width
        return self[code]


_TO_ASCII = _AsciiTable(
    {ord(glyph): plain for plain, glyphs in _STAND_INS.items() for glyph in glyphs}
    | dict.fromkeys(_BRAILLE, "*")
    | {0x2800: " "}
)


def to_ascii(text: str) -> str:
    return text if text.isascii() else text.translate(_TO_ASCII)


class AsciiOnly(LineFilter):
    def apply(self, segments: list[Segment], background: Color) -> list[Segment]:
        return [Segment(to_ascii(text), style) for text, style, _ in segments]


class AlwaysStyled(LineFilter):
    """Textual's NO_COLOR filter fails on a segment that has no style."""

    def apply(self, segments: list[Segment], background: Color) -> list[Segment]:
        return [Segment(text, style or Style()) for text, style, _ in segments]
