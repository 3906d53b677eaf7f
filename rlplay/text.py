"""Numbers and users' text, made fit to print."""

import io
import math
import sys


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
    size = abs(value)
    if size == math.inf:
        digits = "∞"
    elif size and not 1e-4 <= size < 1e6:
        digits = f"{size:.2e}"
    else:
        digits = f"{size:.{3 if size == 0 or 0.1 <= size < 10 else 5 if size < 0.1 else 2}f}"
        digits = digits[: digits.index(".") + 3] + digits[digits.index(".") + 3 :].rstrip("0")
    return ("−" if value < 0 else "+" if signed else "") + digits


def term(value: float) -> str:
    """A number inside a sum, in brackets if it is negative."""
    return f"({number(value)})" if value < 0 else number(value)
