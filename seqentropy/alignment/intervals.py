"""Adding up the values of sites over a whole alignment, its genes, or windows along it."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from seqentropy._support.arrays import (
    Floats,
    Ints,
    Texts,
    constant_column,
    merged_intervals,
    text_array,
)
from seqentropy.alignment.genes import Gene
from seqentropy.alignment.sites import AlignmentInfo, Sites
from seqentropy.alphabet import DNA
from seqentropy.errors import InputError

_WINDOWS_AT_ONCE = 1 << 17


@dataclass(frozen=True, eq=False)
class Intervals:
    """Stretches of the reference, as in BED. A spliced gene has several parts."""

    start: Ints
    end: Ints
    gene: Texts | None
    parts: tuple[Ints, Ints, Ints] | None = None
    """The interval, start and end of each part, if an interval can have several."""

    def __len__(self) -> int:
        return len(self.start)

    def sums(self, position: Ints, values: Floats) -> Floats:
        """Add up values, whose first axis follows ascending positions, within each interval."""
        owner, low, high = self._places(position)
        running = np.zeros((len(values) + 1, *values.shape[1:]))
        np.cumsum(values, axis=0, out=running[1:])
        sums = np.zeros((len(self), *values.shape[1:]))
        np.add.at(sums, owner, running[high] - running[low])
        return sums

    def maxima(self, position: Ints, values: Ints) -> Ints:
        owner, low, high = self._places(position)
        padded = np.concatenate([values, values[:1]])
        maxima = np.zeros((len(self), *values.shape[1:]), np.int64)
        if len(owner):
            edges = np.column_stack([low, high]).ravel()
            np.maximum.at(maxima, owner, np.maximum.reduceat(padded, edges)[::2])
        return maxima

    def _places(self, position: Ints) -> tuple[Ints, Ints, Ints]:
        """Return the parts that hold any site, each with the range of its sites."""
        owner, start, end = self.parts or (np.arange(len(self)), self.start, self.end)
        low, high = np.searchsorted(position, start), np.searchsorted(position, end)
        return owner[low < high], low[low < high], high[low < high]


class SiteValues(NamedTuple):
    """A block of sites without the reference's insertions, in the order of their positions."""

    position: Ints
    """From 0."""
    terms: Floats
    depth: Ints | None
    """For aligned reads, the rows that span each site."""
    ascending: bool
    """Whether later blocks lie at higher positions."""

    @classmethod
    def of(cls, sites: Sites, terms: Floats, depth: Ints) -> "SiteValues":
        """Take terms and depths by pattern."""
        numbering = sites.info.numbering
        position, order = positions_in_order(numbering.coordinates_of(sites.index))
        pattern = sites.counts.pattern[order]
        depths = depth[pattern] if sites.info.is_reads else None
        return cls(position, terms[pattern], depths, not numbering.counts_down)


def positions_in_order(coordinates: Floats) -> tuple[Ints, Ints]:
    """Return the positions from 0 in ascending order, and their indexes. NaN has no position."""
    order = np.argsort(coordinates, kind="stable")[: np.count_nonzero(~np.isnan(coordinates))]
    return coordinates[order].astype(np.int64) - 1, order


def intervals_of(
    info: AlignmentInfo, columns: range, window: int | None, step: int | None
) -> Iterator[Intervals]:
    """Yield the windows in chunks, or else the genes, or else the chosen columns as a whole."""
    start, end = info.numbering.interval_of(columns)
    translated = info.numbering.gene
    if info.genes and info.alphabet != DNA:
        raise InputError("`genes` lie on nucleotides, but this reads as protein.")
    if window and step:
        if window > end - start:
            raise InputError(
                f"`window` is {window:,}, but there are only {end - start:,} positions."
            )
        for first in range(start, end - window + 1, _WINDOWS_AT_ONCE * step):
            starts = np.arange(first, min(first + _WINDOWS_AT_ONCE * step, end - window + 1), step)
            genes = _genes_at(starts + window // 2, info.genes) if info.genes else None
            genes = constant_column(translated, len(starts)) if translated else genes
            yield Intervals(starts, starts + window, genes)
    elif info.genes:
        yield _gene_intervals(info.genes, start, end)
    else:
        yield Intervals(
            np.array([start]), np.array([end]), text_array([translated]) if translated else None
        )


def totals_by_interval(
    chunks: Iterable[Intervals], blocks: Iterator[SiteValues]
) -> Iterator[tuple[Intervals, Floats, Ints]]:
    """Yield each chunk with its sums and greatest depths, holding only the blocks it shares."""
    held: deque[SiteValues] = deque()
    for intervals in chunks:
        last_start, end = intervals.start.max(), intervals.end.max()
        has_more = len(intervals) == _WINDOWS_AT_ONCE
        sums, depth = np.zeros(1), np.zeros(1, np.int64)
        earlier, held = held, deque()
        while (block := earlier.popleft() if earlier else next(blocks, None)) is not None:
            sums = sums + intervals.sums(block.position, block.terms)
            if block.depth is not None and len(block.depth):
                depth = np.maximum(depth, intervals.maxima(block.position, block.depth))
            reach = block.position.max(initial=-1)
            if has_more and (reach >= last_start or not block.ascending):
                held.append(block)
            if has_more and block.ascending and reach >= end:
                break
        held += earlier
        shape = (len(intervals), *sums.shape[1:]) if sums.ndim > 1 else (len(intervals), 1, 6)
        yield intervals, np.broadcast_to(sums, shape), np.broadcast_to(depth, shape[:2])


def _gene_intervals(genes: tuple[Gene, ...], start: int, end: int) -> Intervals:
    """Cut genes to a stretch. A base that a gene reads twice, at a frameshift, counts once."""
    names: list[tuple[str, int, int]] = []
    parts: list[tuple[int, int, int]] = []
    for gene in genes:
        cut = ((max(first - 1, start), min(last, end)) for first, last, _ in gene.parts)
        if own := merged_intervals((low, high) for low, high in cut if low < high):
            parts += [(len(names), low, high) for low, high in own]
            names.append((gene.name, own[0][0], own[-1][1]))
    if not names:
        raise InputError("no gene lies in the range.")
    name, starts, ends = zip(*names, strict=True)
    owner, part_starts, part_ends = np.array(parts).T
    return Intervals(
        np.array(starts), np.array(ends), text_array(name), (owner, part_starts, part_ends)
    )


def _genes_at(positions: Ints, genes: tuple[Gene, ...]) -> Texts:
    """Name the first gene that covers each of some ascending positions."""
    names = np.full(len(positions), None, object)
    for gene in reversed(genes):
        for first, last, _ in gene.parts:
            names[slice(*np.searchsorted(positions, [first - 1, last]))] = gene.name
    return names
