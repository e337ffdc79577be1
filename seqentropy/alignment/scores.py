"""The formulas that views share. Each takes counts by pattern, group and state."""

import numpy as np

from seqentropy._support.arrays import Bools, Floats, Ints, divide_or_nan, snap_to_zero
from seqentropy.alignment.counts import Counts
from seqentropy.alignment.sites import AlignmentInfo
from seqentropy.measures.estimators import entropy_in_nats
from seqentropy.measures.sparse_counts import SparseCounts
from seqentropy.measures.units import Base, nats_per_unit

GAP_RULES = ("ignore", "symbol")
ENOUGH_ROWS = 20


def entropy_and_information(
    counts: Counts, base: Base, estimator: str = "plugin", gaps: str = "ignore"
) -> tuple[Floats, Floats]:
    """Return H, and log A - H, which stops at 0. A site with no residue has neither."""
    states, possible = counts.residues, counts.states.possible
    if gaps == "symbol":
        states, possible = counts.weighted[..., :-1] * (counts.counted[..., None] > 0), possible + 1
    entropy = _entropy(states, possible, estimator) / nats_per_unit(base)
    information = np.log(float(possible)) / nats_per_unit(base) - entropy
    return entropy, np.maximum(snap_to_zero(information), 0)


def conservation_from(
    information: Floats, counts: Counts, info: AlignmentInfo, base: Base
) -> Floats:
    """Return (1 - H / log A) × counted / (counted + gaps), where enough rows have data."""
    with_data = counts.counted + counts.gaps
    most = np.log(float(counts.states.possible)) / nats_per_unit(base)
    conservation = information / most * divide_or_nan(counts.counted, with_data)
    is_unread = (counts.missing > with_data) & (with_data < ENOUGH_ROWS)
    return conservation if info.is_reads else np.where(is_unread, np.nan, conservation)


def divergence_among_groups(counts: Counts, base: Base) -> Floats:
    """Return the Jensen-Shannon divergence, by pattern and repeated for each group.

    A group weighs its rows with data, up to `ENOUGH_ROWS`: one genome cannot decide a site, and
    a large group cannot swamp the rest. An inner gap is a state. It takes two groups with data.
    """
    states = counts.weighted[..., :-1]
    shares = states / np.maximum(states.sum(axis=2, keepdims=True), 1)
    weight = np.minimum(counts.counted + counts.gaps, ENOUGH_ROWS) * states.any(axis=2)
    together = _entropy((shares * weight[..., None]).sum(axis=1))
    within = divide_or_nan(np.nansum(weight * _entropy(shares), axis=1), weight.sum(axis=1))
    divergence = snap_to_zero(together - within) / nats_per_unit(base)
    divergence[np.count_nonzero(weight, axis=1) < 2] = np.nan
    return np.broadcast_to(divergence[:, None], weight.shape)


def effective_residues(counts: Counts, info: AlignmentInfo) -> Floats:
    """Return the residues' counts, scaled so that all rows are worth their effective number."""
    all_rows = max(counts.weighted[:1].sum(), 1)
    worth = info.effective_rows / all_rows if info.effective_rows else 1
    return np.asarray(counts.residues * float(worth))


def is_shallow(counts: Counts, info: AlignmentInfo) -> Bools:
    """Say where aligned reads are too few for any score."""
    return counts.counted + counts.gaps < (info.min_depth or 0)


def _entropy(counts: Floats | Ints, possible: int = 0, estimator: str = "plugin") -> Floats:
    """Return the entropy along the last axis, in nats."""
    sets = counts.reshape(-1, counts.shape[-1])
    row, state = np.nonzero(sets)
    # U, O and * can bring a column more different states than its alphabet has.
    possible = max(possible, int(np.bincount(row).max(initial=1)))
    sparse = SparseCounts(row, sets[row, state].astype(np.float64), len(sets), possible)
    return entropy_in_nats(sparse, estimator).reshape(counts.shape[:-1])
