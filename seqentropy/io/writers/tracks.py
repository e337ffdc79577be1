"""A genome browser's formats: BED for `intervals()`, and bedGraph and bigWig for `track()`."""

import importlib.util
import itertools
import math
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from operator import methodcaller
from pathlib import Path
from typing import BinaryIO, Protocol

import numpy as np

from seqentropy._support.spool import Spool
from seqentropy._support.threads import peek
from seqentropy.errors import InputError
from seqentropy.io.writers.delimited import write_table
from seqentropy.results import Columns, Track

MAX_BIGWIG_RECORDS = 65_535
_MAX_BIGWIG_LENGTH = 2**32 - 1


class HasIntervals(Protocol):
    def intervals(self) -> Columns:
        """Return the columns id, start and end, and any further ones of BED."""


class HasTrack(Protocol):
    """One whose `in_order` is false is sorted before it is written, which takes memory."""

    def track(self) -> Track: ...


def write_bed(results: Iterable[HasIntervals], stream: BinaryIO, threads: int | None) -> None:
    write_table(map(methodcaller("intervals"), results), stream, header=False, threads=threads)


def write_bedgraph(results: Iterable[HasTrack], stream: BinaryIO, threads: int | None) -> None:
    write_table(_checked_intervals(results, {}), stream, header=False, threads=threads)


def write_bigwig(results: Iterable[HasTrack], stream: BinaryIO, threads: int | None) -> None:
    """Spool the values first, since the format begins with the sizes of all records."""
    if not importlib.util.find_spec("pybigtools"):
        raise InputError("bigWig needs 'pip install pybigtools'. Or write bedGraph instead.")
    sizes: dict[str, int] = {}
    with Spool[Columns]() as spool, tempfile.TemporaryDirectory() as folder:
        for block in _checked_intervals(results, sizes):
            spool.add(block)
            if len(sizes) > MAX_BIGWIG_RECORDS:
                raise InputError(
                    f"bigWig is limited to {MAX_BIGWIG_RECORDS:,} records. Write bedGraph instead."
                )
        if max(sizes.values(), default=0) > _MAX_BIGWIG_LENGTH:
            raise InputError("bigWig is limited to records of 4.29 Gb. Write bedGraph instead.")
        path = Path(folder, "track.bw")
        _write_checked(spool, sizes if any(sizes.values()) else {"none": 1}, path)
        with path.open("rb") as track:
            shutil.copyfileobj(track, stream)


def _checked_intervals(results: Iterable[HasTrack], sizes: dict[str, int]) -> Iterator[Columns]:
    """Yield the intervals that have a value, and add each sequence's length to `sizes`."""
    files: dict[str, str] = {}

    def with_values(result: HasTrack) -> Columns:
        track = result.track()
        file = result.info.file if hasattr(result, "info") else ""
        for name, length in track.lengths.items():
            if files.setdefault(name, file) != file:
                raise InputError(
                    f"{files[name]} and {file} both have values on '{name}', and a track holds one "
                    "value a place. Write a track for each file, or a table."
                )
            if not name or name in sizes:
                found = f"two records are named '{name}'" if name else "a record has no name"
                problem = f"{found}, which a track cannot show. Rename it, or write a table."
                raise InputError(problem)
            sizes[name] = int(length)
        columns: Columns = dict(zip(("id", "start", "end", "value"), track[:4], strict=True))
        known = ~np.isnan(track.value) & (track.start < track.end)
        return columns if known.all() else {name: x[known] for name, x in columns.items()}

    first, results = peek(iter(results))
    blocks: Iterable[Columns] = map(with_values, results)
    if not getattr(first, "in_order", True):
        blocks = [_sorted(list(blocks))]
    last_id, last_end = None, 0
    for block in blocks:
        ids, start, end = block["id"], block["start"], block["end"]
        if len(ids):
            for row in np.flatnonzero(start < np.concatenate([[last_end], end[:-1]])).tolist():
                if ids[row] == (ids[row - 1] if row else last_id):
                    raise InputError(
                        f"two values overlap at {ids[row]}:{start[row] + 1}, which a track cannot "
                        "show. Merge the regions, or write a table."
                    )
            last_id, last_end = ids[-1], end[-1]
        yield block


def _sorted(blocks: list[Columns]) -> Columns:
    """Join blocks, with each sequence's intervals together and in order of their starts."""
    columns = {name: np.concatenate([block[name] for block in blocks]) for name in blocks[0]}
    numbers = {name: number for number, name in enumerate(dict.fromkeys(columns["id"]))}
    order = np.lexsort([columns["start"], np.fromiter(map(numbers.get, columns["id"]), np.int64)])
    return {name: column[order] for name, column in columns.items()}


def _write_checked(blocks: Iterable[Columns], sizes: dict[str, int], path: Path) -> None:
    """pybigtools hides errors, ours as well as its own, so they are fetched back here."""
    import pybigtools

    failures: list[BaseException] = []
    bases = 0

    def rows() -> Iterator[Iterable[tuple[object, ...]]]:
        nonlocal bases
        try:
            for block in blocks:
                bases += int((block["end"] - block["start"]).sum())
                yield zip(*(column.tolist() for column in block.values()), strict=True)
        except BaseException as failure:
            failures.append(failure)
        if not bases:  # it fails on no intervals and hangs on an empty one, but takes NaN
            yield [(max(sizes, key=sizes.__getitem__), 0, 1, math.nan)]

    try:
        pybigtools.open(str(path), "w").write(sizes, itertools.chain.from_iterable(rows()))
        with pybigtools.open(str(path)) as track:
            whole = track.info()["summary"]["basesCovered"] == max(bases, 1)
    except (KeyboardInterrupt, SystemExit):
        raise
    except BaseException:  # a Rust panic is no Exception
        whole = False
    if failures:
        raise failures[0]
    if not whole:
        raise OSError(f"The bigWig could not be written. Is there space in {path.parent.parent}?")
