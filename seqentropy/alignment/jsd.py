"""Capra and Singh's (2007) score: a protein column's divergence from the BLOSUM62 background."""

import numpy as np

from seqentropy._support.arrays import Floats, divide_or_nan
from seqentropy.alignment.sources.row_source import Rows
from seqentropy.alignment.sources.weights import TOTAL_WEIGHT, capra_singh_states, weighted
from seqentropy.alphabet import PROTEIN
from seqentropy.errors import InputError, warn
from seqentropy.sequence.background import BLOSUM62

MAX_SMOOTH = 1_000
_MOST_GAPS = 0.3
_PSEUDOCOUNT = 1e-7


def jsd_scores(rows: Rows, smooth: int) -> Floats:
    """Score every column of rows that can be read again, always with Henikoff's weights."""
    if rows.info.alphabet != PROTEIN:
        raise InputError("`jsd` is defined for proteins, but this reads as DNA.")
    counts, info = weighted(rows, "henikoff").count(lambda x: x, capra_singh_states(PROTEIN))
    weights = counts.weighted[:, 0] / TOTAL_WEIGHT
    boosted = weights[:, :20] + _PSEUDOCOUNT
    shares = boosted / boosted.sum(axis=1, keepdims=True)
    middle = (shares + BLOSUM62) / 2
    terms = shares * np.log2(shares / middle) + BLOSUM62 * np.log2(BLOSUM62 / middle)
    scores = terms.sum(axis=1) / 2 * divide_or_nan(weights[:, :20].sum(axis=1), weights.sum(axis=1))
    scores[counts.gaps[:, 0] / info.rows > _MOST_GAPS] = np.nan
    _warn_of_fragments(rows, scores[counts.pattern])
    return _smoothed(scores[counts.pattern], smooth)


def _warn_of_fragments(rows: Rows, scores: Floats) -> None:
    """The score takes the unsequenced ends of fragments for gaps, and may then blank a family."""
    if np.isnan(scores).mean() <= 0.1:
        return
    counts, info = rows.count(lambda letters: letters, rows.states)
    inner_gaps = counts.per_row(counts.gaps / np.maximum(counts.counted + counts.gaps, 1))
    if (blanked := np.isnan(scores) & (inner_gaps <= _MOST_GAPS)).mean() > 0.1:
        warn(
            f"{blanked.sum():,} of {len(scores):,} columns have no jsd, because end gaps count as "
            "gaps in it. Leave out the fragments with `min_coverage=0.8`.",
            file=info.file,
        )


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
