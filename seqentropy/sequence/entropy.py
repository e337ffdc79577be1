"""The entropy of whole records."""

import functools
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from seqentropy._support import progress
from seqentropy._support.arrays import (
    Floats,
    Ints,
    Texts,
    constant_column,
    divide_or_nan,
    group_by_size,
    snap_to_zero,
    text_array,
)
from seqentropy._support.threads import peek, thread_map
from seqentropy.alphabet import Alphabet
from seqentropy.errors import InputError, require_choice, require_whole
from seqentropy.measures.estimators import ESTIMATORS, entropy_in_nats
from seqentropy.measures.sparse_counts import SparseCounts
from seqentropy.measures.units import Base, nats_per_unit
from seqentropy.results import Result
from seqentropy.sequence import kmers
from seqentropy.sequence.background import Background, BackgroundLike, as_background
from seqentropy.sequence.batch import Batch
from seqentropy.sequence.records import SequenceLike, Sequences, as_batch, as_batches
from seqentropy.sequence.regions import Regions, RegionsLike, Spans


@dataclass(frozen=True, eq=False, repr=False)
class SequenceTable(Result):
    """A row for each record, region or pool."""

    columns = (
        *("id", "alphabet", "length", "counted", "entropy", "normalized", "metric", "file"),
        *("relative_entropy", "cross_entropy"),
    )

    id: Texts
    alphabet: Texts
    length: Ints
    """All letters, gaps and missing ones too."""
    counted: Ints
    """The words that hold residues alone."""
    entropy: Floats
    normalized: Floats
    """The entropy over the most that `counted` words could reach."""
    metric: Floats
    """The entropy over `counted`."""
    file: Texts
    relative_entropy: Floats | None
    cross_entropy: Floats | None
    base: Base
    k: int


def sequence_entropy(
    sequence: SequenceLike,
    *,
    k: int = 1,
    base: Base = 2,
    estimator: str = "plugin",
    alphabet: str = "auto",
) -> float:
    """Return the entropy of a sequence's overlapping words of `k` letters, in bits by default.

    Case is ignored and U is T. Words that hold a gap, N or any other non-residue are skipped,
    and the result is NaN if none is left.

    Examples
    --------
    >>> sequence_entropy("ACGTacgtNN")
    2.0
    >>> sequence_entropy("ACACA", k=2)
    1.0
    """
    spans = Spans.whole(as_batch(sequence, alphabet))
    return float(Composition(k, base, estimator).measure(spans).entropy[0])


def sequence_table(
    records: Sequences,
    *,
    k: int = 1,
    base: Base = 2,
    estimator: str = "plugin",
    background: "BackgroundLike | None" = None,
    pool: bool = False,
    region: RegionsLike | None = None,
    alphabet: str = "auto",
    threads: int | None = None,
) -> SequenceTable:
    """Measure many records as `sequence_entropy` does, at the speed of the `seq` command.

    Parameters
    ----------
    records
        Any iterable of sequences. Those with no id are numbered from 1.
    background
        "uniform", "blosum62" or a list of sequences, to add relative and cross entropy.
    pool
        Give one row for all records together. No word spans two records.
    region
        "chr1:1-1000" or ("chr1", 0, 1000), or a list of either, for a row a region.

    Examples
    --------
    >>> sequence_table(["ACGT", "AACC", "NNNN"]).entropy
    array([ 2.,  1., nan])
    """
    prepared = None if background is None else as_background(background, k, alphabet)
    composition = Composition(k, base, estimator, prepared, threads)
    regions, found = Regions(region), set[int]()
    table = SequenceTable.joined(
        composition.tables(as_batches(records, alphabet), regions, found, pool=pool)
    )
    regions.require_found(found, "")
    return table


