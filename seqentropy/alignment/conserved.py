"""An alignment's most conserved windows: sites for primers, probes and peptides, and motifs."""

from dataclasses import dataclass
from typing import Unpack

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from seqentropy._support.arrays import (
    Bools,
    Floats,
    Ints,
    Texts,
    constant_column,
    divide_or_nan,
    offsets_of,
    text_array,
)
from seqentropy.alignment.alignment_options import AlignmentOptions, Selection
from seqentropy.alignment.columns import profile_of
from seqentropy.alignment.profile import Profile
from seqentropy.alignment.sites import AlignmentResult
from seqentropy.alignment.sources.each_alignment import AnyAlignment, rows_of
from seqentropy.alignment.sources.row_source import Rows, is_main_column
from seqentropy.alignment.sources.weights import check_weights, weighted
from seqentropy.alignment.states import States
from seqentropy.alphabet import DNA
from seqentropy.errors import InputError, require_between, require_whole, warn
from seqentropy.results import TABLE_FORMATS, Columns
from seqentropy.sequence.batch import Batch

MAX_TOP = 10_000
_IUPAC = "-ACMGRSVTWYHKDBN"
"""By the set of bases, with a bit each for A, C, G and T."""
_MOST_LISTED = 3
_TIE = 1e-9


def conserved_regions(
    alignment: AnyAlignment,
    *,
    window: int | None = None,
    top: int = 10,
    cover: float | None = None,
    weights: str = "none",
    identity: float = 0.8,
    **options: Unpack[AlignmentOptions],
) -> "ConservedRegions":
    """Return the windows of highest mean conservation that do not overlap, the best first.

    Windows lie on the main columns: the reference's, or else those with more residues than
    inner gaps. One with an unscored site is never taken.

    Parameters
    ----------
    alignment
        As for `column_entropy`.
    window
        The number of main columns: by default 20 for DNA and 9 for protein.
    top
        How many windows to return at most.
    cover
        The consensus spells each site with the fewest residues that cover this share of it:
        by default 0.95 for DNA and 0.8 for protein.
    weights, identity
        As for `column_entropy`. They bear on the conservation and the consensus.
    **options
        Those of `AlignmentOptions`.

    Returns
    -------
    ConservedRegions
        A row for each window, with its degenerate consensus and the share of rows that match it.

    Examples
    --------
    >>> best = conserved_regions(["TACGT", "GACGT", "CATGT"], window=4, top=1)
    >>> best.start, best.consensus
    (array([1]), array(['AYGT'], dtype=object))
    """
    selection = Selection(**options)
    selection.refuse_groups("conserved_regions")
    check_weights(weights, identity)
    require_whole("top", top, 1, MAX_TOP)
    require_whole("window", 1 if window is None else window, 1, 100_000)
    require_between("cover", 1 if cover is None else cover, 0.01, 1)
    with rows_of(alignment, selection) as rows:
        rows = weighted(rows.replayable(), weights, identity)
        is_dna = rows.info.alphabet == DNA
        window = int(window or (20 if is_dna else 9))
        cover = cover or (0.95 if is_dna else 0.8)
        sites = rows.all_columns()
        profile = profile_of(sites)
        has_reference = profile.numbering.reference is not None
        main = np.flatnonzero(
            ~np.isnan(profile.position) if has_reference else is_main_column(sites.counts)
        )
        if window > len(main):
            raise InputError(
                f"`window` is {window:,}, but there are only {len(main):,} main columns."
            )
        firsts, means = _best_windows(
            profile.conservation[main], profile.counted[main], window, top
        )
        if not len(firsts):
            warn("every window holds a site with too little data to score.", file=rows.info.file)
        chosen = main[firsts[:, None] + np.arange(window)]
        allowed = _covering_residues(
            sites.counts.residues[sites.counts.pattern[chosen], 0], rows.states, cover
        )
        complete, matching = _count_matches(rows, sites.index[chosen], allowed)
    ends = profile.numbering.coordinates_of(sites.index[chosen[:, [0, -1]]]).astype(np.int64)
    return ConservedRegions(
        sites.info,
        start=ends.min(axis=1) - 1,
        end=ends.max(axis=1),
        conservation=means,
        rows=complete,
        matching=divide_or_nan(matching, complete),
        consensus=text_array(_spelled(own, rows.states) for own in allowed),
        alignment=constant_column(sites.info.name, len(firsts)),
        profile=profile,
    )


