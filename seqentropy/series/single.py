"""What the measures at one scale do around their formulas."""

from typing import Any

from seqentropy.series.inputs import as_series
from seqentropy.series.options import CheckedOptions
from seqentropy.series.selection import select_points, settings_for, warn_about


def single_scale(data: Any, options: CheckedOptions) -> float:
    series = as_series(data, options.mapping, options.alphabet)
    values = select_points(series, options)
    settings = settings_for(values, options)
    estimate = options.measure.estimate(values, 1, settings)
    if estimate.reason:
        warn_about(series, f"has no finite entropy: {estimate.reason}.")
    elif not settings.sd:
        warn_about(series, "is constant, so its entropy is 0.")
    return estimate.entropy / options.nats_per_unit + 0.0
