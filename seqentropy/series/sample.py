"""Sample entropy, and approximate entropy, which it improves on."""

import math
from typing import Any, Unpack

import numpy as np

from seqentropy._support.arrays import Floats
from seqentropy.series.matching import count_neighbours, count_pairs
from seqentropy.series.series_options import CheckedOptions, SeriesOptions
from seqentropy.series.single import Entropy, single_scale
from seqentropy.series.templates import (
    TOO_SHORT,
    Estimate,
    Measure,
    Settings,
    log_ratio,
    template_columns,
)


def sample_entropy(
    series: Any,
    m: int = 2,
    r: float = 0.2,
    *,
    tolerance: float | None = None,
    axis: int | None = None,
    **options: Unpack[SeriesOptions],
) -> Entropy:
    """Return -ln of the chance that templates which match for `m` points match for one more.

    This is the measure of Richman and Moorman (2000). No template is paired with itself.

    Parameters
    ----------
    series
        Numbers, or a sequence.
    m
        The length of a template.
    r, tolerance
        How far apart matching values may be: `r` standard deviations or, if it is given,
        `tolerance` in the series' own units.
    axis
        Measure each series that runs along this axis of an array, and return an array.
    **options
        `delay`, `skip_missing`, `base` and the others of `SeriesOptions`, as in
        `multiscale_entropy`.

    Returns
    -------
    float or ndarray
        In nats by default. It is infinite if no pair goes on matching, and NaN if none matches.

    Examples
    --------
    >>> sample_entropy([1, 2, 1, 2, 1, 2, 1, 2])
    0.0
    """
    return single_scale(series, axis, CheckedOptions(SAMPLE, m, r, tolerance, **options))


def _sample(sums: Floats, scale: int, settings: Settings) -> Estimate:
    m, delay, tolerance = settings.m, settings.delay, settings.tolerance * scale
    pairs_m, pairs_next = count_pairs(sums, m, delay, tolerance, settings.threads)
    if not pairs_m and _is_too_short(sums, settings):
        return Estimate(math.nan, reason=TOO_SHORT)
    return log_ratio(pairs_m, pairs_next)


def approximate_entropy(
    series: Any,
    m: int = 2,
    r: float = 0.2,
    *,
    tolerance: float | None = None,
    axis: int | None = None,
    **options: Unpack[SeriesOptions],
) -> Entropy:
    """Return the approximate entropy of Pincus (1991), in which a template matches itself.

    Parameters
    ----------
    series
        Numbers, or a sequence.
    m
        The length of a template.
    r, tolerance
        How far apart matching values may be: `r` standard deviations or, if it is given,
        `tolerance` in the series' own units.
    axis
        Measure each series that runs along this axis of an array, and return an array.
    **options
        `delay`, `skip_missing`, `base` and the others of `SeriesOptions`, as in
        `multiscale_entropy`.

    Returns
    -------
    float or ndarray
        In nats by default. It may be slightly below 0.

    Examples
    --------
    >>> round(approximate_entropy([1, 2, 3, 1, 2, 4, 1, 2, 3, 1, 2, 4]), 3)
    0.232
    """
    return single_scale(series, axis, CheckedOptions(APPROXIMATE, m, r, tolerance, **options))


def _approximate(sums: Floats, scale: int, settings: Settings) -> Estimate:
    if _is_too_short(sums, settings):
        return Estimate(math.nan, reason=TOO_SHORT)

    def phi(length: int) -> float:
        neighbours = count_neighbours(
            sums, length, settings.delay, settings.tolerance * scale, settings.threads
        )
        return float(np.log(neighbours / len(neighbours)).mean())

    return Estimate(phi(settings.m) - phi(settings.m + 1))


def _is_too_short(sums: Floats, settings: Settings) -> bool:
    known = template_columns(~np.isnan(sums), settings.m + 1, settings.delay)
    return bool(np.all(known, axis=0).sum() < 2)


SAMPLE = Measure("sample", _sample, max_points=100_000_000, threaded_from=200_000)
APPROXIMATE = SAMPLE._replace(name="approximate", estimate=_approximate)
