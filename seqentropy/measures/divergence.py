"""How far one distribution is from another: relative entropy and cross entropy."""

import math
from typing import Any

import numpy as np

from seqentropy._support.arrays import Floats, snap_to_zero
from seqentropy.errors import InputError
from seqentropy.measures.shannon import Counts, checked_counts, shannon
from seqentropy.measures.units import Base, nats_per_unit


def relative_entropy(p: Counts, q: Counts, *, base: Base = 2) -> float:
    """Return the Kullback-Leibler divergence D(p‖q) = Σ p log(p / q).

    Parameters
    ----------
    p
        The observed counts or shares.
    q
        The expected counts or shares. Two mappings, or pandas Series, are matched by key.
    base
        Base of the logarithm: 2 gives bits, and "e" nats.

    Returns
    -------
    float
        Infinite if `p` holds a symbol that `q` rules out, and NaN if either counted nothing.

    Examples
    --------
    >>> relative_entropy([1, 0], [1, 1])
    1.0
    """
    from scipy.special import rel_entr

    unit, (observed, expected) = nats_per_unit(base), _paired_counts(p, q)
    if not (observed.any() and expected.any()):
        return math.nan
    nats = rel_entr(observed / observed.sum(), expected / expected.sum()).sum()
    return float(snap_to_zero(np.array(nats / unit)))


def cross_entropy(p: Counts, q: Counts, *, base: Base = 2) -> float:
    """Return -Σ p log q: the mean cost of coding symbols from `p` as if they came from `q`.

    Parameters
    ----------
    p
        The observed counts or shares.
    q
        The expected counts or shares. Two mappings, or pandas Series, are matched by key.
    base
        Base of the logarithm: 2 gives bits, and "e" nats.

    Returns
    -------
    float
        Infinite if `p` holds a symbol that `q` rules out, and NaN if either counted nothing.

    Examples
    --------
    >>> cross_entropy([1, 0], [1, 3])
    2.0
    """
    return shannon(p, base=base) + relative_entropy(p, q, base=base)


def _paired_counts(p: Any, q: Any) -> tuple[Floats, Floats]:
    if hasattr(p, "keys") and hasattr(q, "keys"):
        symbols = dict.fromkeys([*p.keys(), *q.keys()])
        p, q = [p.get(symbol, 0) for symbol in symbols], [q.get(symbol, 0) for symbol in symbols]
    observed, expected = checked_counts(p), checked_counts(q)
    if len(observed) != len(expected):
        raise InputError(f"`p` has {len(observed)} counts but `q` has {len(expected)}.")
    return observed, expected
