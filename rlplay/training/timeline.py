"""A run's past. Going back is restoring a checkpoint and advancing again.

That is exact because a run is plain data, and whatever a person did to it is logged by step.
"""

import copy
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from rlplay.agents.settings import Settings
from rlplay.rules.games import Game, World
from rlplay.training.frozen import FrozenArray
from rlplay.training.run import FOREVER, Biography, Run
from rlplay.training.strength import Ladder

BYTE_BUDGET = 64 * 2**20
_MOST_CHECKPOINTS = 64
_SECONDS_APART = 0.1  # of learning, at least
_SECONDS_PER_BYTE = 5e-8  # keeps copying to about a hundredth of the time


class Deed(NamedTuple):
    """Something that a person did."""

    step: int
    do: Callable[[Run], object]
    takes_a_step: bool


class Checkpoint(NamedTuple):
    steps: int
    deeds: int  # how many had been done
    arrays: dict[str, FrozenArray]
    game: Game
    settings: Settings
    biography: Biography
    ladder: Ladder | None


class Timeline:
    """All advancing and changing of `run` must go through here."""

    def __init__(self, run: Run, budget: int = BYTE_BUDGET) -> None:
        self.run = run
        self.first = self.last = run.steps
        self.checkpoints: list[Checkpoint] = []
        self.deeds: list[Deed] = []
        self.changes = 0  # rises whenever the run changes other than by advancing
        self.barrier = FOREVER  # a step that it does not pass
        self.before_forking: Callable[[], None] = lambda: None
        self._done = 0
        size = sum(array.nbytes for array in run.state().values())
        self._budget = budget
        self._interval = max(_SECONDS_APART, size * _SECONDS_PER_BYTE)
        self._due = 0.0
        self.mark()

    @property
    def in_the_past(self) -> bool:
        return self.run.steps < self.last

    def advance_briefly(self, steps: int = FOREVER, episodes: int = FOREVER) -> None:
        """Like the run's own. In the past, it does again whatever was done then."""
        run, steps = self.run, min(steps, self.barrier - self.run.steps)
        if run.biography.seconds >= self._due:
            self.mark()
        coming = self.deeds[self._done] if self._done < len(self.deeds) else None
        try:
            if coming and coming.step == run.steps:
                self._done += 1
                coming.do(run)
            else:
                run.advance_briefly(
                    min(steps, coming.step - run.steps if coming else steps), episodes
                )
        finally:
            self.last = max(self.last, run.steps)
        self._redo_changes()

    def do(self, deed: Callable[[Run], object], takes_a_step: bool = False) -> None:
        """Change the run. In the past, that takes the place of all that came after."""
        if self.in_the_past:
            self.before_forking()
        run, step = self.run, self.run.steps
        try:
            deed(run)
        finally:
            self.last = max(self.last, run.steps)
        self.checkpoints = [point for point in self.checkpoints if point.steps <= step]
        self.deeds[self._done :] = [Deed(step, deed, takes_a_step)]
        self._done, self.last = self._done + 1, run.steps
        self.changes += 1

    def jump_towards(self, step: int) -> None:
        """Go to the latest moment at or before `step` that needs no advancing."""
        point = next(p for p in reversed(self.checkpoints) if p.steps <= max(step, self.first))
        if not point.steps <= self.run.steps <= step:
            if not self.in_the_past:
                self.mark()
            self._restore(point)

    def go_to(self, step: int) -> None:
        self.jump_towards(step)
        while self.run.steps < min(step, self.last):
            self.advance_briefly(min(step, self.last) - self.run.steps)

    @contextmanager
    def excursion(self) -> Iterator[None]:
        """Afterwards, the run and its checkpoints are as they were."""
        self.mark()
        now, points = self.run.steps, list(self.checkpoints)
        try:
            yield
        finally:
            self.checkpoints = points
            self._restore(next(point for point in points if point.steps == now))

    def near(self, step: int) -> int:
        """`step` if it is quick to reach, or else the checkpoint nearest to it."""
        step = max(self.first, min(step, self.last))
        before = next(p.steps for p in reversed(self.checkpoints) if p.steps <= step)
        seconds = (step - before) * self.run.biography.seconds / max(1, self.run.steps)
        moments = [point.steps for point in self.checkpoints] + [self.last]
        quick = seconds <= 2 * _SECONDS_APART
        return step if quick else min(moments, key=lambda moment: abs(moment - step))

    def mark(self) -> None:
        """Keep the present as a checkpoint."""
        run = self.run
        self._due = run.biography.seconds + self._interval
        if run.diverged or any(point.steps == run.steps for point in self.checkpoints):
            return
        points = self.checkpoints
        old = min(points, key=lambda point: abs(point.steps - run.steps)).arrays if points else {}
        arrays = {name: FrozenArray(view, old.get(name)) for name, view in run.state().items()}
        records = _copy_of(run.biography), _copy_of_ladder(run.ladder)
        points.append(Checkpoint(run.steps, self._done, arrays, run.game, run.settings, *records))
        points.sort(key=lambda point: point.steps)
        while len(points) > _MOST_CHECKPOINTS or (len(points) > 3 and self.nbytes > self._budget):
            del points[self._least_missed()]

    @property
    def nbytes(self) -> int:
        arrays = (array for point in self.checkpoints for array in point.arrays.values())
        return sum({id(piece): len(piece) for array in arrays for piece in array.pieces}.values())

    def _least_missed(self) -> int:
        """Gaps may grow with distance from the present. It, the first and the last stay."""
        steps, now = [point.steps for point in self.checkpoints], self.run.steps
        return min(
            (i for i in range(1, len(steps) - 1) if steps[i] != now),
            key=lambda i: (steps[i + 1] - steps[i - 1]) / (abs(steps[i] - now) + 1) ** 0.5,
        )

    def _restore(self, point: Checkpoint) -> None:
        run = self.run
        if isinstance(point.game, World) and point.game is not run.game:
            run.change_world(point.game)
        run.change(point.settings)
        run.restore(point.arrays)
        run.biography, run.ladder = _copy_of(point.biography), _copy_of_ladder(point.ladder)
        self._done, self._due = point.deeds, run.biography.seconds + self._interval
        self._redo_changes()

    def _redo_changes(self) -> None:
        while self._done < len(self.deeds):
            deed = self.deeds[self._done]
            if deed.takes_a_step or deed.step > self.run.steps:
                return
            self._done += 1
            deed.do(self.run)


def _copy_of(biography: Biography) -> Biography:
    twin = copy.copy(biography)
    twin.edits, twin.world_edits = list(biography.edits), list(biography.world_edits)
    return twin


def _copy_of_ladder(ladder: Ladder | None) -> Ladder | None:
    if twin := copy.copy(ladder):
        twin.measurements = list(twin.measurements)
    return twin
