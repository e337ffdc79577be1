"""Joining mates that overlap or touch into one row, in memory that does not grow with depth."""

import contextlib
import marshal
import tempfile
from collections.abc import Iterable, Iterator
from typing import IO

from seqentropy._support.spool import errors_in_temporary_folder
from seqentropy.alignment.sources._pileup import pair_by_name, take_ended
from seqentropy.alignment.sources.aligned_reads import Read, Row

PAST_THE_END = 2**62

_MOST_BYTES = 48 << 20
_BYTES_BESIDE_LETTERS = 450
_BITS_PER_LEVEL = 5
_POSITIONS_ON_DISK = 10_000
"""How far the reads go on before those on disk are read back."""


def rows_of_reads(batches: Iterable[list[Read]]) -> Iterator[tuple[list[Row], int]]:
    """Yield one sequence's rows, each time with a position before which no later row starts."""
    with contextlib.ExitStack() as cleanup:
        waiting, settled = _Waiting(cleanup), 0
        for reads in batches:
            yield waiting.add(reads), settled
            if waiting.is_due(position := reads[-1][1]):
                yield from ((rows, settled) for rows in waiting.release(position))
                settled = waiting.first_start
        yield from ((rows, settled) for rows in waiting.release(PAST_THE_END))
    yield [], PAST_THE_END


class _Waiting:
    """Paired reads whose mates may still come.

    On a deep amplicon those are too many for memory. They then go to temporary files by the hash
    of their names, so that mates share a file, and each file is paired by itself.
    """

    def __init__(self, cleanup: contextlib.ExitStack, level: int = 0) -> None:
        self._cleanup, self._level = cleanup, level
        self._by_name: dict[str, Read] = {}
        self._files: list[IO[bytes]] = []
        self._added = self._released_at = 0
        self.first_start = 0
        """After `release`, the start of the first read that waits, or else the position."""

    def add(self, reads: list[Read]) -> list[Row]:
        """Return the rows that these reads complete."""
        if self._files:
            return self._write(reads)
        rows, self._added = pair_by_name(reads, self._by_name), self._added + len(reads)
        read_bytes = 2 * len(reads[-1][4]) + _BYTES_BESIDE_LETTERS if reads else 0
        if len(self._by_name) * read_bytes > _MOST_BYTES:
            # The disk is slow, so it is only for reads that really must wait.
            rows += take_ended(self._by_name, reads[-1][1])[0]
            if len(self._by_name) * read_bytes > _MOST_BYTES * 3 // 4:
                self._move_to_disk()
        return rows

    def is_due(self, position: int) -> bool:
        """A release goes through all that wait, so it has to be rarer the more they are."""
        if self._files:
            return position > self._released_at + _POSITIONS_ON_DISK
        return position > self._released_at and 2 * self._added >= len(self._by_name)

    def release(self, position: int) -> Iterator[list[Row]]:
        """Yield the rows that no read from `position` on can join."""
        self._added, self._released_at = 0, position
        if not self._files:
            rows, self.first_start = take_ended(self._by_name, position)
            yield rows
            return
        files, self._files, self.first_start = self._files, [], position
        for file in files:
            with contextlib.ExitStack() as cleanup:
                part = _Waiting(cleanup, self._level + 1)
                yield from map(part.add, _read_back(file))
                yield from part.release(position)
                self.first_start = min(self.first_start, part.first_start)
                yield from map(self.add, part._all())

    def _all(self) -> Iterator[list[Read]]:
        yield list(self._by_name.values())
        for file in self._files:
            yield from _read_back(file)

    def _move_to_disk(self) -> None:
        with errors_in_temporary_folder():
            for _ in range(1 << _BITS_PER_LEVEL):
                self._files.append(self._cleanup.enter_context(tempfile.TemporaryFile()))  # noqa: SIM115
        self._write(self._by_name.values())
        self._by_name = {}

    def _write(self, reads: Iterable[Read]) -> list[Row]:
        """Put the paired reads on disk, and return the others."""
        parts, single = [list[Read]() for _ in self._files], list[Row]()
        shift = _BITS_PER_LEVEL * self._level
        for read in reads:
            if read[0] is None:
                single.append((read,))
            else:
                parts[(hash(read[0]) >> shift) % len(parts)].append(read)
        with errors_in_temporary_folder():
            for part, file in zip(parts, self._files, strict=True):
                # Reads are plain tuples, which marshal writes several times as fast as pickle.
                marshal.dump(marshal.dumps(part), file)
                file.flush()
        return single


def _read_back(file: IO[bytes]) -> Iterator[list[Read]]:
    with file:
        end = file.tell()
        file.seek(0)
        while file.tell() < end:
            yield marshal.loads(marshal.load(file))
