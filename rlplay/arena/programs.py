"""An entrant that is code, in a process of its own. It may do anything, so nothing waits on it."""

import os
import queue
import subprocess
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO

from rlplay.arena.plan import Entrant
from rlplay.arena.warden import APART, end_family, tell_warden
from rlplay.errors import RlplayError
from rlplay.folders import PACKAGE

START_UP_SECONDS = 30.0
_LONGEST_REPLY = 1000
_MOST_CHATTER = 2**20  # bytes on standard error, for each reply
_HOST = """import sys
sys.path.append(sys.argv[1])
from rlplay.arena.host import host
host(*sys.argv[2:])"""
_FLOODED = "flooded its output"


class ForfeitError(RlplayError):
    """The program loses the game in hand. The message says what it did."""


class SilenceError(ForfeitError):
    """It did not answer in time."""


def start(entrant: Entrant, longest_reply: int = _LONGEST_REPLY) -> "Program":
    command = entrant.command
    if entrant.kind == "code":  # -P: a file of theirs called random.py must not hide Python's
        command = [sys.executable, "-B", "-P", "-c", _HOST, str(PACKAGE.parent), *command]
    elif entrant.folder and os.path.isfile(beside := Path(entrant.folder, command[0])):
        command = [str(beside), *command[1:]]
    return Program(command, entrant.folder, longest_reply)


class Program:
    def __init__(self, command: Sequence[str], folder: str | None, longest_reply: int) -> None:
        pipe = subprocess.PIPE
        try:
            self._process = subprocess.Popen(
                command, 0, stdin=pipe, stdout=pipe, stderr=pipe, cwd=folder, **APART
            )
        except (OSError, ValueError) as error:
            raise ForfeitError(f"could not start: {getattr(error, 'strerror', error)}") from error
        tell_warden(f"+{self._process.pid}")
        self._longest_reply, self._chatter, self._last_words = longest_reply, 0, b""
        self._requests: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._replies: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        pipes = self._process.stdin, self._process.stdout
        threading.Thread(target=self._converse, args=pipes, daemon=True).start()
        self._listener = threading.Thread(
            target=self._listen, args=(self._process.stderr,), daemon=True
        )
        self._listener.start()

    def ask(self, request: str, seconds: float) -> str:
        """Its one line of reply. After a ForfeitError, it is fit only to be closed."""
        self._chatter = 0
        self._requests.put(f"{request}\n".encode())
        try:
            reply = self._replies.get(timeout=seconds)
        except queue.Empty:
            raise SilenceError(f"did not answer within {seconds:g} s") from None
        line, ending, more = reply.partition(b"\n")
        if self._chatter > _MOST_CHATTER or more.strip() or len(line) > self._longest_reply:
            raise ForfeitError(_FLOODED)
        if not ending:
            raise ForfeitError(self._obituary())
        return line.decode(errors="replace").strip()

    def close(self) -> None:
        end_family(self._process.pid)
        self._process.kill()
        self._process.wait()
        tell_warden(f"-{self._process.pid}")
        self._requests.put(b"")

    def _converse(self, its_input: IO[bytes], its_output: IO[bytes]) -> None:
        with its_input, its_output:
            while request := self._requests.get():
                reply = bytearray()
                with suppress(OSError):
                    its_input.write(request)
                while len(reply) <= self._longest_reply and (more := its_output.read(2**16)):
                    reply += more
                    if b"\n" in more:
                        break
                self._replies.put(bytes(reply))

    def _listen(self, its_errors: IO[bytes]) -> None:
        with its_errors:
            while more := its_errors.read(2**16):
                self._chatter += len(more)
                self._last_words = (self._last_words + more)[-_LONGEST_REPLY:]
                if self._chatter > _MOST_CHATTER:
                    self._replies.put(b"")
                    return

    def _obituary(self) -> str:
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(1)
        self._listener.join(1)
        status = self._process.returncode
        fate = "closed its output" if status is None else f"crashed with status {status}"
        last_line = self._last_words.decode(errors="replace").strip().splitlines()[-1:]
        return ": ".join([fate, *(line.removeprefix("rlplay: ")[:300] for line in last_line)])
