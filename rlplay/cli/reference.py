"""`rlplay reference`."""

import sys
from itertools import chain
from typing import TYPE_CHECKING

from rlplay.cli.options import Json
from rlplay.cli.output import print_json, print_table, say

if TYPE_CHECKING:
    from rlplay.training.published.check import Check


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
            pairs = zip(check.published, check.ours, strict=True)
            maps = ((_written(published, 6), _written(ours, 6)) for published, ours in pairs)
            print_table(f"{check.name}: {_verdict(check)}", ("published", "rlplay"), maps)
    if rows := [
        (check.name, _written(check.published[0]), _written(check.ours[0]), _verdict(check))
        for check in checks
        if len(check.ours) == 1
    ]:
        print_table("", ("", "published", "rlplay", ""), rows)


def _written(row: list[float | None], width: int = 0) -> str:
    words = ("#" if value is None else f"{round(value, 4) + 0:.4g}" for value in row)
    return " ".join(word.ljust(width) for word in words).replace("-", "−").rstrip()


def _verdict(check: "Check") -> str:
    return "agrees" if check.agrees else f"DIFFERS by {check.gap:.2g}"
