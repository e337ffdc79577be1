"""Writing records as FASTA or FASTQ."""

import functools
import itertools
import re
from collections.abc import Iterable, Sequence
from typing import Any, BinaryIO

import numpy as np

from seqentropy._support.arrays import Bytes, Ints, offsets_of
from seqentropy.errors import InputError
from seqentropy.io._records import wrapped
from seqentropy.io.writers._record_text import fasta_text, fastq_text
from seqentropy.io.writers.delimited import encode_text
from seqentropy.sequence.batch import Batch
from seqentropy.sequence.records import as_batches, is_sequence

_USUAL_WIDTH = 60
_UNWRAPPED = 1 << 40


def line_width(head: str) -> int:
    """Return the width at which a FASTA file wraps its sequences, so that ours may do the same."""
    if not re.search(r"(?m)^\s*>", head):
        return _USUAL_WIDTH
    full_lines = re.findall(r"(?m)^([^>#;\s]\S*)\n(?=[^>\s])", head)
    return max(map(len, full_lines), default=_UNWRAPPED)


def record_texts(batch: Batch, width: int, stop: int | None = None) -> list[bytes]:
    """Return the text of each record: FASTQ if the batch has qualities, else FASTA."""
    ends = batch.offsets[: None if stop is None else stop + 1].tolist()
    letters = batch.letters[: ends[-1]].tobytes()
    records = zip(
        map(encode_text, batch.titles),
        map(letters.__getitem__, map(slice, ends, ends[1:])),
        strict=False,
    )
    if batch.qualities is None:
        return [b">%b\n" % title + wrapped(text, width) for title, text in records]
    with_qualities = zip(records, map(encode_text, batch.qualities), strict=False)
    return [b"@%b\n%b\n+\n%b\n" % (*record, quality) for record, quality in with_qualities]


def _write(format: str, results: Iterable[Any], stream: BinaryIO, threads: int | None) -> None:
    """Write records, streams of them, and results that have `to_batch()`."""
    for are_records, alike in itertools.groupby(results, is_sequence):
        for records in [alike] if are_records else alike:
            for batch in as_batches(records, verbatim=True):
                stream.write(_text_of(batch, format)[0].data)


write_records = functools.partial(_write, "records")
write_fasta = functools.partial(_write, "fasta")
write_fastq = functools.partial(_write, "fastq")


def _text_of(batch: Batch, format: str) -> tuple[Bytes, Ints, Ints]:
    records = *_spans(batch.titles), batch.letters, batch.offsets
    if format != "fasta" and batch.qualities is not None:
        return fastq_text(*records, *_spans(batch.qualities))
    if format == "fastq" and len(batch):
        problem = "these records have no qualities, so they cannot be FASTQ. Write them as .fa."
        raise InputError(problem, file=batch.source)
    return fasta_text(*records, getattr(batch, "line_width", 60))


def _spans(texts: Sequence[str]) -> tuple[Bytes, Ints, Ints]:
    encoded = list(map(encode_text, texts))
    bounds = offsets_of(np.fromiter(map(len, encoded), np.int64))
    return np.frombuffer(b"".join(encoded), np.uint8), bounds[:-1], bounds[1:]
