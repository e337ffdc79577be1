"""The k-mer counts of each record or of a pool, within bounded memory and on several threads."""

import functools
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from seqentropy._support import progress
from seqentropy._support.arrays import Floats, Ints, group_by_size
from seqentropy._support.threads import thread_map
from seqentropy.alphabet import Alphabet
from seqentropy.errors import InputError
from seqentropy.measures.sparse_counts import SparseCounts
from seqentropy.sequence import kmers
from seqentropy.sequence.background import Background
from seqentropy.sequence.batch import Batch
from seqentropy.sequence.spans import Spans


class RecordCounts(NamedTuple):
    kmers: SparseCounts
    background_cost: Floats | None
    """Each record's Σ -ln q, where q is a k-mer's share of the background."""


class Pool(NamedTuple):
    counts: RecordCounts
    alphabet: Alphabet
    source: str
    records: int
    letters: int


def count_by_record(
    batch: Batch, k: int, background: Background | None, threads: int | None
) -> Iterator[RecordCounts]:
    """Yield the counts of a batch's records, some at a time."""
    alphabet, whole = batch.alphabet, Spans.whole(batch)
    groups = (
        group_by_size(whole.lengths, kmers.KMERS_AT_ONCE // 4) if len(whole) > 1 else [slice(1)]
    )
    for spans in map(whole.__getitem__, groups):
        if len(spans) == 1 and 8 * alphabet.size**k < kmers.KMERS_AT_ONCE < spans.lengths[0]:
            pool = kmers.KmerPool()
            _add_to(pool, spans, k, threads)
            yield _of_pool(pool, alphabet, k, background)
        elif (passes := kmers.passes_for(spans, k)) > 1:
            yield _in_passes(spans, k, passes, background, threads)
        else:
            yield _without_kmers(kmers.kmer_counts(spans, k), len(spans), alphabet, k, background)


def count_pooled(
    batches: Iterable[Batch], k: int, background: Background | None, threads: int | None
) -> Pool:
    """Count the k-mers of at least one batch as one set."""
    pool, records, letters, alphabet = kmers.KmerPool(), 0, 0, None
    for batch in batches:
        if (alphabet or batch.alphabet) != batch.alphabet:
            raise InputError("DNA and protein cannot be pooled.")
        alphabet, source = batch.alphabet, batch.source
        _add_to(pool, Spans.whole(batch), kmers.require_kmer_size(k, alphabet), threads)
        records, letters = records + len(batch), letters + len(batch.letters)
    assert alphabet is not None
    return Pool(_of_pool(pool, alphabet, k, background), alphabet, source, records, letters)


def _add_to(pool: kmers.KmerPool, spans: Spans, k: int, threads: int | None) -> None:
    count = functools.partial(kmers.kmer_counts, k=k)
    for counts in thread_map(count, kmers.in_pieces(spans, k), threads):
        pool.add(counts)


def _of_pool(
    pool: kmers.KmerPool, alphabet: Alphabet, k: int, background: Background | None
) -> RecordCounts:
    distinct, totals = pool.merged()
    counts = kmers.KmerCounts(np.zeros(len(totals), np.int64), distinct, totals)
    return _without_kmers(counts, 1, alphabet, k, background)


def _without_kmers(
    counts: kmers.KmerCounts, rows: int, alphabet: Alphabet, k: int, background: Background | None
) -> RecordCounts:
    """Which k-mer has which count matters only to the background, so take its cost now."""
    sparse = SparseCounts(counts.span, counts.count, rows, alphabet.size**k)
    if background is None:
        return RecordCounts(sparse, None)
    return RecordCounts(sparse, sparse.sum(counts.count * background.cost(counts.kmer, alphabet)))


def _in_passes(
    spans: Spans, k: int, passes: int, background: Background | None, threads: int | None
) -> RecordCounts:
    """Count one long record, keeping of each pass only how many k-mers had each count."""
    alphabet = spans.batch.alphabet

    def spectrum(part: int) -> tuple[Ints, Ints, Floats]:
        counts = kmers.kmer_counts(spans, k, part, passes)
        cost = _without_kmers(counts, 1, alphabet, k, background).background_cost
        count, times = np.unique(counts.count, return_counts=True)
        return count, times, np.zeros(1) if cost is None else cost

    spectra = thread_map(spectrum, range(passes), threads)
    spectra = progress.tracked(spectra, spans.ids[0], passes, "pass")
    count, times, costs = map(np.concatenate, zip(*spectra, strict=True))
    sparse = SparseCounts(np.zeros_like(count), count, 1, alphabet.size**k, times)
    return RecordCounts(sparse, None if background is None else costs.sum(keepdims=True))
