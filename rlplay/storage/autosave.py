"""Saving a run as it goes, so that even a power cut loses little."""

import signal
import time
from pathlib import Path

from rlplay.storage.shelf import Shelf
from rlplay.training.run import Run

# Ctrl-C, `kill`, a closed terminal, and Windows' Ctrl-Break: those that this system has.
STOP_SIGNALS = [
    number
    for number in signal.Signals
    if number.name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")
]
_INTERVAL_SECONDS = 60


class Autosave:
    def __init__(self, run: Run, name: str | None = None, shelf: Shelf | None = None) -> None:
        """A `name` that is taken is refused now, before there is any training to lose."""
        self.surprises: list[str] = []
        self._run, self._name, self._shelf = run, name, shelf or Shelf()
        self._due = time.monotonic() + _INTERVAL_SECONDS
        if name is not None:
            self._shelf.path_for(name)

    @property
    def is_due(self) -> bool:
        return time.monotonic() >= self._due

    def now(self, new_name: str | None = None) -> Path:
        path, surprise = self._shelf.keep(self._run, new_name or self._name)
        if surprise:
            self.surprises.append(f"{surprise} The agent is saved as {path} instead.")
        self._name, self._due = None, time.monotonic() + _INTERVAL_SECONDS
        return path

    def after_a_fault(self) -> Path:
        """Keep a run that stopped in the middle of a step, but never in place of a sound save."""
        self._run.progress.clock.playing = False  # that episode cannot go on
        if self._name is None:
            self._name = self._shelf.suggested_name(self._run)
        return self.now()

    def now_and_then(self) -> None:
        if self.is_due:
            self.now()
