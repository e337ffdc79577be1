"""Running a job for each file or other item, here or on a Dask cluster, with the same results."""

import functools
import itertools
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from seqentropy._support import progress
from seqentropy._support.dask_client import map_on_cluster
from seqentropy.errors import InputError, InputWarning, OptionError, held_warnings, warn
from seqentropy.version import __version__

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")
StrPath = str | os.PathLike[str]


def map_jobs(
    job: Callable[[Item], Outcome], items: Iterable[Item], scheduler: str | None
) -> Iterator[Outcome]:
    """Yield `job(item)` for each item in order, computed here or on the cluster at `scheduler`.

    For a cluster, the job, the items and the outcomes are pickled, and a file goes as
    `shared_path(file)`. Warnings and errors arrive in the same order as in a local run.
    """
    if scheduler is None:
        yield from map(job, items)
        return
    remote = functools.partial(_run_on_worker, job, __version__)
    with closing(map_on_cluster(remote, items, scheduler)) as outcomes:
        for outcome, messages in outcomes:
            for message in messages:
                warn(message.problem, file=message.file, line=message.line)
            if isinstance(outcome, Exception):
                raise outcome
            yield outcome


def for_each_file(
    job: Callable[[StrPath], Iterable[Item]], files: Sequence[StrPath], scheduler: str | None
) -> Iterator[Item]:
    """Chain what `job` yields for each file. Without a cluster, it is passed on as it comes."""
    outcomes: Iterable[Iterable[Item]] = map(job, files)
    if scheduler is not None:
        paths = [shared_path(file) for file in files]
        outcomes = map_jobs(functools.partial(_as_list, job), paths, scheduler)
    if len(files) > 1:
        outcomes = progress.tracked(outcomes, "files", len(files), "file")
    yield from itertools.chain.from_iterable(outcomes)


@dataclass(frozen=True)
class SharedPath(os.PathLike[str]):
    """A file that a worker in another folder can open, and that `str` names as it was typed."""

    typed: str
    absolute: str

    def __str__(self) -> str:
        return self.typed

    def __fspath__(self) -> str:
        return self.absolute


def shared_path(file: StrPath) -> SharedPath:
    """Prepare a path to travel to a worker. Stdin and pipes cannot, and are refused."""
    name = str(file)
    if name == "-" or name.startswith("/dev/") or not Path(file).is_file():
        raise OptionError(
            f"A cluster reads files from a shared file system, and '{name}' is not one."
        )
    return SharedPath(name, os.path.abspath(file))  # noqa: PTH100


def _as_list(job: Callable[[StrPath], Iterable[Item]], file: StrPath) -> list[Item]:
    return list(job(file))


def _run_on_worker(
    job: Callable[[Item], Outcome], version: str, item: Item
) -> tuple[Outcome | Exception, list[InputWarning]]:
    """Warnings and errors travel back as values, to be reported in their turn."""
    messages: list[InputWarning] = []
    token = held_warnings.set(messages)
    try:
        if version != __version__:
            raise InputError(f"A worker has seqentropy {__version__}, and this machine {version}.")
        return job(item), messages
    except (InputError, OSError, MemoryError) as error:
        return error, messages
    finally:
        held_warnings.reset(token)
