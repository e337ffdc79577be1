"""What the measures at one scale do around their formulas."""

from typing import Any, TypeAlias

import numpy as np

from seqentropy._support.arrays import Floats
from seqentropy._support.threads import thread_map
from seqentropy.series.inputs import TimeSeries, as_series, series_along
from seqentropy.series.outliers import check_outliers
from seqentropy.series.point_selection import select_points, settings_for, warn_about
from seqentropy.series.series_options import CheckedOptions
from seqentropy.series.templates import Estimate, Settings

Entropy: TypeAlias = float | Any
"""A number, or with `axis` an array."""


def single_scale(data: Any, axis: int | None, options: CheckedOptions) -> Entropy:
    if axis is None:
        series = as_series(data, options.mapping, options.alphabet)
        values, settings = _prepare(series, options)
        return _entropy(series, settings, options.measure.estimate(values, 1, settings), options)
    many, shape = series_along(data, axis, options.mapping)
    prepared = [_prepare(series, options) for series in many]
    threads = options.threads_for(len(many[0]) if len(many) > 1 else 0)
    estimates = thread_map(lambda x: options.measure.estimate(x[0], 1, x[1]), prepared, threads)
    entropies = [
        _entropy(series, settings, estimate, options)
        for series, (_, settings), estimate in zip(many, prepared, estimates, strict=True)
    ]
    return np.reshape(entropies, shape)[()]


def _prepare(series: TimeSeries, options: CheckedOptions) -> tuple[Floats, Settings]:
    selection = select_points(series, options)
    check_outliers(selection, options)
    values = selection.epochs[0]
    return values, settings_for(values, options)


def _entropy(
    series: TimeSeries, settings: Settings, estimate: Estimate, options: CheckedOptions
) -> float:
    if estimate.reason:
        warn_about(series, f"has no finite entropy: {estimate.reason}.")
    elif not settings.sd:
        warn_about(series, "is constant, so its entropy is 0.")
    return estimate.entropy / options.nats_per_unit + 0.0
