"""`rlplay reference`."""

import sys
from itertools import chain
from typing import TYPE_CHECKING

from rlplay.cli.options import Json
from rlplay.cli.output import print_json, print_table, say

if TYPE_CHECKING:
    from rlplay.training.published.check import Check

_COLUMNS = 80


def reference(*, as_json: Json = False) -> None:
    """Repeat the textbooks' experiments, and print the results beside the published figures."""
    from rlplay.cli.progress import progress_bar
    from rlplay.training.published import learning, planning

    with progress_bar("repeating the experiments"):
        checks = list(chain(planning.checks(), learning.checks()))
    agreeing = sum(check.agrees for check in checks)
    if as_json:
        print_json({"checks": [check._asdict() | {"agrees": check.agrees} for check in checks]})
    else:
        for source in dict.fromkeys(check.source for check in checks):
            _print_source(source, [check for check in checks if check.source == source])
        say(f"{agreeing} of {len(checks)} agree. Learning is the mean of {learning.RUNS} runs.")
    if agreeing < len(checks):
        sys.exit(1)


def _print_source(source: str, checks: list["Check"]) -> None:
    say(f"── {source}")
    say()
    for check in checks:
        if len(check.ours) > 1:
            _print_maps(check)
    if rows := [
        (check.name, _written(check.published[0]), _written(check.ours[0]), _verdict(check))
        for check in checks
        if len(check.ours) == 1
    ]:
        print_table("", ("", "published", "rlplay", ""), rows)


def _print_maps(check: "Check") -> None:
    """Side by side if they fit, or else one above the other."""
    title, headers = f"{check.name}: {_verdict(check)}", ("published", "rlplay")
    maps = [[_written(row, 6) for row in rows] for rows in (check.published, check.ours)]
    if sum(max(map(len, lines)) for lines in maps) + 2 <= _COLUMNS:
        print_table(title, headers, zip(*maps, strict=True))
        return
    for heading, header, lines in zip((title, ""), headers, maps, strict=True):
        print_table(heading, (header,), zip(lines))


def _written(row: list[float | None], width: int = 0) -> str:
    words = ("#" if value is None else f"{round(value, 4) + 0:.4g}" for value in row)
    return " ".join(word.ljust(width) for word in words).replace("-", "−").rstrip()


def _verdict(check: "Check") -> str:
    return "agrees" if check.agrees else f"DIFFERS by {check.gap:.2g}"
