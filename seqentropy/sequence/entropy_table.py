"""The entropy of many records, as the table that `seq` writes."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from seqentropy._support.arrays import (
    Floats,
    Ints,
    Texts,
    constant_column,
    divide_or_nan,
    text_array,
)
from seqentropy.alphabet import DNA, Alphabet
from seqentropy.errors import InputError, require_choice
from seqentropy.measures.estimators import ESTIMATORS
from seqentropy.measures.units import Base, nats_per_unit
from seqentropy.results import Result
from seqentropy.sequence.background import BackgroundLike, as_background
from seqentropy.sequence.entropy import Entropies, entropies_of, record_entropies
from seqentropy.sequence.kmers import KmerPool, normalized, require_kmer_size
from seqentropy.sequence.record_counts import pooled_counts
from seqentropy.sequence.record_selection import SelectedRecords, map_inputs, map_selections
from seqentropy.sequence.records import Sequences
from seqentropy.sequence.regions import RegionsLike, as_regions


def sequence_table(
    records: Sequences,
    *,
    k: int = 1,
    base: Base = 2,
    estimator: str = "plugin",
    background: "BackgroundLike | None" = None,
    pool: bool = False,
    region: RegionsLike | None = None,
    flank: int = 0,
    alphabet: str = "auto",
    threads: int | None = None,
    scheduler: str | None = None,
) -> "SequenceTable":
    """Measure many records as `sequence_entropy` does, at the speed of the `seq` command.

    Parameters
    ----------
    records
        What `read_sequences` returns or a list of such, an `Alignment`, a mapping from id to
        sequence, or any iterable of sequences. Those with no id are numbered from 1, and `None`
        or NaN gives a row with no value.
    k, base, estimator, alphabet
        As for `sequence_entropy`.
    background
        "uniform", "blosum62" or some sequences, to add relative and cross entropy against them.
    pool
        Give one row for all records of each file. No k-mer spans two records.
    region
        "chr1:1-1000", ("chr1", 0, 1000), a list of either such as `read_regions` returns, or a
        table with the columns chrom, start and end. Each region gets a row, in the order given.
    flank
        Widen each region by this many letters on either side.
    threads
        By default the CPUs granted, at most 4.
    scheduler
        The address of a Dask scheduler, whose workers then take a file each.

    Returns
    -------
    SequenceTable

    Examples
    --------
    >>> sequence_table(["ACGT", "AACC", "NNNN"]).entropy
    array([ 2.,  1., nan])
    """
    options = _TableOptions(k, base, estimator, background, pool, alphabet, threads)
    regions = as_regions(region, flank)
    return SequenceTable.joined(map_inputs(options.tables, records, regions, alphabet, scheduler))


def stream_sequence_table(
    records: Sequences,
    *,
    k: int = 1,
    base: Base = 2,
    estimator: str = "plugin",
    background: "BackgroundLike | None" = None,
    pool: bool = False,
    region: RegionsLike | None = None,
    flank: int = 0,
    alphabet: str = "auto",
    threads: int | None = None,
    scheduler: str | None = None,
) -> Iterator["SequenceTable"]:
    """Yield the rows of `sequence_table` in blocks, so that memory does not grow with the input.

    Parameters
    ----------
    records, k, base, estimator, background, pool, region, flank, alphabet, threads, scheduler
        As for `sequence_table`.

    Returns
    -------
    iterator of SequenceTable
        At least one block. `write` takes the iterator.

    Examples
    --------
    >>> import seqentropy as se
    >>> se.write(se.stream_sequence_table(se.read_sequences("data/globins.sto")), "globins.csv")
    """
    options = _TableOptions(k, base, estimator, background, pool, alphabet, threads)
    return map_inputs(options.tables, records, as_regions(region, flank), alphabet, scheduler)


@dataclass(frozen=True, eq=False, repr=False)
class SequenceTable(Result):
    """A row for each record, region or pool."""

    columns = (
        *("id", "alphabet", "length", "counted", "entropy", "normalized", "metric", "file"),
        *("relative_entropy", "cross_entropy", "chrom", "start", "end", "name"),
    )

    id: Texts
    alphabet: Texts
    length: Ints
    """All letters, gaps and missing ones too."""
    counted: Ints
    """The k-mers that hold only residues."""
    entropy: Floats
    normalized: Floats
    """The entropy over the most that `counted` k-mers could reach."""
    metric: Floats
    """The entropy over `counted`."""
    file: Texts
    relative_entropy: Floats | None
    cross_entropy: Floats | None
    base: Base
    k: int
    chrom: Texts | None = None
    start: Ints | None = None
    end: Ints | None = None
    name: Texts | None = None
    pooled: Ints | None = None
    """How many records or regions each pool holds."""


class _TableOptions:
    def __init__(
        self,
        k: int,
        base: Base,
        estimator: str,
        background: "BackgroundLike | None",
        pool: bool,
        alphabet: str,
        threads: int | None,
    ) -> None:
        require_choice("estimator", estimator, ESTIMATORS)
        self.unit, self.k = nats_per_unit(base), require_kmer_size(k, DNA)
        self.background = None if background is None else as_background(background, k, alphabet)
        self.base, self.estimator, self.pool, self.threads = base, estimator, pool, threads

    def tables(self, selections: Iterator[SelectedRecords]) -> Iterator[SequenceTable]:
        """Yield the rows of one input."""
        if self.pool:
            yield self._pooled(selections)
        else:
            yield from map_selections(self._by_record, selections, self.threads)

    def _by_record(self, selection: SelectedRecords) -> SequenceTable:
        batch, regions = selection
        entropies = record_entropies(batch, self.k, self.estimator, self.background, self.threads)
        located = {} if regions is None else {x: regions[x] for x in regions.columns}
        located |= {"id": batch.ids, "length": batch.lengths}
        return self._table(entropies, batch.alphabet, batch.source, **located)

    def _pooled(self, selections: Iterator[SelectedRecords]) -> SequenceTable:
        pool, records, letters, alphabets = KmerPool(self.k, self.threads), 0, 0, set()
        for batch, _ in selections:
            alphabets.add(batch.alphabet)
            if len(alphabets) > 1:
                raise InputError("DNA and protein cannot be pooled.")
            pool.add(batch)
            records, letters = records + len(batch), letters + len(batch.letters)
        counts = pooled_counts(pool, batch.alphabet, self.k, self.background)
        totals = {
            "id": text_array("*"),
            "length": np.array([letters]),
            "pooled": np.array([records]),
        }
        entropies = entropies_of(counts, self.estimator)
        table = self._table(entropies, batch.alphabet, batch.source, **totals)
        return table if records else table.take(slice(0))

    def _table(
        self, entropies: Entropies, alphabet: Alphabet, source: str, **columns: Any
    ) -> SequenceTable:
        unit, (counted, nats, cross, relative) = self.unit, entropies
        return SequenceTable(
            alphabet=constant_column(alphabet.name, len(nats)),
            counted=counted,
            entropy=nats / unit,
            normalized=normalized(nats, counted, alphabet.size**self.k),
            metric=divide_or_nan(nats / unit, counted),
            file=constant_column(source or None, len(nats)),
            relative_entropy=None if relative is None else relative / unit,
            cross_entropy=None if cross is None else cross / unit,
            base=self.base,
            k=self.k,
            **columns,
        )
