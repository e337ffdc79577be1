"""The reads on one sequence as a source of counts."""

import dataclasses
import itertools
import re
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from seqentropy._support.arrays import Bytes, Ints
from seqentropy.alignment.counts import Counts
from seqentropy.alignment.sites import AlignmentInfo, Sites
from seqentropy.alignment.sources._mates import last_start_and_end, pack_reads
from seqentropy.alignment.sources._pileup import (
    PAGE_SITES,
    BaseTally,
    Tally,
    TripletTally,
    count_rows,
)
from seqentropy.alignment.sources.aligned_reads import Genome, PackedReads, Read, ReadOptions
from seqentropy.alignment.sources.overlapping_mates import PAST_THE_END, rows_of_reads
from seqentropy.alignment.states import TRIPLETS, States, states_of
from seqentropy.alignment.translation import Translation
from seqentropy.alphabet import DNA
from seqentropy.errors import InputError

SITES_PER_BLOCK = 1 << 13

_BASES = states_of(DNA)


class Block(NamedTuple):
    """Covered positions from 0 in ascending order, and their counts by state."""

    columns: Ints
    counts: Ints


@dataclass
class Totals:
    """What a file's sites came to, for a warning where the thresholds left little."""

    with_data: int = 0
    missing: int = 0
    deepest: int = 0


