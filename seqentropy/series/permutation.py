"""Permutation entropy, plain and weighted."""

import itertools
import math
from typing import Any, Unpack

import numpy as np

from seqentropy._support.arrays import Floats, Ints, pattern_numbers
from seqentropy.series.series_options import CheckedOptions, SeriesOptions
from seqentropy.series.single import Entropy, single_scale
from seqentropy.series.templates import (
    Estimate,
    Measure,
    Settings,
    complete_templates,
    pattern_entropy,
)


def permutation_entropy(
    series: Any, m: int = 3, *, axis: int | None = None, **options: Unpack[SeriesOptions]
) -> Entropy:
    """Return the entropy of the orders of `m` values (Bandt and Pompe 2002).

    Of two equal values, the earlier counts as the smaller.

    Parameters
    ----------
    series
        Numbers, or a sequence.
    m
        The length of a template.
    axis
        Measure each series that runs along this axis of an array, and return an array.
    **options
        `delay`, `normalize`, `base` and the others of `SeriesOptions`, as in
        `multiscale_entropy`.

    Returns
    -------
    float or ndarray
        In nats by default, and at most ln m!.

    Examples
    --------
    >>> permutation_entropy([1, 2, 1, 2, 1], m=2, base=2)
    1.0
    """
    return single_scale(series, axis, CheckedOptions(PERMUTATION, m, **options))


def _permutation(sums: Floats, scale: int, settings: Settings) -> Estimate:
    return pattern_entropy(_orders(complete_templates(sums, settings.m, settings.delay)))


def weighted_permutation_entropy(
    series: Any, m: int = 3, *, axis: int | None = None, **options: Unpack[SeriesOptions]
) -> Entropy:
    """Return permutation entropy with each template weighted by its variance (Fadlallah 2013).

    Parameters
    ----------
    series
        Numbers, or a sequence.
    m
        The length of a template.
    axis
        Measure each series that runs along this axis of an array, and return an array.
    **options
        `delay`, `normalize`, `base` and the others of `SeriesOptions`, as in
        `multiscale_entropy`.

    Returns
    -------
    float or ndarray
        In nats by default, and at most ln m!. It is NaN for a constant series.

    Examples
    --------
    >>> round(weighted_permutation_entropy([0, 3, 2], m=2, base=2), 3)
    0.469
    """
    return single_scale(series, axis, CheckedOptions(WEIGHTED_PERMUTATION, m, **options))


def _weighted_permutation(sums: Floats, scale: int, settings: Settings) -> Estimate:
    templates = complete_templates(sums, settings.m, settings.delay)
    # Measured from the first value, equal values have a variance of exactly zero.
    return pattern_entropy(_orders(templates), (templates - templates[0]).var(axis=0))


def _orders(templates: Floats) -> Ints:
    """Number each template's order, by how many later values are smaller than each of its own."""
    later_smaller = np.zeros(templates.shape, np.uint8)
    for earlier, later in itertools.combinations(range(len(templates)), 2):
        later_smaller[earlier] += templates[later] < templates[earlier]
    return pattern_numbers(later_smaller)


def _maximum(m: int, classes: int) -> float:
    return math.log(math.factorial(m))


PERMUTATION = Measure(
    "permutation",
    _permutation,
    default_m=3,
    least_m=2,
    has_tolerance=False,
    ignores_amplitude=True,
    maximum=_maximum,
)
WEIGHTED_PERMUTATION = PERMUTATION._replace(
    name="weighted-permutation", estimate=_weighted_permutation, ignores_amplitude=False
)
