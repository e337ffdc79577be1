"""A second pass over what can be read only once."""

import contextlib
import os
import pickle
import tempfile
from collections.abc import Iterable, Iterator
from typing import Generic, Self, TypeVar

Item = TypeVar("Item")

_BYTES_IN_MEMORY = 1 << 24


@contextlib.contextmanager
def errors_in_temporary_folder() -> Iterator[None]:
    """Name the temporary folder, or its being full would be blamed on the output's disk."""
    try:
        yield
    except OSError as error:
        advice = "Temporary files go there. Set TMPDIR to a folder with more room"
        raise OSError(error.errno, f"{error.strerror}. {advice}", tempfile.gettempdir()) from None


class Spool(Generic[Item]):
    """Keeps items in order: a few in memory, more in a temporary file that has no name."""

    def __init__(self) -> None:
        self._file = tempfile.SpooledTemporaryFile(_BYTES_IN_MEMORY)  # noqa: SIM115
        self._count = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with contextlib.suppress(OSError):  # what could not be flushed is no longer wanted
            self._file.close()

    def add(self, item: Item) -> None:
        with errors_in_temporary_folder():
            self._file.seek(0, os.SEEK_END)
            pickle.dump(item, self._file, pickle.HIGHEST_PROTOCOL)
            self._file.flush()
        self._count += 1

    def recording(self, items: Iterable[Item]) -> Iterator[Item]:
        for item in items:
            self.add(item)
            yield item

    def __iter__(self) -> Iterator[Item]:
        self._file.seek(0)
        return (pickle.load(self._file) for _ in range(self._count))