@dataclass(frozen=True, eq=False)
class Pileup:
    """The reads on one sequence. They can be counted once, as bases or as triplets."""

    info: AlignmentInfo
    batches: Iterable[list[Read]]
    options: ReadOptions
    genome: Genome | None
    totals: Totals

    def bases(self) -> Iterator[Block]:
        """Yield the sites that some row spans, as soon as no further row can."""
        tally = BaseTally()
        for rows, settled in self._rows():
            self._count(rows, tally)
            if len(tally.pages) * PAGE_SITES < SITES_PER_BLOCK and settled != PAST_THE_END:
                continue
            done = sorted(number for number in tally.pages if number < settled // PAGE_SITES)
            for first in range(0, len(done), step := SITES_PER_BLOCK // PAGE_SITES):
                numbers = done[first : first + step]
                counts = np.concatenate([tally.pages.pop(number).counts for number in numbers])
                index = (np.array(numbers)[:, None] * PAGE_SITES + np.arange(PAGE_SITES)).ravel()
                is_covered = counts.any(axis=1)
                yield Block(index[is_covered], counts[is_covered])

    def triplets(
        self, groups: Iterable[tuple[int, Translation]]
    ) -> Iterator[tuple[Translation, Counts]]:
        """Count groups of codons, each given with the first position that it or a later one has.

        A group takes memory only from the first row that reaches it until the last.
        """
        groups = iter(groups)
        coming, counting = next(groups, None), deque[tuple[Translation, TripletTally]]()
        for rows, settled in self._rows():
            for _, tally in counting:
                self._count(rows, tally)
            _, reach = last_start_and_end(rows)
            while True:
                while counting and counting[0][0].columns.max() < settled:
                    codons, tally = counting.popleft()
                    yield codons, self.counts_of(tally.counts, TRIPLETS)
                if coming is None or coming[0] >= max(reach, settled):
                    break
                codons, coming = coming[1], next(groups, None)
                counting.append((codons, tally := TripletTally(codons.columns, codons.flips)))
                self._count(rows, tally)

    def counts_of(self, counts: Ints, states: States) -> Counts:
        """Take the states that are rarer than `min_frequency` as missing."""
        seen = counts[:, :-1]
        if self.options.min_frequency:
            share = seen / np.maximum(seen.sum(axis=1, keepdims=True), 1)
            rare = np.where(share < self.options.min_frequency, seen, 0)
            counts = np.column_stack([seen - rare, counts[:, -1] + rare.sum(axis=1)])
        depth = counts[:, :-1].sum(axis=1)
        self.totals.with_data += int(depth.sum())
        self.totals.missing += int(counts[:, -1].sum())
        self.totals.deepest = max(self.totals.deepest, int(depth.max(initial=0)))
        return Counts(np.arange(len(counts)), plain := counts[:, None], plain, states)

    def letters_at(self, index: Ints) -> Bytes | None:
        """Return the reference's letters at some positions, fetching close ones together."""
        if self.genome is None:
            return None
        wanted, places = np.unique(index, return_inverse=True)
        letters = [np.empty(0, np.uint8)]
        for near in np.split(wanted, np.flatnonzero(np.diff(wanted) > 1_000) + 1):
            if len(near):
                text = self.genome.letters(self.info.name, int(near[0]), int(near[-1]) + 1)
                letters.append(np.frombuffer(text.encode(), np.uint8)[near - near[0]])
        return np.concatenate(letters)[places]

    def _rows(self) -> Iterator[tuple[PackedReads, int]]:
        return rows_of_reads(pack_reads(reads, self._without_equals) for reads in self.batches)

    def _count(self, rows: PackedReads, tally: Tally) -> None:
        count_rows(rows, tally, self.info.numbering.width, self.options.min_quality)

    def _without_equals(self, read: Read) -> str:
        if self.genome is None:
            raise InputError(
                "some reads have '=' for the reference's base. Give the genome as `reference`."
            )
        _, position, _, cigar, letters, _ = read
        parts, used = list[str](), 0
        for digits, operation in re.findall(r"(\d+)(\D)", cigar):
            size = int(digits)
            if operation in "M=X":
                bases = self.genome.letters(self.info.name, position, position + size)
                pairs = zip(letters[used : used + size], bases.ljust(size, "N"), strict=True)
                parts += (base if letter == "=" else letter for letter, base in pairs)
            elif operation in "IS":
                parts.append(letters[used : used + size])
            used += size * (operation in "M=XIS")
            position += size * (operation in "M=XDN")
        return "".join(parts)


@dataclass(frozen=True, eq=False)
class BaseSource:
    """The bases in one stretch of a sequence."""

    pileup: Pileup
    blocks: Iterable[Block]
    """They may reach outside the stretch, and the first that starts past it is the last read."""
    columns: range

    def count_columns(self) -> Iterator[Sites]:
        pileup, blocks = self.pileup, self._inside()
        if pileup.options.region is not None:
            blocks = _with_uncovered(blocks, self.columns)
        for index, counts in itertools.chain([next(blocks, None) or _zeros(0, 0)], blocks):
            letters = pileup.letters_at(index)
            yield Sites(pileup.counts_of(counts, _BASES), index, pileup.info, None, letters)

    def count_codons(self) -> Iterator[Sites]:
        raise AssertionError("the reads were opened for their bases")

    def _inside(self) -> Iterator[Block]:
        for index, counts in self.blocks:
            low, high = np.searchsorted(index, [self.columns.start, self.columns.stop])
            if low < high:
                yield Block(index[low:high], counts[low:high])
            if high < len(index):
                break


@dataclass(frozen=True, eq=False)
class CodonSource:
    """The codons of a sequence's genes, or the amino acids of one gene."""

    pileup: Pileup
    groups: Iterable[tuple[int, Translation]]
    """As for `Pileup.triplets`."""
    info: AlignmentInfo
    columns: range
    is_chosen: bool
    """Whether one gene was chosen by its name."""

    def count_codons(self) -> Iterator[Sites]:
        for codons, triplets in self.pileup.triplets(self.groups):
            self._check_frame(codons, codons.amino_acid_counts(triplets))
            index = np.arange(len(codons))
            yield from Sites(triplets, index, self.info, codons, self._residues(codons)).blocks()

    def count_columns(self) -> Iterator[Sites]:
        for sites in self.count_codons():
            assert sites.codons is not None
            codons = sites.codons.take(sites.index)
            counts = codons.amino_acid_counts(sites.counts)
            sites = dataclasses.replace(sites, counts=counts, index=codons.number - 1, codons=None)
            is_covered = counts.per_row(counts.plain.sum(axis=2)) > 0
            yield sites.take(is_covered) if self.pileup.options.region is None else sites

    def _residues(self, codons: Translation) -> Bytes | None:
        if (letters := self.pileup.letters_at(codons.columns.ravel())) is None:
            return None
        in_a_row = dataclasses.replace(codons, columns=np.arange(len(letters)).reshape(-1, 3))
        return np.asarray(in_a_row.amino_acids_of(letters[None])[0])

    def _check_frame(self, codons: Translation, amino_acids: Counts) -> None:
        counted = amino_acids.per_row(amino_acids.counted)
        counted[counted < self.pileup.options.min_depth] = 0
        consensus = amino_acids.per_row(amino_acids.residues.argmax(axis=2))
        codons.check_frame(counted, consensus, self.info.file, chosen=self.is_chosen)


def _with_uncovered(blocks: Iterable[Block], columns: range) -> Iterator[Block]:
    """Give every position of a stretch a site."""
    start = columns.start
    for index, counts in itertools.chain(blocks, [_zeros(columns.stop, columns.stop)]):
        end = int(index[-1]) + 1 if len(index) else columns.stop
        for first in range(start, end, SITES_PER_BLOCK):
            whole = _zeros(first, min(first + SITES_PER_BLOCK, end))
            low, high = np.searchsorted(index, [first, first + SITES_PER_BLOCK])
            whole.counts[index[low:high] - first] = counts[low:high]
            yield whole
        start = end


def _zeros(start: int, end: int) -> Block:
    return Block(np.arange(start, end), np.zeros((end - start, _BASES.missing + 1), np.int64))
