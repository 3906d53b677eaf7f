"""Searching off the app's thread, so that thinking never holds up a key."""

import threading
from collections.abc import Callable
from typing import TypeVar

from rlplay.playing.analyst import Stop
from rlplay.tui.base import COMPILING, BaseScreen

T = TypeVar("T")


class Thinker:
    """One job at a time. A new one stops the last, whose answer is then dropped."""

    def __init__(self, screen: BaseScreen) -> None:
        self._screen = screen
        self._turn = threading.Lock()
        self._latest = 0
        self.has_answered = False

    def start(self, job: Callable[[Stop], T], then: Callable[[T], object], words: str = "") -> None:
        """The title bar shows `words` meanwhile."""
        self.cancel()
        ticket = self._latest

        def stop() -> bool:
            return self._latest != ticket

        def work() -> list[T]:
            with self._turn:
                return [] if stop() else [job(stop)]

        def deliver(answers: list[T]) -> None:
            if not stop():
                self.has_answered = True
                then(*answers)

        self._screen.in_background(work, deliver, words if self.has_answered else COMPILING)

    def cancel(self) -> None:
        self._latest += 1
