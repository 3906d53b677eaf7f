"""Numbers as people type them in games and episode files."""

import re

LARGEST_REWARD = 1e9
MINUS_SIGNS = str.maketrans("−–—‐‑", "-----")
NUMBER = re.compile(r"[+-]?(?:[0-9]+(?:\.[0-9]+)?|\.[0-9]+)(?:[eE][+-]?[0-9]+)?")


def fraction_from(word: str) -> float | None:
    """The value of a number such as 0.25 or 1/4, or None if `word` is not one."""
    top, _, bottom = word.partition("/")
    if NUMBER.fullmatch(top) and NUMBER.fullmatch(bottom or "1") and float(bottom or 1):
        return float(top) / float(bottom or 1)
    return None


def reward_from(word: str) -> float:
    """Raises ValueError, with the reason, unless `word` is a number of a usable size."""
    if not NUMBER.fullmatch(word):
        raise ValueError(f"{word[:20]!r} is not a number")
    if abs(float(word)) > LARGEST_REWARD:
        raise ValueError(f"a reward can be at most {LARGEST_REWARD:,.0f} either side of 0")
    return float(word)
