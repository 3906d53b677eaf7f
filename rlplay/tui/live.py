"""A screen on which runs learn: it starts, paces, rewinds and keeps them, and feeds its panes."""

import asyncio
import gc
import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.geometry import clamp

from rlplay.errors import RlplayError
from rlplay.rules.checkers.position import Move
from rlplay.rules.games import World
from rlplay.storage.keeper import Keeper
from rlplay.training.observer import Observer
from rlplay.training.run import FOREVER, DivergedError, Run
from rlplay.training.snapshot import Snapshot
from rlplay.training.timeline import Timeline
from rlplay.training.trainer import TURBO, Trainer
from rlplay.tui.base import BaseScreen
from rlplay.tui.scene import PATTERN_OVERLAYS, WORLD_OVERLAYS, Scene, Selected, Sight
from rlplay.tui.transport import Transport

SPEEDS = (1, 2, 5, 10, 20, 50, 100, 300, 1000, 10_000, 100_000, 1_000_000, TURBO)
_FOLLOWABLE = 100  # steps a second
# How much of the training thread's time each costly part of a snapshot may take.
_SHARE_WALKING, _SHARE_RACING = 0.1, 0.007
_HEAD_START_SECONDS = 0.0015
_COURTESY_SECONDS = 0.025
_NOTCHES = 20  # along the scrub bar


