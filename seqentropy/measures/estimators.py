"""Entropy from counts. The plug-in value is biased low in small samples; the others correct it."""

from collections.abc import Callable

import numpy as np

from seqentropy._support.arrays import Floats
from seqentropy.errors import require_choice
from seqentropy.measures.nsb import nsb
from seqentropy.measures.sparse_counts import SparseCounts


def entropy_in_nats(counts: SparseCounts, estimator: str = "plugin") -> Floats:
    """Return the entropy of each set of counts, NaN where nothing was counted."""
    require_choice("estimator", estimator, ESTIMATORS)
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.where(counts.total > 0, ESTIMATORS[estimator](counts) + 0.0, np.nan)


def _plugin(counts: SparseCounts) -> Floats:
    return counts.sum(-counts.share * np.log(counts.share))


def _miller_madow(counts: SparseCounts) -> Floats:
    return _plugin(counts) + (counts.distinct - 1) / (2 * counts.total)


def _chao_shen(counts: SparseCounts) -> Floats:
    from scipy.special import entr

    singletons = np.minimum(counts.sum(1.0 * (counts.count == 1)), counts.total - 1)
    coverage = 1 - singletons / counts.total
    share = coverage[counts.row] * counts.share
    chance_of_being_seen = -np.expm1(counts.total[counts.row] * np.log1p(-share))
    return counts.sum(entr(share) / chance_of_being_seen)


def _shrinkage(counts: SparseCounts) -> Floats:
    """Hausser and Strimmer's James-Stein estimate, which shrinks towards equal shares."""
    from scipy.special import entr

    uniform = 1 / counts.states
    unseen = counts.states - counts.distinct
    distance = counts.sum((counts.share - uniform) ** 2) + unseen * uniform**2
    scale = (counts.total - 1) * distance
    weight = np.where(scale > 0, np.clip((1 - counts.sum(counts.share**2)) / scale, 0, 1), 1)
    shrunk = weight[counts.row] * uniform + (1 - weight[counts.row]) * counts.share
    return counts.sum(entr(shrunk)) + unseen * entr(weight * uniform)


ESTIMATORS: dict[str, Callable[[SparseCounts], Floats]] = {
    "plugin": _plugin,
    "miller-madow": _miller_madow,
    "chao-shen": _chao_shen,
    "shrinkage": _shrinkage,
    "nsb": nsb,
}
