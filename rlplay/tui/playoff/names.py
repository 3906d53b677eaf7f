"""Entrants' names in little room. A class's files often begin alike, and differ at the end."""

import re
from itertools import takewhile

from rich.cells import cell_len

from rlplay.arena.plan import Plan
from rlplay.text import printable
from rlplay.tui.canvas import fitted

_TELLING = 4  # cells to show from where a name first differs from the others


def short_name(plan: Plan, entrant: int, width: int) -> str:
    """At most `width` cells, which include what sets this name apart."""
    name = printable(plan.entrant(entrant).name)
    if cell_len(name) <= width:
        return name
    others = (printable(each.name) for at, each in enumerate(plan.entrants) if at != entrant)
    shared = max((_shared_start(name, other) for other in others), key=len)
    if cell_len(shared) + _TELLING >= width:
        word = re.split(r"[\W_]", shared)[-1]
        kept = len(word) if cell_len(word) + _TELLING < width else 0
        name = "…" + name[min(len(shared) - kept, len(name) - width + 1) :]
    return fitted(name, width).rstrip()


def _shared_start(one: str, other: str) -> str:
    alike = takewhile(lambda pair: pair[0] == pair[1], zip(one, other, strict=False))
    return "".join(letter for letter, _ in alike)
