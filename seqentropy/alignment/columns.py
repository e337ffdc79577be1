"""The entropy and conservation of each column of an alignment."""

import dataclasses
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Unpack

import numpy as np

from seqentropy._support.arrays import Floats, constant_column, divide_or_nan, snap_to_zero
from seqentropy.alignment import scores
from seqentropy.alignment.alignment_options import GroupOptions, Selection
from seqentropy.alignment.counts import Counts
from seqentropy.alignment.jsd import MAX_SMOOTH, jsd_scores
from seqentropy.alignment.profile import Profile, with_same_columns
from seqentropy.alignment.sites import (
    CountSource,
    Sites,
    group_column,
    require_comparable_groups,
    sample_column,
)
from seqentropy.alignment.sources.each_alignment import AnyAlignment, measure_each, require_rows
from seqentropy.alignment.sources.kmer_counts import count_kmers
from seqentropy.alignment.sources.weights import check_weights, weighted
from seqentropy.alphabet import Alphabet
from seqentropy.errors import OptionError, require_choice, require_whole
from seqentropy.measures.estimators import ESTIMATORS
from seqentropy.measures.shannon import shannon
from seqentropy.measures.units import Base, nats_per_unit
from seqentropy.sequence.background import Background, BackgroundLike, as_background

MAX_SHOWN_ROWS = 500


class ColumnOptions(GroupOptions, total=False):
    """The keywords of `column_entropy`, which describes them."""

    weights: str
    identity: float
    gaps: str
    estimator: str
    background: "BackgroundLike | None"
    jsd: bool
    smooth: int
    k: int | None
    counts: bool
    variable: bool
    show_rows: int
    base: Base


def column_entropy(alignment: AnyAlignment, **options: Unpack[ColumnOptions]) -> Profile:
    """Return the entropy, information and conservation of every column, in bits by default.

    Only residues are counted, so gaps and N neither vary nor conserve. `conservation` is
    (1 - H / log A) × counted / (counted + gaps) for an alphabet of A. It is NaN where over half
    the rows are missing and under 20 have data.

    Parameters
    ----------
    alignment
        What `read_alignment` or `open_alignments` returns, one of Biopython's alignments, or
        sequences of one length. An iterator of them is streamed.
    **options
        Those of `AlignmentOptions` and `GroupOptions`, and the following.
    weights : str, default "none"
        "henikoff", or "identity": one over the number of rows more than `identity` alike.
    identity : float, default 0.8
        The share of equal columns above which two rows share an identity weight.
    gaps : str, default "ignore"
        "symbol" counts the gap as one more residue in `entropy` and `information`.
    estimator : str, default "plugin"
        A correction for small samples, as in `shannon`.
    background
        "uniform", "blosum62" or sequences, to add relative and cross entropy against them.
    jsd : bool
        Add Capra and Singh's score for proteins.
    smooth : int, default 3
        Average `jsd` over this many columns on each side.
    k : int
        Measure the words of `k` residues that start at each main column.
    counts : bool
        Add a column with the count of each residue.
    variable : bool
        Keep only the sites with two states or more.
    show_rows : int
        Keep this many of the first rows, which `plot.conservation` then draws.
    base : float or "e", default 2
        The base of the logarithm.

    Returns
    -------
    Profile
        A row for each column, or with groups for each column and group.

    Examples
    --------
    >>> column_entropy(["ACGT", "AC-A"]).conservation
    array([1. , 1. , 0.5, 0.5])
    """
    return Profile.joined(stream_column_entropy(alignment, **options))


def _profile(sites: Sites, settings: "_Settings", jsd: Floats | None) -> Profile:
    counts, info, base = sites.counts, sites.info, settings.base
    entropy, information = scores.entropy_and_information(counts, base, settings.estimator)
    conservation = scores.conservation_from(information, counts, info, base)
    if settings.gaps == "symbol":
        entropy, information = scores.entropy_and_information(
            counts, base, settings.estimator, gaps="symbol"
        )
    relative, cross = _against_background(counts, info.alphabet, settings)
    divergence = scores.divergence_among_groups(counts, base) if info.group_rows else None
    distinct, consensus_share = _kmer_summary(counts) if settings.k else (None, None)

    groups, shallow = counts.plain.shape[1], scores.is_shallow(counts, info)

    def scored(values: Floats) -> Floats:
        return counts.per_row(np.where(shallow, np.nan, values))

    return Profile(
        info,
        column=sites.index.repeat(groups) + 1,
        position=info.numbering.positions_of(sites.index).repeat(groups),
        residue=sites.reference_residues().repeat(groups),
        consensus=counts.per_row(np.where(shallow, np.array(None), counts.consensus())),
        counted=counts.per_row(counts.counted),
        gaps=counts.per_row(counts.gaps),
        missing=counts.per_row(counts.missing),
        entropy=scored(entropy),
        information=scored(information),
        conservation=scored(conservation),
        alignment=constant_column(info.name, len(sites) * groups),
        relative_entropy=None if relative is None else scored(relative),
        cross_entropy=None if cross is None else scored(cross),
        jsd=None if jsd is None else jsd[sites.index],
        group=group_column(info, len(sites)),
        divergence=None if divergence is None else scored(divergence),
        distinct=None if distinct is None else scored(distinct),
        consensus_share=None if consensus_share is None else scored(consensus_share),
        counts=counts.per_row(counts.plain[..., :-2]) if settings.counts else None,
        file=sample_column(info, len(sites) * groups),
        weighted=None if settings.k else counts.per_row(scores.effective_residues(counts, info)),
        base=base,
        k=settings.k or 1,
        variable_only=settings.variable,
    )


