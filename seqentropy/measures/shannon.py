"""Shannon entropy of counts, and Gini impurity."""

import math
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from typing import Any, overload

import numpy as np
from numpy.typing import ArrayLike

from seqentropy._support.arrays import Floats, divide_or_nan, is_missing
from seqentropy.errors import InputError, require_choice, require_whole
from seqentropy.measures.estimators import ESTIMATORS, entropy_in_nats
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
    """Return the Shannon entropy of symbol counts, -Σ p log p, in bits by default.

    Parameters
    ----------
    counts
        How often each symbol occurs. Shares serve too. For the symbols themselves, see
        `symbol_entropy`.
    base
        Base of the logarithm: 2 gives bits, and "e" nats.
    axis
        Give one entropy for each set of counts along this axis. By default all form one set.
    estimator
        "plugin", or a small-sample correction, which needs whole counts: "miller-madow",
        "chao-shen", "shrinkage" or "nsb". The last two take ``len(counts)`` as the number of
        possible symbols, so keep the zeros.

    Returns
    -------
    float or ndarray
        NaN where nothing was counted: zero would claim perfect order.

    Examples
    --------
    >>> shannon([5, 5, 5, 5])
    2.0
    >>> shannon([[1, 1], [7, 0]], axis=1)
    array([1., 0.])
    """
    n = checked_counts(counts, axis)
    if estimator == "plugin":
        total = n.sum(axis=-1, keepdims=True)
        p = divide_or_nan(n, total)
        # Not SciPy's `entr`, whose import takes longer than most commands run.
        nats = (-p * np.log(np.where(p > 0, p, 1))).sum(axis=-1)
        nats = np.where(total[..., 0] > 0, nats + 0.0, np.nan)
    else:
        nats = _corrected_entropy(n, estimator)
    entropy = nats / nats_per_unit(base)
    return float(entropy) if axis is None else entropy


def symbol_entropy(
    observations: Iterable[Hashable], *, base: Base = 2, estimator: str = "plugin"
) -> float:
    """Return the Shannon entropy of observations of any kind, such as labels, text or bytes.

    Parameters
    ----------
    observations
        Each distinct item is a symbol, so case matters here. `None` and NaN are left out.
    base
        Base of the logarithm: 2 gives bits, and "e" nats.
    estimator
        As for `shannon`. The symbols that were seen are taken to be all that are possible.

    Returns
    -------
    float
        NaN if there is no observation.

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


@overload
def gini(counts: Counts, *, axis: None = None) -> float: ...
@overload
def gini(counts: Counts, *, axis: int) -> Floats: ...
def gini(counts: Counts, *, axis: int | None = None) -> float | Floats:
    """Return the Gini impurity of symbol counts, 1 - Σ p².

    Parameters
    ----------
    counts
        How often each symbol occurs. Shares serve too.
    axis
        Give one impurity for each set of counts along this axis. By default all form one set.

    Returns
    -------
    float or ndarray
        NaN where nothing was counted.

    Examples
    --------
    >>> gini([5, 5])
    0.5
    """
    n = checked_counts(counts, axis)
    impurity = 1 - divide_or_nan((n**2).sum(axis=-1), n.sum(axis=-1) ** 2)
    return float(impurity) if axis is None else impurity


def checked_counts(counts: Counts, axis: int | None = None) -> Floats:
    """Refuse what cannot be counts, and lay each set along the last axis."""
    try:
        array = np.asarray(list(counts.values()) if isinstance(counts, Mapping) else counts)
        array = array.astype(np.float64, casting="unsafe" if array.dtype == object else "same_kind")
    except (TypeError, ValueError):
        raise InputError("Counts must be numbers. For observations, use symbol_entropy.") from None
    wrong = array[~(np.isfinite(array) & (array >= 0))]
    if wrong.size:
        raise InputError(f"Counts must be finite and not negative, but one is {wrong[0]:g}.")
    if axis is None:
        return array.ravel()
    return np.moveaxis(array, require_whole("axis", axis, -array.ndim, array.ndim - 1), -1)


def _corrected_entropy(counts: Floats, estimator: str) -> Floats:
    require_choice("estimator", estimator, ESTIMATORS)
    if (counts % 1).any():
        raise InputError(f"The {estimator} estimator needs whole counts, not shares or weights.")
    *sets, symbols = counts.shape
    sparse = SparseCounts.of(counts.reshape(math.prod(sets), symbols))
    return entropy_in_nats(sparse, estimator).reshape(sets)
