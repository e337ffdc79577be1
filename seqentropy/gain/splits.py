"""Scoring a split of rows into branches, and finding the best cut of a number."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from seqentropy._support.arrays import Floats, Ints, c_log_c, divide_or_nan, snap_to_zero

TIE = 1e-9
"""Gains closer than this are equal, and the earlier candidate wins."""


class Scores(NamedTuple):
    """In bits. The gains are those of the known rows, scaled by their share of all rows."""

    known: Floats | Ints
    gain: Floats
    gain_ratio: Floats
    gini_gain: Floats
    conditional_entropy: Floats

    def in_unit(self, unit: float) -> "Scores":
        """Put the two entropies in another unit, given as its number to the bit."""
        return self._replace(
            gain=self.gain * unit, conditional_entropy=self.conditional_entropy * unit
        )


def score_splits(counts: Floats | Ints, total: float) -> Scores:
    """Score splits whose last two axes are branch and class, out of `total` rows in all."""
    entropy, gini = total_entropy(counts).sum(axis=-1), total_gini(counts).sum(axis=-1)
    return _scores(counts.sum(axis=-1), counts.sum(axis=-2), entropy, gini, total)


def score_rows(branches: NDArray[Any], labels: Ints) -> Scores:
    """Score one split from each row's branch, which is -1 if unknown, and its class.

    Only the pairs that occur are counted, since all pairs of ids and classes would not fit.
    """
    total, known = max(len(labels), 1), branches >= 0
    branches, labels = branches[known].astype(np.int64), labels[known]
    by_branch, by_class = np.bincount(branches), np.bincount(labels, minlength=1)
    pairs, counts = np.unique(branches * len(by_class) + labels, return_counts=True)
    entropy = c_log_c(by_branch).sum() - c_log_c(counts).sum()
    gini = len(labels) - np.sum(counts**2 / by_branch[pairs // len(by_class)])
    return _scores(by_branch, by_class, entropy, gini, total)


def _scores(
    by_branch: Floats | Ints, by_class: Floats | Ints, entropy: Floats, gini: Floats, total: float
) -> Scores:
    """`entropy` and `gini` are those left in the branches, each times its branch's rows."""
    known = by_branch.sum(axis=-1)
    gain = snap_to_zero((total_entropy(by_class) - entropy) / total)
    gini_gain = snap_to_zero((total_gini(by_class) - gini) / total)
    # The unknown rows count as one more branch.
    split_entropy = c_log_c(np.array(total)) - c_log_c(by_branch).sum(-1) - c_log_c(total - known)
    gain_ratio = gain / np.where(split_entropy / total > 1e-12, split_entropy / total, np.inf)
    defined = np.where(known > 0, 1, np.nan)
    conditional_entropy = snap_to_zero(divide_or_nan(entropy, known))
    return Scores(
        known, gain * defined, gain_ratio * defined, gini_gain * defined, conditional_entropy
    )


def total_entropy(counts: Floats | Ints) -> Floats:
    """Return the entropy along the last axis times the total there, which adds over branches."""
    return np.asarray(c_log_c(counts.sum(axis=-1)) - c_log_c(counts).sum(axis=-1))


def total_gini(counts: Floats | Ints) -> Floats:
    """Return the Gini impurity along the last axis times the total there."""
    total, squares = counts.sum(axis=-1), np.square(counts, dtype=float).sum(axis=-1)
    return np.asarray(total - squares / np.where(total > 0, total, 1))


def impurity_after_cuts(labels: Ints, weights: Floats, *, gini: bool = False) -> Floats:
    """Return the `total_entropy`, or `total_gini`, left by a cut after each row but the last."""

    def of_first_rows(labels: Ints, weights: Floats) -> Floats:
        total = weights.cumsum()
        if gini:
            return np.asarray(total - _running_sum_over_classes(np.square, labels, weights) / total)
        return c_log_c(total) - _running_sum_over_classes(c_log_c, labels, weights)

    below, above = of_first_rows(labels, weights), of_first_rows(labels[::-1], weights[::-1])[::-1]
    return below[:-1] + above[1:]


def _running_sum_over_classes(
    term: Callable[[Floats], Floats], labels: Ints, weights: Floats
) -> Floats:
    """Sum a term of each class's count as the rows arrive. A row changes one class alone."""
    totals = np.bincount(labels, weights)
    # NumPy sorts small integers in linear time.
    by_class = np.argsort(labels.astype(np.min_scalar_type(len(totals))), kind="stable")
    in_earlier_classes = (totals.cumsum() - totals)[labels[by_class]]
    count = np.empty(len(labels))
    count[by_class] = weights[by_class].cumsum() - in_earlier_classes
    return np.cumsum(term(count) - term(count - weights))


def best_cut(codes: NDArray[Any], labels: Ints) -> int:
    """Say how many rows lie below the cut that gains most. They ascend, and not all are equal."""
    candidates = np.flatnonzero(np.diff(codes))
    entropy = impurity_after_cuts(labels, np.ones(len(labels)))[candidates] / len(labels)
    return 1 + int(candidates[first_best(-entropy)])


def first_best(scores: Floats, tie: float = TIE) -> int:
    return int(np.argmax(scores > scores.max() - tie))


def midpoint(low: float, high: float) -> float:
    """Return a cut that `low` is at or below, and `high` above, in as few digits as it needs."""
    middle = float(low / 2 + high / 2)
    for cut in (float(f"{middle:.15g}"), middle):
        if low <= cut < high:
            return cut
    return float(low)
