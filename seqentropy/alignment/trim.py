"""Trimming an alignment's gappy or noisy columns, as before building a tree."""

import contextlib
import dataclasses
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Unpack

import numpy as np

from seqentropy._support.arrays import Bools, Ints
from seqentropy.alignment import scores
from seqentropy.alignment.alignment_options import AlignmentOptions, Selection
from seqentropy.alignment.columns import profile_of
from seqentropy.alignment.profile import Profile
from seqentropy.alignment.rows import Alignment
from seqentropy.alignment.sites import AlignmentInfo, Sites
from seqentropy.alignment.sources.each_alignment import AnyAlignment, pieces_of, rows_of
from seqentropy.alignment.sources.passes import Replay
from seqentropy.alphabet import DNA
from seqentropy.errors import InputError, require_between, warn

_MARGIN = 1e-9


class TrimOptions(AlignmentOptions, total=False):
    """The keywords of `trim`, which describes them."""

    max_gaps: float
    max_entropy: float | None
    ends: bool
    codons: bool


def trim(alignment: AnyAlignment, **options: Unpack[TrimOptions]) -> "TrimmedAlignment":
    """Return an alignment without the columns that are mostly gaps, or too varied.

    Every row stays, with its name and letters as they were, even one that is not counted.

    Parameters
    ----------
    alignment
        As for `column_entropy`.
    **options
        Those of `AlignmentOptions`, where `range` also cuts the alignment, and the following.
    max_gaps : float, default 0.9
        Remove a column in which a greater share of rows is a gap or a missing letter.
    max_entropy : float
        Also remove a column whose entropy is over this many bits.
    ends : bool
        Trim only from the ends, up to the first column that passes.
    codons : bool
        Remove a whole triplet if any of its columns would go, which keeps the reading frame.

    Returns
    -------
    TrimmedAlignment
        An `Alignment` that also has the old numbers of its columns, as `kept`.

    Examples
    --------
    >>> trimmed = trim(["A-GT", "A-G-", "ACG-"], max_gaps=0.5)
    >>> trimmed.kept, trimmed.width
    (array([1, 3]), 2)
    """
    first, *others = stream_trim(alignment, **options)
    return _trimmed(Alignment.joined([first, *others]), first.trimming)


def _passes(sites: Sites, settings: "_Settings") -> Bools:
    counts = sites.counts
    gap_share = (counts.gaps + counts.missing)[:, 0] / sites.info.rows
    fails = gap_share > settings.max_gaps + _MARGIN
    if settings.max_entropy is not None:
        fails |= scores.entropy_and_information(counts, 2)[0][:, 0] > settings.max_entropy + _MARGIN
    passes: Bools = ~fails[counts.pattern]
    if settings.codons:
        _require_codons(sites)
        passes = passes.reshape(-1, 3).all(axis=1).repeat(3)
    if settings.ends:
        passes = np.logical_or.accumulate(passes) & np.logical_or.accumulate(passes[::-1])[::-1]
    return passes


def stream_trim(
    alignment: AnyAlignment, **options: Unpack[TrimOptions]
) -> Iterator["TrimmedAlignment"]:
    """Yield the rows of `trim` in pieces, so that an alignment of any length can be written.

    Parameters
    ----------
    alignment, **options
        As for `trim`. The rows wait in a temporary file while their columns are counted.

    Returns
    -------
    Iterator[TrimmedAlignment]

    Examples
    --------
    >>> import seqentropy as se
    >>> se.write(stream_trim(se.open_alignments("data/globins.sto")), "trimmed.fasta")
    >>> len(se.read_alignment("trimmed.fasta"))
    46
    """
    settings, selection = Selection.split(options, _Settings)
    selection.refuse_groups("trim")
    require_between("max_gaps", settings.max_gaps, 0, 1)
    require_between("max_entropy", settings.max_entropy or 0, 0, 100)
    with contextlib.ExitStack() as cleanup:
        pieces = Replay(pieces_of(alignment, selection.alphabet), cleanup)
        with rows_of(iter(pieces), selection) as rows:
            sites = rows.all_columns()
            kept = sites.index[_passes(sites, settings)]
            if not len(kept):
                raise InputError("no column would be left. Raise `max_gaps` or `max_entropy`.")
        if sites.info.first_row_as_written is not None:
            warn("A2M's insertions are no columns, and are left out too.", file=sites.info.file)
        trimming = Trimming(sites, kept + 1, settings.max_gaps, settings.max_entropy)
        for piece in pieces:
            piece = sites.info.translation.apply(piece) if sites.info.translation else piece
            yield _trimmed(_columns_of(piece, kept), trimming)


@dataclass(frozen=True, eq=False)
class Trimming:
    """Which columns were kept, and why. As text, it is their old numbers, one a line."""

    formats = ("text",)

    sites: Sites
    kept: Ints
    max_gaps: float
    max_entropy: float | None

    @property
    def info(self) -> AlignmentInfo:
        return self.sites.info

    def __str__(self) -> str:
        return "\n".join(map(str, self.kept.tolist()))


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class TrimmedAlignment(Alignment):
    """An alignment, or a piece of one, that remembers how it was trimmed."""

    trimming: Trimming

    @property
    def kept(self) -> Ints:
        """The numbers, from 1, that the columns had before."""
        return self.trimming.kept

    @property
    def max_gaps(self) -> float:
        return self.trimming.max_gaps

    @property
    def max_entropy(self) -> float | None:
        return self.trimming.max_entropy

    @property
    def profile(self) -> Profile:
        """All columns, as they were before."""
        return profile_of(self.trimming.sites)


@dataclass(frozen=True)
class _Settings:
    max_gaps: float = 0.9
    max_entropy: float | None = None
    ends: bool = False
    codons: bool = False


def _require_codons(sites: Sites) -> None:
    if sites.info.alphabet != DNA:
        raise InputError("`codons` needs nucleotides, but this reads as protein.")
    if len(sites) % 3:
        raise InputError(f"`codons` needs whole triplets, but there are {len(sites):,} columns.")


def _columns_of(piece: Alignment, kept: Ints) -> Alignment:
    is_stretch = kept[-1] - kept[0] + 1 == len(kept)
    letters = (
        piece.letters[:, kept[0] : kept[-1] + 1] if is_stretch else piece.letters.take(kept, axis=1)
    )
    structure = piece.secondary_structure and "".join(piece.secondary_structure[x] for x in kept)
    letters = np.ascontiguousarray(letters)
    return dataclasses.replace(
        piece, letters=letters, unaligned=None, secondary_structure=structure
    )


def _trimmed(rows: Alignment, trimming: Trimming) -> TrimmedAlignment:
    fields = {field.name: getattr(rows, field.name) for field in dataclasses.fields(Alignment)}
    return TrimmedAlignment(**fields, trimming=trimming)
