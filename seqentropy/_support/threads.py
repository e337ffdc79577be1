"""Spreading work over threads, with results in input order."""

import functools
import itertools
import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from typing import TypeVar

from seqentropy.errors import require_whole

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

MAX_THREADS = 256
_MOST_BY_DEFAULT = 4
_WORKER = "seqentropy-worker"


def thread_count(threads: int | None) -> int:
    """Return `threads`, or by default the CPUs granted to this process, at most four."""
    if threads is None:
        granted = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else None
        return min(granted or os.cpu_count() or 1, _MOST_BY_DEFAULT)
    return require_whole("threads", threads, 1, MAX_THREADS)


def thread_map(
    function: Callable[[Item], Outcome],
    items: Iterable[Item],
    threads: int | None,
    is_small: Callable[[Item], bool] | None = None,
) -> Iterator[Outcome]:
    """Map on threads. `items` is read on the calling thread, a few ahead of the results.

    `is_small` picks the items that take less time to do at once than to hand over.
    """
    threads = thread_count(threads)
    items = iter(items)
    # A worker that waited for tasks of its own could leave nobody free to run them.
    if threads == 1 or threading.current_thread().name.startswith(_WORKER):
        return map(function, items)
    return _ordered_map(function, items, threads, is_small)


def _ordered_map(
    function: Callable[[Item], Outcome],
    items: Iterable[Item],
    threads: int,
    is_small: Callable[[Item], bool] | None,
) -> Iterator[Outcome]:
    """Map with at most two tasks waiting for each thread, so that memory stays bounded."""
    executor = _pool(threads)

    def started(item: Item) -> Future[Outcome]:
        if not (is_small and is_small(item)):
            return executor.submit(function, item)
        done: Future[Outcome] = Future()
        done.set_result(function(item))
        return done

    tasks = map(started, items)
    waiting: deque[Future[Outcome]] = deque()
    try:
        waiting.extend(itertools.islice(tasks, 2 * threads - 1))
        for task in tasks:
            waiting.append(task)
            yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
    finally:
        for task in waiting:
            task.cancel()


def peek(items: Iterator[Item]) -> tuple[Item, Iterator[Item]]:
    """Return the first item, and all items, without holding on to the first once it has gone by."""
    held = [next(items)]
    return held[0], itertools.chain((held.pop() for _ in range(1)), items)


@functools.cache
def _pool(threads: int) -> Executor:
    """All stages of a pipeline share one pool, so that together they keep to `threads`."""
    return ThreadPoolExecutor(threads, thread_name_prefix=_WORKER)


if hasattr(os, "register_at_fork"):
    # A forked child inherits the pool but none of its threads.
    os.register_at_fork(after_in_child=_pool.cache_clear)
