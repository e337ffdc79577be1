"""Reading and writing several streams at once, each on a thread of its own.

One program at the far end of two pipes serves them in turn, so whoever waits on one of them
while the other is full waits for ever. The threads also share out the work of compression.
"""

import contextvars
import queue
import threading
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import BinaryIO, Self, TypeVar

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


class WriteBehind:
    """Writes to a stream in order. An error is raised by a later call."""

    def __init__(self, stream: BinaryIO) -> None:
        self._stream, self._thread = stream, ThreadPoolExecutor(1)
        self._pending: deque[Future[object]] = deque()

    def __enter__(self) -> Self:
        return self

    def write(self, data: memoryview) -> None:
        self._pending.append(self._thread.submit(self._stream.write, data))
        while self._pending and (self._pending[0].done() or len(self._pending) > _CHUNKS_OF_SLACK):
            self._pending.popleft().result()

    def flush(self) -> None:
        """Start flushing, which all streams must do before any is waited for."""
        self._pending.append(self._thread.submit(self._stream.flush))

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        self._thread.shutdown(wait=failure is None or issubclass(failure, Exception))
        for task in self._pending if failure is None else ():
            task.result()
