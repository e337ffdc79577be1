"""Choosing the points of a series that are measured, and checking them."""

import math
from typing import NamedTuple

import numpy as np

from seqentropy._support.arrays import Floats, Ints
from seqentropy.errors import InputError, warn
from seqentropy.series.inputs import TimeSeries
from seqentropy.series.series_options import LARGEST_VALUE, CheckedOptions, Seconds
from seqentropy.series.templates import Settings


class SelectedPoints(NamedTuple):
    series: TimeSeries
    epochs: Floats
    """A row for each epoch, or one row for the whole series."""
    places: Ints | range
    """Where each point, epoch after epoch, stands in the whole series."""
    invalid: int
    """The number of values that `valid` dropped."""
    left_over: int
    """The number of points after the last whole epoch."""

    def place_of(self, point: int) -> str:
        """Say where a point stands in the whole series, and in its file."""
        index, lines = self.places[point], self.series.lines
        return f"value {index + 1}" + ("" if lines is None else f" (line {lines[index]})")


def select_points(
    series: TimeSeries, options: CheckedOptions, epoch: int | Seconds | None = None
) -> SelectedPoints:
    """Apply `start`, `valid`, `max_points` and `epoch`, in that order."""
    if options.start >= max(len(series), 1):
        raise error_about(series, f"has {len(series):,} points, and `start` skips them all.")
    values, invalid = np.asarray(series)[options.start :], 0
    places: Ints | range = range(options.start, len(series))
    if options.valid is not None:
        kept = _valid_points(series, values, *options.valid)[: options.max_points]
        examined = kept[-1] + 1 if len(kept) == options.max_points else len(values)
        values, places, invalid = values[kept], kept + options.start, int(examined) - len(kept)
    values = values[: options.max_points]
    if len(values) < (options.max_points or 0):
        warn_about(series, f"has only {len(values):,} points, fewer than `max_points`.")
    epochs = values[np.newaxis] if epoch is None else _cut_epochs(series, values, epoch)
    selection = SelectedPoints(series, epochs, places, invalid, len(values) - epochs.size)
    if (size := epochs.shape[1]) > options.measure.max_points:
        limit = f"{options.measure.name} entropy is limited to {options.measure.max_points:,}"
        raise error_about(series, f"has {size:,} points, but {limit}. Use `max_points`.")
    if epochs.size and not np.abs(epochs).max() <= LARGEST_VALUE:
        _check_values(selection, options.skip_missing or series.from_sequence)
    return selection


def _valid_points(series: TimeSeries, values: Floats, low: float, high: float) -> Ints:
    """Return the indexes of the values in the range, and of the missing ones."""
    is_outside = (values < low) | (values > high)
    outside, known = int(is_outside.sum()), values[~np.isnan(values)]
    if 2 * outside > len(known):
        problem = (
            f"has {outside:,} of its {len(known):,} values outside `valid`, {low:g} to {high:g}. "
            f"Their median is {np.median(known):g}: are the units the same?"
        )
        if outside == len(known):
            raise error_about(series, problem)
        warn_about(series, problem)
    return np.flatnonzero(~is_outside)


def _cut_epochs(series: TimeSeries, values: Floats, epoch: int | Seconds) -> Floats:
    if isinstance(epoch, Seconds):
        if series.rate is None:
            raise error_about(series, "has no known sampling rate. Give `epoch` in points.")
        epoch = round(epoch * series.rate)
    if not 0 < epoch <= len(values):
        time = f" ({len(values) / series.rate:g} s at {series.rate:g} Hz)" if series.rate else ""
        problem = f"has {len(values):,} points to measure{time}, but `epoch` asks for {epoch:,}."
        raise error_about(series, problem)
    return values[: len(values) // epoch * epoch].reshape(-1, epoch)


def _check_values(selection: SelectedPoints, skip_missing: bool) -> None:
    series, values = selection.series, selection.epochs.ravel()
    if len(huge := np.flatnonzero(np.abs(values) > LARGEST_VALUE)):
        where = f"{values[huge[0]]:g} as {selection.place_of(int(huge[0]))}"
        raise error_about(series, f"has {where}, which is too large to measure.")
    if not skip_missing:
        missing = np.flatnonzero(np.isnan(values))
        more = f", and {len(missing) - 1:,} more" if len(missing) > 1 else ""
        advice = "Use `skip_missing=True` to measure around the missing values."
        raise error_about(
            series, f"is missing {selection.place_of(int(missing[0]))}{more}. {advice}"
        )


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


def warn_about(series: TimeSeries, problem: str) -> None:
    warn(f"'{series.name}' {problem}", file=series.file)


def error_about(series: TimeSeries, problem: str) -> InputError:
    return InputError(f"'{series.name}' {problem}", file=series.file)
