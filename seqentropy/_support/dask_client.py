"""Mapping a function on a Dask cluster, with one plain error if the cluster is lost on the way."""

import itertools
import logging
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, TypeVar

from seqentropy.errors import InputError, warn

if TYPE_CHECKING:
    from distributed import Client, Future

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

_CONNECT_SECONDS = 10
_CLOSE_SECONDS = 2
_CHECK_SECONDS = 0.2
_TASKS_AHEAD = 256
_DASK_LOGGERS = ("distributed.", "tornado.", "concurrent.futures")


def map_on_cluster(
    function: Callable[[Item], Outcome], items: Iterable[Item], address: str
) -> Generator[Outcome, None, None]:
    """Yield `function(item)` for each item in order. Closing the generator cancels the rest."""
    with _connected(address) as client:
        _wait_for_a_worker(client, address)
        tasks = (_submit(client, address, function, item) for item in items)
        waiting = deque(itertools.islice(tasks, _TASKS_AHEAD))
        while waiting:
            outcomes = _take_finished(client, address, waiting)
            waiting.extend(itertools.islice(tasks, len(outcomes)))
            yield from outcomes


def _wait_for_a_worker(client: "Client", address: str) -> None:
    with _failures_explained(client, address):
        try:
            client.wait_for_workers(1, timeout=_CONNECT_SECONDS)
        except TimeoutError:
            warn(f"the cluster at {address} has no workers yet. Waiting for one.")


def _submit(
    client: "Client", address: str, function: Callable[[Item], Outcome], item: Item
) -> "Future[Outcome]":
    with _failures_explained(client, address):
        task: Future[Outcome] = client.submit(function, item, pure=False)
        return task


def _take_finished(
    client: "Client", address: str, waiting: "deque[Future[Outcome]]"
) -> list[Outcome]:
    """Wait for the first task, and fetch it in one trip with the finished ones that follow it."""
    with _failures_explained(client, address):
        # In short turns, since Dask may leave a task pending when it loses the scheduler.
        while not waiting[0].done():
            if client.status != "running":
                raise CancelledError
            with suppress(TimeoutError):
                waiting[0].exception(timeout=_CHECK_SECONDS)
        finished = [waiting.popleft()]
        while waiting and waiting[0].status == "finished":
            finished.append(waiting.popleft())
        return list(client.gather(finished))


@contextmanager
def _failures_explained(client: "Client", address: str) -> Iterator[None]:
    from distributed import KilledWorker

    try:
        yield
    except Exception as error:
        if isinstance(error, (CancelledError, OSError)) or client.status != "running":
            problem = "closed, or cancelled the work, before it was done"
        elif isinstance(error, (KilledWorker, ImportError)):
            problem = f"could not finish ({type(error).__name__})"
        else:
            raise
        raise InputError(
            f"The cluster at {address} {problem}. "
            "Check that it is up, and that its workers have seqentropy and enough memory."
        ) from None


@contextmanager
def _connected(address: str) -> Iterator["Client"]:
    try:
        import distributed
    except ImportError:
        raise InputError(
            "`scheduler` needs Dask. Install it with: pip install 'seqentropy[cluster]'"
        ) from None
    with _dask_silenced():
        try:
            client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, RuntimeError) as error:
            raise InputError(
                f"No Dask scheduler answers at {address} ({error}). Is it running?"
            ) from None
        try:
            yield client
        finally:
            # Closing can fail once the scheduler is gone. That must not replace the results or
            # the error that we have, nor be tried again, for 20 s, when Python exits.
            with suppress(Exception):
                client.close(timeout=_CLOSE_SECONDS)
            client.status = "closed"


@contextmanager
def _dask_silenced() -> Iterator[None]:
    """Dask logs a traceback for each broken connection, which we report in one sentence."""
    names = [name for name in logging.root.manager.loggerDict if name.startswith(_DASK_LOGGERS)]
    loggers = {logger: logger.disabled for logger in map(logging.getLogger, names)}
    for logger in loggers:
        logger.disabled = True
    try:
        yield
    finally:
        for logger, was_disabled in loggers.items():
            logger.disabled = was_disabled
