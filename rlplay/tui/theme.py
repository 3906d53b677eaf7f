"""The dark and light themes, and the blue–orange scale that values are drawn in."""

from dataclasses import dataclass
from functools import cache

from rich.style import Style
from textual.color import Color
from textual.theme import Theme

SHADES = 24  # on each side of zero; few enough that styles can be cached


@dataclass(frozen=True)
class Palette:
    """Blue is good and orange is bad, which colour-blind people can tell apart."""

    name: str
    dark: bool
    background: Color
    surface: Color  # bars and dialogs
    line: Color  # borders, walls and axes
    text: Color
    muted: Color
    zero: Color
    good: Color
    bad: Color
    accent: Color  # the agent, and whatever else must catch the eye

    def value(self, share: float) -> Color:
        """The colour of a value, given as a share of the largest: −1 to 1."""
        return _shade(self, round(max(-1.0, min(1.0, share)) * SHADES))

    def theme(self) -> Theme:
        return Theme(
            self.name,
            primary=self.good.hex,
            secondary=self.muted.hex,
            accent=self.accent.hex,
            warning=self.accent.hex,
            error=self.bad.hex,
            success=self.good.hex,
            foreground=self.text.hex,
            background=self.background.hex,
            surface=self.surface.hex,
            panel=self.zero.hex,
            dark=self.dark,
            variables={"line": self.line.hex, "muted": self.muted.hex},
        )


def _palette(name: str, dark: bool, colours: str) -> Palette:
    return Palette(name, dark, *map(Color.parse, colours.split()))


DARK = _palette(
    "dark", True, "#10131a #1a1f2b #434c61 #dfe4ee #8892a8 #222836 #4d9fff #f5862e #ffd75f"
)
LIGHT = _palette(
    "light", False, "#fbfaf7 #eeece5 #a9adb8 #1d2330 #626b7d #ebebe8 #1f6fd6 #d95f02 #8a2bb8"
)


@cache
def _shade(palette: Palette, shade: int) -> Color:
    end = palette.good if shade > 0 else palette.bad
    return palette.zero.blend(end, (0.72 if palette.dark else 0.8) * abs(shade) / SHADES)


@cache
def ink(colour: Color | None, on: Color | None = None, bold: bool = False) -> Style:
    """A style for the Line API."""
    return Style(color=colour and colour.rich_color, bgcolor=on and on.rich_color, bold=bold)


def legible_on(background: Color) -> Color:
    return LIGHT.text if background.brightness > 0.56 else LIGHT.background
