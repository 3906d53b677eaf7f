"""Why some values are what they are: their history, and the updates that last changed them.

No log of updates is kept. They are found by going back and narrowing down when the values moved.
"""

import time
from collections.abc import Callable, Iterator
from itertools import islice, pairwise
from typing import NamedTuple

import numpy as np

from rlplay.errors import RlplayError
from rlplay.kernels.records import Floats, Ints
from rlplay.training.run import Run
from rlplay.training.timeline import Timeline

Reading = Callable[[Run], Floats]
_POINTS = 64
_PIECES = 8
_QUICK_SECONDS = 0.3


class Change(NamedTuple):
    step: int
    before: Floats
    after: Floats
    update: list[str]


class Account(NamedTuple):
    steps: Ints
    history: Floats  # [len(steps), values]
    changes: list[Change]  # the latest first
    complete: bool  # False if there was no time to look any further back


class _TooFarBackError(Exception):
    pass


def account_of(timeline: Timeline, read: Reading, most: int = 4, patience: float = 2.0) -> Account:
    """The run is left exactly as it was. It gives up on older changes after `patience` seconds."""
    run, now = timeline.run, timeline.run.steps
    if run.diverged:
        raise RlplayError("The values have diverged. Step back first.")
    seconds_a_step = run.biography.seconds / max(1, now)
    deadline = time.perf_counter() + patience

    def read_at(step: int) -> Floats:
        timeline.go_to(step)
        return read(run).copy()

    def changes_among(steps: list[int], values: list[Floats]) -> Iterator[Change]:
        pieces = list(zip(pairwise(steps), pairwise(values), strict=True))
        for (early, late), (before, after) in reversed(pieces):
            if np.array_equal(before, after):
                continue
            if time.perf_counter() + (late - early) * seconds_a_step > deadline:
                raise _TooFarBackError
            if late - early == 1:
                timeline.go_to(late)
                yield Change(late, before, after, run.learner.explain(64))
            else:
                timeline.go_to(early)
                timeline.mark()
                inner = _spread(early, late, _PIECES)
                between = [read_at(step) for step in inner[1:-1]]
                yield from changes_among(inner, [before, *between, after])

    with timeline.excursion():
        if (now - timeline.first) * seconds_a_step < _QUICK_SECONDS:
            steps = _spread(timeline.first, now, _POINTS)
        else:
            steps = [point.steps for point in timeline.checkpoints if point.steps <= now]
        values = [read_at(step) for step in steps]
        changes: list[Change] = []
        try:
            for change in islice(changes_among(steps, values), most):
                changes.append(change)
        except _TooFarBackError:
            return Account(np.array(steps), np.array(values), changes, False)
    return Account(np.array(steps), np.array(values), changes, True)


def _spread(first: int, last: int, pieces: int) -> list[int]:
    return sorted({first + (last - first) * piece // pieces for piece in range(pieces + 1)})
