"""Covariation: the mutual information of pairs of columns."""

import functools
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from seqentropy._support import progress
from seqentropy._support.arrays import Bytes, Floats, Ints, divide_or_nan, snap_to_zero
from seqentropy._support.threads import thread_map
from seqentropy.alignment._covariation import information_with_later
from seqentropy.alignment.counts import Coding
from seqentropy.alignment.reference import Numbering, Range
from seqentropy.alignment.rows import AlignmentLike
from seqentropy.alignment.scan import Reading, scanning
from seqentropy.errors import InputError, require_between, require_whole
from seqentropy.measures.units import Base, nats_per_unit
from seqentropy.results import Result

MAX_COLUMNS = 5_000


class Grid(NamedTuple):
    """The corrected information of all pairs, whichever rows the table keeps."""

    column: Ints
    mi_apc: Floats


@dataclass(frozen=True, eq=False, repr=False)
class Covariation(Result):
    """A row for each pair of columns i < j, the highest `mi_apc` first."""

    columns = ("column_i", "column_j", "position_i", "position_j", "mi", "mi_apc")

    column_i: Ints
    column_j: Ints
    position_i: Floats
    position_j: Floats
    mi: Floats
    mi_apc: Floats
    """The mutual information less the average product, which each column shares with all."""

    grid: Grid
    name: str
    molecule: str
    base: Base
    numbering: Numbering
    rows: int
    effective_rows: float | None


def covariation(
    alignment: AlignmentLike,
    *,
    max_gaps: float = 0.5,
    top: int | None = None,
    reference: str | None = None,
    range: Range | None = None,
    weights: str = "none",
    identity: float = 0.8,
    keep_end_gaps: bool = False,
    base: Base = 2,
    alphabet: str = "auto",
    threads: int | None = None,
) -> Covariation:
    """Return the mutual information of each pair of columns, in bits by default.

    The gap is a symbol, and a row that is missing either letter is left out of that pair.
    `mi_apc` has the average product correction of Dunn, Wahl and Gloor (2008). The options
    shared with `column_entropy` mean the same here.

    Parameters
    ----------
    max_gaps
        Leave out first the columns where a greater share of rows is a gap or missing.
    top
        Keep only so many pairs.

    Examples
    --------
    >>> pairs = covariation(["AGA", "AGC", "CTA", "CTC"], top=1)
    >>> pairs.column_i, pairs.column_j, pairs.mi
    (array([1]), array([2]), array([1.]))
    """
    require_between("max_gaps", max_gaps, 0, 1)
    require_whole("top", 1 if top is None else top, 1, MAX_COLUMNS**2)
    unit = nats_per_unit(base)
    reading = Reading(reference, weights, identity, range, keep_end_gaps, alphabet, threads)
    with scanning(alignment, reading) as scan:
        first, coding = scan.first, Coding.of(scan.first.alphabet, keep_end_gaps)
        counts = scan.count(coding, weights="none", again=True)
        plain = counts.plain[0]
        numbering, rows = scan.numbering(), int(plain[0].sum())
        kept = numbering.columns_in(range)
        kept = kept[plain[kept, coding.size :].sum(axis=1) / rows <= max_gaps]
        _require_few(len(kept))
        if weights != "none":  # only now, so that too many columns are refused at once
            counts = scan.count(coding, again=True)
        weigh = scan.weigher(weights)
        pieces = [
            (own.piece.codes(keep_end_gaps).take(kept, axis=1), weigh(own))
            for own in scan.rows(again=False)
        ]
    codes, whole_weights = map(np.concatenate, zip(*pieces, strict=True))
    mi = _mutual_information(codes, whole_weights, counts.weighted[0, kept], threads) / unit
    corrected = _less_average_product(mi)
    i, j = np.triu_indices(len(kept), 1)
    # Rounding keeps pairs that differ only by the order of a sum in the order of their columns.
    best = np.argsort(-corrected[i, j].round(11), kind="stable")[:top]
    i, j = i[best], j[best]
    return Covariation(
        column_i=kept[i] + 1,
        column_j=kept[j] + 1,
        position_i=numbering.positions[kept[i]],
        position_j=numbering.positions[kept[j]],
        mi=mi[i, j],
        mi_apc=corrected[i, j],
        grid=Grid(kept + 1, corrected),
        name=first.name,
        molecule=first.alphabet.molecule,
        base=base,
        numbering=numbering,
        rows=rows,
        effective_rows=counts.effective,
    )


def _require_few(columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise InputError(
            f"{columns:,} columns are too many: covariation is limited to {MAX_COLUMNS:,}. "
            "Choose a gene or a domain with `range`."
        )
    if columns < 2:
        raise InputError("fewer than two columns are left to pair. Try a higher `max_gaps`.")


def _mutual_information(codes: Bytes, weights: Ints, totals: Ints, threads: int | None) -> Floats:
    """Return the symmetric matrix, in nats, with NaN on its diagonal."""
    width, counts = len(totals), np.arange(min(len(codes), 1 << 16) + 1, dtype=np.float64)
    c_log_c = counts * np.log(np.maximum(counts, 1))
    measure = functools.partial(information_with_later, codes, weights, totals, c_log_c)
    matrix = np.full((width, width), np.nan)
    found = thread_map(measure, range(width - 1), threads)
    for i, later in enumerate(progress.tracked(found, "pairs", width - 1, "column")):
        matrix[i, i + 1 :] = matrix[i + 1 :, i] = snap_to_zero(later)
    return matrix


def _less_average_product(mi: Floats) -> Floats:
    sums, known = np.nansum(mi, axis=1), np.count_nonzero(~np.isnan(mi), axis=1)
    if not sums.any():
        return mi
    means = divide_or_nan(sums, known)
    return snap_to_zero(mi - np.outer(means, means / np.nanmean(means)))
