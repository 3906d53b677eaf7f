"""Errors that are the user's to fix. Both faces show them as a message, never a traceback."""

from collections.abc import Iterable
from difflib import get_close_matches


class RlplayError(Exception):
    """Something that the user gave cannot be used. The message names the cause and the cure."""


def unknown(kind: str, name: str, known: Iterable[str]) -> RlplayError:
    """The error for a name that does not exist, with the nearest one that does."""
    names = list(known)
    if close := get_close_matches(name.lower(), names, n=1):
        advice = f" Did you mean {close[0]!r}?"
    else:
        advice = f" Choose from: {', '.join(names[:30])}." if names else ""
    return RlplayError(f"There is no {kind} called {name[:80]!r}.{advice}")


def cannot(verb: str, path: object, error: Exception) -> RlplayError:
    """The error for a file that the system would not let us use."""
    return RlplayError(f"Cannot {verb} {path}: {getattr(error, 'strerror', None) or error}.")
