"""Fuzzy entropy."""

import math
from typing import Any, Unpack

import numpy as np

from seqentropy._support import progress
from seqentropy._support.arrays import Floats
from seqentropy._support.threads import thread_map
from seqentropy.series._fuzzy import similarity
from seqentropy.series.series_options import CheckedOptions, SeriesOptions
from seqentropy.series.single import Entropy, single_scale
from seqentropy.series.templates import (
    TOO_SHORT,
    Estimate,
    Measure,
    Settings,
    complete_templates,
    log_ratio,
)

_PAIRS_AT_ONCE = 1 << 24


def fuzzy_entropy(
    series: Any,
    m: int = 2,
    r: float = 0.2,
    *,
    tolerance: float | None = None,
    axis: int | None = None,
    **options: Unpack[SeriesOptions],
) -> Entropy:
    """Return sample entropy with a soft match: a pair at the distance d counts exp(-(d / r)²).

    Each template first loses its own mean. This is the form credited to Chen and others (2009).
    Every pair is visited, so the time grows with the square of the length.

    Parameters
    ----------
    series
        Numbers, or a sequence.
    m
        The length of a template.
    r, tolerance
        The distance at which a pair counts 1/e: `r` standard deviations or, if it is given,
        `tolerance` in the series' own units.
    axis
        Measure each series that runs along this axis of an array, and return an array.
    **options
        `delay`, `skip_missing`, `base` and the others of `SeriesOptions`, as in
        `multiscale_entropy`.

    Returns
    -------
    float or ndarray
        In nats by default.

    Examples
    --------
    >>> round(fuzzy_entropy([1, 2, 3, 1, 2, 4, 1, 2, 3, 1, 2, 4]), 3)
    1.389
    """
    return single_scale(series, axis, CheckedOptions(FUZZY, m, r, tolerance, **options))


def _fuzzy(sums: Floats, scale: int, settings: Settings) -> Estimate:
    longer = complete_templates(sums, settings.m + 1, settings.delay)
    if longer.shape[1] < 2:
        return Estimate(math.nan, reason=TOO_SHORT)
    centred = [templates - templates.mean(axis=0) for templates in (longer[:-1], longer)]
    similar_m, similar_next = _similarities(centred, settings.tolerance * scale, settings.threads)
    return log_ratio(similar_m, similar_next)._replace(pairs_m=0, pairs_next=0)


def _similarities(centred: list[Floats], tolerance: float, threads: int | None) -> list[float]:
    """Sum the similarity of all pairs, for each set of templates."""
    size = centred[0].shape[1]
    rows = _PAIRS_AT_ONCE // size + 1
    # With no tolerance at all, only equal templates are similar.
    per_tolerance = 1 / max(tolerance, 1e-300)

    def measure(first: int) -> tuple[int, list[float]]:
        end = min(first + rows, size)
        pairs = (end - first) * (2 * size - first - end - 1) // 2
        return pairs, [similarity(templates, first, end, per_tolerance) for templates in centred]

    totals = np.zeros(len(centred))
    with progress.task("comparing", math.comb(size, 2), "pairs") as advance:
        for pairs, similarities in thread_map(measure, range(0, size, rows), threads):
            totals += similarities
            advance(pairs)
    return [float(total) for total in totals]


FUZZY = Measure("fuzzy", _fuzzy, max_points=2_000_000, job_from=300, threaded_from=10_000)
