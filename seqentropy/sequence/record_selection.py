"""Choosing what to measure: whole records or regions, of one input or several, here or on Dask."""

import bisect
import dataclasses
import functools
import itertools
import os
import tempfile
import weakref
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple, TypeVar

import numpy as np

from seqentropy._support import progress
from seqentropy._support.arrays import constant_column, merged_intervals
from seqentropy._support.cluster import map_jobs, shared_path
from seqentropy._support.spool import errors_in_temporary_folder
from seqentropy._support.threads import thread_map
from seqentropy.alphabet import Alphabet, alphabet_named
from seqentropy.errors import InputError, OptionError
from seqentropy.sequence.batch import BATCH_BYTES, Batch, read_as
from seqentropy.sequence.foreign_records import Read
from seqentropy.sequence.records import (
    RecordIndex,
    RecordStream,
    SequenceFile,
    Sequences,
    as_batches,
    batches_of_reads,
)
from seqentropy.sequence.regions import Locations, Regions

Block = TypeVar("Block")

_BYTES_IN_MEMORY = 1 << 25


class SelectedRecords(NamedTuple):
    """A batch of whole records, or of regions that have each been made a record."""

    batch: Batch
    regions: Locations | None = None

    def locations(self) -> Locations:
        """Say where each of the batch's records lies in the input."""
        if self.regions is not None:
            return self.regions
        ids, lengths, count = self.batch.ids, self.batch.lengths, len(self.batch)
        start, unnamed = np.zeros(count, np.int64), constant_column(None, count)
        return Locations(ids, start, lengths, unnamed, ids, lengths, np.ones(count, bool), True)


Job = Callable[[Iterator[SelectedRecords]], Iterator[Block]]
"""It starts only when its first block is asked for."""


def map_inputs(
    job: Job[Block],
    records: Sequences,
    regions: Regions | None,
    alphabet: str,
    scheduler: str | None = None,
    *,
    verbatim: bool = False,
) -> Iterator[Block]:
    """Run a job on what is selected of each input, and chain the blocks that it yields."""
    inputs = _inputs(records)
    start = functools.partial(_start, job, regions, alphabet, verbatim)
    outcomes: Iterable[tuple[str, set[str], Iterable[Block]]] = map(start, inputs)
    if scheduler is not None:
        outcomes = map_jobs(functools.partial(_finish, start), _shared(inputs), scheduler)
    if len(inputs) > 1:
        outcomes = progress.tracked(outcomes, "files", len(inputs), "file")
    found: set[str] = set()
    for number, (source, ids, blocks) in enumerate(outcomes, 1):
        found |= ids
        if regions and number == len(inputs):
            regions.require_found(found, source if number == 1 else "")
        yield from blocks


def map_selections(
    function: Callable[[SelectedRecords], Block],
    selections: Iterable[SelectedRecords],
    threads: int | None,
) -> Iterator[Block]:
    """Share out batches among threads. A chromosome goes alone, so that none waits in memory."""
    stream = iter(selections)
    held: list[SelectedRecords] = []

    def short_ones() -> Iterator[SelectedRecords]:
        for selection in stream:
            if len(selection.batch.letters) > 4 * BATCH_BYTES:
                return held.append(selection)
            yield selection

    while True:
        yield from thread_map(function, short_ones(), threads)
        if not held:
            return
        yield function(held.pop())


def _inputs(records: Any) -> list[Any]:
    """Tell several files' streams of records from one collection of records."""
    if isinstance(records, RecordStream) or not isinstance(records, list | tuple | Iterator):
        return [records]
    rest = (x for x in records)  # pyfastx's readers rewind at each call of `iter`
    first = list(itertools.islice(rest, 1))
    if first and isinstance(first[0], RecordStream):
        return [*first, *rest]
    return [itertools.chain(first, rest)]


def _shared(inputs: list[Any]) -> list[SequenceFile]:
    files = [x.unread_file for x in inputs if isinstance(x, RecordStream) and x.unread_file]
    if len(files) < len(inputs):
        raise OptionError("`scheduler` spreads files: pass a list of what read_sequences returns.")
    return [file._replace(path=shared_path(file.path)) for file in files]


