"""Sees to it that a watched run is saved: now and then, when asked, and on the way out."""

from contextlib import suppress
from pathlib import Path

from rlplay.storage.autosave import Autosave
from rlplay.storage.shelf import Shelf
from rlplay.training.run import DivergedError
from rlplay.training.timeline import Timeline

WORTH_KEEPING = 1.0  # seconds of learning, when the user chooses to throw them away


class Keeper:
    """Use it on the thread that advances the run, or once that has stopped.

    A save that the user has named is written again only when they ask.
    """

    def __init__(self, timeline: Timeline) -> None:
        self._timeline, self._run = timeline, timeline.run
        self._autosave = Autosave(self._run)
        self._changes = timeline.changes
        origin = self._run.origin
        self.saves = {origin.path.stem: origin} if origin else {}  # those of this run
        self.name = origin.path.stem if origin else None  # the last that the user chose
        self._automatic = self.name  # the save that may be updated unasked
        self._first_world = self._run.game.source
        self._notes: list[str] = []
        timeline.before_forking = self._keep_the_future

    @property
    def unsaved(self) -> bool:
        run = self._run
        if run.origin is None:
            return run.steps > 0
        return (run.origin.steps, self._changes) != (run.steps, self._timeline.changes)

    def now_and_then(self) -> None:
        at_risk = self.unsaved and not (self._timeline.in_the_past or self._run.diverged)
        if at_risk and self._autosave.is_due:
            self._save_unasked()

    def _save_unasked(self) -> Path:
        run, own = self._run, self.saves.get(self._automatic or "")
        resumed_elsewhere = self._automatic == self.name and run.game.source != self._first_world
        if own and own.steps <= run.steps and not resumed_elsewhere:
            run.origin = own
            path = self._autosave.now()
        else:
            path = self._autosave.now(Shelf().free_name(f"{run.game.name}-{run.learner.name}"))
        self._automatic = path.stem
        return self._written(path)

    def _written(self, path: Path) -> Path:
        assert self._run.origin
        self._run.origin = self.saves[path.stem] = self._run.origin._replace(path=path)
        self._changes = self._timeline.changes
        return path

    def _keep_the_future(self) -> None:
        """A change in the past must cost neither long training, nor what a save already holds."""
        timeline, run, here = self._timeline, self._run, self._run.steps
        if timeline.checkpoints[-1].biography.seconds - run.biography.seconds > WORTH_KEEPING:
            self._notes = self.finish()
            timeline.go_to(here)
        if self._automatic and self.saves[self._automatic].steps > here:
            self._automatic = None

    def save_as(self, name: str) -> Path:
        """One of the run's own names updates that save. A new name takes over from an automatic
        one, unless that is further on."""
        shelf, run = Shelf(), self._run
        spare = self.saves.get(self._automatic or "") if self._automatic != self.name else None
        if name in self.saves:
            run.origin = self.saves[name]
            path = shelf.save(run)
        elif spare and spare.steps <= run.steps and spare.path.parent == shelf.folder:
            shelf.path_for(name)
            run.origin = spare
            path = shelf.rename(shelf.save(run), name)
            del self.saves[spare.path.stem]
        else:
            path = shelf.save(run, name)
        if self._automatic in (self.name, path.stem) or self._automatic not in self.saves:
            self._automatic = None
        self.name = path.stem
        return self._written(path)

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
            path = self._save_unasked()
            spared = f" ({self.name} is unchanged)" * (self.name not in (None, path.stem))
            notes.append(f"Saved {run.learner.name} on {run.game.name} to {path}{spared}")
        return self._autosave.surprises + notes
