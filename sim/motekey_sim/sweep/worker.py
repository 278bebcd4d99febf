"""A local worker process: takes tasks from the sweep that started it, and ends with that sweep."""

import os
import queue
import shutil
import sys
import threading
from multiprocessing.connection import Connection

from .task import Task, attempt


def _receive(connection: Connection, tasks: "queue.Queue[Task]", scratch: str) -> None:
    try:
        while True:
            tasks.put(connection.recv())
    finally:
        # However the sweep ends, its end of the connection closes. Leave even in mid-run.
        shutil.rmtree(scratch, ignore_errors=True)
        os._exit(1)


def serve(connection: Connection, scratch: str) -> None:
    tasks: queue.Queue[Task] = queue.Queue()
    receiver = threading.Thread(target=_receive, args=(connection, tasks, scratch), daemon=True)
    receiver.start()
    try:
        while True:
            connection.send(attempt(tasks.get()))
    except ConnectionError:
        receiver.join()


if __name__ == "__main__":
    serve(Connection(int(sys.argv[1])), sys.argv[2])
