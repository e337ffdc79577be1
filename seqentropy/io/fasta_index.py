"""Reading stretches of a FASTA file through the index that samtools faidx left beside it."""

import bisect
import contextlib
import dataclasses
import itertools
import os
import re
from collections.abc import Callable, Collection, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from seqentropy._support.arrays import group_by_size
from seqentropy.alphabet import PROTEIN, alphabet_named
from seqentropy.errors import InputError, warn
from seqentropy.io.streams import StrPath, source_name, suffix_of
from seqentropy.sequence.batch import BATCH_BYTES, UNWRAPPED, Batch, Entry, batches_of

_MOST_CHECKED = 2_000
"""Of an index with more records, only those that are used and the last are checked."""
_LONGEST_HEADER = 1 << 20
_LETTERS_AT_ONCE = 1 << 23
_HEAD_BYTES = 1 << 16
# samtools would count position numbers as letters, and not read dots as "as the first row".
_NEEDS_TIDYING = re.compile(rb"^[^>\n]*[\d.]", re.MULTILINE)
_EMPTY_RECORDS = re.compile(rb"\A(>.*\n\s*(?=>))+")

ReadAt = Callable[[int, int], bytes]
"""Takes an offset in the uncompressed file and a size."""


class _Line(NamedTuple):
    """A line of a .fai."""

    name: str
    length: int
    offset: int
    line_letters: int
    line_bytes: int

    @property
    def end(self) -> int:
        """The offset that follows the last letter."""
        if not self.length:
            return self.offset
        lines, place = divmod(self.length - 1, self.line_letters)
        return self.offset + lines * self.line_bytes + place + 1


class IndexedFasta:
    def __init__(self, path: StrPath, lines: list[_Line], alphabet: str) -> None:
        import pysam

        pysam.set_verbosity(0)
        # htslib would take a relative name such as http:x for an address.
        self._file = pysam.FastaFile(os.path.abspath(path))  # noqa: PTH100
        self.source, self._stated = source_name(path), alphabet_named(alphabet)
        self.lengths = {line.name: line.length for line in lines}
        # The beginning of the file decides the alphabet and the lines' width, as without an index.
        beginning = (
            (name, self._file.fetch(name, start, start + BATCH_BYTES))
            for name, length in self.lengths.items()
            for start in range(0, length, BATCH_BYTES)
        )
        presumed = PROTEIN if suffix_of(path) in (".faa", ".pep") else None
        self._alphabet = next(batches_of(beginning, self.source, self._stated, presumed)).alphabet
        wrapped = (x for x in lines if x.offset < _HEAD_BYTES and x.length > x.line_letters)
        self._line_width = max((line.line_letters for line in wrapped), default=UNWRAPPED)

    def batches(self, stretches: Iterable[tuple[str, str, int, int]]) -> Iterator[Batch]:
        wanted = list(stretches)
        sizes = np.array([end - start for *_, start, end in wanted], np.int64)
        groups = (wanted[rows] for rows in group_by_size(sizes, _LETTERS_AT_ONCE))
        entries = itertools.chain.from_iterable(map(self._entries, groups))
        batches = batches_of(entries, self.source, self._stated, self._alphabet)
        return (dataclasses.replace(batch, line_width=self._line_width) for batch in batches)

    def _entries(self, stretches: list[tuple[str, str, int, int]]) -> Iterator[Entry]:
        """Fetch by position, since each jump in a compressed file inflates a whole block."""
        letters = {
            row: self._file.fetch(name, start, end)
            for name, start, end, row in sorted((*x[1:], row) for row, x in enumerate(stretches))
            if start < end
        }
        return ((title, letters.pop(row, "")) for row, (title, *_) in enumerate(stretches))


def open_index(path: StrPath, ids: Collection[str], alphabet: str = "auto") -> IndexedFasta | None:
    """Open a file by its .fai, if it has one that fits where the records in `ids` lie."""
    index = Path(f"{os.fspath(path)}.fai")
    if not (index.is_file() and Path(path).is_file()):
        return None
    try:
        rows = [line.split("\t") for line in index.read_text().splitlines()]
        if rows and len(rows[0]) > len(_Line._fields):  # that of a FASTQ file
            return None
        lines = [_Line(name, *map(int, numbers)) for name, *numbers in rows]
        with _random_access(path) as read:
            if _NEEDS_TIDYING.search(read(0, _HEAD_BYTES)):
                return None
            if lines and _fits(lines, ids, read):
                return IndexedFasta(path, lines, alphabet)
    except InputError:
        raise
    except (ArithmeticError, LookupError, OSError, TypeError, ValueError):
        pass  # the index is damaged, or a compressed file lacks its .gzi
    warn(
        "its .fai does not fit it and is ignored, so the whole file is read. "
        "Make the index again with samtools faidx.",
        file=source_name(path),
    )
    return None


def _fits(lines: list[_Line], ids: Collection[str], read: ReadAt) -> bool:
    """Check the index against the file, since htslib returns wrong letters from a stale one."""
    used = [number for number, line in enumerate(lines) if line.name in ids]
    check_all = len(lines) <= _MOST_CHECKED or not used
    for number in range(len(lines)) if check_all else [*used, len(lines) - 1]:
        line, before = lines[number], lines[number - 1].end if number else 0
        if not 0 < line.offset - before < _LONGEST_HEADER:
            return False
        # samtools may leave a record with no letters out of the index.
        header = _EMPTY_RECORDS.sub(b"", read(before, line.offset - before).lstrip())
        if header.split()[:1] != [f">{line.name}".encode()] or header.count(b"\n") != 1:
            return False
        if not header.endswith(b"\n") or read(line.end, 256).lstrip()[:1] not in b">":
            return False
        if line.length and not read(line.end - 1, 1).strip():
            return False
        is_wrapped = line.length > line.line_letters
        if is_wrapped and read(line.offset + line.line_bytes - 1, 1) != b"\n":
            return False
    return not read(lines[-1].end, 256).strip()


@contextlib.contextmanager
def _random_access(path: StrPath) -> Iterator[ReadAt]:
    with Path(path).open("rb") as file:
        if file.peek(2)[:2] != b"\x1f\x8b":
            yield lambda offset, size: os.pread(file.fileno(), size, offset)
            return
        from Bio import bgzf

        # After a count, a .gzi has the stored and the uncompressed offset of each later block.
        blocks = np.fromfile(f"{os.fspath(path)}.gzi", "<u8")[1:].tolist()
        stored, starts = [0, *blocks[0::2]], [0, *blocks[1::2]]
        reader = bgzf.BgzfReader(fileobj=file, mode="rb")

        def read(offset: int, size: int) -> bytes:
            block = bisect.bisect_right(starts, offset) - 1
            reader.seek(bgzf.make_virtual_offset(stored[block], offset - starts[block]))
            return bytes(reader.read(size))

        yield read
