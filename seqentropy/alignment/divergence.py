"""Jensen-Shannon divergence: of a column from the background, and among groups."""

import math

import numpy as np

from seqentropy._support.arrays import Floats, Ints, divide_or_nan, snap_to_zero
from seqentropy.alignment.counts import Counts
from seqentropy.measures.shannon import shannon
from seqentropy.measures.units import Base
from seqentropy.sequence.background import BLOSUM62

MAX_SMOOTH = 1_000
_MOST_GAPS = 0.3
_PSEUDOCOUNT = 1e-7


def capra_singh(counts: Counts, smooth: int) -> Floats:
    """Score protein columns as Capra and Singh (2007) do, from Henikoff-weighted counts."""
    plain, weighted = counts.plain[0], counts.weighted[0] / 2.0**61
    boosted = weighted[:, :20] + _PSEUDOCOUNT
    shares = boosted / boosted.sum(axis=1, keepdims=True)
    middle = (shares + BLOSUM62) / 2
    terms = shares * np.log2(shares / middle) + BLOSUM62 * np.log2(BLOSUM62 / middle)
    scores = (
        terms.sum(axis=1) / 2 * divide_or_nan(weighted[:, :20].sum(axis=1), weighted.sum(axis=1))
    )
    scores[plain[:, 20] / plain.sum(axis=1) > _MOST_GAPS] = math.nan
    return _smoothed(scores, smooth)


def _smoothed(scores: Floats, reach: int) -> Floats:
    """Average each score with the mean of its scored neighbours, except near the ends."""
    if not 0 < 2 * reach < len(scores):
        return scores
    neighbours = np.ones(2 * reach + 1)
    neighbours[reach] = 0
    sums = np.convolve(np.nan_to_num(scores), neighbours, "valid")
    scored = np.convolve(~np.isnan(scores), neighbours, "valid")
    inner = scores[reach:-reach]
    inner[:] = np.where(scored > 0, (inner + divide_or_nan(sums, scored)) / 2, inner)
    return scores


def among_groups(counts: Ints, base: Base) -> Floats:
    """Return each column's divergence among the groups that have a residue there.

    `counts` is by group, column and residue. Every group has an equal say, whatever its size.
    With fewer than two groups there is nothing to compare, and no value.
    """
    totals = counts.sum(axis=2, keepdims=True)
    shares = counts / np.maximum(totals, 1)
    present = np.count_nonzero(totals[..., 0], axis=0)
    within = divide_or_nan(np.nansum(shannon(shares, axis=2, base=base), axis=0), present)
    divergence = snap_to_zero(shannon(shares.sum(axis=0), axis=1, base=base) - within)
    return np.where(present > 1, divergence, np.nan)
