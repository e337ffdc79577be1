"""Window entropy as a genome browser's track: bedGraph or bigWig."""

import importlib.util
import itertools
import math
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import BinaryIO

import numpy as np

from seqentropy._support.spool import Spool
from seqentropy.errors import InputError
from seqentropy.io.writers.delimited import write_table
from seqentropy.results import Columns
from seqentropy.sequence.regions import Spans
from seqentropy.sequence.windows import Windows

TRACK_SUFFIXES = {".bedgraph": "bedgraph", ".bg": "bedgraph", ".bw": "bigwig", ".bigwig": "bigwig"}
MAX_BIGWIG_RECORDS = 65_535
_MAX_BIGWIG_LENGTH = 2**32 - 1


class Chromosomes:
    """The records of a track, which tells them apart by name alone."""

    def __init__(self) -> None:
        self.sizes: dict[str, int] = {}

    def admit(self, spans: Spans) -> None:
        """Note the records that have spans, and refuse what a track cannot hold."""
        batch, records = spans.batch, np.unique(spans.record)
        for name, size in zip(batch.ids[records], batch.lengths[records].tolist(), strict=True):
            if not name or name in self.sizes:
                found = f"two records are named '{name}'" if name else "a record has no name"
                problem = f"{found}, which a track cannot show. Rename it, or write a table."
                raise InputError(problem, file=batch.source)
            self.sizes[name] = size
        overlaps = (np.diff(spans.record) == 0) & (spans.start[1:] < spans.end[:-1])
        if overlaps.any():
            first, second = spans[overlaps.argmax() :].names[:2]
            problem = f"regions {first} and {second} overlap. Merge them, or write a table."
            raise InputError(problem, file=batch.source)


def write_bedgraph(blocks: Iterable[Windows], stream: BinaryIO, threads: int | None) -> None:
    write_table(map(_intervals, blocks), stream, header=False, threads=threads)


def write_bigwig(blocks: Iterable[Windows], chromosomes: Chromosomes, stream: BinaryIO) -> None:
    """Spool the values first, since the format begins with the sizes of all records."""
    if not importlib.util.find_spec("pybigtools"):
        raise InputError("bigWig needs 'pip install pybigtools'. Or write bedGraph instead.")
    sizes = chromosomes.sizes
    with Spool[Columns]() as spool, tempfile.TemporaryDirectory() as folder:
        for block in blocks:
            spool.add(_intervals(block))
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


def _intervals(windows: Windows) -> Columns:
    start, end = windows.bins()
    columns: Columns = {"id": windows.id, "start": start, "end": end, "entropy": windows.entropy}
    known = ~np.isnan(windows.entropy) & (start < end)
    return columns if known.all() else {name: column[known] for name, column in columns.items()}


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