def _finish(
    start: Callable[[Sequences], tuple[str, set[str], Iterable[Block]]], file: SequenceFile
) -> tuple[str, set[str], list[Block]]:
    source, ids, blocks = start(RecordStream(file))
    return source, ids, list(blocks)


def _start(
    job: Job[Block], regions: Regions | None, alphabet: str, verbatim: bool, records: Sequences
) -> tuple[str, set[str], Iterator[Block]]:
    """Return an input's name, the ids of its records that have regions, and the job's blocks."""
    if regions is None:
        return (
            "",
            set(),
            job(map(SelectedRecords, as_batches(records, alphabet, verbatim=verbatim))),
        )
    file = records.unread_file if isinstance(records, RecordStream) else None
    index = file.open_index(file.path, regions.by_id) if file and file.open_index else None
    index = index or _SavedRegions(as_batches(records, alphabet, verbatim=verbatim), regions)
    locations = regions.locate(index.lengths, index.source)
    selections = _regions_as_records(index, locations, alphabet_named(alphabet))
    return index.source, set(locations.chrom), job(selections)


def _regions_as_records(
    index: RecordIndex, locations: Locations, alphabet: Alphabet | None
) -> Iterator[SelectedRecords]:
    columns = locations.label, locations.chrom, locations.start.tolist(), locations.end.tolist()
    done = 0
    for batch in index.batches(zip(*columns, strict=True)):
        own = locations.take(slice(done, done := done + len(batch)))
        yield SelectedRecords(read_as(batch, alphabet or batch.alphabet), own)


class _Saved(NamedTuple):
    start: int
    letters_at: int
    qualities_at: int | None


class _SavedRegions:
    """The index of an input that has none: one pass saves the letters under its regions."""

    def __init__(self, batches: Iterator[Batch], regions: Regions) -> None:
        self.lengths: dict[str, int] = {}
        self._alphabets: dict[str, Alphabet] = {}
        self._saved: dict[str, list[_Saved]] = defaultdict(list)
        self._file = tempfile.SpooledTemporaryFile(_BYTES_IN_MEMORY)  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        for batch in batches:
            self.source, self._line_width = batch.source, batch.line_width
            for record in np.flatnonzero(list(map(regions.by_id.__contains__, batch.ids))).tolist():
                self._save(batch, record, regions)
            del batch  # a chromosome must not wait here while the next is parsed

    def batches(self, stretches: Iterable[tuple[str, str, int, int]]) -> Iterator[Batch]:
        runs = itertools.groupby(stretches, lambda stretch: self._alphabets[stretch[1]])
        for alphabet, run in runs if self.lengths else [(None, iter(()))]:
            for batch in batches_of_reads(
                itertools.starmap(self._entry, run), self.source, alphabet
            ):
                yield dataclasses.replace(batch, line_width=self._line_width)

    def _save(self, batch: Batch, record: int, regions: Regions) -> None:
        name, letters = batch.ids[record], batch.letters_of(record)
        if name in self.lengths:
            problem = f"two records are named '{name}', so a region could mean either. Rename one."
            raise InputError(problem, file=batch.source)
        self.lengths[name], self._alphabets[name] = len(letters), batch.alphabet
        qualities = batch.qualities[record].encode(errors="replace") if batch.qualities else None
        bounds = (regions.bounds(region, len(letters)) for region in regions.by_id[name])
        for start, end in merged_intervals(bounds):
            at = self._append(letters[start:end].data)
            qualities_at = None if qualities is None else self._append(qualities[start:end])
            self._saved[name].append(_Saved(start, at, qualities_at))

    def _append(self, data: bytes | memoryview) -> int:
        with errors_in_temporary_folder():
            at = self._file.seek(0, os.SEEK_END)
            self._file.write(data)
            self._file.flush()
        return at

    def _entry(self, title: str, name: str, start: int, end: int) -> Read:
        saved = self._saved[name]
        own = saved[bisect.bisect_right(saved, start, key=lambda x: x.start) - 1]

        def read(at: int) -> str:
            self._file.seek(at + start - own.start)
            return self._file.read(end - start).decode()

        qualities = None if own.qualities_at is None else read(own.qualities_at)
        return title, read(own.letters_at), qualities
