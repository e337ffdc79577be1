"""Reading a stream on a thread of its own.

One program at the far end of two pipes serves them in turn, so whoever waits on one of them
while the other is full waits for ever. The threads also share out the work of decompression.
"""

import contextvars
import queue
import threading
from collections.abc import Iterator
from concurrent.futures import Future
from typing import TypeVar

Item = TypeVar("Item")

_CHUNKS_OF_SLACK = 12
"""One file's records may be about so many times as long as the other's."""


def read_ahead(items: Iterator[Item]) -> Iterator[Item]:
    """Start reading now. An error is raised where its item would have come."""
    ready: queue.Queue[Future[Item]] = queue.Queue(_CHUNKS_OF_SLACK)
    abandoned = threading.Event()

    def read() -> None:
        while not abandoned.is_set():
            outcome: Future[Item] = Future()
            try:
                outcome.set_result(next(items))
            except BaseException as error:
                outcome.set_exception(error)
                abandoned.set()
            ready.put(outcome)

    def results() -> Iterator[Item]:
        try:
            while not isinstance((outcome := ready.get()).exception(), StopIteration):
                yield outcome.result()
        finally:
            abandoned.set()
            while not ready.empty():
                ready.get()

    threading.Thread(target=contextvars.copy_context().run, args=(read,), daemon=True).start()
    return results()
