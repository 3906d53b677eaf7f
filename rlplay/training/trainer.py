"""A thread that advances runs at a chosen speed, and says when there is something new to see."""

import math
import queue
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress

from rlplay.errors import RlplayError
from rlplay.training.run import FOREVER
from rlplay.training.timeline import Timeline

TURBO = math.inf
FRAME_SECONDS = 0.035
_PATIENCE_SECONDS = 0.1  # for the steps that one key asked for, before the next key takes over
_LONGEST_ARREARS = 0.25  # seconds; a run that cannot keep up does not race later to make up


class Trainer:
    """Only its thread touches the runs. Other threads `submit` jobs to it."""

    def __init__(
        self,
        timelines: Sequence[Timeline],
        publish: Callable[[], None],
        complain: Callable[[Exception], None],
        between_slices: Callable[[], None] = lambda: None,
    ) -> None:
        self.timelines = list(timelines)
        self.speed = 0.0  # steps a second; 0 is paused
        self._publish, self._complain, self._between_slices = publish, complain, between_slices
        self._jobs: queue.SimpleQueue[Callable[[], object]] = queue.SimpleQueue()
        self._goals: list[tuple[int, int]] = []  # the steps and episodes that each run hurries to
        self._paid_until = self._next_frame = 0.0
        self._unseen = True
        self._closed = False
        self._changing = threading.Lock()
        self._thread = threading.Thread(target=self._work, name="rlplay-trainer", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def submit(self, *jobs: Callable[[], object]) -> None:
        """Run `jobs` between two slices, then publish."""
        for job in jobs:
            self._jobs.put(job)

    def close(self) -> None:
        """Once this returns, the thread will never change a run again."""
        self._closed = True
        self._jobs.put(lambda: None)
        with self._changing:
            pass

    @property
    def hurrying(self) -> bool:
        return bool(self._goals)

    @property
    def bound_for(self) -> int:
        """The step that the first run is at, or is hurrying to."""
        steps = self.timelines[0].run.steps
        return self._goals[0][0] if self._goals and self._goals[0][0] < FOREVER else steps

    @property
    def _resting(self) -> bool:
        """A planner that has settled waits, until an edit gives it more to do."""
        return not self.speed or all(t.run.learner.finished() for t in self.timelines)

    def set_speed(self, speed: float) -> None:
        self.speed, self._paid_until, self._goals = speed, time.perf_counter(), []

    def take(self, steps: int = FOREVER, episodes: int = FOREVER) -> None:
        """Pause after so many more steps or episodes."""
        owed = max(0, self.bound_for - self.timelines[0].run.steps)  # to keys pressed just before
        self.set_speed(0)
        self._goals = [
            (t.run.steps + owed + steps, t.run.episodes + episodes) for t in self.timelines
        ]

    def go_to(self, step: int) -> None:
        """Pause at a moment that has already been."""
        self.set_speed(0)
        for timeline in self.timelines:
            own = step - self.timelines[0].first + timeline.first
            timeline.jump_towards(own)
            self._goals.append((min(own, timeline.last), FOREVER))

    def _work(self) -> None:
        while not self._closed:
            try:
                self._turn()
            except Exception as error:
                self.set_speed(0)
                self._unseen = isinstance(error, RlplayError)
                if not self._closed:
                    self._complain(error)

    def _turn(self) -> None:
        jobs = []
        with suppress(queue.Empty):
            jobs.append(self._jobs.get(timeout=self._time_to_spare()))
            while True:
                jobs.append(self._jobs.get_nowait())
        with self._changing:
            if self._closed:
                return
            patience = time.perf_counter() + _PATIENCE_SECONDS
            for job in jobs:
                try:
                    while self._goals and time.perf_counter() < patience:
                        self._advance()
                    job()
                except RlplayError as refusal:
                    self._goals = []
                    self._complain(refusal)
            if jobs:
                self._paid_until = max(
                    self._paid_until, time.perf_counter() - 1 / (self.speed or 1)
                )
                self._unseen, self._next_frame = True, 0.0
            if self._goals or not jobs:  # a key's answer does not wait for another slice
                self._advance()
                self._between_slices()
        if self._unseen and (now := time.perf_counter()) >= self._next_frame:
            self._unseen, self._next_frame = False, now + FRAME_SECONDS
            self._publish()

    def _time_to_spare(self) -> float | None:
        held = any(timeline.run.steps >= timeline.barrier for timeline in self.timelines)
        resting = held or self._resting
        if (self._goals and not held) or (self.speed == TURBO and not resting):
            return 0
        wake = self._next_frame if self._unseen else math.inf
        if not resting:
            wake = min(wake, max(self._paid_until + 1 / self.speed, self._next_frame))
            if time.perf_counter() - self._paid_until > 2 * FRAME_SECONDS + 1 / self.speed:
                return 0
        return None if wake == math.inf else max(0, wake - time.perf_counter())

    def _advance(self) -> None:
        if self._goals:
            pairs = list(zip(self.timelines, self._goals, strict=True))
            for timeline, (steps, episodes) in pairs:
                if timeline.run.steps < steps and timeline.run.episodes < episodes:
                    left = steps - timeline.run.steps, episodes - timeline.run.episodes
                    timeline.advance_briefly(*left)
            if all(t.run.steps >= goal[0] or t.run.episodes >= goal[1] for t, goal in pairs):
                self._goals = []
            self._unseen = True
        elif self._resting:
            self._paid_until = time.perf_counter()
        elif self.speed == TURBO:
            self._advance_together(FOREVER)
        else:
            now = time.perf_counter()
            self._paid_until = max(self._paid_until, now - _LONGEST_ARREARS - 1 / self.speed)
            if owed := int((now - self._paid_until) * self.speed):
                self._paid_until += self._advance_together(owed) / self.speed

    def _advance_together(self, steps: int) -> int:
        """One slice of the slowest run, and as many steps of each other. Returns how many."""
        slowest, *others = sorted(self.timelines, key=_pace)
        before = slowest.run.steps
        slowest.advance_briefly(steps)
        taken = slowest.run.steps - before
        for timeline in others:
            goal = min(timeline.run.steps + taken, timeline.barrier)
            while timeline.run.steps < goal and not self._closed:
                timeline.advance_briefly(goal - timeline.run.steps)
        self._unseen = True
        return taken


def _pace(timeline: Timeline) -> float:
    return timeline.run.steps / (timeline.run.biography.seconds + 1e-9)
