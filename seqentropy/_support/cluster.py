"""Running a job for each file, here or on a Dask cluster, with the same results either way."""

import functools
import itertools
import logging
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError, Executor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from seqentropy._support import progress
from seqentropy._support.threads import ordered_map
from seqentropy.errors import InputError, InputWarning, OptionError, held_warnings, warn
from seqentropy.version import __version__

Item = TypeVar("Item")
StrPath = str | os.PathLike[str]

_CONNECT_SECONDS = 10
_FILES_AHEAD = 256


def for_each_file(
    job: Callable[[StrPath], Iterable[Item]], files: Sequence[str], scheduler: str | None
) -> Iterator[Item]:
    """Chain what `job` yields for each file. On a cluster, it must be fit to pickle."""
    if scheduler is None:
        yield from itertools.chain.from_iterable(
            map(
                job,
                progress.tracked(files, "files", len(files), "file") if len(files) > 1 else files,
            )
        )
        return
    if local := [
        file
        for file in files
        if file == "-" or not Path(file).is_file() or file.startswith("/dev/")
    ]:
        raise OptionError(
            f"A cluster reads files from a shared file system, and '{local[0]}' is not one."
        )
    places = [_Place(file, os.path.abspath(file)) for file in files]  # noqa: PTH100
    with _connected(scheduler) as executor:
        remote = functools.partial(_finish, job, __version__)
        outcomes = ordered_map(remote, places, executor, _FILES_AHEAD)
        for items, messages, error in progress.tracked(outcomes, "files", len(files), "file"):
            for message in messages:
                warn(message.problem, file=message.file, line=message.line)
            if error:
                raise error
            yield from items


@dataclass(frozen=True)
class _Place(os.PathLike[str]):
    """A file that a worker in another folder can open, and that tables name as it was typed."""

    typed: str
    absolute: str

    def __str__(self) -> str:
        return self.typed

    def __fspath__(self) -> str:
        return self.absolute


def _finish(
    job: Callable[[StrPath], Iterable[Item]], version: str, file: StrPath
) -> tuple[list[Item], list[InputWarning], Exception | None]:
    """Run on a worker. Warnings and errors travel back as values, to be told in their turn."""
    messages: list[InputWarning] = []
    token = held_warnings.set(messages)
    try:
        if version != __version__:
            raise InputError(f"A worker has seqentropy {__version__}, and this machine {version}.")
        return list(job(file)), messages, None
    except (InputError, OSError, MemoryError) as error:
        return [], messages, error
    finally:
        held_warnings.reset(token)


@contextmanager
def _connected(address: str) -> Iterator[Executor]:
    try:
        import distributed
    except ImportError:
        raise InputError(
            "`scheduler` needs Dask. Install it with: pip install 'seqentropy[cluster]'"
        ) from None
    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    try:
        client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, RuntimeError) as error:
        raise InputError(
            f"No Dask scheduler answers at {address} ({error}). Is it running?"
        ) from None
    with client:
        try:
            client.wait_for_workers(1, timeout=_CONNECT_SECONDS)
        except TimeoutError:
            warn(f"the cluster at {address} has no workers yet. Waiting for one.")
        try:
            yield client.get_executor(pure=False)
        except (
            distributed.KilledWorker,
            distributed.comm.core.CommClosedError,
            CancelledError,
            ImportError,
        ) as error:
            raise InputError(
                f"The cluster at {address} could not finish ({type(error).__name__}). "
                "Check that it is up, and that its workers have seqentropy and enough memory."
            ) from None
