"""Each measure at one scale, as a plain number.

All take numbers or a sequence, give nats unless `base` says otherwise, and accept the further
options of `multiscale_entropy`, such as `delay` and `skip_missing`.
"""

from typing import Any, TypedDict, Unpack

from seqentropy.measures.units import Base
from seqentropy.series.multiscale import multiscale_entropy


class Options(TypedDict, total=False):
    delay: int
    max_points: int | None
    skip_missing: bool
    mapping: str | None
    base: Base
    alphabet: str
    threads: int | None


def sample_entropy(
    series: Any,
    m: int = 2,
    r: float = 0.2,
    *,
    tolerance: float | None = None,
    **options: Unpack[Options],
) -> float:
    """Return -ln of the chance that templates which match for `m` points match for one more.

    Two values match if they are at most `r` standard deviations apart, or `tolerance` in the
    series' own units (Richman and Moorman 2000). The result is infinite if no pair goes on
    matching, and NaN if none matches at all.

    Examples
    --------
    >>> sample_entropy([1, 2, 1, 2, 1, 2, 1, 2])
    0.0
    """
    return _single(series, "sample", m=m, r=r, tolerance=tolerance, **options)


def approximate_entropy(
    series: Any,
    m: int = 2,
    r: float = 0.2,
    *,
    tolerance: float | None = None,
    **options: Unpack[Options],
) -> float:
    """Return Pincus's (1991) measure, in which a template matches itself. It may be below 0."""
    return _single(series, "approximate", m=m, r=r, tolerance=tolerance, **options)


def fuzzy_entropy(
    series: Any,
    m: int = 2,
    r: float = 0.2,
    *,
    tolerance: float | None = None,
    **options: Unpack[Options],
) -> float:
    """Return Chen's (2007) measure: templates less their means match by exp(-(distance / r)²).

    Every pair is visited, so the time grows with the square of the length.
    """
    return _single(series, "fuzzy", m=m, r=r, tolerance=tolerance, **options)


def permutation_entropy(series: Any, m: int = 3, **options: Unpack[Options]) -> float:
    """Return the entropy of the orders of `m` values (Bandt and Pompe 2002).

    Of two equal values, the earlier counts as the smaller.

    Examples
    --------
    >>> permutation_entropy([1, 2, 1, 2, 1], m=2, base=2)
    1.0
    """
    return _single(series, "permutation", m=m, **options)


def weighted_permutation_entropy(series: Any, m: int = 3, **options: Unpack[Options]) -> float:
    """Return permutation entropy with each template weighted by its variance (Fadlallah 2013)."""
    return _single(series, "weighted-permutation", m=m, **options)


def dispersion_entropy(
    series: Any, m: int = 2, classes: int = 6, **options: Unpack[Options]
) -> float:
    """Return Rostaghi and Azami's (2016) measure: of words of classes cut from a normal curve."""
    return _single(series, "dispersion", m=m, classes=classes, **options)


def _single(series: Any, measure: str, **options: Any) -> float:
    curve = multiscale_entropy(series, scales=1, measure=measure, shuffles=0, **options)
    return float(curve.entropy[0])
