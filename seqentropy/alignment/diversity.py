"""Diversity of a whole alignment, of its genes or of windows along it: mean entropy and π."""

import dataclasses
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Unpack

import numpy as np

from seqentropy._support.arrays import Floats, Ints, Texts, c_log_c, constant_column, divide_or_nan
from seqentropy._support.threads import peek
from seqentropy.alignment import scores
from seqentropy.alignment.alignment_options import GroupOptions, Selection
from seqentropy.alignment.intervals import Intervals, SiteValues, intervals_of, totals_by_interval
from seqentropy.alignment.permutation_test import MAX_PERMUTATIONS, p_values
from seqentropy.alignment.profile import with_same_columns
from seqentropy.alignment.sites import (
    AlignmentInfo,
    AlignmentResult,
    CountSource,
    Sites,
    group_column,
    sample_column,
)
from seqentropy.alignment.sources.each_alignment import AnyAlignment, measure_each, require_rows
from seqentropy.errors import InputError, OptionError, require_choice, require_whole
from seqentropy.measures.units import Base, nats_per_unit, units_per_bit
from seqentropy.results import TABLE_FORMATS, Track

DIVERSITY_SCORES = ("entropy", "pi")


class DiversityOptions(GroupOptions, total=False):
    """The keywords of `diversity`, which describes them."""

    window: int | None
    step: int | None
    permutations: int
    score: str | None
    base: Base


def diversity(alignment: AnyAlignment, **options: Unpack[DiversityOptions]) -> "Diversity":
    """Return the mean entropy and the nucleotide diversity π of an alignment, its genes or windows.

    Both are taken over the sites that have two residues or more. Gaps and N bias neither.
    Entropy rises with the number of rows and π does not, so compare groups by π.

    Parameters
    ----------
    alignment
        As for `column_entropy`.
    **options
        Those of `AlignmentOptions` and `GroupOptions`, where `genes` gives a row for each gene,
        and the following.
    window : int
        Give a row for each whole window of this many positions.
    step : int
        The distance between windows: by default a tenth of one.
    permutations : int
        With two groups, shuffle the rows' groups this many times, with a fixed seed, for a
        two-sided `p_value` of their difference in entropy.
    score : str
        "entropy" or "pi": what a bedGraph, a bigWig or the figure shows.
    base : float or "e", default 2
        The base of the logarithm.

    Returns
    -------
    Diversity
        A row for each alignment, gene or window, and with groups for each group within those.

    Examples
    --------
    >>> found = diversity(["ACGT", "ACGA"])
    >>> found.entropy, found.pi
    (array([0.25]), array([0.25]))
    """
    return Diversity.joined(stream_diversity(alignment, **options))


def _site_values(sites: Sites, base: Base) -> SiteValues:
    """Return the terms that each site adds to its interval's sums."""
    counts, info = sites.counts, sites.info
    n = counts.counted.astype(np.float64)
    is_site = (n >= 2) & ~scores.is_shallow(counts, info)
    residues = counts.residues.astype(np.float64)
    n_entropy = (c_log_c(n) - c_log_c(residues).sum(axis=2)) * units_per_bit(base)
    pairs, unequal = n * (n - 1), n**2 - np.square(residues).sum(axis=2)
    if info.is_reads:  # depth says nothing about a site, so all weigh the same
        n_entropy, unequal = n_entropy / np.maximum(n, 1), unequal / np.maximum(pairs, 1)
        n = pairs = np.ones_like(n)
    terms = np.stack([is_site, unequal > 0, n_entropy, n, unequal, pairs], axis=2)
    terms *= is_site[..., None]
    return SiteValues.of(sites, terms, counts.plain.sum(axis=2))


def _diversity(
    intervals: Intervals,
    sums: Floats,
    depth: Ints,
    p_value: Floats | None,
    info: AlignmentInfo,
    settings: "_Settings",
) -> "Diversity":
    sites, variable, n_entropy, n, unequal, pairs = sums.reshape(-1, 6).T
    groups = sums.shape[1]
    rows = np.tile(list(info.group_rows.values()) or [info.rows], len(intervals))
    return Diversity(
        info,
        alignment=constant_column(info.name, len(sites)),
        start=intervals.start.repeat(groups),
        end=intervals.end.repeat(groups),
        rows=depth.ravel() if info.is_reads else rows,
        sites=np.rint(sites).astype(np.int64),
        variable=np.rint(variable).astype(np.int64),
        entropy=divide_or_nan(n_entropy, n),
        pi=divide_or_nan(unequal, pairs),
        gene=None if intervals.gene is None else intervals.gene.repeat(groups),
        group=group_column(info, len(intervals)),
        p_value=None if p_value is None else p_value.repeat(groups),
        file=sample_column(info, len(sites)),
        base=settings.base,
        window=settings.window,
        step=settings.window_step,
        by=settings.by,
        score=settings.score,
        opens_track=True,
    )


