"""Covariation: the mutual information of pairs of columns."""

from collections import deque
from dataclasses import dataclass
from typing import NamedTuple, Unpack

import numpy as np

from seqentropy._support import progress
from seqentropy._support.arrays import Floats, Ints, divide_or_nan, snap_to_zero
from seqentropy._support.threads import thread_map
from seqentropy.alignment._counts import states_at
from seqentropy.alignment._covariation import information_with_later
from seqentropy.alignment.alignment_options import AlignmentOptions, Selection
from seqentropy.alignment.sites import AlignmentResult
from seqentropy.alignment.sources.each_alignment import AnyAlignment, rows_of
from seqentropy.alignment.sources.row_source import Rows
from seqentropy.alignment.sources.weights import check_weights, weighted
from seqentropy.errors import InputError, require_between, require_whole
from seqentropy.measures.units import Base, nats_per_unit

MAX_COLUMNS = 5_000
_COLUMNS_PER_TASK = 8


def covariation(
    alignment: AnyAlignment,
    *,
    max_gaps: float = 0.5,
    top: int | None = None,
    weights: str = "none",
    identity: float = 0.8,
    base: Base = 2,
    **options: Unpack[AlignmentOptions],
) -> "Covariation":
    """Return the mutual information of each pair of columns, in bits by default.

    The gap is a symbol, and a row that is missing either letter is left out of that pair.
    `mi_apc` has the average product correction of Dunn, Wahl and Gloor (2008).

    Parameters
    ----------
    alignment
        As for `column_entropy`.
    max_gaps
        Leave out first the columns where a greater share of rows is a gap or missing.
    top
        Keep only this many pairs.
    weights, identity, base
        As for `column_entropy`.
    **options
        Those of `AlignmentOptions`.

    Returns
    -------
    Covariation
        A row for each pair of columns, the highest `mi_apc` first.

    Examples
    --------
    >>> pairs = covariation(["AGA", "AGC", "CTA", "CTC"], top=1)
    >>> pairs.column_i, pairs.column_j, pairs.mi
    (array([1]), array([2]), array([1.]))
    """
    selection, unit = Selection(**options), nats_per_unit(base)
    selection.refuse_groups("covariation")
    check_weights(weights, identity)
    require_between("max_gaps", max_gaps, 0, 1)
    require_whole("top", 1 if top is None else top, 1, MAX_COLUMNS**2)
    with rows_of(alignment, selection) as rows:
        rows = rows.replayable()
        sites = rows.all_columns()
        counts = sites.counts
        is_kept = counts.per_row(counts.gaps + counts.missing) / sites.info.rows <= max_gaps
        _require_few(int(is_kept.sum()))
        if weights != "none":  # only now, so that too many columns are refused at once
            rows = weighted(rows, weights, identity)
            sites = rows.all_columns()
        sites = sites.take(is_kept)
        mi = (
            _mutual_information(rows, sites.index, sites.counts.per_row(sites.counts.weighted))
            / unit
        )
    corrected = _less_average_product(mi)
    i, j = np.triu_indices(len(sites), 1)
    # Rounding keeps pairs that differ only by the order of a sum in the order of their columns.
    best = np.argsort(-corrected[i, j].round(11), kind="stable")[:top]
    i, j, positions = i[best], j[best], sites.info.numbering.positions_of(sites.index)
    return Covariation(
        sites.info,
        column_i=sites.index[i] + 1,
        column_j=sites.index[j] + 1,
        position_i=positions[i],
        position_j=positions[j],
        mi=mi[i, j],
        mi_apc=corrected[i, j],
        grid=Grid(sites.index + 1, corrected),
        base=base,
    )


def _mutual_information(rows: Rows, columns: Ints, totals: Ints) -> Floats:
    """Return H(i) + H(j) - H(i, j) as a symmetric matrix, in nats, with NaN on its diagonal."""
    # The kernel skips the rows that have a column's commonest state, so in each pair the more
    # conserved column should lead.
    order = np.argsort(-totals[:, :-1].max(axis=1), kind="stable")
    columns, totals = columns[order], totals[order]
    # Leaving out the residues that never occur keeps the joint counts small.
    occurs = totals.max(axis=0) > 0
    occurs[-2:] = True
    table = (np.cumsum(occurs) - 1).astype(np.uint8)[rows.states.codes]
    codes = np.concatenate([states_at(block.piece.letters, columns, table) for block in rows])
    weights = np.ones(len(codes), np.int64) if rows.weights is None else rows.weights
    width, counts = len(columns), np.arange(min(len(codes), 1 << 16) + 1, dtype=np.float64)
    c_log_c = counts * np.log(np.maximum(counts, 1))
    totals = np.ascontiguousarray(totals[:, occurs])
    matrix = np.full((width, width), np.nan)

    def fill_from(first: int) -> None:
        leading = codes[:, first : min(first + _COLUMNS_PER_TASK, width - 1)].T.copy()
        for i, rows_by_state in enumerate(leading.argsort(axis=1, kind="stable"), first):
            mi = information_with_later(codes, weights, totals, c_log_c, i, rows_by_state)
            matrix[order[i], order[i + 1 :]] = matrix[order[i + 1 :], order[i]] = snap_to_zero(mi)

    firsts = range(0, width - 1, _COLUMNS_PER_TASK)
    done = thread_map(fill_from, firsts, rows.selection.threads)
    deque(progress.tracked(done, "pairs", len(firsts), "block"), maxlen=0)
    return matrix


def _less_average_product(mi: Floats) -> Floats:
    sums, known = np.nansum(mi, axis=1), np.count_nonzero(~np.isnan(mi), axis=1)
    if not sums.any():
        return mi
    means = divide_or_nan(sums, known)
    return snap_to_zero(mi - np.outer(means, means / np.nanmean(means)))


def _require_few(columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise InputError(
            f"{columns:,} columns are too many: covariation is limited to {MAX_COLUMNS:,}. "
            "Choose a gene or a domain with `range`."
        )
    if columns < 2:
        raise InputError("fewer than two columns are left to pair. Try a higher `max_gaps`.")


class Grid(NamedTuple):
    """The corrected information of all pairs, whichever rows the table keeps."""

    column: Ints
    mi_apc: Floats


@dataclass(frozen=True, eq=False, repr=False)
class Covariation(AlignmentResult):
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
    base: Base

    @property
    def rows(self) -> int:
        return self.info.rows
