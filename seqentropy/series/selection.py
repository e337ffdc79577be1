"""Choosing the points of a series that are measured, and checking them."""

import math

import numpy as np

from seqentropy._support.arrays import Floats
from seqentropy.errors import InputError, warn
from seqentropy.series.inputs import TimeSeries
from seqentropy.series.options import LARGEST_VALUE, CheckedOptions
from seqentropy.series.templates import Settings


def select_points(series: TimeSeries, options: CheckedOptions) -> Floats:
    values = np.asarray(series)[: options.max_points]
    if len(values) < (options.max_points or 0):
        warn_about(series, f"has only {len(values):,} points, fewer than `max_points`.")
    if len(values) > options.measure.max_points:
        limit = f"{options.measure.name} entropy is limited to {options.measure.max_points:,}"
        raise error_about(series, f"has {len(values):,} points, but {limit}. Use `max_points`.")
    if not np.abs(values).max(initial=0) <= LARGEST_VALUE:
        _check_values(series, values, options)
    return values


def _check_values(series: TimeSeries, values: Floats, options: CheckedOptions) -> None:
    if len(huge := np.flatnonzero(np.abs(values) > LARGEST_VALUE)):
        where = f"{values[huge[0]]:g} as {value_number(series, huge[0])}"
        raise error_about(series, f"has {where}, which is too large to measure.")
    if not (options.skip_missing or series.from_sequence):
        first, *others = np.flatnonzero(np.isnan(values)).tolist()
        more = f", and {len(others):,} more" if others else ""
        advice = "Use `skip_missing=True` to measure around the missing values."
        raise error_about(series, f"is missing {value_number(series, first)}{more}. {advice}")


def settings_for(values: Floats, options: CheckedOptions) -> Settings:
    """Work out the mean, the standard deviation and the tolerance from the known values."""
    total = values.sum()
    if math.isnan(total):
        return settings_for(values[~np.isnan(values)], options)
    mean, sd = float(total) / max(len(values), 1), 0.0
    # Rounding would give a constant series a tiny standard deviation.
    if len(values) > 1 and (values[0] != values[-1] or values.min() < values.max()):
        sd = math.sqrt(np.square(values - mean).sum() / (len(values) - 1))
    tolerance = options.r * sd if options.tolerance is None else options.tolerance
    return Settings(options.m, options.delay, options.classes, tolerance, mean, sd, options.threads)


def value_number(series: TimeSeries, index: int) -> str:
    """Say where a value stands in the whole series, and in its file."""
    return f"value {index + 1}" + ("" if series.lines is None else f" (line {series.lines[index]})")


def warn_about(series: TimeSeries, problem: str) -> None:
    warn(f"'{series.name}' {problem}", file=series.file)


def error_about(series: TimeSeries, problem: str) -> InputError:
    return InputError(f"'{series.name}' {problem}", file=series.file)
