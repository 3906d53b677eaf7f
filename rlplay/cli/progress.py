"""What a long command needs: a progress bar, and a clean way to be stopped."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

from rlplay.storage.autosave import STOP_SIGNALS


@contextmanager
def progress_bar(caption: str) -> Iterator[Callable[[float, str], None]]:
    """Yields `show(share done, caption)`. It draws only on a terminal, on standard error."""
    console = Console(stderr=True)
    text = TextColumn("{task.description}", markup=False)
    columns = BarColumn(), TaskProgressColumn(), TimeRemainingColumn(), text
    with Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        task = bar.add_task(caption, total=None)
        yield lambda share, words: bar.update(task, total=1, completed=share, description=words)


@contextmanager
def stop_requests() -> Iterator[threading.Event]:
    """Turns Ctrl-C, `kill` and a closed terminal into a flag, so that work can be saved first."""
    stop = threading.Event()
    before = {number: signal.signal(number, lambda *_: stop.set()) for number in STOP_SIGNALS}
    try:
        yield stop
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
