"""Numbers and users' text, made fit to print."""

import io
import math
import sys
from collections.abc import Callable, Iterable

_ROUNDING_ERROR = 1e-12


def print_in_utf8() -> None:
    """On Windows, a pipe would otherwise take a code page that has no α or →."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")


def printable(text: str) -> str:
    """`text` with control characters spelled out, so that it cannot drive a terminal."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def number(value: float, signed: bool = False) -> str:
    """Enough digits to check a sum by hand, with a true minus sign."""
    value = 0.0 if abs(value) < _ROUNDING_ERROR else value
    size = abs(value)
    if size == math.inf:
        digits = "∞"
    elif size and not 1e-4 <= size < 1e6:
        digits = f"{size:.2e}"
    else:
        digits = f"{size:.{3 if size == 0 or 0.1 <= size < 10 else 5 if size < 0.1 else 2}f}"
        digits = digits[: digits.index(".") + 3] + digits[digits.index(".") + 3 :].rstrip("0")
    return ("−" if value < 0 else "+" if signed else "") + digits


def alike(values: Iterable[float], signed: bool = False) -> Callable[[float], str]:
    """A way to write `values` in one table: all to the decimal places that suit the largest."""
    sizes = [abs(value) for value in values if math.isfinite(value)]
    largest = max(sizes, default=0) or 1
    is_round = all(abs(size - round(size, 2)) < 1e-9 for size in sizes)
    places = 2 if is_round or largest >= 10 else max(3, 2 - math.floor(math.log10(largest)))

    def written(value: float) -> str:
        if not (1e-4 <= largest < 1e6 and math.isfinite(value)):
            return number(value, signed)
        return f"{value:{'+' * signed}z.{places}f}".replace("-", "−")

    return written


def difference(value: float, size: float) -> float:
    """`value`, or 0 if it is too small to show in terms of that `size`, as they are printed."""
    return 0.0 if abs(value) < 1e-5 * min(1.0, abs(size)) else value


def term(value: float) -> str:
    """A number inside a sum, in brackets if it is negative."""
    return f"({number(value)})" if value < 0 else number(value)
