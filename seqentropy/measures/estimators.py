"""Entropy from counts. The plug-in value is biased low in small samples; the others correct it."""

from collections.abc import Callable
from typing import Any

import numpy as np

from seqentropy._support.arrays import Floats
from seqentropy.errors import require_choice
from seqentropy.measures.sparse_counts import SparseCounts

_NSB_GRID = np.linspace(0, 1, 96)
_NSB_NEGLIGIBLE = 25


def entropy_in_nats(tallies: SparseCounts, estimator: str = "plugin") -> Floats:
    """Return the entropy of each set of counts, NaN where nothing was counted."""
    require_choice("estimator", estimator, ESTIMATORS)
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.where(tallies.total > 0, ESTIMATORS[estimator](tallies) + 0.0, np.nan)


def _plugin(tallies: SparseCounts) -> Floats:
    return tallies.sum(_surprise(tallies.share))


def _miller_madow(tallies: SparseCounts) -> Floats:
    return _plugin(tallies) + (tallies.distinct - 1) / (2 * tallies.total)


def _chao_shen(tallies: SparseCounts) -> Floats:
    singletons = np.minimum(tallies.sum(1.0 * (tallies.count == 1)), tallies.total - 1)
    coverage = 1 - singletons / tallies.total
    share = coverage[tallies.row] * tallies.share
    chance_of_being_seen = -np.expm1(tallies.total[tallies.row] * np.log1p(-share))
    return tallies.sum(_surprise(share) / chance_of_being_seen)


def _shrinkage(tallies: SparseCounts) -> Floats:
    """Hausser and Strimmer's James-Stein estimate, which shrinks towards equal shares."""
    even = 1 / tallies.states
    unseen = tallies.states - tallies.distinct
    distance = tallies.sum((tallies.share - even) ** 2) + unseen * even**2
    scale = (tallies.total - 1) * distance
    pull = np.where(scale > 0, np.clip((1 - tallies.sum(tallies.share**2)) / scale, 0, 1), 1)
    shrunk = pull[tallies.row] * even + (1 - pull[tallies.row]) * tallies.share
    return tallies.sum(_surprise(shrunk)) + unseen * _surprise(pull * even)


def _nsb(tallies: SparseCounts) -> Floats:
    """Nemenman, Shafee and Bialek's posterior mean, over Dirichlet priors of every strength β."""
    from scipy.special import betaln, digamma, polygamma

    states, total, row = float(tallies.states), tallies.total, tallies.row
    if states == 1:
        return np.zeros(tallies.rows)

    def log_weight(beta: Any) -> Any:
        prior = states * polygamma(1, states * beta + 1) - polygamma(1, beta + 1)
        evidence = betaln(states * beta, total) - tallies.sum(betaln(beta[row], tallies.count))
        return np.nan_to_num(np.log(prior * beta) + evidence, nan=-np.inf, posinf=-np.inf)

    def posterior_mean(beta: Any) -> Any:
        strength, boosted = total + states * beta, beta[row] + tallies.count
        unseen = (states - tallies.distinct) * beta * digamma(beta + 1)
        seen = tallies.sum(boosted * digamma(boosted + 1))
        return digamma(strength + 1) - (seen + unseen) / strength

    # Large samples put all the weight on a narrow range of β, so the grid closes in on it.
    low, high = np.full(tallies.rows, -25 - np.log(states)), np.full(tallies.rows, 16.0)
    for _ in range(3):
        log_beta = low + (high - low) * _NSB_GRID[:, None]
        log_weights = np.array([log_weight(beta) for beta in np.exp(log_beta)])
        log_weights -= log_weights.max(axis=0)
        matters, spacing = ~(log_weights < -_NSB_NEGLIGIBLE), log_beta[1] - log_beta[0]
        low = np.maximum(low, np.where(matters, log_beta, np.inf).min(axis=0) - spacing)
        high = np.minimum(high, np.where(matters, log_beta, -np.inf).max(axis=0) + spacing)
    weights = np.exp(log_weights)
    means = np.array([posterior_mean(beta) for beta in np.exp(log_beta)])
    return np.asarray((weights * means).sum(axis=0) / weights.sum(axis=0))


def _surprise(share: Floats) -> Floats:
    return -share * np.log(np.where(share > 0, share, 1))


ESTIMATORS: dict[str, Callable[[SparseCounts], Floats]] = {
    "plugin": _plugin,
    "miller-madow": _miller_madow,
    "chao-shen": _chao_shen,
    "shrinkage": _shrinkage,
    "nsb": _nsb,
}
