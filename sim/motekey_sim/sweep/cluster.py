"""Runs tasks on a Dask cluster."""

import contextlib
import functools
import logging
import queue
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import CancelledError
from typing import Any

from motekey_crypto import InputError, MotekeyError

from .task import Attempt, Executor, Task, attempt, describe

CONNECT_TIMEOUT_S = 10
POLL_S = 1


def _import_dask() -> Any:
    try:
        import distributed
    except ImportError:
        raise MotekeyError(
            "--scheduler needs Dask: install motekey with its extra, `pip install '.[dask]'`"
        ) from None
    return distributed


def _connect(address: str) -> Any:
    distributed = _import_dask()
    try:
        distributed.comm.get_address_host_port(address, strict=False)
        return distributed.Client(address, timeout=CONNECT_TIMEOUT_S, set_as_default=False)
    except (ValueError, TypeError) as error:
        raise InputError(f"--scheduler {address}: {error}; write tcp://HOST:PORT") from None
    except OSError:
        raise MotekeyError(
            f"--scheduler {address}: no Dask scheduler answered within {CONNECT_TIMEOUT_S} s; "
            "check the address, and that `dask scheduler` runs there"
        ) from None


def _close(client: Any) -> None:
    """Dask logs a traceback if it is closed while looking for a lost scheduler."""
    logger = logging.getLogger("distributed.client")
    was_disabled, logger.disabled = logger.disabled, True
    try:
        client.close()
    finally:
        logger.disabled = was_disabled


def _collect(future: Any, task: Task) -> Attempt:
    try:
        finished: Attempt = future.result()
    except CancelledError:
        raise
    except _import_dask().KilledWorker:
        return Attempt(task.key, error="the worker process died, each time that Dask tried")
    except Exception as error:
        return Attempt(task.key, error=describe(error))
    return finished


def _run(
    client: Any, limit: int | None, on_no_workers: Callable[[], None], tasks: Sequence[Task]
) -> Generator[Attempt, None, None]:
    waiting = deque(tasks)
    running: dict[Any, Task] = {}
    finished: queue.Queue[Any] = queue.Queue()
    try:
        while waiting or running:
            if client.status != "running":
                raise ConnectionError
            if not (threads := sum(client.nthreads().values())):
                on_no_workers()
            # Dask blames a crash on every task that a worker holds, so queue none behind another.
            while waiting and len(running) < (limit or threads):
                task = waiting.popleft()
                future = client.submit(attempt, task, pure=False)
                running[future] = task
                future.add_done_callback(finished.put)
            try:
                future = finished.get(timeout=POLL_S)
            except queue.Empty:
                continue
            yield _collect(future, running.pop(future))
    except (OSError, CancelledError, RuntimeError) as error:
        raise MotekeyError(
            "--scheduler: lost the Dask scheduler; finished runs are kept, "
            "and the same command resumes the sweep"
        ) from error


@contextlib.contextmanager
def dask_executor(
    address: str, limit: int | None, on_no_workers: Callable[[], None]
) -> Iterator[Executor]:
    """Keeps `limit` runs going, or else one for each thread of the cluster."""
    client = _connect(address)
    try:
        yield functools.partial(_run, client, limit, on_no_workers)
    finally:
        _close(client)
