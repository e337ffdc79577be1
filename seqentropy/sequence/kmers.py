"""Counting overlapping k-mers."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from seqentropy._support.arrays import (
    Floats,
    Ints,
    cut_runs,
    divide_or_nan,
    group_by_size,
    snap_to_zero,
)
from seqentropy._support.threads import thread_map
from seqentropy.alphabet import DNA, PROTEIN, Alphabet
from seqentropy.errors import InputError, require_whole
from seqentropy.measures._bytes import count_bytes
from seqentropy.sequence._kmers import count_densely, count_kmers
from seqentropy.sequence.batch import Batch

Kmers = NDArray[np.uint64]

MAX_K = {DNA: 31, PROTEIN: 12}
"""The longest k-mers that fit in 64 bits."""

KMERS_AT_ONCE = 1 << 20


def require_kmer_size(k: int, alphabet: Alphabet) -> int:
    k = require_whole("k", k, 1, max(MAX_K.values()))
    if k > MAX_K[alphabet]:
        raise InputError(f"`k` can be at most {MAX_K[alphabet]} for {alphabet.molecule}, not {k}.")
    return k


def normalized(nats: Floats, counted: Ints, possible: int) -> Floats:
    """Scale entropies by the most that so many k-mers could reach. Under two k-mers give NaN."""
    return divide_or_nan(nats, snap_to_zero(np.log(np.clip(counted, 1, possible))))


class KmerCounts(NamedTuple):
    """K-mer `kmer[i]` occurs `times[i]` times in stretch `row[i]`."""

    row: Ints
    kmer: Kmers
    times: Ints


def kmer_counts(
    batch: Batch, starts: Ints, lengths: Ints, k: int, part: int = 0, parts: int = 1
) -> KmerCounts:
    """Count the k-mers in stretches of a batch's letters, or those of one of several passes."""
    codes, size = batch.alphabet.codes, batch.alphabet.size
    layout = batch.letters, starts, lengths, codes, size, k
    if k == 1 and len(starts) == 1:
        counts = np.bincount(codes, count_bytes(batch.letters[starts[0] :][: lengths[0]]))
        dense = counts[None, :size].astype(np.int64)
    elif parts == 1 and size**k * len(starts) <= lengths.sum():
        dense = count_densely(*layout)
    else:
        kmers, counts, distinct = count_kmers(*layout, part, parts)
        return KmerCounts(np.repeat(np.arange(len(starts)), distinct), kmers, counts)
    row, kmer = np.nonzero(dense)
    return KmerCounts(row, kmer.astype(np.uint64), dense[row, kmer])


class KmerPool:
    """The k-mers of many records together. Memory grows with the distinct k-mers alone."""

    def __init__(self, k: int, threads: int | None) -> None:
        self._k, self._threads = k, threads
        self._parts: list[tuple[Kmers, Ints]] = [(np.empty(0, np.uint64), np.empty(0, np.int64))]

    def add(self, batch: Batch, records: slice = slice(None)) -> None:
        """Count records in pieces of modest size, which together hold each k-mer exactly once."""
        k = require_kmer_size(self._k, batch.alphabet)
        in_all = np.maximum(batch.lengths[records] - k + 1, 0)
        record, offset, kmers = cut_runs(in_all, KMERS_AT_ONCE)
        starts = batch.offsets[:-1][records][record] + offset

        def count(rows: slice) -> KmerCounts:
            return kmer_counts(batch, starts[rows], kmers[rows] + k - 1, k)

        for counts in thread_map(count, group_by_size(kmers, KMERS_AT_ONCE), self._threads):
            self._parts.append((counts.kmer, counts.times))
            # Waiting until the new parts outweigh the merged one keeps the sorting at n log n.
            if sum(len(part) for part, _ in self._parts[1:]) > len(self._parts[0][0]):
                self.merged()

    def merged(self) -> tuple[Kmers, Ints]:
        """Return the distinct k-mers in order, and their counts."""
        kmers, counts = map(np.concatenate, zip(*self._parts, strict=True))
        self._parts.clear()
        order = np.argsort(kmers)
        kmers, counts = kmers[order], counts[order]
        firsts = np.flatnonzero(np.diff(kmers, prepend=~kmers[:1]))
        self._parts.append((kmers[firsts], np.add.reduceat(counts, firsts)))
        return self._parts[0]
