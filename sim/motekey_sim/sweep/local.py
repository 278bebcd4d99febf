"""Runs tasks in worker processes on this machine.

The standard pools do not fit: one crash fails all their pending work, their workers outlive a
killed parent, and they import the caller's script again.
"""

import contextlib
import os
import signal
import subprocess
import sys
import tempfile
from collections import deque
from collections.abc import Generator, Sequence
from multiprocessing.connection import Pipe, wait

from .task import Attempt, Task


class _Worker:
    def __init__(self) -> None:
        self._scratch = tempfile.TemporaryDirectory(prefix="motekey-", ignore_cleanup_errors=True)
        self.connection, theirs = Pipe()
        environment = {
            **os.environ,
            "PYTHONPATH": os.pathsep.join(map(str, sys.path)),
            "OPENBLAS_NUM_THREADS": "1",
            "TMPDIR": self._scratch.name,  # so that a crash leaves no files behind
        }
        module = f"{__package__}.worker"
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", module, str(theirs.fileno()), self._scratch.name],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                env=environment,
                process_group=0,  # Ctrl-C goes to the sweep alone, which then stops its workers
            )

    def give(self, task: Task) -> None:
        self._key = task.key
        with contextlib.suppress(ConnectionError):  # `collect` reports a dead worker
            self.connection.send(task)

    def collect(self) -> Attempt:
        try:
            finished: Attempt = self.connection.recv()
        except (EOFError, OSError):
            status = self._process.wait()
            cause = signal.strsignal(-status) if status < 0 else f"exit status {status}"
            return Attempt(self._key, error=f"the worker process died ({cause})")
        return finished

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def stop(self) -> None:
        self._process.kill()
        self._process.wait()
        self.connection.close()
        self._scratch.cleanup()


def run_locally(tasks: Sequence[Task], workers: int) -> Generator[Attempt, None, None]:
    """A worker holds one task at a time, so a crash costs that one alone."""
    waiting = deque(tasks)
    busy: list[_Worker] = []
    try:
        while waiting or busy:
            while waiting and len(busy) < workers:
                busy.append(_Worker())
                busy[-1].give(waiting.popleft())
            ready = wait([worker.connection for worker in busy])
            for worker in [worker for worker in busy if worker.connection in ready]:
                yield worker.collect()
                if waiting and worker.alive:
                    worker.give(waiting.popleft())
                else:
                    worker.stop()
                    busy.remove(worker)
    finally:
        for worker in busy:
            worker.stop()
