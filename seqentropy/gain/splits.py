"""Scoring a split of rows, from its counts by branch and class."""

from typing import NamedTuple

import numpy as np

from seqentropy._support.arrays import Floats, Ints, c_log_c, divide_or_nan, snap_to_zero

TIE = 1e-9
"""Gains closer than this are equal, and the earlier candidate wins."""


def bits_in(counts: Floats | Ints) -> Floats:
    """Return the entropy along the last axis times the total there, which adds over branches."""
    return np.asarray(c_log_c(counts.sum(axis=-1)) - c_log_c(counts).sum(axis=-1))


def impurity_in(counts: Floats | Ints) -> Floats:
    """The same for Gini impurity."""
    total = counts.sum(axis=-1)
    return np.asarray(
        total - np.square(counts, dtype=float).sum(axis=-1) / np.where(total > 0, total, 1)
    )


class Scores(NamedTuple):
    """In bits. The gains are those of the known rows, scaled by their share."""

    known: Floats | Ints
    gain: Floats
    gain_ratio: Floats
    gini_gain: Floats
    conditional_entropy: Floats

    def times(self, unit: float) -> "Scores":
        """Put the two entropies in another unit."""
        return self._replace(
            gain=self.gain * unit, conditional_entropy=self.conditional_entropy * unit
        )


def score_splits(counts: Floats | Ints, total: float) -> Scores:
    """Score splits whose last two axes are branch and class, out of `total` rows in all."""
    by_branch, by_class = counts.sum(axis=-1), counts.sum(axis=-2)
    known, left = by_branch.sum(axis=-1), bits_in(counts).sum(axis=-1)
    defined = np.where(known > 0, 1, np.nan)
    gain = snap_to_zero((bits_in(by_class) - left) / total)
    gini_gain = snap_to_zero((impurity_in(by_class) - impurity_in(counts).sum(axis=-1)) / total)
    # The unknown rows count as one more branch.
    spread = c_log_c(np.array(total)) - c_log_c(by_branch).sum(axis=-1) - c_log_c(total - known)
    gain_ratio = np.nan_to_num(divide_or_nan(gain, snap_to_zero(spread / total)))
    return Scores(
        known,
        gain * defined,
        gain_ratio * defined,
        gini_gain * defined,
        snap_to_zero(divide_or_nan(left, known)),
    )


def two_way_splits(counts: Floats | Ints) -> Floats | Ints:
    """From counts by ascending value and class, return the split after each value but the last."""
    below = counts.cumsum(axis=0)
    return np.stack([below[:-1], below[-1:] - below[:-1]], axis=1)


def first_best(scores: Floats, tie: float = TIE) -> int:
    return int(np.argmax(scores > scores.max() - tie))


def best_cut(counts: Ints) -> int:
    """From counts by ascending value and class, say how many values lie below the best cut."""
    return 1 + first_best(-bits_in(two_way_splits(counts)).sum(axis=1) / counts.sum())


def midpoint(low: float, high: float) -> float:
    """Return a cut that `low` is at or below, and `high` above, in as few digits as it needs."""
    middle = low / 2 + high / 2
    return next((cut for cut in (float(f"{middle:.15g}"), middle) if low <= cut < high), low)
