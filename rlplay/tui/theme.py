"""The dark and light themes, and the blue–orange scale that values are drawn in."""

import math
from dataclasses import dataclass
from functools import cache

from rich.style import Style
from textual.color import Color
from textual.theme import Theme

SHADES = 24  # on each side of zero; few enough that styles can be cached


@dataclass(frozen=True, eq=False)
class Palette:
    """Blue is good and orange is bad, which colour-blind people can tell apart."""

    name: str
    dark: bool
    ramp: tuple[Color, ...]  # from worst to best, where blends cannot be shown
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


def _palette(name: str, dark: bool, colours: str, ramp: str = "") -> Palette:
    steps = tuple(map(Color.parse, ramp.split()))
    return Palette(name, dark, steps, *map(Color.parse, colours.split()))


DARK = _palette(
    "dark", True, "#10131a #1a1f2b #434c61 #dfe4ee #8892a8 #222836 #4d9fff #f5862e #ffd75f"
)
LIGHT = _palette(
    "light", False, "#fbfaf7 #eeece5 #a9adb8 #1d2330 #626b7d #ebebe8 #1f6fd6 #d95f02 #8a2bb8"
)
# With 256 colours, a tinted grey turns navy, and a faint orange olive. These are all in that set.
DARK_256 = _palette(
    "dark",
    True,
    "#121212 #1c1c1c #585858 #e4e4e4 #949494 #262626 #5fafff #ff8700 #ffd75f",
    "#d75f00 #af5f00 #875f00 #5f0000 #262626 #00005f #005f87 #005faf #0087d7",
)
LIGHT_256 = _palette(
    "light",
    False,
    "#ffffff #eeeeee #b2b2b2 #1c1c1c #626262 #e4e4e4 #005fd7 #d75f00 #8700af",
    "#d75f00 #ff8700 #ffaf5f #ffd7af #e4e4e4 #afd7ff #87afff #5f87ff #005fd7",
)


@cache
def _shade(palette: Palette, shade: int) -> Color:
    if palette.ramp:
        half = len(palette.ramp) // 2
        return palette.ramp[half + int(math.copysign(math.ceil(half * abs(shade) / SHADES), shade))]
    end = palette.good if shade > 0 else palette.bad
    return palette.zero.blend(end, (0.72 if palette.dark else 0.8) * abs(shade) / SHADES)


@cache
def ink(colour: Color | None, on: Color | None = None, bold: bool = False) -> Style:
    """A style for the Line API."""
    return Style(color=colour and colour.rich_color, bgcolor=on and on.rich_color, bold=bold)


def palettes_for(color_system: str | None) -> tuple[Palette, Palette]:
    """The dark one and the light one."""
    return (DARK_256, LIGHT_256) if color_system in ("256", "standard") else (DARK, LIGHT)


def legible_on(background: Color) -> Color:
    return LIGHT.text if background.brightness > 0.56 else LIGHT.background
