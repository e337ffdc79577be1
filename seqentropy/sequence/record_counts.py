"""The k-mer counts of each record or of a pool, within bounded memory and on several threads."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from seqentropy._support import progress
from seqentropy._support.arrays import Floats, Ints, group_by_size
from seqentropy._support.threads import thread_map
from seqentropy.alphabet import Alphabet
from seqentropy.measures.sparse_counts import SparseCounts
from seqentropy.sequence import kmers
from seqentropy.sequence.background import Background
from seqentropy.sequence.batch import Batch

_MOST_PASSES = 32


class RecordCounts(NamedTuple):
    kmers: SparseCounts
    background_cost: Floats | None
    """Each record's Σ -ln q, where q is a k-mer's share of the background."""


def count_by_record(
    batch: Batch, k: int, background: Background | None, threads: int | None
) -> Iterator[RecordCounts]:
    """Yield the counts of a batch's records, some at a time."""
    alphabet, at_once, all_lengths = batch.alphabet, kmers.KMERS_AT_ONCE, batch.lengths
    for rows in group_by_size(all_lengths, at_once // 4) if len(batch) > 1 else [slice(0, 1)]:
        starts, lengths = batch.offsets[:-1][rows], all_lengths[rows]
        distinct = min(int(lengths.max(initial=0)), alphabet.size**k)
        if len(lengths) == 1 and 8 * distinct < at_once < lengths[0]:
            pool = kmers.KmerPool(k, threads)
            pool.add(batch, rows)
            yield pooled_counts(pool, alphabet, k, background)
        elif (passes := min(1 + distinct // (2 * at_once), _MOST_PASSES)) > 1:
            yield _in_passes(batch, rows, k, passes, background, threads)
        else:
            counts = kmers.kmer_counts(batch, starts, lengths, k)
            yield _without_kmers(counts, len(lengths), alphabet, k, background)


def pooled_counts(
    pool: kmers.KmerPool, alphabet: Alphabet, k: int, background: Background | None
) -> RecordCounts:
    distinct, totals = pool.merged()
    counts = kmers.KmerCounts(np.zeros(len(totals), np.int64), distinct, totals)
    return _without_kmers(counts, 1, alphabet, k, background)


def _without_kmers(
    counts: kmers.KmerCounts, rows: int, alphabet: Alphabet, k: int, background: Background | None
) -> RecordCounts:
    """Which k-mer has which count matters only to the background, so take its cost now."""
    sparse = SparseCounts(counts.row, counts.times, rows, alphabet.size**k)
    if background is None:
        return RecordCounts(sparse, None)
    return RecordCounts(sparse, sparse.sum(counts.times * background.cost(counts.kmer, alphabet)))


def _in_passes(
    batch: Batch,
    row: slice,
    k: int,
    passes: int,
    background: Background | None,
    threads: int | None,
) -> RecordCounts:
    """Count a chromosome's long k-mers, keeping of each pass only how many had each count."""

    def spectrum(part: int) -> tuple[Ints, Ints, Floats]:
        counts = kmers.kmer_counts(batch, batch.offsets[row], batch.lengths[row], k, part, passes)
        cost = _without_kmers(counts, 1, batch.alphabet, k, background).background_cost
        count, times = np.unique(counts.times, return_counts=True)
        return count, times, np.zeros(1) if cost is None else cost

    spectra = thread_map(spectrum, range(passes), threads)
    spectra = progress.tracked(spectra, batch.ids[row.start], passes, "pass")
    count, times, costs = map(np.concatenate, zip(*spectra, strict=True))
    sparse = SparseCounts(np.zeros_like(count), count, 1, batch.alphabet.size**k, times)
    return RecordCounts(sparse, None if background is None else costs.sum(keepdims=True))
