"""The entropy estimator of Nemenman, Shafee and Bialek (2002)."""

from typing import TYPE_CHECKING

import numpy as np

from seqentropy._support.arrays import Floats
from seqentropy.measures.sparse_counts import SparseCounts

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_GRID_POINTS = 192
_MOST_REFINEMENTS = 3
_MOST_WEIGHT_AT_A_POINT = 0.25
_NEGLIGIBLE_WEIGHT = 1e-11
_SETS_AT_ONCE = 1 << 10


def nsb(counts: SparseCounts) -> Floats:
    """Return the posterior mean entropy in nats, over Dirichlet priors of every strength β."""
    from scipy.sparse import csr_array

    entropy, states = np.zeros(counts.rows), float(counts.states)
    if states <= 1:
        return entropy
    # Sets share few distinct counts, so the special functions are evaluated once for each.
    values, column = np.unique(counts.count.astype(np.float64), return_inverse=True)
    times = np.broadcast_to(counts.times, len(column)).astype(np.float64)
    spectra = csr_array((times, (counts.row, column)), shape=(counts.rows, len(values)))
    counted = np.flatnonzero(counts.total)
    for start in range(0, len(counted), _SETS_AT_ONCE):
        sets = counted[start : start + _SETS_AT_ONCE]
        entropy[sets] = _integrate(spectra[sets], values, states, -25 - np.log(states), 16)
    return entropy


def _integrate(
    spectra: "csr_array[np.float64]",
    values: Floats,
    states: float,
    low: float,
    high: float,
    refinements: int = _MOST_REFINEMENTS,
) -> Floats:
    """Average over log β from `low` to `high`.

    In set i, `spectra[i, j]` symbols were each seen `values[j]` times.
    """
    from scipy.special import betaln, digamma, polygamma, softmax

    used = np.unique(spectra.indices)
    spectra, values = spectra[:, used], values[used]
    totals, total_of_set = np.unique(np.asarray(spectra @ values), return_inverse=True)
    count, total, unseen = values[:, None], totals[:, None], states - spectra.sum(axis=1)[:, None]
    log_beta = np.linspace(low, high, _GRID_POINTS)
    beta = np.exp(log_beta)

    prior = beta * (states * polygamma(1, states * beta + 1) - polygamma(1, beta + 1))
    evidence = betaln(states * beta, total)[total_of_set] - spectra @ betaln(beta, count)
    weights = softmax(np.log(np.maximum(prior, 0)) + evidence, axis=1)

    strength = total + states * beta
    terms = spectra @ ((beta + count) * digamma(beta + count + 1))
    terms += unseen * (beta * digamma(beta + 1))
    mean_given_beta = digamma(strength + 1)[total_of_set] - terms / strength[total_of_set]
    entropy: Floats = (weights * mean_given_beta).sum(axis=1)

    # Many symbols put all the weight on a narrow range of β, which then gets a grid of its own.
    narrow = np.flatnonzero(weights.max(axis=1) > _MOST_WEIGHT_AT_A_POINT)
    if refinements:
        matters = weights[narrow] > _NEGLIGIBLE_WEIGHT
        firsts, lasts = matters.argmax(axis=1), _GRID_POINTS - 1 - matters[:, ::-1].argmax(axis=1)
        for first, last in set(zip(firsts.tolist(), lasts.tolist(), strict=True)):
            sets = narrow[(firsts == first) & (lasts == last)]
            ends = log_beta[max(first - 1, 0)], log_beta[min(last + 1, _GRID_POINTS - 1)]
            entropy[sets] = _integrate(spectra[sets], values, states, *ends, refinements - 1)
    return entropy
