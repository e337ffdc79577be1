"""Joining mates that overlap or touch into one row, in memory that does not grow with depth."""

import contextlib
import pickle
import tempfile
from collections.abc import Iterable, Iterator
from typing import IO

from seqentropy._support.spool import errors_in_temporary_folder
from seqentropy.alignment.sources._mates import ReadsByName, last_start_and_end, split_by_name
from seqentropy.alignment.sources.aligned_reads import PackedReads

PAST_THE_END = 2**62

_MOST_BYTES = 24 << 20
_BITS_PER_LEVEL = 5
_MOST_POSITIONS = 10_000
"""How far the reads may go on before those that wait are looked at, even on disk."""


def rows_of_reads(batches: Iterable[PackedReads]) -> Iterator[tuple[PackedReads, int]]:
    """Yield one sequence's rows, each time with a position before which no later row starts."""
    with contextlib.ExitStack() as cleanup:
        waiting, settled = _Waiting(cleanup), 0
        for reads in batches:
            yield from ((rows, settled) for rows in waiting.add(reads))
            position, _ = last_start_and_end(reads)
            if waiting.is_due(position):
                yield from ((rows, settled) for rows in waiting.release(position))
                settled = waiting.first_start
        yield from ((rows, settled) for rows in waiting.release(PAST_THE_END))
    yield PackedReads(), PAST_THE_END


class _Waiting:
    """Paired reads whose mates may still come.

    On a deep amplicon those are too many for memory. They then go to temporary files by the hash
    of their names, so that mates share a file, and each file is paired by itself.
    """

    def __init__(self, cleanup: contextlib.ExitStack, level: int = 0) -> None:
        self._cleanup, self._level = cleanup, level
        self._by_name = ReadsByName()
        self._files: list[IO[bytes]] = []
        self._bytes_kept = self._released_at = 0
        self.first_start = 0
        """After `release`, the start of the first read that waits, or else the position."""

    def add(self, reads: PackedReads) -> Iterator[PackedReads]:
        """Yield the rows that these reads complete."""
        if self._files:
            yield self._write(reads)
            return
        yield self._by_name.pair(reads)
        if len(self._by_name.reads) > _MOST_BYTES:
            # The disk is slow, so it is only for reads that really must wait.
            position, _ = last_start_and_end(reads)
            yield self._by_name.take_ended(position)[0]
            if len(self._by_name.reads) > _MOST_BYTES * 3 // 4 and self._by_name.names > 1:
                self._move_to_disk()

    def is_due(self, position: int) -> bool:
        """A release goes through all that wait, so it has to be rarer the more they are."""
        has_doubled = not self._files and len(self._by_name.reads) >= 2 * self._bytes_kept
        return position > self._released_at + (0 if has_doubled else _MOST_POSITIONS)

    def release(self, position: int) -> Iterator[PackedReads]:
        """Yield the rows that no read from `position` on can join."""
        files, self._files, self._released_at = self._files, [], position
        rows, self.first_start = self._by_name.take_ended(position)
        yield rows
        for file in files:
            with contextlib.ExitStack() as cleanup:
                part = _Waiting(cleanup, self._level + 1)
                for reads in _read_back(file):
                    yield from part.add(reads)
                yield from part.release(position)
                self.first_start = min(self.first_start, part.first_start)
                for reads in part._all():
                    yield from self.add(reads)
        self._bytes_kept = len(self._by_name.reads)

    def _all(self) -> Iterator[PackedReads]:
        yield self._by_name.reads
        for file in self._files:
            yield from _read_back(file)

    def _move_to_disk(self) -> None:
        with errors_in_temporary_folder():
            for _ in range(1 << _BITS_PER_LEVEL):
                self._files.append(self._cleanup.enter_context(tempfile.TemporaryFile()))  # noqa: SIM115
        self._write(self._by_name.reads)
        self._by_name = ReadsByName()

    def _write(self, reads: PackedReads) -> PackedReads:
        """Put the paired reads on disk, and return the others."""
        single, parts = split_by_name(reads, _BITS_PER_LEVEL * self._level, len(self._files))
        with errors_in_temporary_folder():
            for part, file in zip(parts, self._files, strict=True):
                pickle.dump(part, file, pickle.HIGHEST_PROTOCOL)
                file.flush()
        return single


def _read_back(file: IO[bytes]) -> Iterator[PackedReads]:
    with file:
        end = file.tell()
        file.seek(0)
        while file.tell() < end:
            yield pickle.load(file)
