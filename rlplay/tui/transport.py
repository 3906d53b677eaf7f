"""The line that says how fast a run is going and how far it has come, with a bar to scrub by."""

import time
from dataclasses import dataclass

from rich.segment import Segment
from textual import events
from textual.message import Message

from rlplay.training.trainer import TURBO
from rlplay.tui.canvas import Canvas, Line, count
from rlplay.tui.scene import Scene, Sight

_RATE_SECONDS = 0.5


class Transport(Canvas, Sight):
    DEFAULT_CSS = "Transport { height: 1; }"

    @dataclass
    class Scrubbed(Message):
        step: int

    class Pressed(Message):
        """The play button."""

    def __init__(self) -> None:
        super().__init__()
        self._scene: Scene | None = None
        self._speed, self._paused = 0.0, True
        self._rate, self._counted = 0.0, (0.0, 0)
        self._track = range(0)

    def show_speed(self, speed: float, paused: bool) -> None:
        self._speed, self._paused, self._rate = speed, paused, 0.0
        self._counted = time.monotonic(), self._scene.snapshot.steps if self._scene else 0
        self.redraw()

    def present(self, scene: Scene) -> None:
        self._scene, now, (then, steps) = scene, time.monotonic(), self._counted
        if now - then > _RATE_SECONDS:
            self._rate = max(0, scene.snapshot.steps - steps) / (now - then)
            self._counted = now, scene.snapshot.steps
        self.redraw()

    def paint(self, width: int, height: int) -> list[Line]:
        pens, pace = self.pens, f"{count(self._speed)}/s"
        if self._speed == TURBO:
            pace = f"turbo {count(self._rate)}/s" if self._rate and not self._paused else "turbo"
        state = f" ‖ paused · {pace}" if self._paused else f" ► {pace}"
        if self._scene and all(run.finished for run in self._scene.everyone) and not self._paused:
            state = " ■ settled"
        line = [Segment(f"{state:<19}", pens.accent if self._paused else pens.good)]
        if not self._scene:
            return [line]
        snapshot, counts = self._scene.snapshot, []
        walks = snapshot.bout or snapshot.state is not None
        counts.append(("step " if walks else "sweep ", f"{snapshot.steps:<7,}  "))
        if walks:
            counts.append(("game " if snapshot.bout else "episode ", f"{snapshot.episodes:<5,}  "))
        for label, text in counts:
            line += [Segment(label, pens.muted), Segment(text, pens.text)]
        past = f" of {snapshot.last:,} " if snapshot.steps < snapshot.last else " "
        start = Segment.get_line_length(line)
        self._track = range(start, width - len(past))
        if (room := len(self._track) - 1) > 2:
            span = snapshot.last - snapshot.first
            done = round(room * (snapshot.steps - snapshot.first) / span) if span else 0
            line += [Segment("━" * done, pens.muted), Segment("●", pens.accent)]
            line += [Segment("─" * (room - done), pens.faint), Segment(past, pens.muted)]
        return [line]

    def on_mouse_down(self, event: events.MouseDown) -> None:
        if event.x < 18:
            self.post_message(self.Pressed())
        elif event.x in self._track:
            self.capture_mouse()
            self._scrub(event.x)

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if not event.button:
            self.release_mouse()
        elif self.app.mouse_captured is self:
            self._scrub(event.x)

    def on_mouse_up(self) -> None:
        self.release_mouse()

    def _scrub(self, x: int) -> None:
        if self._scene and len(self._track) > 1:
            first, last = self._scene.snapshot.first, self._scene.snapshot.last
            share = (x - self._track.start) / (len(self._track) - 1)
            self.post_message(self.Scrubbed(first + round(share * (last - first))))