def profile_of(sites: Sites) -> Profile:
    """Return the profile of counted columns, with the default scores."""
    return _profile(sites, _Settings(), None)


def stream_column_entropy(
    alignment: AnyAlignment, *, scheduler: str | None = None, **options: Unpack[ColumnOptions]
) -> Iterator[Profile]:
    """Yield the rows of `column_entropy` in blocks, for one alignment after another.

    Parameters
    ----------
    alignment
        As for `column_entropy`. What `open_alignments` returns may hold any number.
    scheduler
        The address of a Dask scheduler, to spread the files of `open_alignments` over a cluster.
    **options
        Those of `column_entropy`.

    Returns
    -------
    Iterator[Profile]
        The blocks of one alignment share their `info`.

    Examples
    --------
    >>> import seqentropy as se
    >>> se.write(stream_column_entropy(se.open_alignments("data/globins.sto")), "columns.tsv")
    >>> se.read_table("columns.tsv").rows
    156
    """
    own, selection = Selection.split(options, _Settings)
    own.check(selection)
    if own.background is not None:
        background = as_background(own.background, 1, selection.alphabet)
        own = dataclasses.replace(own, background=background)
    return with_same_columns(measure_each(own.profiles, alignment, selection, scheduler))


@dataclass(frozen=True)
class _Settings:
    weights: str = "none"
    identity: float = 0.8
    gaps: str = "ignore"
    estimator: str = "plugin"
    background: Background | None = None
    jsd: bool = False
    smooth: int = 3
    k: int | None = None
    counts: bool = False
    variable: bool = False
    show_rows: int = 0
    base: Base = 2

    def profiles(self, source: CountSource) -> Iterator[Profile]:
        jsd = None
        if self.show_rows:
            source = dataclasses.replace(
                require_rows(source, "show_rows"), show_rows=self.show_rows
            )
        if self.jsd:
            source = require_rows(source, "jsd").replayable()
            jsd = jsd_scores(source, self.smooth)
        if self.weights != "none":
            source = weighted(require_rows(source, "weights"), self.weights, self.identity)
        k = int(self.k or 0)
        for sites in count_kmers(require_rows(source, "k"), k) if k else source.count_columns():
            require_comparable_groups(sites.info)
            if self.variable:
                sites = sites.take(sites.counts.varies(with_gaps=self.gaps == "symbol"))
            yield _profile(sites, self, jsd)

    def check(self, selection: Selection) -> None:
        check_weights(self.weights, self.identity)
        require_choice("gaps", self.gaps, scores.GAP_RULES)
        require_choice("estimator", self.estimator, ESTIMATORS)
        require_whole("smooth", self.smooth, 0, MAX_SMOOTH)
        require_whole("show_rows", self.show_rows, 0, MAX_SHOWN_ROWS)
        require_whole("k", 1 if self.k is None else self.k, 1, 31)
        nats_per_unit(self.base)
        if self.estimator != "plugin" and self.weights != "none":
            raise OptionError("An estimator needs whole counts: use `estimator` or `weights`.")
        if self.jsd:
            selection.refuse_groups("`jsd`")
        of_letters = {
            "`jsd`": self.jsd,
            "`counts`": self.counts,
            "`background`": self.background is not None,
            "`gaps='symbol'`": self.gaps == "symbol",
        }
        if self.k and (clash := next((name for name, x in of_letters.items() if x), None)):
            raise OptionError(f"{clash} is for single residues, and cannot go with `k`.")


def _against_background(
    counts: Counts, alphabet: Alphabet, settings: _Settings
) -> tuple[Floats, Floats] | tuple[None, None]:
    """Return the relative and the cross entropy, over the residues that a background can have."""
    if settings.background is None:
        return None, None
    residues = counts.residues[..., : alphabet.size]
    costs = settings.background.cost(np.arange(alphabet.size, dtype=np.uint64), alphabet)
    total = (residues * np.where(residues > 0, costs, 0)).sum(axis=2)
    cross = divide_or_nan(total, residues.sum(axis=2)) / nats_per_unit(settings.base)
    return snap_to_zero(cross - shannon(residues, axis=2, base=settings.base)), cross


def _kmer_summary(counts: Counts) -> tuple[Floats, Floats]:
    """Return the number of different words, and the share of the commonest."""
    distinct = np.where(
        counts.counted > 0, np.count_nonzero(counts.plain[..., :-2], axis=2), np.nan
    )
    return distinct, divide_or_nan(counts.residues.max(axis=2), counts.residues.sum(axis=2))
