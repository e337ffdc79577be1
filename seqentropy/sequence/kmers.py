"""Counting overlapping k-mers."""

from collections.abc import Iterator
from dataclasses import dataclass, field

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
from seqentropy.alphabet import DNA, PROTEIN, Alphabet
from seqentropy.errors import InputError, require_whole
from seqentropy.measures._bytes import count_bytes
from seqentropy.sequence._kmers import count_densely, count_kmers
from seqentropy.sequence.spans import Spans

Kmers = NDArray[np.uint64]

MAX_K = {DNA: 31, PROTEIN: 12}
"""The longest k-mers that fit in 64 bits."""

KMERS_AT_ONCE = 1 << 20
_MOST_PASSES = 32


def require_kmer_size(k: int, alphabet: Alphabet) -> int:
    k = require_whole("k", k, 1, max(MAX_K.values()))
    if k > MAX_K[alphabet]:
        raise InputError(f"`k` can be at most {MAX_K[alphabet]} for {alphabet.molecule}, not {k}.")
    return k


def normalized(nats: Floats, counted: Ints, possible: int) -> Floats:
    """Scale entropies by the most that so many k-mers could reach. Under two k-mers give NaN."""
    return divide_or_nan(nats, snap_to_zero(np.log(np.clip(counted, 1, possible))))


@dataclass(frozen=True, eq=False)
class KmerCounts:
    """K-mer `kmer[i]` occurs `count[i]` times in span `span[i]`."""

    span: Ints
    kmer: Kmers
    count: Ints


def passes_for(spans: Spans, k: int) -> int:
    """Say in how many passes to count, so that a chromosome's long k-mers fit beside it."""
    distinct = min(int(spans.lengths.max(initial=0)), spans.batch.alphabet.size**k)
    return min(1 + distinct // (2 * KMERS_AT_ONCE), _MOST_PASSES)


def kmer_counts(spans: Spans, k: int, part: int = 0, parts: int = 1) -> KmerCounts:
    """Count the k-mers of each span, or those that fall to one of several passes."""
    batch = spans.batch
    codes, size = batch.alphabet.codes, batch.alphabet.size
    layout = batch.letters, spans.offsets, spans.lengths, codes, size, k
    if k == 1 and len(spans) == 1:
        counts = np.bincount(
            codes, count_bytes(batch.letters[spans.offsets[0] :][: spans.lengths[0]])
        )
        dense = counts[None, :size].astype(np.int64)
    elif parts == 1 and size**k * len(spans) <= spans.lengths.sum():
        dense = count_densely(*layout)
    else:
        kmers, counts, distinct = count_kmers(*layout, part, parts)
        return KmerCounts(np.repeat(np.arange(len(spans)), distinct), kmers, counts)
    span, kmer = np.nonzero(dense)
    return KmerCounts(span, kmer.astype(np.uint64), dense[span, kmer])


def in_pieces(spans: Spans, k: int) -> Iterator[Spans]:
    """Yield modest sets of spans that together hold each k-mer exactly once."""
    span, offset, kmers = cut_runs(np.maximum(spans.lengths - k + 1, 0), KMERS_AT_ONCE)
    start = spans.start[span] + offset
    pieces = Spans(spans.batch, spans.record[span], start, start + kmers + k - 1)
    return (pieces[rows] for rows in group_by_size(kmers, KMERS_AT_ONCE))


@dataclass
class KmerPool:
    """The k-mers of many spans together. Memory grows with the distinct k-mers alone."""

    _parts: list[tuple[Kmers, Ints]] = field(
        default_factory=lambda: [(np.empty(0, np.uint64), np.empty(0, np.int64))]
    )

    def add(self, counts: KmerCounts) -> None:
        self._parts.append((counts.kmer, counts.count))
        # Waiting until the new parts outweigh the merged one keeps the sorting at n log n in all.
        if sum(len(kmers) for kmers, _ in self._parts[1:]) > len(self._parts[0][0]):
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
