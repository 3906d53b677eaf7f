"""The real app in a pseudo-terminal, driven and read as a user's terminal would. POSIX only."""

import os
import re
import select
import subprocess
import termios
import time
from pathlib import Path
from typing import Self

from benchmarks.harness import RLPLAY

_USUAL = {
    "TERM": "xterm-256color",
    "COLORTERM": "truecolor",
    "PYTHONDONTWRITEBYTECODE": "",
    "PYTHONPATH": str(Path(__file__).resolve().parent.parent),
}
_ESCAPES = re.compile(rb"\x1b\[[0-9;:?<>$ ]*[A-Za-z]")


class Terminal:
    def __init__(self, *words: object, size: tuple[int, int] = (120, 40), **environment: str):
        self._master, slave = os.openpty()
        termios.tcsetwinsize(slave, size[::-1])
        self.started = time.perf_counter()
        self.received = 0  # bytes
        self.process = subprocess.Popen(
            [*RLPLAY, *map(str, words)],
            stdin=slave,
            stdout=slave,
            stderr=slave,
            env=os.environ | _USUAL | environment,
        )
        os.close(slave)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.process.kill()
        self.process.wait()
        self.close()

    def close(self) -> None:
        if self._master >= 0:
            os.close(self._master)
            self._master = -1

    def press(self, keys: str) -> None:
        os.write(self._master, keys.encode())

    def _read(self, seconds: float) -> bytes:
        ready = select.select([self._master], [], [], max(0, seconds))[0]
        data = os.read(self._master, 1 << 16) if ready else b""
        self.received += len(data)
        return data

    def listen(self, seconds: float) -> str:
        """All that is drawn in the next so many seconds, without its colours."""
        pieces, end = [], time.perf_counter() + seconds
        while (left := end - time.perf_counter()) > 0:
            pieces.append(self._read(left))
        return _text(b"".join(pieces))

    def wait_for(self, pattern: str, patience: float = 240) -> re.Match[str]:
        recent, end = b"", time.perf_counter() + patience
        while time.perf_counter() < end:
            recent = recent[-2000:] + self._read(1)
            if found := re.search(pattern, _text(recent)):
                return found
        raise TimeoutError(f"{pattern!r} never appeared. Last drawn: {_text(recent)}")

    def seconds_until(self, pattern: str, after: str = "") -> float:
        """From pressing the keys `after`, or else from the launch."""
        started = time.perf_counter() if after else self.started
        self.press(after)
        self.wait_for(pattern)
        return time.perf_counter() - started


def _text(data: bytes) -> str:
    return _ESCAPES.sub(b"", data).decode(errors="ignore")