def stream_diversity(
    alignment: AnyAlignment, *, scheduler: str | None = None, **options: Unpack[DiversityOptions]
) -> Iterator["Diversity"]:
    """Yield the rows of `diversity` in blocks, for one alignment after another.

    Parameters
    ----------
    alignment
        As for `diversity`. What `open_alignments` returns may hold any number.
    scheduler
        The address of a Dask scheduler, to spread the files of `open_alignments` over a cluster.
    **options
        Those of `diversity`.

    Returns
    -------
    Iterator[Diversity]

    Examples
    --------
    >>> [block.variable for block in stream_diversity(["ACGT", "ACGA"], window=2, step=2)]
    [array([0, 1])]
    """
    own, selection = Selection.split(options, _Settings)
    own.check(selection)
    blocks = measure_each(own.tables, alignment, selection, scheduler, by_gene=True)
    return _opening_each_track_once(with_same_columns(blocks))


def _opening_each_track_once(blocks: Iterable["Diversity"]) -> Iterator["Diversity"]:
    """The regions of one sequence of aligned reads are measured apart, but share a track."""
    last = None
    for block in blocks:
        yield dataclasses.replace(block, opens_track=block.numbering is not last)
        last = block.numbering


@dataclass(frozen=True, eq=False, repr=False)
class Diversity(AlignmentResult):
    """A row for each alignment, gene or window, and with groups for each group within those.

    Its columns are those of the `diversity` command. `start` and `end` are as in BED.
    """

    columns = (
        *("alignment", "start", "end", "rows", "sites", "variable", "entropy", "pi"),
        *("gene", "group", "p_value", "file"),
    )
    formats = (*TABLE_FORMATS, "bedgraph", "bigwig")

    alignment: Texts
    start: Ints
    end: Ints
    rows: Ints
    sites: Ints
    """Those with two residues or more."""
    variable: Ints
    """Those with two different residues or more."""
    entropy: Floats
    pi: Floats
    gene: Texts | None
    group: Texts | None
    p_value: Floats | None
    file: Texts | None

    base: Base
    window: int | None
    step: int | None
    by: str | None
    score: str | None
    opens_track: bool
    """Whether these are the first windows of their alignment."""

    @property
    def reference(self) -> str | None:
        return self.numbering.reference

    def track(self) -> Track:
        """Return the windows as a track, where each value covers the step at its middle.

        Returns
        -------
        Track
            What `write` saves as bedGraph or bigWig.

        Examples
        --------
        >>> import seqentropy as se
        >>> se.diversity(["ACGT", "ACGA"], window=2, step=2).track().value
        array([0. , 0.5])
        """
        if self.window is None or self.step is None or self.group is not None:
            raise OptionError("A track holds one value a place: it needs `window`, and no groups.")
        if self.numbering.gene is not None:
            raise OptionError("A track is in the genome's positions, and cannot hold codons.")
        width = min(self.step, self.window)
        start = self.start + (self.window - width) // 2
        name = self.info.sequence_name
        names = constant_column(name, len(self))
        lengths = {name: max(self.numbering.ends)} if self.opens_track else {}
        return Track(names, start, start + width, getattr(self, self.score or "entropy"), lengths)


@dataclass(frozen=True)
class _Settings:
    window: int | None = None
    step: int | None = None
    permutations: int = 0
    score: str | None = None
    base: Base = 2
    by: str | None = None

    @property
    def window_step(self) -> int | None:
        return self.step or (self.window and max(self.window // 10, 1))

    def tables(self, source: CountSource) -> Iterable[Diversity]:
        rows = require_rows(source, "permutations").replayable() if self.permutations else None
        first, blocks = peek((rows or source).count_columns())
        info = first.info
        if rows and len(info.group_rows) != 2:
            found = len(info.group_rows)
            raise InputError(f"`permutations` compares two groups, but {found:,} have rows.")
        chunks = intervals_of(info, source.columns, self.window, self.window_step)
        values = (_site_values(sites, self.base) for sites in blocks)
        for intervals, sums, depth in totals_by_interval(chunks, values):
            p_value = p_values(rows, intervals, self.permutations) if rows else None
            yield _diversity(intervals, sums, depth, p_value, info, self)

    def check(self, selection: Selection) -> None:
        require_whole("window", 1 if self.window is None else self.window, 1, 10**10)
        require_whole("step", 1 if self.step is None else self.step, 1, 10**10)
        require_whole("permutations", self.permutations, 0, MAX_PERMUTATIONS)
        require_choice("score", self.score or "entropy", DIVERSITY_SCORES)
        nats_per_unit(self.base)
        if self.step is not None and self.window is None:
            raise OptionError("`step` is the distance between windows, and needs `window`.")
        if self.permutations and not selection.has_groups:
            raise OptionError("`permutations` compares two groups: give `groups` or `name_field`.")
