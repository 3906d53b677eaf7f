"""Ends the programs that a playoff started, even if the playoff itself is killed.

Run as a script, it reads `+pid` and `-pid` lines, and ends those left when its input closes.
"""

import os
import signal
import subprocess
import sys
from contextlib import suppress
from functools import cache
from typing import Any

# Popen's arguments for a process that Ctrl-C at the terminal does not reach.
APART: dict[str, Any]
if sys.platform == "win32":
    APART = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
else:
    APART = {"start_new_session": True}


def end_family(pid: int) -> None:
    """End a process that leads its own group, and whatever it started."""
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(pid)], capture_output=True)
    else:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(pid, signal.SIGKILL)


def tell_warden(news: str) -> None:
    if pipe := _warden().stdin:
        with suppress(OSError):
            pipe.write(f"{news}\n".encode())


@cache
def _warden() -> "subprocess.Popen[bytes]":
    return subprocess.Popen(
        [sys.executable, "-I", "-S", __file__],
        bufsize=0,
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        **APART,
    )


def _keep_watch() -> None:
    if sys.platform != "win32" and os.fork():
        return  # as an orphan, it outlives a worker that is killed along with its children
    living: set[int] = set()
    for line in sys.stdin:
        (living.add if line.startswith("+") else living.discard)(int(line[1:]))
    for pid in living:
        end_family(pid)


if __name__ == "__main__":
    _keep_watch()
