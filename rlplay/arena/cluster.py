"""Workers on a Dask cluster. Dask runs a job again if its worker dies."""

from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager, suppress

from distributed import Client, KilledWorker, Worker, WorkerPlugin

from rlplay.arena import workers
from rlplay.errors import RlplayError

_PATIENCE_SECONDS = 10


class _Delivery(WorkerPlugin):  # type: ignore[misc]
    """The scheduler hands this to every worker, also to one that joins later."""

    def __init__(self, token: str, shared: object) -> None:
        self.token, self.shared = token, shared

    def setup(self, worker: Worker) -> None:
        workers.installed[self.token] = self.shared

    def teardown(self, worker: Worker) -> None:
        workers.uninstall(self.token)


@contextmanager
def connect(address: str, token: str, shared: object) -> Iterator[tuple[Executor, int]]:
    """Yields the cluster's executor, and how many jobs it can run at once."""
    try:
        client = Client(address, timeout=_PATIENCE_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise RlplayError(f"Cannot reach a Dask scheduler at {address}: {error}") from error
    with client:
        try:
            client.wait_for_workers(1, timeout=_PATIENCE_SECONDS)
            client.register_plugin(_Delivery(token, shared), name=token)
            yield client.get_executor(pure=False), sum(client.nthreads().values())
        except (TimeoutError, KilledWorker, ImportError) as error:
            raise RlplayError(f"The cluster at {address} cannot do the work: {error}") from error
        finally:
            if client.status == "running":
                with suppress(OSError, ValueError):
                    client.unregister_worker_plugin(token)
