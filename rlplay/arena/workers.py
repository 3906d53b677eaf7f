"""One way to run many jobs: on this machine's cores, or on a Dask cluster."""

import itertools
import multiprocessing
import os
import queue
import secrets
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ThreadPoolExecutor
from contextlib import ExitStack, redirect_stderr, suppress
from multiprocessing.connection import Connection
from typing import Any, Generic, Self, TypeVar

from rlplay.errors import RlplayError

Shared = TypeVar("Shared")
Job = TypeVar("Job")
Result = TypeVar("Result")

MAX_WORKERS = 1024
_JOBS_IN_HAND = 3  # for each worker, so that none waits for its next
_LOOK_SECONDS = 0.1

installed: dict[str, Any] = {}  # in each process: what the jobs of each Workers share


def cores() -> int:
    """How many this process may use, which in a container can be fewer than the machine has."""
    import loky  # slow to import, and `rlplay train` needs none of it

    return int(loky.cpu_count())


def worker_count(wanted: int | None) -> int:
    if wanted is not None and not 1 <= wanted <= MAX_WORKERS:
        raise RlplayError(f"The workers must number from 1 to {MAX_WORKERS:,}, not {wanted}.")
    return wanted or cores()


class Workers(Generic[Shared]):
    """Calls `function(shared, job)` for each job. Use it in a `with` block.

    `shared` goes to each worker once, so it can keep what is dear to load. If it has a `close`
    method, that is called there at the end. Workers are threads, which start at once and suit
    kernels. With `processes`, they are processes, which suit Python code and clocks. For processes
    or a `scheduler`, everything must pickle.
    """

    def __init__(
        self,
        shared: Shared,
        count: int | None = None,
        scheduler: str | None = None,
        processes: bool = False,
    ) -> None:
        self.count = worker_count(count)
        self._shared, self._scheduler, self._processes = shared, scheduler, processes
        self._token = f"rlplay-{secrets.token_hex(8)}"

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            self._executor = self._start(stack)
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def run(
        self,
        function: Callable[[Shared, Job], Result],
        jobs: Iterable[Job],
        stop: Callable[[], bool] = bool,
    ) -> Iterator[tuple[Job, Result]]:
        """Each job with its result, in the order that they finish, until `stop()` turns true."""
        waiting = iter(jobs)
        in_hand: dict[Future[Result], Job] = {}
        finished: queue.SimpleQueue[Future[Result]] = queue.SimpleQueue()
        try:
            while not (stop() and finished.empty()):
                room = 0 if stop() else _JOBS_IN_HAND * self.count - len(in_hand)
                for job in itertools.islice(waiting, room):
                    future = self._executor.submit(_call, self._token, function, job)
                    in_hand[future] = job
                    future.add_done_callback(finished.put)
                if not in_hand:
                    return
                try:
                    future = finished.get(timeout=_LOOK_SECONDS)
                except queue.Empty:
                    continue
                if future.cancelled():
                    raise BrokenExecutor
                yield in_hand.pop(future), future.result()
        except BrokenExecutor as error:
            raise RlplayError("The workers were lost before the work was done.") from error

    def _start(self, stack: ExitStack) -> Executor:
        if self._scheduler:
            try:
                from rlplay.arena.cluster import connect
            except ModuleNotFoundError as error:
                raise RlplayError("A scheduler needs Dask: pip install 'rlplay[dask]'") from error
            executor, self.count = stack.enter_context(
                connect(self._scheduler, self._token, self._shared)
            )
            return executor
        if self._processes:
            import loky

            far_end, lifeline = multiprocessing.Pipe(duplex=False)
            stack.enter_context(far_end)
            stack.enter_context(lifeline)
            with redirect_stderr(sys.__stderr__):  # the app's stand-in has no file to inherit
                pool: Executor = loky.ProcessPoolExecutor(
                    self.count,
                    initializer=_settle_in,
                    initargs=(self._token, self._shared, far_end),
                )
                pool.submit(int)  # the first job starts the processes
            stack.callback(pool.shutdown, kill_workers=True)  # type: ignore[call-arg]
            return pool
        installed[self._token] = self._shared
        stack.callback(uninstall, self._token)
        pool = ThreadPoolExecutor(self.count, "worker")
        stack.callback(pool.shutdown, cancel_futures=True)
        return pool


def uninstall(token: str) -> None:
    if close := getattr(installed.pop(token, None), "close", None):
        close()


def _call(token: str, function: Callable[[Any, Job], Result], job: Job) -> Result:
    return function(installed[token], job)


def _settle_in(token: str, shared: object, lifeline: Connection) -> None:
    """A worker process leaves Ctrl-C to its parent, and dies with it."""

    def follow_parent() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv_bytes()
        os._exit(1)

    installed[token] = shared
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=follow_parent, daemon=True).start()