class LiveScreen(BaseScreen):
    """Compose any `Sight` widgets, such as boards, Decks and a Transport, and they are kept fed.

    Once it is mounted, only jobs given to `trainer.submit` may touch the runs.
    """

    KEEPS = True  # whether the runs are saved
    ALLOW_IN_MAXIMIZED_VIEW = "TitleBar, KeyBar, Transport"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("space", "pause", "pause", tooltip="Pause, or go on"),
        Binding("n", "step", "step", tooltip="Take one step"),
        Binding("N", "episode", "episode", show=False, tooltip="Finish the episode"),
        Binding("b", "back_a_step", "rewind", tooltip="Take one step backwards"),
        Binding("plus,equals_sign", "speed(1)", "speed", key_display="+", tooltip="Go faster"),
        Binding("minus,underscore", "speed(-1)", "slower", show=False, tooltip="Go slower"),
        Binding("t", "turbo", "turbo", tooltip="Turbo: learn as fast as possible, or stop that"),
        Binding("left_square_bracket", "scrub(-1)", "earlier", show=False, tooltip="Scrub back"),
        Binding("right_square_bracket", "scrub(1)", "later", show=False, tooltip="Scrub forward"),
        Binding("home", f"scrub({-_NOTCHES})", "first", show=False, tooltip="Go to the first step"),
        Binding("end", f"scrub({_NOTCHES})", "last", show=False, tooltip="Go to the latest step"),
        Binding("o", "overlay", "overlay", tooltip="Show something else on the board"),
    ]

    def __init__(
        self, runs: Sequence[Run], speed: float | None = None, paused: bool = False
    ) -> None:
        super().__init__()
        self.runs = list(runs)
        self.names = tuple(run.learner.name for run in runs)
        self.speed: float = speed or min(run.learner.watching_speed for run in runs)
        self.paused = paused
        self.ready = False  # compiled
        self.snapshots: tuple[Snapshot, ...] = ()
        self.selected: int | Move | None = None
        self.overlay = "values"
        self._overlays: Sequence[str] = WORLD_OVERLAYS if isinstance(runs[0].game, World) else ()
        if all(run.settings.get("values") == "patterns" for run in runs):
            self._overlays = PATTERN_OVERLAYS
        self.timelines = [Timeline(run) for run in runs]
        self.observers = [Observer(timeline, self._announce) for timeline in self.timelines]
        self.keepers = [Keeper(timeline) for timeline in self.timelines if self.KEEPS]
        self.trainer = self._new_trainer()
        self._finished = False
        self._before_turbo = self.speed if self.speed != TURBO else SPEEDS[3]
        self._latest: tuple[Snapshot, ...] = ()
        self._frame_coming, self._share = False, 1.0
        self._sights: list[Sight] = []
        self._early_jobs: list[Callable[[], object]] = []  # asked for while it compiles
        self._blank = True

    def _new_trainer(self) -> Trainer:
        return Trainer(self.timelines, self._publish, self._complain, self._keep_up)

    def on_mount(self) -> None:
        self.trainer.start()
        self.set_pace(self.speed, self.paused)
        self.in_background(self._warm_up, self._begin)

    def on_unmount(self) -> None:
        self.trainer.close()

    def _warm_up(self) -> None:
        """Only what learning needs. A run may begin, but must stop short of measuring itself."""
        for timeline, run in zip(self.timelines, self.runs, strict=True):
            run.learner.advance(run.progress, 0, 0)
            timeline.barrier = run.ladder.next_due(run.steps) - 1 if run.ladder else FOREVER

    def _warm_up_the_rest(self) -> None:
        for timeline, observer in zip(self.timelines, self.observers, strict=True):
            if timeline.run.ladder:
                timeline.run.ladder.warm_up()
            timeline.barrier = FOREVER
            self.trainer.submit(lambda: None)
            observer.warm_up()
        # Free the runs of screens that have closed. Then spare the collector all that Numba has
        # made, since looking through it would drop frames.
        gc.unfreeze()
        gc.collect()
        gc.freeze()

    def _begin(self, _: None) -> None:
        self.ready = True
        self.trainer.submit(*self._early_jobs)
        self.in_background(self._warm_up_the_rest, lambda _: self._announce())

    def keep_work(self) -> list[str]:
        self.trainer.close()
        return [note for keeper in self.keepers for note in keeper.finish()]

    # On the training thread

    @property
    def racing(self) -> bool:
        return (self.trainer.speed > _FOLLOWABLE and not self._finished) or self.trainer.hurrying

    def _publish(self) -> None:
        # A planner's last frame stays up, so it must be drawn in full.
        self._finished = all(each.timeline.run.learner.finished() for each in self.observers)
        moving = self.trainer.speed and not self._finished
        share = _SHARE_RACING if self.racing else _SHARE_WALKING if moving else 1.0
        if self._share == _SHARE_RACING != share:
            time.sleep(_COURTESY_SECONDS)  # the screen answers the key before this takes the GIL
        self._share = share
        self._latest = tuple(observer.snapshot(share) for observer in self.observers)
        if not self._frame_coming:  # a screen that is behind skips frames
            self._frame_coming = True
            self.call_soon(self._frame)

    def _announce(self) -> None:
        if not self.racing:
            self.trainer.submit(lambda: None)

    def _keep_up(self) -> None:
        for keeper in self.keepers:
            keeper.now_and_then()

    def _complain(self, error: Exception) -> None:
        self.call_soon(partial(self._show_complaint, error))

    # On the screen's

    def _show_complaint(self, error: Exception) -> None:
        if not isinstance(error, RlplayError):
            raise error
        self._stop_holding_keys()
        self.set_pace(self.speed, paused=True)
        diverged = isinstance(error, DivergedError)
        self.show_error(error, "The run has stopped" if diverged else "That did not work")

    async def _frame(self) -> None:
        if self.racing:  # let the training thread get back into its kernel, and give up the GIL
            await asyncio.sleep(_HEAD_START_SECONDS)
        self._frame_coming = False
        before, self.snapshots = self.snapshots, self._latest
        if [len(run.panels) for run in before] != [len(run.panels) for run in self.snapshots]:
            self.lay_out(self.snapshots)
            self.find_sights()
        moves = [move for run in self.snapshots if run.bout for move in run.bout.values]
        if isinstance(self.selected, Move) and self.selected not in moves:
            self.selected = None
        self.draw()
        self._stop_holding_keys()

    @property
    def holds_keys(self) -> bool:
        return self._blank or super().holds_keys

    def _stop_holding_keys(self) -> None:
        if self._blank:
            self._blank = False
            self.release_keys()

    def lay_out(self, snapshots: Sequence[Snapshot]) -> None:
        """Called with the first snapshots, and again if the number of panels changes."""

    def find_sights(self) -> None:
        """Call it after mounting or removing any."""
        self._sights = [widget for widget in self.walk_children() if isinstance(widget, Sight)]
        self._show_pace()

    def scene(self, side: int = 0) -> Scene:
        racing = not (self.paused or self._finished) and self.speed > _FOLLOWABLE
        snapshots = self.snapshots
        return Scene(snapshots[side], snapshots, self.names, self.selected, self.overlay, racing)

    def draw(self) -> None:
        if self.snapshots:
            for sight in self._sights:
                sight.present(self.scene(sight.side))

    def set_pace(self, speed: float, paused: bool) -> None:
        self.speed, self.paused = speed, paused
        self._show_pace()
        self._once_compiled(partial(self.trainer.set_speed, 0 if paused else speed))

    def _once_compiled(self, job: Callable[[], object]) -> None:
        (self.trainer.submit if self.ready else self._early_jobs.append)(job)

    def _show_pace(self) -> None:
        for transport in self._sights:
            if isinstance(transport, Transport):
                transport.show_speed(self.speed, self.paused)

    def open_when_ready(
        self, maker: str, arguments: Callable[[], Sequence[object]] = tuple
    ) -> None:
        self.set_pace(self.speed, paused=True)
        super().open_when_ready(maker, arguments)

    def while_paused(self, job: Callable[[], object]) -> None:
        """Pause, and do `job` on the training thread as soon as compiling is over."""
        self.set_pace(self.speed, paused=True)
        self._once_compiled(job)

    def change(self, deed: Callable[[Run], object]) -> None:
        """Do something to every run, so that going back and forward again does it again."""
        for timeline in self.timelines:
            self.trainer.submit(partial(timeline.do, deed))

    def select(self, what: int | Move | None) -> None:
        self.selected = what
        for observer in self.observers:
            observer.selected = what if isinstance(what, int) else None
        if isinstance(what, Move):
            self.set_pace(self.speed, paused=True)
        self.draw()
        self._announce()

    def on_selected(self, event: Selected) -> None:
        self.select(event.what)

    def on_transport_pressed(self) -> None:
        self.action_pause()

    def on_transport_scrubbed(self, event: Transport.Scrubbed) -> None:
        self.while_paused(lambda: self.trainer.go_to(self.timelines[0].near(event.step)))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return action != "overlay" or bool(self._overlays)

    def action_back(self) -> None:
        if self.selected is not None:
            self.select(None)
        elif self.is_active:
            super().action_back()
            if self in self.app.screen_stack:  # saving failed, so the run stays, and must work
                self.trainer = self._new_trainer()
                self.trainer.start()
                self.set_pace(self.speed, paused=True)

    def action_pause(self) -> None:
        self.set_pace(self.speed, not self.paused)

    def action_step(self) -> None:
        self.while_paused(partial(self.trainer.take, steps=1))

    def action_episode(self) -> None:
        self.while_paused(partial(self.trainer.take, episodes=1))

    def action_back_a_step(self) -> None:
        self.while_paused(lambda: self.trainer.go_to(self.trainer.bound_for - 1))

    def action_speed(self, by: int) -> None:
        beyond = (speed for speed in SPEEDS[::by] if speed * by > self.speed * by)
        self.set_pace(next(beyond, self.speed), self.paused)

    def action_turbo(self) -> None:
        if self.speed == TURBO and not self.paused:
            self.set_pace(self._before_turbo, paused=False)
        else:
            self._before_turbo = self._before_turbo if self.speed == TURBO else self.speed
            self.set_pace(TURBO, paused=False)

    def action_scrub(self, notches: int) -> None:
        def scrub() -> None:
            timeline, here = self.timelines[0], self.trainer.bound_for
            notch = -(-(timeline.last - timeline.first) // _NOTCHES)
            wanted = clamp(here + notches * notch, timeline.first, timeline.last)
            near = timeline.near(wanted)
            self.trainer.go_to(near if (near - here) * notches > 0 else wanted)

        self.while_paused(scrub)

    def action_overlay(self) -> None:
        names = self._overlays
        self.overlay = names[(names.index(self.overlay) + 1) % len(names)]
        for observer in self.observers:
            observer.wants_truth |= self.overlay == "truth"
            observer.wants_worths = self.overlay != "values"
        self.draw()
        self._announce()
