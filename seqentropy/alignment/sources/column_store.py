"""An alignment turned on its side, so that a few columns of all rows can be read at a time."""

import os
import tempfile
from collections.abc import Callable, Iterator

import numpy as np

from seqentropy._support.arrays import Bytes, Ints
from seqentropy._support.spool import errors_in_temporary_folder
from seqentropy.alignment.sources.row_source import Rows

_BYTES_IN_MEMORY = 1 << 24


class ColumnStore:
    """A byte for each site and row, in a temporary file. Making it takes a pass over the rows."""

    def __init__(self, rows: Rows, sites_of: Callable[[Bytes], Bytes]) -> None:
        self._file = rows.cleanup.enter_context(tempfile.SpooledTemporaryFile(_BYTES_IN_MEMORY))  # noqa: SIM115
        self._heights: list[int] = []
        groups, self.sites = [], 0
        for block in rows:
            by_site = np.ascontiguousarray(sites_of(block.piece.letters).T)
            with errors_in_temporary_folder():
                self._file.write(by_site.data if by_site.size else b"")
            self._heights.append(len(block.piece))
            self.sites = len(by_site)
            groups.append(block.group)
        self.group: Ints = np.concatenate(groups)
        """Each row's, as in `RowBlock`."""

    def stripes(self, cells: int, overlap: int = 0) -> Iterator[tuple[int, Bytes]]:
        """Yield a first site, and about so many cells from there, with `overlap` further sites."""
        size = cells // len(self.group) + 1
        for first in range(0, self.sites - overlap, size):
            yield first, self._read(first, min(size + overlap, self.sites - first))

    def _read(self, first: int, sites: int) -> Bytes:
        parts, start = [], 0
        for height in self._heights:
            self._file.seek(start + first * height, os.SEEK_SET)
            parts.append(
                np.frombuffer(self._file.read(sites * height), np.uint8).reshape(sites, -1)
            )
            start += self.sites * height
        return np.concatenate(parts, axis=1)