@dataclass(frozen=True)
class Composition:
    """The settings of `sequence_table`, ready to be applied to one stream after another."""

    k: int = 1
    base: Base = 2
    estimator: str = "plugin"
    background: Background | None = None
    threads: int | None = None

    def __post_init__(self) -> None:
        require_choice("estimator", self.estimator, ESTIMATORS)
        nats_per_unit(self.base)
        require_whole("k", self.k, 1, max(kmers.MAX_K.values()))
        object.__setattr__(self, "k", int(self.k))  # powers of NumPy's integers overflow

    def tables(
        self, batches: Iterable[Batch], regions: Regions, found: set[int], *, pool: bool
    ) -> Iterator[SequenceTable]:
        """Yield the rows of one input in blocks, and note in `found` the regions that it had."""
        order: list[int] = []

        def selected(batch: Batch) -> Spans:
            kmers.require_word_size(self.k, batch.alphabet)
            spans = regions.select(batch)
            order.extend(spans.regions_found)
            found.update(spans.regions_found)
            return spans

        if pool:
            yield self._pooled(map(selected, batches))
        elif regions.whole_records:
            yield from self._measured(map(selected, batches))
        else:
            table = SequenceTable.joined(self._measured(map(selected, batches)))
            yield table.take(np.argsort(order, kind="stable"))

    def measure(self, spans: Spans) -> SequenceTable:
        """Give a row for each span."""
        alphabet = spans.batch.alphabet
        kmers.require_word_size(self.k, alphabet)
        if len(spans) == 1 and 8 * alphabet.size**self.k < kmers.WORDS_AT_ONCE < spans.lengths[0]:
            tallied = self._tally_together([spans], alphabet)
        elif (passes := kmers.passes_for(spans, self.k)) == 1:
            tallied = self._tally(kmers.word_counts(spans, self.k), len(spans), alphabet)
        else:
            tallied = self._tally_in_passes(spans, passes)
        return self._table(*tallied, spans.names, spans.lengths, spans.batch)

    def _measured(self, stream: Iterable[Spans]) -> Iterator[SequenceTable]:
        for spans in stream:
            parts = [spans[rows] for rows in group_by_size(spans.lengths, kmers.WORDS_AT_ONCE // 4)]
            if len(parts) == 1:
                yield self.measure(spans)
            else:
                yield from thread_map(self.measure, parts, self.threads)

    def _pooled(self, stream: Iterator[Spans]) -> SequenceTable:
        (first, stream), length = peek(stream), 0

        def measured(spans: Spans) -> Spans:
            nonlocal length
            if spans.batch.alphabet != first.batch.alphabet:
                raise InputError("DNA and protein cannot be pooled.")
            length += int(spans.lengths.sum())
            return spans

        alphabet = first.batch.alphabet
        tallied = self._tally_together(map(measured, stream), alphabet)
        table = self._table(*tallied, text_array("*"), np.array([length]), first.batch)
        return table if len(first.batch) else table.take(slice(0))

    def _tally_together(
        self, stream: Iterable[Spans], alphabet: Alphabet
    ) -> tuple[SparseCounts, Floats]:
        """Tally all spans as one set, with the threads sharing out their pieces."""
        pool, count = kmers.WordPool(), functools.partial(kmers.word_counts, k=self.k)
        for spans in stream:
            for counts in thread_map(count, kmers.in_pieces(spans, self.k), self.threads):
                pool.add(counts)
        distinct, totals = pool.merged()
        together = kmers.WordCounts(np.zeros(len(totals), np.int64), distinct, totals)
        return self._tally(together, 1, alphabet)

    def _tally(
        self, counts: kmers.WordCounts, rows: int, alphabet: Alphabet
    ) -> tuple[SparseCounts, Floats]:
        """Return the counts without their words, and each row's total cost in the background."""
        tallies = SparseCounts(counts.span, counts.count, rows, alphabet.size**self.k)
        if self.background is None:
            return tallies, np.zeros(rows)
        return tallies, tallies.sum(counts.count * self.background.cost(counts.word, alphabet))

    def _tally_in_passes(self, spans: Spans, passes: int) -> tuple[SparseCounts, Floats]:
        """Tally one long span, keeping of each pass only how many words had each count."""
        alphabet = spans.batch.alphabet

        def spectrum(part: int) -> tuple[Ints, Ints, Floats]:
            counts = kmers.word_counts(spans, self.k, part, passes)
            count, times = np.unique(counts.count, return_counts=True)
            return count, times, self._tally(counts, 1, alphabet)[1]

        spectra = thread_map(spectrum, range(passes), self.threads)
        spectra = progress.tracked(spectra, spans.names[0], passes, "pass")
        count, times, costs = map(np.concatenate, zip(*spectra, strict=True))
        tallies = SparseCounts(np.zeros_like(count), count, 1, alphabet.size**self.k, times)
        return tallies, costs.sum(keepdims=True)

    def _table(
        self, tallies: SparseCounts, cost: Floats, ids: Texts, lengths: Ints, batch: Batch
    ) -> SequenceTable:
        unit, counted = nats_per_unit(self.base), tallies.total.astype(np.int64)
        nats = entropy_in_nats(tallies, self.estimator)
        relative = cross = None
        if self.background is not None:
            cross = divide_or_nan(cost, counted) / unit
            relative = snap_to_zero(cross - entropy_in_nats(tallies) / unit)
        return SequenceTable(
            id=ids,
            alphabet=constant_column(batch.alphabet.name, len(ids)),
            length=lengths,
            counted=counted,
            entropy=nats / unit,
            normalized=kmers.normalized(nats, counted, batch.alphabet.size**self.k),
            metric=divide_or_nan(nats / unit, counted),
            file=constant_column(batch.source or None, len(ids)),
            relative_entropy=relative,
            cross_entropy=cross,
            base=self.base,
            k=self.k,
        )
