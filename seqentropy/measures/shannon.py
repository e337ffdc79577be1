"""Shannon entropy, its divergences and Gini impurity."""

import math
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from typing import Any, overload

import numpy as np
from numpy.typing import ArrayLike

from seqentropy._support.arrays import Floats, divide_or_nan, is_missing, snap_to_zero
from seqentropy.errors import InputError
from seqentropy.measures.estimators import entropy_in_nats
from seqentropy.measures.sparse_counts import SparseCounts
from seqentropy.measures.units import Base, nats_per_unit

Counts = ArrayLike | Mapping[Any, float]


@overload
def shannon(
    counts: Counts, *, base: Base = 2, axis: None = None, estimator: str = ...
) -> float: ...
@overload
def shannon(counts: Counts, *, base: Base = 2, axis: int, estimator: str = ...) -> Floats: ...
def shannon(
    counts: Counts, *, base: Base = 2, axis: int | None = None, estimator: str = "plugin"
) -> float | Floats:
    """Return the Shannon entropy of counts or probabilities, in bits by default.

    The result is NaN when nothing was counted: zero would claim perfect order.

    Parameters
    ----------
    counts
        How often each symbol occurs. For the symbols themselves, see `symbol_entropy`.
    axis
        Give one entropy for each set of counts along this axis. By default all form one set.
    estimator
        "plugin", or a small-sample correction, which needs whole counts: "miller-madow",
        "chao-shen", "shrinkage" or "nsb". The last two take ``len(counts)`` as the number of
        possible symbols, so keep the zeros.

    Examples
    --------
    >>> shannon([5, 5, 5, 5])
    2.0
    >>> shannon([[1, 1], [7, 0]], axis=1)
    array([1., 0.])
    """
    sets = _sets(counts, axis)
    if estimator != "plugin" and (sets % 1).any():
        raise InputError(f"The {estimator} estimator needs whole counts, not shares or weights.")
    tallies = SparseCounts.of(sets.reshape(math.prod(sets.shape[:-1]), sets.shape[-1]))
    entropy = entropy_in_nats(tallies, estimator) / nats_per_unit(base)
    return float(entropy[0]) if axis is None else entropy.reshape(sets.shape[:-1])


def symbol_entropy(
    observations: Iterable[Hashable], *, base: Base = 2, estimator: str = "plugin"
) -> float:
    """Return the Shannon entropy of observations of any kind, text and bytes too.

    Each distinct item is a symbol, so case matters here. `None` and NaN are left out.

    Examples
    --------
    >>> symbol_entropy(["red", "green", "red", "green"])
    1.0
    """
    try:
        seen = Counter(iter(observations)) if getattr(observations, "ndim", 1) == 1 else None
    except TypeError:
        seen = None
    if seen is None:
        raise InputError("Give one flat list of observations. For a table, use table_entropy.")
    counts = [times for symbol, times in seen.items() if not is_missing(symbol)]
    return shannon(counts, base=base, estimator=estimator)


def relative_entropy(p: Counts, q: Counts, *, base: Base = 2) -> float:
    """Return the Kullback-Leibler divergence D(p‖q) between two sets of counts or probabilities.

    It is infinite if `p` holds a symbol that `q` rules out. Mappings, and pandas Series,
    are matched by key.

    Examples
    --------
    >>> relative_entropy([1, 0], [1, 1])
    1.0
    """
    return float(snap_to_zero(np.array(cross_entropy(p, q, base=base) - shannon(p, base=base))))


def cross_entropy(p: Counts, q: Counts, *, base: Base = 2) -> float:
    """Return -Σ p log q: the mean cost of coding symbols from `p` as if they came from `q`.

    Examples
    --------
    >>> cross_entropy([1, 0], [1, 3])
    2.0
    """
    if hasattr(p, "keys") and hasattr(q, "keys") and hasattr(p, "get") and hasattr(q, "get"):
        symbols = dict.fromkeys([*p.keys(), *q.keys()])
        p, q = [p.get(symbol, 0) for symbol in symbols], [q.get(symbol, 0) for symbol in symbols]
    observed, expected = _sets(p), _sets(q)
    if len(observed) != len(expected):
        raise InputError(f"p has {len(observed)} counts but q has {len(expected)}.")
    if not (observed.any() and expected.any()):
        return math.nan
    seen = observed > 0
    with np.errstate(divide="ignore"):
        cost = np.log(expected.sum() / expected[seen])
    return float(observed[seen] @ cost / observed.sum() / nats_per_unit(base))


@overload
def gini(counts: Counts, *, axis: None = None) -> float: ...
@overload
def gini(counts: Counts, *, axis: int) -> Floats: ...
def gini(counts: Counts, *, axis: int | None = None) -> float | Floats:
    """Return the Gini impurity 1 - Σ p², or NaN when nothing was counted.

    Examples
    --------
    >>> gini([5, 5])
    0.5
    """
    sets = _sets(counts, axis)
    impurity = 1 - divide_or_nan((sets**2).sum(axis=-1), sets.sum(axis=-1) ** 2)
    return float(impurity) if axis is None else impurity


def _sets(counts: Counts, axis: int | None = None) -> Floats:
    """Check counts, and lay each set along the last axis."""
    try:
        array = np.asarray(list(counts.values()) if isinstance(counts, Mapping) else counts)
        array = array.astype(np.float64, casting="unsafe" if array.dtype == object else "same_kind")
    except (TypeError, ValueError):
        raise InputError("Counts must be numbers. For observations, use symbol_entropy.") from None
    wrong = array[~(np.isfinite(array) & (array >= 0))]
    if wrong.size:
        raise InputError(f"Counts must be finite and not negative, but one is {wrong[0]:g}.")
    return array.ravel() if axis is None else np.moveaxis(array, axis, -1)
