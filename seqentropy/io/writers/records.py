"""Writing records as FASTA or FASTQ."""

import functools
from collections import deque
from collections.abc import Iterable
from typing import Any, BinaryIO

import numpy as np

from seqentropy._support.arrays import Bytes, Ints, offsets_of
from seqentropy._support.threads import peek
from seqentropy.complexity.filtered import ChosenReads
from seqentropy.errors import InputError
from seqentropy.io.writers._record_text import copy_spans, fasta_text, fastq_text
from seqentropy.sequence.batch import UNWRAPPED, Batch
from seqentropy.sequence.records import as_batches, is_sequence, text_spans


def _write(format: str, results: Iterable[Any], stream: BinaryIO, threads: int | None) -> None:
    """Write records, streams of them, filtered reads, and results that have `to_batch()`."""

    def write_batch(batch: Batch) -> None:
        stream.write(_formatted(batch, format)[0].data)

    def write_one(result: Any) -> None:
        if isinstance(result, ChosenReads):
            stream.write(_chosen_text(result, format).data)
        else:
            # Any letter can be protein, which spares a guess that writing has no use for.
            deque(map(write_batch, as_batches(result, "protein", verbatim=True)), maxlen=0)

    # No variable holds a result while the next is made, since either may be a chromosome.
    first, results = peek(iter(results))
    are_records = is_sequence(first)
    del first
    deque(map(write_one, [results] if are_records else results), maxlen=0)


write_records = functools.partial(_write, "records")
write_fasta = functools.partial(_write, "fasta")
write_fastq = functools.partial(_write, "fastq")


def _formatted(batch: Batch, format: str) -> tuple[Bytes, Ints, Ints]:
    """Return the text of a batch's records, and where each starts and ends in it."""
    records = *text_spans(batch.titles), batch.letters, batch.offsets
    if format != "fasta" and batch.qualities is not None:
        return fastq_text(*records, *text_spans(batch.qualities))
    if format == "fastq" and len(batch):
        problem = "these records have no qualities, so they cannot be FASTQ. Write them as .fa."
        raise InputError(problem, file=batch.source)
    return fasta_text(*records, batch.line_width if batch.qualities is None else UNWRAPPED)


def _chosen_text(reads: ChosenReads, format: str) -> Bytes:
    """Return the chosen reads, mates one after the other. A FASTQ file's pass byte for byte."""
    texts, starts, ends = [], [], []
    for mate in reads.mates:
        raw = None if format == "fasta" else mate.batch.raw
        text, start, end = _formatted(mate.batch, format) if raw is None else text_spans(raw)
        texts.append(text)
        starts.append(start[mate.rows][reads.chosen])
        ends.append(end[mate.rows][reads.chosen])
    places = offsets_of(np.subtract(ends, starts).T.ravel())
    chosen = np.empty(places[-1], np.uint8)
    for number, text in enumerate(texts):
        copy_spans(text, starts[number], ends[number], chosen, places[number :: len(texts)])
    return chosen
