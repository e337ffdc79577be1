"""A second pass over what can be read only once."""

import contextlib
import os
import pickle
import tempfile
from collections.abc import Iterator
from typing import Any, Generic, Self, TypeVar

import numpy as np

from seqentropy._support.arrays import Bytes, Ints

Item = TypeVar("Item")

_BYTES_IN_MEMORY = 1 << 24
_MOST_DIFFERENCES = 0.1
"""Past this share, their places take nearly as much room and time as the rows themselves."""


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
            _Pickler(self._file, pickle.HIGHEST_PROTOCOL).dump(item)
            self._file.flush()
        self._count += 1

    def __iter__(self) -> Iterator[Item]:
        self._file.seek(0)
        return (pickle.load(self._file) for _ in range(self._count))


class _Pickler(pickle.Pickler):
    """Keeps similar rows of bytes, such as aligned genomes, as their differences from the first."""

    def reducer_override(self, item: Any) -> Any:
        if type(item) is np.ndarray and item.dtype == np.uint8 and item.ndim == 2 and len(item) > 2:
            differs = item != item[0]
            if np.count_nonzero(differs) < item.size * _MOST_DIFFERENCES:
                places = np.flatnonzero(differs).astype(np.min_scalar_type(item.size))
                return _from_differences, (item[0], len(item), places, item.take(places))
        return NotImplemented


def _from_differences(first: Bytes, rows: int, places: Ints, values: Bytes) -> Bytes:
    matrix = np.tile(first, (rows, 1))
    matrix.put(places, values)
    return matrix