def _best_windows(
    conservation: Floats, counted: Ints, window: int, top: int
) -> tuple[Ints, Floats]:
    """Take the best window, strike out those that overlap it, and repeat.

    Of equal windows, the one with more residues counted wins, and then the earlier.
    """
    means = sliding_window_view(conservation, window).mean(axis=1)
    running = offsets_of(counted)
    residues = running[window:] - running[:-window]
    free, firsts = np.nan_to_num(means, nan=-1.0), list[int]()
    while len(firsts) < top and (best := free.max()) >= 0:
        tied = np.flatnonzero(free >= best - _TIE)
        firsts.append(first := int(tied[residues[tied].argmax()]))
        free[max(first - window + 1, 0) : first + window] = -1
    return np.array(firsts, np.int64), means[firsts]


def _covering_residues(counts: Ints, states: States, cover: float) -> Bools:
    """Allow each site its residues from the commonest down, until they hold `cover` of it."""
    alphabetical = np.array(states.in_alphabetical_order)
    order = alphabetical[np.argsort(-counts[..., alphabetical], axis=-1, kind="stable")]
    shares = np.take_along_axis(counts / counts.sum(axis=-1, keepdims=True), order, axis=-1)
    allowed = np.zeros(counts.shape, bool)
    is_needed = (shares.cumsum(axis=-1) - shares < cover - _TIE) & (shares > 0)
    np.put_along_axis(allowed, order, is_needed, axis=-1)
    if states.possible != DNA.size:
        allowed |= allowed.sum(axis=-1, keepdims=True) > _MOST_LISTED  # spelled x: any residue
    return allowed


def _spelled(allowed: Bools, states: States) -> str:
    if states.possible == DNA.size:
        return "".join(_IUPAC[x] for x in allowed @ [1, 2, 4, 8]).replace("T", states.symbols[3])
    sets = ["".join(sorted(states.symbols[x] for x in np.flatnonzero(site))) for site in allowed]
    return "".join(x if len(x) == 1 else f"[{x}]" if len(x) <= _MOST_LISTED else "x" for x in sets)


def _count_matches(rows: Rows, columns: Ints, allowed: Bools) -> tuple[Ints, Ints]:
    """Count the rows with no missing letter in each window, and those of them that fit it."""
    states = rows.states
    complete, matching = np.zeros((2, len(columns)), np.int64)
    fits = np.pad(allowed, [(0, 0), (0, 0), (0, 2)])
    for block in rows:
        for index, own in enumerate(columns):
            stretch = states.codes[block.piece.letters[:, own[0] : own[-1] + 1]]
            codes = stretch[:, own - own[0]]
            has_insertion = np.count_nonzero(stretch != states.gap, axis=1) > len(own)
            complete[index] += np.count_nonzero(codes.max(axis=1) < states.missing)
            is_match = fits[index, np.arange(len(own)), codes].all(axis=1) & ~has_insertion
            matching[index] += np.count_nonzero(is_match)
    return complete, matching


@dataclass(frozen=True, eq=False, repr=False)
class ConservedRegions(AlignmentResult):
    """A row for each window, the best first. `start` and `end` are as in BED."""

    columns = ("start", "end", "conservation", "rows", "matching", "consensus", "alignment")
    formats = (*TABLE_FORMATS, "bed", "fasta")

    start: Ints
    end: Ints
    conservation: Floats
    rows: Ints
    matching: Floats
    """Of the rows with no missing letter in the window, the share that fit the consensus."""
    consensus: Texts
    alignment: Texts

    profile: Profile
    """The columns that were searched."""

    def intervals(self) -> Columns:
        """Return the windows for BED, each named by its consensus.

        Returns
        -------
        dict
            The columns id, start, end and name.

        Examples
        --------
        >>> import seqentropy as se
        >>> se.conserved_regions(["ACGT", "TCGT"], window=3).intervals()["start"]
        array([1])
        """
        names = constant_column(self.info.sequence_name, len(self))
        columns: Columns = {
            "id": names,
            "start": self.start,
            "end": self.end,
            "name": self.consensus,
        }
        if self.numbering.counts_down:  # the consensus is then that of the minus strand
            columns |= {
                "score": np.zeros(len(self), np.int64),
                "strand": constant_column("-", len(self)),
            }
        return columns

    def to_batch(self) -> Batch:
        """Return each consensus as a record, named by its place.

        Returns
        -------
        Batch
            The records, as `write` takes them for FASTA.

        Examples
        --------
        >>> import seqentropy as se
        >>> list(se.conserved_regions(["ACGT", "TCGT"], window=3).to_batch().titles)
        ['alignment:2-4']
        """
        ends = (
            (self.end, self.start + 1) if self.numbering.counts_down else (self.start + 1, self.end)
        )
        titles = [f"{self.info.sequence_name}:{a}-{b}" for a, b in zip(*ends, strict=True)]
        text = "".join(self.consensus)
        offsets = offsets_of(np.array([len(x) for x in self.consensus], np.int64))
        letters = np.frombuffer(text.encode(), np.uint8)
        return Batch(self.info.file, self.alphabet, titles, letters, offsets, frozenset(text))
