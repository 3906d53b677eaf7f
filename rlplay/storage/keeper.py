"""Sees to it that a watched run is saved: now and then, when asked, and on the way out."""

from contextlib import suppress
from pathlib import Path

from rlplay.storage.autosave import Autosave
from rlplay.storage.shelf import Shelf
from rlplay.training.run import DivergedError
from rlplay.training.timeline import Timeline

WORTH_KEEPING = 1.0  # seconds of learning, when the user chooses to throw them away


class Keeper:
    """Use it on the thread that advances the run, or once that has stopped."""

    def __init__(self, timeline: Timeline) -> None:
        self._timeline, self._run = timeline, timeline.run
        self._autosave = Autosave(self._run)
        self._origin, self._changes = self._run.origin, timeline.changes
        self._chosen = self._run.origin.path if self._run.origin else None
        self._notes: list[str] = []
        timeline.before_forking = self._keep_the_future

    @property
    def has_a_name(self) -> bool:
        """Whether its save is one that the user knows of, and not only an automatic one."""
        return self._run.origin is not None and self._run.origin.path == self._chosen

    @property
    def unsaved(self) -> bool:
        run = self._run
        if run.origin is not self._origin:
            self._origin, self._changes = run.origin, self._timeline.changes
        if run.origin is None:
            return run.steps > 0
        return (run.origin.steps, self._changes) != (run.steps, self._timeline.changes)

    def now_and_then(self) -> None:
        if self.unsaved and not (self._timeline.in_the_past or self._run.diverged):
            self._autosave.now_and_then()

    def _keep_the_future(self) -> None:
        """A change in the past must cost neither long training, nor what a save already holds."""
        timeline, run, here = self._timeline, self._run, self._run.steps
        if timeline.checkpoints[-1].biography.seconds - run.biography.seconds > WORTH_KEEPING:
            self._notes = self.finish()
            timeline.go_to(here)
        if run.origin and run.origin.steps > here:
            self._autosave = Autosave(run, Shelf().suggested_name(run))

    def save_as(self, name: str) -> Path:
        """The run's own name updates its save. A new name takes over from an automatic one."""
        shelf, origin = Shelf(), self._run.origin
        if origin and origin.path.stem == name:
            self._chosen = shelf.save(self._run)
        elif origin and not self.has_a_name and origin.path.parent == shelf.folder:
            shelf.path_for(name)
            path = shelf.rename(shelf.save(self._run), name)
            assert self._run.origin
            self._chosen, self._run.origin = path, self._run.origin._replace(path=path)
        else:
            self._chosen = shelf.save(self._run, name)
        self._origin, self._changes = self._run.origin, self._timeline.changes
        self._autosave = Autosave(self._run)
        return self._chosen

    def finish(self) -> list[str]:
        """Save the furthest that the run has come, and say where it went."""
        timeline, run, notes = self._timeline, self._run, list(self._notes)
        with suppress(DivergedError):
            timeline.go_to(timeline.last)
        if run.diverged:
            # A change of settings is the likely cause, and what came before it is worth keeping.
            timeline.go_to(timeline.deeds[-1].step - 1 if timeline.deeds else timeline.first)
            notes.append(f"The values diverged, so nothing after step {run.steps:,} is kept.")
        if self.unsaved and run.steps > timeline.first:
            path = self._autosave.now()
            notes.append(f"Saved {run.learner.name} on {run.game.name} to {path}")
        return self._autosave.surprises + notes
