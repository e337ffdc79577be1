"""Counting overlapping words of k residues."""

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
from seqentropy.sequence._kmers import count_densely, count_words
from seqentropy.sequence.regions import Spans

Words = NDArray[np.uint64]

MAX_K = {DNA: 31, PROTEIN: 12}
"""The longest words that fit in 64 bits."""

WORDS_AT_ONCE = 1 << 20
_MOST_PASSES = 32


def require_word_size(k: int, alphabet: Alphabet) -> None:
    require_whole("k", k, 1, max(MAX_K.values()))
    if k > MAX_K[alphabet]:
        raise InputError(f"k can be at most {MAX_K[alphabet]} for {alphabet.molecule}, not {k}.")


def normalized(nats: Floats, counted: Ints, possible: int) -> Floats:
    """Scale entropies by the most that so many words could reach. Under two words give NaN."""
    return divide_or_nan(nats, snap_to_zero(np.log(np.clip(counted, 1, possible))))


@dataclass(frozen=True, eq=False)
class WordCounts:
    """Word `word[i]` occurs `count[i]` times in span `span[i]`."""

    span: Ints
    word: Words
    count: Ints


def passes_for(spans: Spans, k: int) -> int:
    """Say in how many passes to count, so that a chromosome's long words fit beside it."""
    distinct = min(int(spans.lengths.max(initial=0)), spans.batch.alphabet.size**k)
    return min(1 + distinct // (2 * WORDS_AT_ONCE), _MOST_PASSES)


def word_counts(spans: Spans, k: int, part: int = 0, parts: int = 1) -> WordCounts:
    """Count the words of each span, or those that fall to one of several passes."""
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
        words, counts, distinct = count_words(*layout, part, parts)
        return WordCounts(np.repeat(np.arange(len(spans)), distinct), words, counts)
    span, word = np.nonzero(dense)
    return WordCounts(span, word.astype(np.uint64), dense[span, word])


def in_pieces(spans: Spans, k: int) -> Iterator[Spans]:
    """Yield modest sets of spans that together hold each word exactly once."""
    span, offset, words = cut_runs(np.maximum(spans.lengths - k + 1, 0), WORDS_AT_ONCE)
    start = spans.start[span] + offset
    pieces = Spans(spans.batch, spans.record[span], start, start + words + k - 1)
    return (pieces[rows] for rows in group_by_size(words, WORDS_AT_ONCE))


@dataclass
class WordPool:
    """The words of many spans together. Memory grows with the distinct words alone."""

    _parts: list[tuple[Words, Ints]] = field(
        default_factory=lambda: [(np.empty(0, np.uint64), np.empty(0, np.int64))]
    )

    def add(self, counts: WordCounts) -> None:
        self._parts.append((counts.word, counts.count))
        # Waiting until the news outweighs the rest keeps the sorting at n log n in all.
        if sum(len(words) for words, _ in self._parts[1:]) > len(self._parts[0][0]):
            self.merged()

    def merged(self) -> tuple[Words, Ints]:
        """Return the distinct words in order, and their counts."""
        words, counts = map(np.concatenate, zip(*self._parts, strict=True))
        self._parts.clear()
        order = np.argsort(words)
        words, counts = words[order], counts[order]
        firsts = np.flatnonzero(np.diff(words, prepend=~words[:1]))
        self._parts.append((words[firsts], np.add.reduceat(counts, firsts)))
        return self._parts[0]
