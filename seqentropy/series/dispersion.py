"""Dispersion entropy."""

import math
from typing import Any, Unpack

import numpy as np

from seqentropy._support.arrays import Floats, pattern_numbers
from seqentropy.series.series_options import CheckedOptions, SeriesOptions
from seqentropy.series.single import Entropy, single_scale
from seqentropy.series.templates import (
    Estimate,
    Measure,
    Settings,
    complete_templates,
    pattern_entropy,
)


def dispersion_entropy(
    series: Any,
    m: int = 2,
    classes: int = 6,
    *,
    axis: int | None = None,
    **options: Unpack[SeriesOptions],
) -> Entropy:
    """Return the entropy of runs of `m` amplitude classes (Rostaghi and Azami 2016).

    Parameters
    ----------
    series
        Numbers, or a sequence.
    m
        The length of a template.
    classes
        The number of classes. They cut a normal curve with the series' mean and standard
        deviation into equal areas.
    axis
        Measure each series that runs along this axis of an array, and return an array.
    **options
        `delay`, `normalize`, `base` and the others of `SeriesOptions`, as in
        `multiscale_entropy`.

    Returns
    -------
    float or ndarray
        In nats by default, and at most m ln `classes`.

    Examples
    --------
    >>> dispersion_entropy([1, 1, 9, 9, 1], classes=2, base=2)
    2.0
    """
    return single_scale(series, axis, CheckedOptions(DISPERSION, m, classes=classes, **options))


def _dispersion(sums: Floats, scale: int, settings: Settings) -> Estimate:
    from scipy.special import ndtr

    share_below = ndtr((sums / scale - settings.mean) / (settings.sd or math.inf))
    classes = np.minimum(np.floor(settings.classes * share_below), settings.classes - 1)
    templates = complete_templates(classes, settings.m, settings.delay)
    return pattern_entropy(pattern_numbers(templates.astype(np.int64)))


def _maximum(m: int, classes: int) -> float:
    return m * math.log(classes)


DISPERSION = Measure("dispersion", _dispersion, has_tolerance=False, maximum=_maximum)
